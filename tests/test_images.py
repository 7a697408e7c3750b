"""Each format gives the pixels that Pillow does, at the right times, and a bad file says what is wrong."""

import gzip
import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from support import image_files as files
from support.daemon import textured
from support.image_files import GIF_CLEAR, GIF_PALETTE, flip_book, gif, gif_frame, noise, save
from support.pictures import assert_alike, read_picture, render, render_file
from support.programs import run, run_failing

SIZE = (21, 14)
RGBA = Image.fromarray(noise(SIZE[1], SIZE[0], 4))
RGB = RGBA.convert("RGB")
GREY = RGB.convert("L")
CMYK = Image.frombytes("CMYK", SIZE, RGBA.tobytes())
RED, GREEN, BLUE, _ = GIF_PALETTE
UNDER = (40, 80, 120)


@pytest.fixture
def draw(tmp_path):
    """The file's name says nothing of its format."""

    def draw(content, size=SIZE, time=0):
        (tmp_path / "file").write_bytes(content)
        return render_file(tmp_path / "file", "--background", "#285078", size=size, time=time)

    return draw


def flatten(image):
    under = Image.new("RGBA", image.size, UNDER)
    return np.asarray(Image.alpha_composite(under, image.convert("RGBA")))[..., :3].astype(int)


def load(content):
    return Image.open(io.BytesIO(content))


def as_ycck(content):
    flag = content.index(b"Adobe") + 11
    return content[:flag] + b"\2" + content[flag + 1 :]


STILLS = {
    "png": save(RGBA, "PNG"),
    "jpeg": save(RGB, "JPEG"),
    "progressive jpeg": save(RGB, "JPEG", progressive=True, subsampling=1),
    "grey jpeg": save(GREY, "JPEG"),
    "cmyk jpeg": save(CMYK, "JPEG"),
    "ycck jpeg": as_ycck(save(CMYK, "JPEG")),
    "jpeg with stray bytes": save(RGB, "JPEG").replace(b"\xff\xda", b"\0\0\xff\xda"),
    "lossy webp": save(RGBA, "WEBP"),
    "lossless webp": save(RGBA, "WEBP", lossless=True),
    "gif": save(RGB, "GIF", interlace=False),
    "interlaced gif": save(RGB.resize((21, 19)), "GIF", interlace=True),
    "padded gif": save(RGB, "GIF")[:-1] + b"\0\0;",
    "gif with no last byte": save(RGB, "GIF")[:-1],
}


@pytest.mark.parametrize("name", STILLS)
def test_still_picture(draw, name):
    expected = load(STILLS[name])
    assert_alike(draw(STILLS[name], expected.size), flatten(expected), levels=2)


def test_a_file_is_fitted_and_centred(draw):
    expected = np.full((8, 20, 3), UNDER)
    expected[:, 6:14] = RED
    assert_alike(draw(flip_book("PNG", [RED]), (20, 8)), expected)


@pytest.mark.parametrize(
    "pack", [str.encode, lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode())]
)
def test_svg_is_known_however_it_is_stored(draw, pack):
    drawing = '\n<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 3 2"><circle r="9" fill="red"/></svg>'
    assert_alike(draw(pack(drawing)), RED)


def test_an_image_may_come_from_a_pipe(tmp_path):
    arguments = ["/dev/stdin", "--size", "21x14", "-o", tmp_path / "out.png"]
    run("rasterctl", "render", *arguments, input=save(RGB, "PNG"), text=False)
    assert_alike(read_picture(tmp_path / "out.png"), flatten(RGB))


@pytest.mark.parametrize(("kind", "value"), [*(("JPEG", n) for n in range(1, 10)), ("PNG", 6), ("WEBP", 7)])
def test_row_24_every_exif_orientation_is_applied(draw, kind, value):
    exif = Image.Exif()
    exif[0x112] = value
    content = save(RGB.resize((21, 35)), kind, exif=exif.tobytes())
    expected = ImageOps.exif_transpose(load(content))
    assert (expected.size == (35, 21)) == (5 <= value <= 8)
    assert_alike(draw(content, expected.size), flatten(expected))


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
PROFILED = {
    "png": (RGBA, "PNG", files.wide_gamut_profile()),
    "jpeg": (RGB, "JPEG", files.wide_gamut_profile()),
    "webp": (RGB, "WEBP", files.wide_gamut_profile()),
    "grey png": (GREY, "PNG", files.linear_grey_profile()),
    "grey jpeg": (GREY, "JPEG", files.linear_grey_profile()),
    "cmyk": (CMYK, "JPEG", files.ink_profile()),
}


