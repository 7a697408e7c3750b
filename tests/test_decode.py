"""PNG files become the right pixels, and a bad file or a failing decoder becomes one clear error."""

import json
import shutil
import struct
import zlib

import numpy as np
import pytest

from support.pictures import assert_alike, render_file
from support.programs import BUILD, run_failing

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16), RGBA: (8, 16)}
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
WIDTH, HEIGHT = 13, 9
BACKGROUND = np.array([255, 0, 255])


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_file(width, height, depth, kind, rows, *, interlaced=False, extra=b""):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + extra + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def encode(samples, depth, kind, *, interlaced=False, extra=b""):
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    shifts = np.arange(depth)[::-1]
    rows = (np.packbits(row.reshape(-1, 1) >> shifts & 1).tobytes() for part in passes for row in part)
    data = b"".join(b"\0" + row for row in rows)
    return png_file(WIDTH, HEIGHT, depth, kind, data, interlaced=interlaced, extra=extra)


def noise(depth, *shape):
    return np.random.default_rng(depth).integers(0, 1 << depth, shape)


SAMPLES = noise(8, HEIGHT, WIDTH, 3)
GOOD = encode(SAMPLES, 8, RGB)


def write_scene(folder, image):
    """A scene with one pixel for each texel."""
    x = WIDTH / HEIGHT
    quad = {
        "positions": [-x, 1, -1, -x, -1, -1, x, -1, -1, x, 1, -1],
        "uvs": [0, 0, 0, 1, 1, 1, 1, 0],
        "indices": [0, 1, 2, 0, 2, 3],
    }
    children = [{"type": "camera", "fov": 90}, {"type": "mesh", "mesh": "quad", "material": "flat"}]
    scene = {
        "background": "magenta",
        "meshes": {"quad": quad},
        "textures": {"image": {"src": "image.png", "filter": "nearest"}},
        "materials": {"flat": {"texture": "image", "lighting": "none"}},
        "children": [{"type": "view3d", "samples": 1, "children": children}],
    }
    (folder / "image.png").write_bytes(image)
    (folder / "scene.json").write_text(json.dumps(scene))
    return folder / "scene.json"


def draw(folder, image):
    return render_file(write_scene(folder, image), size=(WIDTH, HEIGHT))


def assert_drawn_as(folder, image, color, alpha):
    expected = np.rint(color * alpha + BACKGROUND * (1 - alpha))
    assert_alike(draw(folder, image), expected, levels=0 if np.all(alpha == 1) else 2)


def failure(folder, image, program="rasterctl"):
    message = run_failing(program, "render", write_scene(folder, image), "-o", folder / "out.png")
    assert "textures.image.src" in message
    assert "image.png" in message
    return message


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("kind", "depth"), [(kind, depth) for kind in DEPTHS for depth in DEPTHS[kind]])
def test_every_kind_of_png(tmp_path, kind, depth, interlaced):
    samples = noise(depth, HEIGHT, WIDTH, CHANNELS[kind])
    color, alpha, extra = np.rint(samples * 255 / ((1 << depth) - 1)), 1, b""
    if kind == PALETTE:
        palette = noise(8, 1 << depth, 3)
        color, extra = palette[samples[..., 0]], chunk(b"PLTE", palette.astype("u1").tobytes())
    elif kind in (GREY_ALPHA, RGBA):
        color, alpha = color[..., :-1], color[..., -1:] / 255
    assert_drawn_as(tmp_path, encode(samples, depth, kind, interlaced=interlaced, extra=extra), color, alpha)


@pytest.mark.parametrize(("kind", "depth"), [(GREY, 2), (GREY, 16), (RGB, 8), (RGB, 16)])
def test_transparent_colour(tmp_path, kind, depth):
    samples = noise(depth, HEIGHT, WIDTH, CHANNELS[kind])
    key = samples[2, 3]
    image = encode(samples, depth, kind, extra=chunk(b"tRNS", key.astype(">u2").tobytes()))
    alpha = (samples != key).any(axis=-1, keepdims=True).astype(int)
    assert_drawn_as(tmp_path, image, samples * 255 / ((1 << depth) - 1), alpha)


def test_translucent_palette_entries(tmp_path):
    samples, palette = noise(2, HEIGHT, WIDTH, 1), noise(8, 4, 3)
    extra = chunk(b"PLTE", palette.astype("u1").tobytes()) + chunk(b"tRNS", bytes([0, 102]))
    alpha = np.array([0, 0.4, 1, 1])[samples]
    assert_drawn_as(tmp_path, encode(samples, 2, PALETTE, extra=extra), palette[samples[..., 0]], alpha)


