"""Each property of a 2D node reaches the picture, whether it is set at first, updated or animated."""

import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from support.daemon import Daemon, colour, png, request, sheet
from support.pictures import assert_alike, render
from support.programs import ROOT, execute

SIZE = (96, 64)


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="96" height="64">{body}</svg>'.encode()


def encoded(pixels):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


FILES = {
    "check.png": encoded([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]]),
    "red.png": png("red"),
    "plant.svg": svg('<rect id="valve" width="96" height="64" fill="blue"/>'),
    "pump.svg": svg('<rect id="pump" width="96" height="64" fill="lime"/>'),
    "rough.svg": svg('<filter id="f"><feTurbulence/></filter><rect width="9" height="9" filter="url(#f)"/>'),
}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    assets = tmp_path_factory.mktemp("assets")
    for name, content in FILES.items():
        (assets / name).write_bytes(content)
    with Daemon("--assets", assets, size=SIZE) as daemon:
        yield daemon


@pytest.fixture
def client(daemon):
    return daemon.connect()


def show(client, *children, **page):
    client.call("scene.set", scene={"children": children, **page})
    return client.screenshot()


def update(client, nodes):
    client.call("node.update", nodes=nodes)
    return client.screenshot()


def linear(**properties):
    return {"type": "linear", "stops": ["red", "blue"], **properties}


def radial(**properties):
    return {"type": "radial", "stops": ["red", [0.5, "lime"], "blue"], **properties}


BOX = {"position": [20, 12], "size": [50, 36]}
RECT = {"type": "rect", **BOX}
DOT = {"type": "rect", "size": [8, 8]}
STAR = "M48 4L66 60L18 24H78L30 60Z"
STROKE = {"type": "path", "d": "M10 50L40 14L50 50", "fill": "none", "stroke": "white", "stroke_width": 7}
ROW = {"type": "row", "size": [80, 40], "children": [DOT, DOT | {"fill": "red"}]}
TEXT = {"type": "text", "text": "Gate 11 to Oak Hill", "size": [70, 60]}
IMAGE = {"type": "image", "src": "check.png", **BOX}
LINE = {"type": "polyline", "points": [5, 5, 40, 50, 60, 10, 90, 40]}
VIEW = sheet({})["children"][0] | BOX
SPARE = {
    "type": "group",
    "visible": False,
    "children": [{"type": "ellipse", "id": "oval", "size": [40, 30], "fill": "gray"}, DOT | {"id": "dot"}],
}

