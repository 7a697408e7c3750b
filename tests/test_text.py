"""Text as `rasterctl render` draws it, beside Pillow's drawing of the same fonts."""

import json

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from support.fonts import EMOJI, bar_font, font_bytes, layered_font, painted_font, variable_font
from support.pictures import assert_alike, render
from support.programs import run, run_failing

NOTO = "/usr/share/fonts/truetype/noto/Noto"
CJK = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
SIZE = (400, 100)
LEFT, BASELINE = 10, 64
WHITE, RED, GREEN, BLUE = (255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255)


def draw(text, size=32, **properties):
    node = {"type": "text", "text": text, "font": "Noto Sans", "font_size": size}
    node |= {"position": [LEFT, BASELINE], "vertical_align": "baseline"} | properties
    return render({"children": [node]}, size=SIZE)


def reference(text, file, size=32, index=0, **options):
    """Drawn so large that hinting and rounding are lost, and then reduced."""
    zoom = 8
    image = Image.new("L", (SIZE[0] * zoom, SIZE[1] * zoom))
    font = ImageFont.truetype(file, size * zoom, index, layout_engine=ImageFont.Layout.RAQM)
    ImageDraw.Draw(image).text((LEFT * zoom, BASELINE * zoom), text, 255, font, anchor="ls", **options)
    return np.asarray(image.reduce(zoom).convert("RGB")).astype(int)


def mismatch(actual, expected):
    return np.abs(actual - expected).sum() / expected.sum()


@pytest.mark.parametrize(
    ("text", "family", "file"),
    [
        ("AVATAR office e\u0301 Ελλάς", "Noto Sans", "Sans"),
        ("<b>a</b> &amp; <i", "Noto Sans", "Sans"),
        ("مَرْحَبًا بالعالم ١٢٣ لا", "Noto Sans Arabic", "SansArabic"),
        ("שָׁלוֹם עולם", "Noto Sans Hebrew", "SansHebrew"),
        ("हिन्दी क्षत्रिय र्कि", "Noto Sans Devanagari", "SansDevanagari"),
        ("น้ำ ที่นี่ ผู้ใหญ่", "Noto Sans Thai", "SansThai"),
    ],
    ids=["latin", "markup", "arabic", "hebrew", "devanagari", "thai"],
)
def test_scripts_are_shaped(text, family, file):
    assert mismatch(draw(text, font=family), reference(text, f"{NOTO}{file}-Regular.ttf")) < 0.08


def test_mixed_directions_are_reordered():
    file = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
    for text in ["abc אבג 12 דה (x) yz", "אבג (abc) 12, سلام!"]:
        assert mismatch(draw(text, font="DejaVu Sans"), reference(text, file)) < 0.08


def test_the_language_chooses_among_fallback_fonts():
    text = "直骨返海"
    japanese, chinese = reference(text, CJK, index=0), reference(text, CJK, index=2)
    assert mismatch(japanese, chinese) > 0.2
    assert mismatch(draw(text, language="ja"), japanese) < 0.08
    assert mismatch(draw(text, language="zh-CN"), chinese) < 0.08


def test_weights_and_italics_use_their_own_faces():
    actual = draw([{"text": "Gate affair", "font_weight": "bold", "font_style": "italic"}])
    assert mismatch(actual, reference("Gate affair", f"{NOTO}Sans-BoldItalic.ttf")) < 0.08


@pytest.mark.parametrize("scale", [0.02, 50])
def test_scaled_text_is_as_sharp(scale):
    actual = draw(
        "Sharp edges", 32 / scale, scale=scale, origin=[0, 0], vertical_align="top", position=[10, 10]
    )
    assert_alike(actual, draw("Sharp edges", vertical_align="top", position=[10, 10]), 64)


@pytest.mark.parametrize("zoom", [2, 6])
@pytest.mark.parametrize("emoji", [EMOJI, "👩🏽‍🚀", "🇧🇷"], ids=["plain", "joined", "flag"])
def test_emoji_keep_their_colours_and_are_reduced_smoothly(emoji, zoom):
    image = Image.new("RGB", (SIZE[0] * zoom, SIZE[1] * zoom))
    font = ImageFont.truetype(f"{NOTO}ColorEmoji.ttf", 109)
    ImageDraw.Draw(image).text(
        (LEFT * zoom, BASELINE * zoom), emoji, font=font, anchor="ls", embedded_color=True
    )
    expected = np.asarray(image.reduce(zoom)).astype(int)
    assert mismatch(draw(emoji, 109 / zoom, fill="blue"), expected) < 0.08


