"""What `pick` and `node.locate` find."""

import random

import numpy as np
import pytest

from support.daemon import brief, png
from support.fingers import rect

pytest_plugins = ["support.daemon", "support.fingers"]

RING = "M20 20h120v120h-120z M50 50h60v60h-60z"
BOX = {"position": [30, 40], "size": [130, 110]}
SHAPES = [
    {"type": "rect", "radius": [50, 0, 20, 40]} | BOX,
    {"type": "rect", "radius": 30, "fill": "none", "stroke": "white", "stroke_width": 20} | BOX,
    {"type": "rect", "rotation": 30, "shear": [20, 0], "radius": 25} | BOX,
    {"type": "ellipse", "scale": [-1, 0.6]} | BOX,
    {"type": "arc", "sweep": 250, "stroke_width": 24, "line_cap": "round"} | BOX,
    {"type": "polygon", "sides": 3} | BOX,
    {"type": "path", "d": RING, "fill_rule": "evenodd"},
    {"type": "path", "d": RING, "fill": {"type": "linear", "stops": ["white", "white"]}},
    {"type": "polyline", "points": [10, 10, 180, 60, 20, 180], "stroke_width": 22, "dash": [40, 25]},
    {"type": "group", "clip": "M100 0L190 190H10z", "children": [rect(None, [0, 50], [200, 100])]},
    rect(None, [40, 40], [90, 90], clip=True, radius=45, children=[rect(None, [-40, -40], [200, 99])]),
    {"type": "use", "node": "dot", "position": [20, 10], "scale": 1.5},
    rect(None, [0, 0], [110, 200], mask="dot"),
]


def test_hits_agree_with_the_picture(kiosk):
    dot = {"type": "ellipse", "id": "dot", "position": [50, 50], "size": [90, 90]}
    chance = random.Random(1)
    for shape in SHAPES:
        kiosk.show({"type": "group", "visible": False, "children": [dot]}, shape | {"id": "shape"})
        picture = kiosk.client.screenshot()[:, :, 0]
        for level in (0, 255):
            pixels = np.argwhere(picture[20:170, 20:170] == level) + 20
            for y, x in chance.sample(pixels.tolist(), 25):
                path = kiosk.call("pick", x=x + 0.5, y=y + 0.5)["path"]
                assert ("shape" in path) == (level == 255), (shape, x, y)


@pytest.mark.parametrize(
    ("cover", "expected"),
    [
        ({}, "cover"),
        ({"fill": "transparent"}, "cover"),
        ({"fill": "none"}, "under"),
        ({"fill": "none", "pointer_events": "box"}, "cover"),
        ({"type": "group"}, "under"),
        ({"type": "group", "pointer_events": "box"}, "cover"),
        ({"type": "group", "scroll": "y"}, "cover"),
        ({"type": "group", "pan": True}, "cover"),
        ({"size": [40, 99], "stroke": "transparent", "stroke_width": 30}, "cover"),
        ({"opacity": 0}, "under"),
        ({"visible": False}, "under"),
        ({"pointer_events": "none", "children": [rect("child", [0, 0], [99, 99])]}, "under"),
        ({"position": [100, 0], "shadow": {"offset": [-100, 0]}}, "under"),
        ({"id": None}, None),
        ({"type": "text", "text": "Go"}, "cover"),
        ({"type": "text", "text": "Go", "id": None}, "under"),
    ],
)
def test_what_takes_a_touch(kiosk, cover, expected):
    kiosk.show(rect("under", [0, 0], [99, 99]), rect("cover", [0, 0], [99, 99]) | cover)
    assert kiosk.at(50, 50) == expected


def test_layers_are_tried_from_the_top(kiosk):
    assert kiosk.call("pick", x=1, y=1) == {"layer": None, "id": None, "path": [], "local": None}
    kiosk.show(rect("page", [0, 0], [200, 200]))
    kiosk.show(rect("bar", [0, 0], [200, 20]), layer="alarm")
    assert [kiosk.at(5, 5), kiosk.at(5, 50)] == ["bar", "page"]
    assert kiosk.call("pick", x=5, y=5, layer="main")["id"] == "page"
    kiosk.show(layer="alarm", background="rgb(0 0 0 / 50%)")
    assert kiosk.call("pick", x=5, y=50) == {"layer": "alarm", "id": None, "path": [], "local": None}