# Nodes, each with values that change how it looks. Those of the first list can be animated.
MOVING = [
    (RECT, {"position": [3, 4], "size": [9, 30], "rotation": 30, "scale": [1, 0.5], "shear": [20, 0]}),
    (RECT, {"opacity": 0.5, "blur": 2, "radius": [0, 4, 8, 12], "fill": "red", "fill_opacity": 0.5}),
    (RECT | {"rotation": 30, "fill": "red"}, {"origin": [0, 0], "grayscale": 1, "stroke": "lime"}),
    (STROKE | {"dash": [9, 5]}, {"stroke_opacity": 0.5, "stroke_width": 3, "dash_offset": 4}),
    ({"type": "ellipse", **BOX}, {"size": [20, 20]}),
    ({"type": "arc", "sweep": 100, **BOX}, {"start": 90, "sweep": 200}),
    ({"type": "line", "to": [80, 40]}, {"from": [0, 60], "to": [9, 60]}),
    (ROW, {"gap": 5, "padding": [1, 2, 3, 4]}),
    (ROW | {"type": "column"}, {"gap": 5, "padding": 3}),
    (IMAGE, {"size": [9, 9], "radius": 12}),
    (VIEW, {"position": [0, 0], "rotation": 30, "opacity": 0.5}),
]
STILL = [
    (RECT, {"visible": False, "size": "page", "transform": [1, 0, 0.5, 1, 0, 3], "mask": "oval"}),
    (RECT, {"clip": [0, 0, 9, 9], "shadow": {"offset": [4, 4], "blur": 1, "color": "red"}}),
    (RECT | {"mask": "oval"}, {"mask_mode": "alpha", "mask": "dot"}),
    (RECT | {"clip": STAR}, {"clip_rule": "evenodd", "clip": "M0 0H40V40Z"}),
    (RECT, {"fill": "none"}),
    (RECT, {"fill": {"type": "image", "src": "check.png"}, "stroke": radial()}),
    *[
        (RECT | {"fill": linear(to=[0, 0.5])}, {"fill": linear(**{"to": [0, 0.5], name: value})})
        for name, value in {
            "from": [1, 0],
            "units": "pixels",
            "spread": "reflect",
            "transform": [0, 1, 1, 0, 0, 0],
        }.items()
    ],
    *[
        (RECT | {"fill": radial()}, {"fill": radial(**{name: value})})
        for name, value in {"center": [0, 0], "radius": 1, "focus": [0.3, 0.3], "focus_radius": 0.2}.items()
    ],
    ({"type": "path", "d": STAR}, {"fill_rule": "evenodd", "antialias": False, "d": "M0 0H40V40Z"}),
    (STROKE, {"line_cap": "round", "line_join": "bevel", "miter_limit": 1, "dash": [4, 2]}),
    ({"type": "arc", "sweep": 100, **BOX}, {"closure": "pie"}),
    (LINE, {"points": [0, 0, 50, 50], "max_points": 2, "append": [9, 60]}),
    ({"type": "polygon", "sides": 3, **BOX}, {"sides": 6}),
    (LINE | {"type": "polygon"}, {"points": [0, 0, 50, 50, 0, 50]}),
    (ROW, {"align": "center", "justify": "space-between"}),
    ({"type": "group", "size": [30, 30], "children": [RECT]}, {"clip": True, "fill": "red"}),
    ({"type": "use", "node": "dot"}, {"node": "oval", "fill": "red"}),
    (
        TEXT,
        {"text": ["Gate ", {"text": "B", "fill": "red"}], "size": [40, 60], "wrap": False, "max_lines": 1},
    ),
    (TEXT, {"text_align": "right", "vertical_align": "bottom", "line_height": 2, "fill": "red"}),
    (TEXT | {"size": [70, 20]}, {"overflow": "shrink"}),
    *[
        (node, {"font": "monospace", "font_size": 9, "font_weight": "bold", "font_style": "italic"})
        for node in (TEXT, {"type": "column", "children": [DOT | {"children": [TEXT]}]})
    ],
    (TEXT, {"letter_spacing": 2, "underline": True, "strikethrough": True}),
    (IMAGE, {"fit": "cover", "filter": "nearest", "src": "plant.svg"}),
    (VIEW, {"clip": STAR, "mask": "oval"}),
]


def each(cases):
    return pytest.mark.parametrize(
        ("node", "name", "value"),
        [
            pytest.param(node, *pair, id=f"{node['type']}.{pair[0]}")
            for node, values in cases
            for pair in values.items()
        ],
    )


def show_one(client, node):
    resources = {key: value for key, value in sheet({}).items() if key != "children"}
    return show(client, node | {"id": "it"}, SPARE, **resources)


@each(MOVING + STILL)
def test_an_update_shows_what_a_new_scene_would(client, node, name, value):
    expected = show_one(client, node | {name: value})
    before = show_one(client, node)
    assert (before != expected).any()
    assert_alike(update(client, {"it": {name: value}}), expected)
    if name not in ("max_points", "append"):
        assert_alike(update(client, {"it": {name: node.get(name)}}), before)


@each(MOVING)
def test_an_animation_ends_on_its_value(client, node, name, value):
    expected = show_one(client, node | {name: value})
    show_one(client, node)
    assert_alike(update(client, {"it": {"animate": {name: {"to": value, "duration": 0}}}}), expected)


@pytest.mark.parametrize(
    ("name", "inherited", "to", "halfway"),
    [
        ("fill", "red", "blue", [0.5, 0, 0.5]),
        ("fill", "none", "blue", [0, 0, 1, 0.5]),
        ("fill", linear(), "blue", "blue"),
        ("fill_opacity", 0.5, 0, 0.25),
    ],
)
def test_an_animation_starts_from_what_is_inherited(name, inherited, to, halfway):
    moving = RECT | {"animate": {name: {"to": to, "duration": 2}}}
    picture = render({"children": [{"type": "group", name: inherited, "children": [moving]}]}, time=1)
    assert_alike(picture, render({"children": [RECT | {name: halfway}]}))