@pytest.mark.parametrize("name", PROFILED)
def test_a_profile_is_applied(draw, name):
    image, kind, profile = PROFILED[name]
    content = save(image, kind, icc_profile=profile)
    mode = "RGBA" if image is RGBA else "RGB"
    expected = flatten(ImageCms.profileToProfile(load(content), io.BytesIO(profile), SRGB, outputMode=mode))
    assert np.abs(expected - flatten(load(content))).max() > 15
    assert_alike(draw(content), expected, levels=2)


USELESS = {"srgb": SRGB.tobytes(), "cut": files.wide_gamut_profile()[:200], "for inks": files.ink_profile()}


@pytest.mark.parametrize("name", USELESS)
def test_a_profile_that_is_of_no_use_changes_nothing(draw, name):
    content = save(RGB, "JPEG", icc_profile=USELESS[name])
    assert_alike(draw(content), flatten(load(content)))


@pytest.mark.parametrize(("kind", "twice"), [("GIF", 1), ("WEBP", 2), ("PNG", 2)])
def test_frames_keep_their_delays_and_the_last_one_stays(draw, kind, twice):
    content = flip_book(kind, [RED, GREEN, BLUE], duration=[200, 10, 20], loop=twice)
    for time, colour in {0.19: RED, 0.29: GREEN, 0.31: BLUE, 0.33: RED, 0.7: BLUE}.items():
        assert_alike(draw(content, (4, 4), time), colour)


@pytest.mark.parametrize(("options", "colour"), [({}, GREEN), ({"loop": 0}, RED)])
def test_a_gif_repeats_only_if_it_says_so(draw, options, colour):
    assert_alike(draw(flip_book("GIF", [RED, GREEN], duration=500, **options), (4, 4), 1000.2), colour)


@pytest.mark.parametrize(("disposal", "left"), [(0, GREEN), (1, GREEN), (2, UNDER), (3, RED)])
def test_gif_disposal(draw, disposal, left):
    frames = gif_frame([[0, 0, 0]]), gif_frame([[1]], (1, 0), disposal), gif_frame([[GIF_CLEAR, 2]], (1, 0))
    assert_alike(draw(gif((3, 1), *frames), (3, 1), 2.5), np.array([[RED, left, BLUE]]))


def test_only_a_gifs_first_frame_enlarges_it(draw):
    outside = gif_frame([[2, 2, 2], [2, 2, 2]], (1, 0)), gif_frame([[1]], (9, 9), disposal=3)
    assert_alike(draw(gif((1, 1), gif_frame([[0, 1]]), *outside), (2, 1), 9), np.array([[RED, BLUE]]))


def test_apng_blends_its_frames_and_leaves_out_its_default_image(draw):
    frames = [Image.new("RGBA", SIZE, (200, 0, 0, 128)), RGBA]
    options = {"default_image": True, "duration": 1000, "blend": 1}
    content = save(Image.new("RGBA", SIZE, "white"), "PNG", save_all=True, append_images=frames, **options)
    assert_alike(draw(content), flatten(frames[0]), levels=2)
    assert_alike(draw(content, time=1.5), flatten(Image.alpha_composite(*frames)), levels=2)


def long_animation(kind, **options):
    """Enough pixels to be packed, in rows that stay, rows of few colours and rows of many."""
    picture = np.zeros((450, 601, 4), np.uint8)
    picture[:200] = (*GREEN, 255)
    frames = []
    for number in range(32):
        picture[4 * number : 4 * number + 9] = noise(9, 601, 4) // 86 * 85 + number
        picture[300, number * 9 :] = noise(1, 601 - number * 9, 4)
        frames.append(Image.fromarray(picture.copy()))
    return save(frames[0], kind, save_all=True, append_images=frames[1:], duration=100, **options)


@pytest.fixture(scope="module")
def long_png():
    return long_animation("PNG", compress_level=1)


def frame_of(content, number):
    image = load(content)
    image.seek(number)
    return image.convert("RGBA")


@pytest.mark.parametrize("number", [0, 30])
def test_a_long_animation_has_the_same_pixels(draw, long_png, number):
    drawn = draw(long_png, size=(601, 450), time=number / 10 + 0.05)
    assert_alike(drawn, flatten(frame_of(long_png, number)), 1)


def test_a_long_animation_turns_and_tiles_like_a_still(long_png):
    nodes = [
        {"type": "rect", "size": [700, 99], "fill": {"type": "image", "src": "file", "fit": "none"}},
        {"type": "image", "src": "file", "position": [9, 60], "rotation": 5, "scale": 1.1},
    ]
    drawn, expected = (
        render({"children": nodes}, files={"file": content}, size=(700, 400), time=2.05)
        for content in (long_png, save(frame_of(long_png, 20), "PNG"))
    )
    assert_alike(drawn, expected, 2)


