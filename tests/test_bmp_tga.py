"""BMP and TGA files, which older models have as textures."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from support.pictures import assert_alike, render_file
from support.programs import run, run_failing

NOISE = np.random.default_rng(1).integers(0, 256, (5, 7, 4), np.uint8)
NOISE[1:3] = NOISE[0, 0]  # for runs
K, R, G, B = [0, 0, 0], [255, 0, 0], [0, 255, 0], [0, 0, 255]
PALETTE = bytes([0, 0, 0, 0, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0])


def saved(format, mode, **options):
    output = io.BytesIO()
    Image.fromarray(NOISE).convert("RGBA" if "A" in mode else "RGB").convert(mode).save(
        output, format, **options
    )
    return output.getvalue()


def bmp(width, height, bits, compression, table, pixels, header_size=40):
    info = struct.pack("<IiiHHI20x", header_size, width, height, 1, bits, compression) + table
    return struct.pack("<2s8xI", b"BM", 14 + len(info)) + info + bytes(pixels)


def tga(kind, width, height, bits, descriptor, pixels, map_length=0):
    header = struct.pack(
        "<3BHHB4xHHBB", 0, map_length > 0, kind, 0, map_length, 24, width, height, bits, descriptor
    )
    return header + bytes(pixels)


def assert_shows(folder, content, expected, levels=0):
    (folder / "file").write_bytes(content)
    assert_alike(render_file(folder / "file", size=np.shape(expected)[1::-1]), expected, levels)


@pytest.mark.parametrize(
    "content",
    [
        *(saved("BMP", mode) for mode in ("1", "L", "P", "RGB")),
        *(saved("TGA", mode) for mode in ("L", "P", "RGBA")),
        *(saved("TGA", mode, rle=True, orientation=1, id_section=b"<a>") for mode in ("LA", "P", "RGB")),
    ],
    ids=range(10),
)
def test_it_agrees_with_pillow(tmp_path, content):
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGBA"))
    assert_shows(tmp_path, content, pixels[..., :3] * (pixels[..., 3:] / 255), 1)


RARER = {
    "runs of 8": (
        bmp(4, 2, 8, 1, PALETTE, [0, 3, 1, 2, 3, 0, 0, 2, 0, 1, 9, 2, 0, 1]),
        [[K, K, K, G], [R, G, B, K]],
    ),
    "runs of 4": (bmp(6, 1, 4, 2, PALETTE, [3, 0x12, 0, 3, 0x32, 0x10, 0, 0]), [[R, G, R, B, G, R]]),
    "565": (bmp(2, 1, 16, 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F), [0, 0xF8, 0xE0, 7]), [[R, G]]),
    "from the top": (bmp(1, -2, 32, 0, b"", [255, 0, 0, 0, 0, 255, 0, 9]), [[B], [G]]),
    "alpha": (
        bmp(
            2,
            1,
            32,
            3,
            struct.pack("<4I", 255, 255 << 8, 255 << 16, 255 << 24),
            [255, 0, 0, 255, 9, 9, 9, 0],
            56,
        ),
        [[R, K]],
    ),
    "555 from the right": (tga(2, 2, 1, 16, 0x10, [0, 0x7C, 0x1F, 0x80]), [[B, R]]),
    "a run over two rows, with unused alpha": (tga(10, 1, 2, 32, 8, [0x81, 0, 255, 0, 0]), [[G], [G]]),
}


@pytest.mark.parametrize("name", RARER)
def test_rarer_kinds(tmp_path, name):
    assert_shows(tmp_path, *RARER[name])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved("BMP", "RGB")[:-9], "the BMP file is truncated"),
        (saved("TGA", "RGB")[:40], "the TGA file is truncated"),
        (bmp(1, 1, 0, 4, b"", b""), "a BMP file of 0 bits with compression 4 cannot be read"),
        (bmp(1, -(2**31), 24, 0, b"", b""), "the image is 1x2147483648"),
        (tga(1, 1, 1, 8, 0, [0, 0, 0, 1], map_length=1), "a pixel is not in its colour map"),
    ],
    ids=range(5),
)
def test_a_bad_file_gets_its_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    assert cause in run_failing("rasterctl", "check", tmp_path / "file")


def test_a_model_may_have_them_as_textures(tmp_path):
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
    )
    (tmp_path / "a.mtl").write_text("newmtl a\nmap_Kd a.tga\nKe 1 1 1\nmap_Ke a.bmp\n")
    Image.new("RGB", (2, 2), "red").save(tmp_path / "a.tga")
    Image.new("RGB", (2, 2), "blue").save(tmp_path / "a.bmp")
    assert run("rasterctl", "check", tmp_path / "a.obj").stderr == ""
    assert (render_file(tmp_path / "a.obj") @ [1, -2, 1]).max() > 200