def test_null_inherits_again(client):
    child = {"type": "rect", "id": "child", "size": "page", "fill": "red"}
    assert colour(show(client, {"type": "group", "fill": "cmy(100 100 0)", "children": [child]})) == (
        255,
        0,
        0,
    )
    assert colour(update(client, {"child": {"fill": None}})) == (0, 0, 255)


def test_text_keeps_its_own_font_and_its_latest_words(client):
    def page(words, **font):
        texts = [
            TEXT | {"id": "own", "font_size": 9},
            TEXT | {"id": "heir", "text": words, "position": [0, 30]},
        ]
        return {"type": "group", "id": "all", "children": texts, **font}

    expected = show(client, page("Elm", font_size=24, underline=True))
    show(client, page("Oak"))
    update(client, {"all": {"font_size": 24}})
    update(client, {"heir": {"text": "Elm"}})
    assert_alike(update(client, {"all": {"underline": True}}), expected)


def test_a_font_file_gets_the_name_that_the_scene_gives_it(client):
    with open(execute("fc-match", "-f", "%{file}", "monospace").stdout, "rb") as file:
        client.put("font", file.read())
    expected = show(client, TEXT | {"font": "monospace"})
    assert (show(client, TEXT | {"font": "brand"}) != expected).any()
    assert_alike(show(client, TEXT | {"font": "brand"}, fonts={"brand": {"src": "font"}}), expected)


def test_a_trend_keeps_its_latest_points(client):
    points = [number for x in range(90) for number in (x, x * 37 % 60)]
    expected = show(client, LINE | {"points": points[-2 * 7 :]})
    show(client, {"type": "polyline", "id": "trend", "max_points": 7})
    for i in range(0, len(points), 4):
        client.fail("node.update", nodes={"trend": {"append": [0, 0]}, "missing": {}})
        client.call("node.update", nodes={"trend": {"append": points[i : i + 4]}})
    assert_alike(client.screenshot(), expected)


def test_points_replace_the_sides_of_a_polygon(client):
    expected = show(client, LINE | {"type": "polygon"})
    show(client, {"type": "polygon", "id": "it", "sides": 5})
    assert_alike(update(client, {"it": {"points": LINE["points"]}}), expected)


def plant(id, **properties):
    return {"type": "image", "id": id, "src": "plant.svg", **properties}


def test_each_image_has_parts_of_its_own(client):
    show(client, plant("a/b"), plant("c", position=[32, 0]), plant(None, position=[64, 0]))
    picture = update(client, {"a/b/valve": {"fill": "red"}})
    assert picture[9, [9, 40, 70]].tolist() == [[255, 0, 0], [0, 0, 255], [0, 0, 255]]


def test_a_new_src_brings_new_parts(client):
    show(client, plant("it"))
    fading = {"it/valve": {"animate": {"opacity": {"to": 0, "duration": 99}}}}
    client.call("node.update", nodes=fading, wait=True)
    steps = [fading, {"it": {"src": "pump.svg"}}, {"it/pump": {"fill": "yellow"}}]
    client.send([request("node.update", i, nodes=nodes) for i, nodes in enumerate(steps)])
    assert all("result" in reply for reply in client.reply())
    assert colour(client.screenshot()) == (255, 255, 0)
    assert colour(update(client, {"it": {"src": "red.png", "size": "page", "fit": "fill"}})) == (255, 0, 0)
    assert colour(update(client, {"it": {"src": "pump.svg"}})) == (0, 255, 0)


def test_what_a_file_has_that_is_not_drawn_is_named_once(client):
    result = client.call("scene.set", scene={"children": [plant(id, src="rough.svg") for id in "ab"]})
    (warning,) = result["warnings"]
    assert warning.startswith('children[0].src: "rough.svg": not drawn: ') and "filter" in warning


def test_the_example_in_the_reference_draws():
    example = re.search(r"```json\n(.*?)```", (ROOT / "docs/pages.md").read_text(), re.DOTALL)[1]
    picture = render(json.loads(example), size=(640, 360))
    assert picture[0, 0].tolist() == [0x10, 0x18, 0x20]
    assert picture[20:60, 20:220].max() == 255