@pytest.mark.parametrize(
    ("size", "rotation"), [((125, 70), 0), ((110, 62), 0), ((53, 30), 0), ((53, 30), 20), ((9, 190), 0)]
)
def test_a_long_animation_shrinks_without_false_patterns(size, rotation):
    stripes = np.add.outer(np.arange(1081) // 3, np.arange(1921) // 2) % 2 * 254
    frames = [Image.fromarray(stripes.astype(np.uint8) + number % 2) for number in range(5)]
    content = save(frames[0], "PNG", save_all=True, append_images=frames[1:], compress_level=1)
    node = {"type": "image", "src": "file", "position": [9, 9], "fit": "fill", "rotation": rotation}
    drawn, expected = (
        render({"children": [node | {"size": size}]}, files={"file": file}, size=(300, 200))
        for file in (content, save(Image.new("L", (1921, 1081), 127), "PNG"))
    )
    assert_alike(drawn, expected, 8)


def test_an_animation_may_have_more_pixels_than_a_still(draw):
    frames = gif_frame([[0]]) * 99 + gif_frame([[1]], at=(1, 0))
    drawn = draw(gif((1920, 1080), frames), size=(1920, 1080), time=99.5)
    assert_alike(drawn[0, :3], np.array([RED, GREEN, UNDER]))


def overwrite(content, marker, offset, new):
    start = content.index(marker) + offset
    return content[:start] + new + content[start + len(new) :]


def with_more_scans(content):
    return content[:-2] + content[content.index(b"\xff\xda") :].split(b"\xff\xc4")[0] * 200 + content[-2:]


JPEG, WEBP, GIF = STILLS["jpeg"], STILLS["lossless webp"], STILLS["gif"]
TOO_LARGE = "the limit is 16384 pixels a side and 134217728 in all"
TOO_LONG = "the limit is 10000 frames and 1073741824 pixels in all"
BAD_FILES = {
    "empty": (b"", "the file is empty"),
    "cut jpeg": (JPEG[:-20], "the JPEG file is truncated"),
    "cut jpeg header": (JPEG[:30], "the JPEG file is truncated"),
    "cut progressive jpeg": (STILLS["progressive jpeg"][:-20], "the JPEG file is truncated"),
    "cut webp": (WEBP[:-9], "the WebP file is truncated"),
    "cut gif": (GIF[:-9], "the GIF file is truncated"),
    "cut apng": (flip_book("PNG", [RED, GREEN])[:-20], "the PNG file is truncated"),
    "jpeg with a hole": (JPEG[:-50] + JPEG[-2:], "the JPEG file is damaged: Corrupt JPEG data"),
    "12-bit jpeg": (overwrite(JPEG, b"\xff\xc0", 4, b"\x0c"), "this kind of JPEG file is not supported"),
    "endless jpeg": (with_more_scans(STILLS["progressive jpeg"]), "the JPEG file has more than 200 scans"),
    "damaged webp": (overwrite(WEBP, b"VP8L", 13, b"\xff" * 20), "the WebP file is damaged"),
    "damaged gif": (gif((1, 1), gif_frame([[200]])), "the GIF file is damaged"),
    "gif with no frames": (gif((1, 1)), "the GIF file is damaged: it has no frames"),
    "large jpeg": (overwrite(JPEG, b"\xff\xc0", 5, b"\xff" * 4), f"the image is 65535x65535; {TOO_LARGE}"),
    "large webp": (overwrite(WEBP, b"VP8L", 9, struct.pack("<I", 2**28 - 1)), f"16384x16384; {TOO_LARGE}"),
    "large gif": (gif((20000, 1), gif_frame([[0]])), f"the image is 20000x1; {TOO_LARGE}"),
    "many frames": (gif((1, 1), gif_frame([[0]]) * 10001), f"10001 frames of 1x1; {TOO_LONG}"),
    "large frames": (gif((8192, 8192), gif_frame([[0]]) * 17), f"17 frames of 8192x8192; {TOO_LONG}"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file(tmp_path, name):
    content, cause = BAD_FILES[name]
    (tmp_path / "photo").write_bytes(content)
    message = run_failing("rasterctl", "render", "photo", "-o", "out.png", cwd=tmp_path)
    assert message.startswith("rasterctl: photo: ")
    assert cause in message


def test_a_texture_is_the_first_frame_of_any_format():
    picture = render(textured("book"), files={"book": flip_book("WEBP", [GREEN, RED])}, time=0.15)
    assert_alike(picture, GREEN)
