"""rasterd's pages beside those of Cairo, which tests/cairo drives from the same scene files."""

import re
import sys

import numpy as np
import pytest

from bench.page import Page, element, gradient, text
from bench.pictures import Likeness, compare
from bench.scene import group
from support.pictures import read_picture, render_file
from support.programs import ROOT, execute, run, run_failing

SIZE = (250, 190)  # several tiles, the last ones partial
RED, GREEN, BLUE = "#e05040", "#50c070", "#4080f0"
STAR = "M125 10 178 175 38 73 212 73 72 175z"
CURVES = "M20 150C20 20 120 20 110 100S200 190 230 30Q170 10 160 60A30 20 30 1 1 140 20"
ZIGZAG = (30, 160, 60, 40, 90, 150, 150, 130, 130, 50, 220, 70)
BOX = {"position": (30.3, 20.6), "size": (190.4, 140.2)}
OUTLINED = {"fill": BLUE, "stroke": RED, "stroke_width": 7}
PEN = {"fill": "none", "stroke": GREEN, "stroke_width": 13}
STOPS = (RED, GREEN, BLUE)
SMALL = {"center": (0.4, 0.5), "radius": 0.2}

# Cairo samples 15 rows in a pixel, and flattens curves to 0.1 pixel.
LIMIT = Likeness(psnr=44, off_percent=0.15)


def painted(kind, *stops, **properties):
    return element("ellipse", **BOX, fill=gradient(kind, *stops, **properties))


def overlapping(**properties):
    square = element("rect", (20, 20), size=(130, 110), **OUTLINED)
    return group(square, element("ellipse", (90, 60), size=(140, 110), fill=GREEN), **properties)


FEATURES = {
    "rect": element("rect", **BOX, **OUTLINED),
    "rect-rounded": element("rect", **BOX, **OUTLINED, radius=(0, 2, 30, 70)),
    "rect-round-join": element("rect", **BOX, **PEN, line_join="round"),
    "rect-dashed": element("rect", **BOX, **PEN, radius=25, dash=(30, 11)),
    "ellipse": element("ellipse", **BOX, **OUTLINED),
    "circle": element("ellipse", (40, 10.5), size=(170, 170), **OUTLINED),
    "arc-open": element("arc", **BOX, start=30, sweep=250, stroke_width=9, line_cap="round"),
    "arc-chord": element("arc", **BOX, **OUTLINED, start=-20, sweep=-200, closure="chord"),
    "arc-pie": element("arc", **BOX, **OUTLINED, start=100, sweep=290, closure="pie"),
    "line": element("line", **{"from": (10, 20)}, to=(230, 170), stroke_width=5),
    "polygon": element("polygon", points=ZIGZAG, **OUTLINED),
    "polygon-regular": element("polygon", **BOX, **OUTLINED, sides=7),
    "nonzero": element("path", d=STAR),
    "evenodd": element("path", d=STAR, fill_rule="evenodd"),
    "curves": element("path", d=CURVES, **OUTLINED),
    "miter-limit": element("polyline", points=ZIGZAG, **PEN, miter_limit=2),
    **{
        f"{join}-{cap}": element("polyline", points=ZIGZAG, **PEN, line_join=join, line_cap=cap)
        for join, cap in [("miter", "square"), ("round", "round"), ("bevel", "butt")]
    },
    "dashes": element("polyline", points=ZIGZAG, **PEN, dash=(25, 8, 4), dash_offset=-9),
    "dots": element("ellipse", **BOX, **PEN, dash=(0, 22), line_cap="round"),
    "translucent-stroke": element("path", d=STAR, **OUTLINED, stroke_opacity=0.5, fill_opacity=0.7),
    "linear": painted("linear", *STOPS),
    "linear-stops": painted("linear", (0.2, RED), (0.3, GREEN), (0.9, BLUE), to=(1, 1)),
    "linear-reflect": painted("linear", *STOPS, to=(40, 25), units="pixels", spread="reflect"),
    "linear-translucent": painted("linear", (1, 0.5, 0, 1), (1, 0.5, 0, 0)),
    "radial": painted("radial", *STOPS),
    "radial-focus": painted("radial", *STOPS, focus=(0.3, 0.4), focus_radius=0.05),
    "radial-repeat": painted("radial", *STOPS, RED, **SMALL, spread="repeat"),
    "radial-transform": painted("radial", *STOPS, **SMALL, transform=(1, 0.4, -0.5, 1.5, 0.3, -0.4)),
    "gradient-stroke": element("path", d=CURVES, **PEN | {"stroke": gradient("linear", *STOPS)}),
    "rotation": element("rect", **BOX, **OUTLINED, radius=20, rotation=25),
    "uneven-scale": element("ellipse", **BOX, **PEN, scale=(0.4, -1.1), rotation=40),
    "shear": element("rect", **BOX, **OUTLINED, shear=(20, -10), scale=0.7, origin=(60, 90)),
    "nested": group(overlapping(transform=(0.8, 0.3, -0.2, 0.7, 40, 0)), rotation=-15, origin=(99, 99)),
    "zoomed": element("path", d=CURVES, **OUTLINED, scale=12, origin=(110, 100)),
    "inherited": group(group(element("path", d=STAR, stroke=GREEN), line_join="round"), **OUTLINED),
    "clip-rect": overlapping(clip=(40.5, 30.25, 150, 110)),
    "clip-rounded": overlapping(clip=True, size=(200, 150), radius=60),
    "clip-path": overlapping(clip=STAR, clip_rule="evenodd"),
    "clip-turned": group(overlapping(clip=(40, 30, 150, 110), rotation=30, origin=(125, 95)), clip=STAR),
    "opacity": overlapping(opacity=0.5),
    "opacity-of-a-shape": element("path", d=STAR, **OUTLINED, opacity=0.6),
    "opacity-nested": group(element("path", d=STAR), overlapping(opacity=0.7), opacity=0.6),
}