def draw_in(font, text, **properties):
    """A pixel is 10 units."""
    node = {"type": "text", "text": text, "font": "own", "font_size": 100} | properties
    scene = {"fonts": {"own": {"src": "font"}}, "children": [node]}
    return render(scene, files={"font": font}, size=SIZE)


def bars(*columns, rows=(0, 80)):
    picture = np.zeros((SIZE[1], SIZE[0], 3), int)
    for left, right, color in columns:
        picture[rows[0] : rows[1], left:right] = color
    return picture


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
@pytest.mark.parametrize("cubic", [False, True])
def test_font_files_of_each_format(cubic, flavor):
    font = font_bytes(bar_font(cubic=cubic), flavor=flavor)
    assert_alike(draw_in(font, "II"), bars((10, 40, WHITE), (110, 140, WHITE)))


def test_weights_come_from_a_collection_or_an_axis():
    text = ["I", {"text": "I", "font_weight": 700, "fill": "red"}]
    for font in [font_bytes(bar_font(), bar_font(600, weight=700)), font_bytes(variable_font())]:
        assert_alike(draw_in(font, text), bars((10, 40, WHITE), (110, 170, RED)), 2)


def test_a_lacking_bold_or_italic_is_made_up():
    font = font_bytes(bar_font())
    bold = draw_in(font, "I", font_weight="bold")[40, :, 0] / 255
    assert 32 < bold.sum() < 35
    italic = draw_in(font, "I", font_style="italic")[..., 0]
    assert italic[10].argmax() - italic[70].argmax() == 12


def test_tabular_digits():
    font = font_bytes(bar_font())
    assert_alike(draw_in(font, "11"), bars((10, 40, WHITE), (60, 90, WHITE)))
    assert_alike(draw_in(font, "11", tabular_digits=True), bars((10, 40, WHITE), (110, 140, WHITE)))


def test_stripes_lie_where_the_font_says():
    text = [{"text": "I", "underline": True}, {"text": "I", "strikethrough": True, "fill": "red"}]
    expected = bars((10, 40, WHITE), (110, 140, RED))
    expected |= bars((0, 100, WHITE), rows=(90, 95)) | bars((100, 200, RED), rows=(40, 50))
    assert_alike(draw_in(font_bytes(bar_font()), text), expected)


def test_an_emoji_of_layers():
    actual = draw_in(font_bytes(layered_font()), EMOJI, fill="lime")
    assert_alike(actual, bars((0, 25, GREEN), (25, 50, RED), (50, 100, BLUE)))


def test_an_emoji_of_paints_is_left_to_the_system():
    actual = draw_in(font_bytes(painted_font()), EMOJI)
    assert_alike(actual, draw_in(font_bytes(bar_font()), EMOJI))
    assert (actual[..., 0] - actual[..., 2]).max() > 150
    font = font_bytes(painted_font())
    assert_alike(draw_in(font, "F"), draw_in(font, "\U0010fffd"))


def test_a_missing_character_is_a_box():
    row = draw_in(font_bytes(bar_font()), "I\U0010fffd")[50]
    assert_alike(row, bars((10, 40, WHITE), (108, 114, WHITE), (146, 152, WHITE))[50])


def write_scene(folder, **scene):
    scene["children"] = [{"type": "text", "text": "I", "font": "own"}]
    (folder / "scene.json").write_text(json.dumps(scene))
    return "rasterctl", "render", folder / "scene.json", "-o", folder / "out.png", "--size", "64x64"


def test_a_broken_font_is_named(tmp_path):
    (tmp_path / "brand.ttf").write_text("<html>Not found</html>")
    message = run_failing(*write_scene(tmp_path, fonts={"own": {"src": "brand.ttf"}}))
    assert "fonts.own" in message
    assert "not a TrueType, OpenType or WOFF font" in message


def test_a_machine_without_fonts_needs_a_font_file(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    (tmp_path / "bars.ttf").write_bytes(font_bytes(bar_font()))
    env = {"FONTCONFIG_FILE": tmp_path / "fonts.conf"}
    assert "no fonts are installed" in run_failing(*write_scene(tmp_path), env=env)
    assert run(*write_scene(tmp_path, fonts={"own": {"src": "bars.ttf"}}), env=env).stderr == ""