METADATA = {
    "gamma": chunk(b"gAMA", struct.pack(">I", 100000)),
    "broken profile": chunk(b"iCCP", b"name\0\0nonsense"),
    "long text": chunk(b"tEXt", b"Comment\0" + b"x" * 9_000_000),
    "bad checksum": chunk(b"tEXt", b"Title\0x")[:-4] + bytes(4),
}


@pytest.mark.parametrize("name", METADATA)
def test_metadata_does_not_change_the_pixels(tmp_path, name):
    assert_alike(draw(tmp_path, encode(SAMPLES, 8, RGB, extra=METADATA[name])), SAMPLES)


LIMIT = "the limit is 16384 pixels a side and 134217728 in all"
BAD_FILES = {
    "empty": (b"", "the file is empty"),
    "tiff": (b"II*\0\x08\0\0\0", "not a PNG, JPEG, WebP, GIF, BMP, TGA or SVG file"),
    "cut in the header": (GOOD[:20], "the PNG file is truncated"),
    "cut in the pixels": (GOOD[:200], "the PNG file is truncated"),
    "cut at the end": (GOOD[:-12], "the PNG file is truncated"),
    "checksum": (GOOD[:29] + bytes(4) + GOOD[33:], "the PNG file is damaged: IHDR: CRC error"),
    "few rows": (png_file(16384, 8192, 8, RGB, b"\0"), "the PNG file is damaged: Not enough image data"),
    "wide": (png_file(16385, 1, 8, RGB, b""), f"the image is 16385x1; {LIMIT}"),
    "large": (png_file(16384, 8193, 8, RGB, b""), f"the image is 16384x8193; {LIMIT}"),
    "overflowing": (png_file(65536, 65536, 8, RGB, b""), f"the image is 65536x65536; {LIMIT}"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file(tmp_path, name):
    image, cause = BAD_FILES[name]
    assert failure(tmp_path, image).endswith(f": {cause}")


def returning(*words):
    """A script that writes these 32-bit numbers."""
    return "printf '" + "".join(f"\\{byte:o}" for byte in struct.pack(f"{len(words)}I", *words)) + "'"


MALFORMED = "the decoder returned a malformed picture"
BAD_DECODERS = {
    "crashes": ("kill -SEGV $$", "the decoder crashed: Segmentation fault"),
    "hangs": ("exec sleep 600", "the decoder did not finish in 5 seconds"),
    "hangs amid 4 MiB of pixels": (
        returning(512, 512, 4, 0, 0, 0) + "; exec sleep 600",
        "the decoder did not finish in 6 seconds",
    ),
    "fails silently": ("exit 3", "the decoder failed with status 3"),
    "writes escapes": (r"printf 'oops\033[2J\nmore' >&2; exit 1", "oops"),
    "returns nothing": ("true", MALFORMED),
    "returns half a header": (returning(1, 1, 1), MALFORMED),
    "returns too little": (returning(2, 2, 1, 0, 0, 0, 100, 0), MALFORMED),
    "returns too much": (returning(1, 1, 1, 0, 0, 0, 100, 0, 0), MALFORMED),
    "returns no pixels": (returning(0, 0, 1, 0, 0, 0, 100), MALFORMED),
    "returns no delay": (returning(1, 1, 1, 0, 0, 0, 0, 0), MALFORMED),
    "returns a size that overflows": (returning(1 << 31, 1 << 31, 1, 0, 0, 0, 100), MALFORMED),
    "returns a row outside its plane": (
        returning(4096, 1, 2049, 0, 0, 0, *[1] * 2050, 1, 0) + "; head -c 32768 /dev/zero",
        MALFORMED,
    ),
    "returns half a drawing": (returning(0, 0, 0, 0, 8, 0, 0), MALFORMED),
    "returns half an attachment": (returning(0, 0, 0, 0, 4, 1, 8, 0, 0), MALFORMED),
}


@pytest.mark.parametrize("name", BAD_DECODERS)
def test_bad_decoder(tmp_path, name):
    script, cause = BAD_DECODERS[name]
    decoder = tmp_path / "rasterd-decode"
    decoder.write_text(f"#!/bin/sh\nulimit -c 0\n{script}\n")
    decoder.chmod(0o755)
    assert failure(tmp_path, GOOD, shutil.copy(BUILD / "rasterctl-local", tmp_path)).endswith(f": {cause}")


def test_missing_decoder(tmp_path):
    message = failure(tmp_path, GOOD, shutil.copy(BUILD / "rasterctl-local", tmp_path))
    assert message.endswith(f"cannot run {tmp_path}/rasterd-decode: No such file or directory")