def save(node, folder):
    return Page(node, size=SIZE).save(folder)


def draw_with_cairo(path):
    run("bench/cairo", "render", path, *SIZE, 0, path.with_suffix(".png"))
    picture = read_picture(path.with_suffix(".png"))
    assert np.mean(picture != picture[0, 0]) > 0.02, "the page shows next to nothing"
    return picture


@pytest.mark.parametrize("feature", FEATURES)
def test_feature_matches_cairo(feature, tmp_path):
    path = save(FEATURES[feature], tmp_path)
    likeness = compare(render_file(path, size=SIZE), draw_with_cairo(path))
    assert likeness.reaches(LIMIT), f"{path}: {likeness}; the limit is {LIMIT}"


# Each imitates a small fault by changing the page that rasterd draws, but not Cairo's.
@pytest.mark.parametrize(
    ("feature", "change"),
    [
        ("ellipse", {"position": (30.55, 20.6)}),
        ("curves", {"stroke_width": 7.4}),
        ("miter-limit", {"miter_limit": 4}),
        ("round-round", {"line_join": "bevel"}),
        ("dashes", {"dash_offset": -9.4}),
        ("opacity", {"opacity": 0.52}),
    ],
)
def test_comparison_catches_a_wrong_picture(feature, change, tmp_path):
    expected = draw_with_cairo(save(FEATURES[feature], tmp_path))
    likeness = compare(render_file(save(FEATURES[feature] | change, tmp_path), size=SIZE), expected)
    assert not likeness.reaches(LIMIT), likeness


def test_cairo_refuses_what_it_cannot_draw(tmp_path):
    path = save(text("Gate", (0, 0), 20, blur=2), tmp_path)
    error = run_failing("bench/cairo", "render", path, *SIZE, 0, tmp_path / "out.png")
    assert error == "cairo: unsupported scene: 1 object item(s) left unpacked: blur"


def benchmark(*arguments):
    table = execute(sys.executable, "-m", "bench", *arguments, "--frames", 2, "--rounds", 1, cwd=ROOT).stdout
    return [line.strip("| ").split(" | ") for line in table.splitlines() if line.startswith("|")][2:]


def test_benchmark_checks_pages_and_takes_a_map(tmp_path):
    path = tmp_path / "star.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 250 190"><path d="{STAR}"/></svg>')
    rows = benchmark("dashboard", "article", path)
    assert [row[0] for row in rows] == ["dashboard", "article", "star.svg", "**geometric mean**"]
    assert all(re.fullmatch(r"[\d.]+ dB, [\d.]+% off", row[4]) for row in rows[:3])


def test_benchmark_changes_a_label():
    assert [row[0] for row in benchmark("label", "--size", "480x270")] == ["2,000", "20,000"]