def test_a_button_is_named_rather_than_its_label_and_in_its_own_coordinates(kiosk):
    button = rect("ok", [10, 20], [60, 40], pressed={}, children=[rect("label", [5, 5], [20, 20])])
    kiosk.show({"type": "group", "id": "form", "children": [button]}, size=[100, 100])
    hit = kiosk.call("pick", x=40, y=60)
    assert hit == {"layer": "main", "id": "ok", "path": ["label", "ok", "form"], "local": [10, 10]}


def test_images_and_the_parts_of_drawings(kiosk):
    kiosk.client.put("a.png", png("red"))
    kiosk.client.put(
        "a.svg",
        b'<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10">'
        b'<circle id="valve" cx="5" cy="5" r="3"/><rect width="2" height="2"/></svg>',
    )
    kiosk.show(
        {"type": "image", "id": "plant", "src": "a.svg", "size": [100, 100]},
        {"type": "image", "id": "photo", "src": "a.png", "position": [0, 100], "size": [200, 100]},
    )
    points = [(50, 50), (10, 10), (25, 75), (100, 150), (20, 150)]
    assert [kiosk.at(*point) for point in points] == ["plant/valve", "plant", None, "photo", None]
    assert kiosk.call("node.locate", id="plant/valve") == {"x": 50, "y": 50}


def cards(**view):
    """Two squares of 2x2 face a camera that sees 4x4 at the far one."""
    square = {"primitive": "quads", "positions": [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]}
    children = [
        {"type": "camera", "position": [0, 0, 2], "fov": 90},
        {"type": "group", "id": "deck", "children": [{"type": "mesh", "id": "far", "mesh": "square"}]},
        {"type": "mesh", "id": "near", "mesh": "square", "position": [-1, 0, 0.5], "scale": 0.5},
    ]
    meshes = {"square": square | {"uvs": [0, 1, 1, 1, 1, 0, 0, 0]}}
    return {"meshes": meshes, "children": [{"type": "view3d", "id": "view", "children": children} | view]}


@pytest.mark.parametrize(("view", "point"), [({}, (125, 90)), ({"rotation": 90}, (110, 125))])
def test_pick_in_a_view(kiosk, view, point):
    kiosk.call("scene.set", scene=cards(**view))
    hit = kiosk.call("pick", x=point[0], y=point[1])
    assert (hit["id"], hit["path"], hit["face"]) == ("far", ["far", "deck", "view"], 0)
    assert hit["triangle"] in (0, 1)
    assert hit["position"] + hit["normal"] + hit["uv"] == pytest.approx(
        [0.5, 0.2, 0, 0, 0, 1, 0.75, 0.4], abs=1e-3
    )
    assert kiosk.at(195, 5) is None


def test_a_mesh_can_let_touches_through(kiosk):
    kiosk.call("scene.set", scene=cards())
    assert kiosk.at(55, 100) == "near"
    assert kiosk.at(**kiosk.call("node.locate", id="near")) == "near"
    kiosk.update("near", pointer_events="none")
    assert kiosk.at(55, 100) == "far"


def test_locate_finds_a_point_that_a_finger_can_reach(kiosk):
    ring = {"type": "path", "id": "ring", "d": RING, "fill_rule": "evenodd"}
    kiosk.show(rect("buried", [25, 25], [10, 10]), ring, rect("hidden", [0, 0], [9, 9], visible=False))
    assert kiosk.at(**kiosk.call("node.locate", id="ring")) == "ring"
    for id, cause in [("buried", "covered"), ("hidden", "no node"), ("rung", "no node")]:
        error = kiosk.client.fail("node.locate", id=id)
        assert brief(error) == (-32602, "not_found", "id")
        assert cause in error["message"]


def test_mistakes(kiosk):
    fail = kiosk.client.fail
    assert brief(fail("pick"))[1:] == ("missing_property", "x")
    assert brief(fail("pick", x=1, y="2"))[1:] == ("invalid_value", "y")
    assert brief(fail("node.locate", id=3))[1:] == ("invalid_value", "id")
    for node, path in [
        ({"pressed": {"pressed": {}}}, "pressed.pressed"),
        ({"pressed": {"fill": "red", "fil": "red"}}, "pressed.fil"),
        ({"zoom_range": [4, 2]}, "zoom_range"),
        ({"scroll": "up"}, "scroll"),
    ]:
        error = fail("scene.set", scene={"children": [{"type": "group"} | node]})
        assert error["data"]["path"] == f"children[0].{path}"
