"""A bad 2D node, or a bad update of one, is refused with the place and the cause."""

import pytest

from support.daemon import Daemon, png

SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">
<rect id="valve" width="8" height="8"/></svg>"""
IN_ALL = "counting all that uses, masks and SVG files bring in"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    assets = tmp_path_factory.mktemp("assets")
    (assets / "red.png").write_bytes(png("red"))
    (assets / "plant.svg").write_bytes(SVG)
    (assets / "junk").write_bytes(b"junk" * 99)
    with Daemon("--assets", assets) as daemon:
        yield daemon.connect()


def node(kind, *children, **properties):
    return {"type": kind, **properties} | ({"children": list(children)} if children else {})


def rect(**properties):
    return node("rect", **properties)


def linear(**properties):
    return rect(fill={"type": "linear", **properties})


def text(content="", **properties):
    return node("text", text=content, **properties)


def animated(kind, name, to):
    return node(kind, animate={name: {"to": to, "duration": 1}})


def nested(levels, innermost, **outermost):
    for _ in range(levels - 1):
        innermost = node("group", innermost)
    return innermost | outermost


def doubling(times, leaf):
    """A few nodes that expand to very many."""
    pairs = [node("group", *[node("use", node=f"n{i}")] * 2, id=f"n{i + 1}") for i in range(times)]
    return [leaf | {"id": "n0"}, *pairs]


def refusal(client, **scene):
    return client.fail("scene.set", scene=scene)["message"]


NODES = [
    (node("rcet"), '.type: no type "rcet"; did you mean "rect"?'),
    (node("light"), ".type: a light must be inside a view3d"),
    (node("view3d", rect()), ".children[0].type: a rect cannot be inside a view3d"),
    (rect(fil="red"), '.fil: a rect has no property "fil"; did you mean "fill"?'),
    (rect(font_size=3), '.font_size: a rect has no property "font_size"'),
    (node("ellipse", radius=3), '.radius: an ellipse has no property "radius"'),
    (node("group", position=[1, 2, 3]), ".position: must be an array of 2 numbers, not an array of 3"),
    (rect(size=[1, -1]), ".size[1]: must be at least 0, not -1"),
    (rect(size="full"), '.size: must be an array of 2 numbers or "page", not "full"'),
    (rect(radius=[1, 2]), ".radius: must be a number or an array of 4 numbers, not an array of 2"),
    (rect(shear=[90, 0]), ".shear[0]: must be above -90 and below 90, not 90"),
    (rect(transform=[1, 0, 0, 1]), ".transform: must be an array of 6 numbers, not an array of 4"),
    (rect(clip=1), ".clip: must be true, false, [x, y, width, height] or path data, not 1"),
    (rect(clip=[0, 0, -1, 1]), ".clip: its width and height must be at least 0"),
    (rect(shadow={"colour": 0}), '.shadow.colour: a shadow has no property "colour"; did you mean "color"?'),
    (rect(dash=[1, -2]), ".dash[1]: must be at least 0, not -2"),
    (rect(dash=[1] * 1025), ".dash: a dash may have at most 1024 lengths"),
    (rect(line_cap="rond"), '.line_cap: no line_cap "rond"; did you mean "round"?'),
    (rect(fill="gren"), '.fill: "gren" is not a colour; did you mean "green"?'),
    (rect(fill={}), '.fill.type: a paint needs "type"'),
    (linear(), '.fill.stops: a linear gradient needs "stops"'),
    (linear(stops=["red"], radius=1), '.fill.radius: a linear gradient has no property "radius"'),
    (linear(stops=[[2, "red"]]), ".fill.stops[0][0]: must be from 0 to 1, not 2"),
    (
        linear(stops=[]),
        ".fill.stops: must be an array of colours or of [offset, colour] pairs, not an array of 0",
    ),
    (
        linear(stops=[[1, "red"], [0.5, "red"]]),
        ".fill.stops[1]: its offset (0.5) must not be below the one before (1)",
    ),
    (
        rect(fill={"type": "image", "src": "plant.svg"}),
        ".fill.src: an SVG file cannot be a paint; use an image node",
    ),
    (
        animated("rect", "fill", "none"),
        '.animate.fill.to: must be a colour or a gradient, since only those animate, not "none"',
    ),
    (
        animated("rect", "stroke", {"type": "image", "src": "red.png"}),
        ".animate.stroke.to: must be a colour or a gradient, since only those animate, not an object",
    ),
    (animated("text", "max_lines", 1), '.animate.max_lines: "max_lines" cannot be animated'),
    (node("path"), '.d: a path needs "d"'),
    (node("path", d=[]), ".d: must be a string of SVG path data, not an array of 0"),
    (node("polygon"), '.points: a polygon needs "points" or "sides"'),
    (node("polygon", points=[], sides=3), ': a polygon has "points" or "sides", not both'),
    (node("polygon", sides=2), ".sides: must be from 3 to 4096, not 2"),
    (
        node("polyline", points=[[0, 0], [1, 1]]),
        ".points: must be a flat array with an x and a y for each point, not an array of 2",
    ),
    (node("polyline", points=[0, "1"]), '.points[1]: must be a number, not "1"'),
    (node("polyline", max_points=1.5), ".max_points: must be a whole number, not 1.5"),
    (node("row", align="space-between"), '.align: must be "start", "center" or "end", not "space-between"'),
    (node("use"), '.node: a use needs "node"'),
    (node("use", id="wheel", node="whele"), '.node: no node "whele"; did you mean "wheel"?'),
    (node("use", id="me", node="me"), '.node: "me" would be drawn inside itself'),
    (node("group", rect(), rect(mask="g"), id="g"), '.children[1].mask: "g" would be drawn inside itself'),
    (
        node("view3d", node("group", id="g"), mask="g"),
        '.mask: must be the id of a 2D node, but "g" is inside a view3d',
    ),
    (text(12), ".text: must be a string, or an array of strings and spans, not 12"),
    (text(["a", 1]), ".text[1]: must be a string or a span, not 1"),
    (text([{}]), '.text[0].text: a span needs "text"'),
    (text([{"text": "", "wrap": True}]), '.text[0].wrap: a span has no property "wrap"'),
    (text(["a" * 65536, "b"]), ".text: a text may have at most 65536 bytes"),
    (text(font_size=0), ".font_size: must be above 0 and at most 16384, not 0"),
    (text(font_weight="fat"), '.font_weight: must be "normal", "bold" or a number from 1 to 1000, not "fat"'),
    (node("image"), '.src: an image needs "src"'),
    (node("image", src=""), '.src: must be the name of a file or blob, not ""'),
]


@pytest.mark.parametrize(("bad", "message"), NODES, ids=[message for _, message in NODES])
def test_node(client, bad, message):
    assert refusal(client, children=[bad]) == "children[0]" + message


@pytest.mark.parametrize(
    ("scene", "start"),
    [
        ({"size": [0, 1]}, "size[0]: must be from 1 to 4194304, not 0"),
        ({"fonts": {"brand": {}}}, 'fonts.brand.src: a font needs "src"'),
        ({"fonts": {"brand": {"src": "junk"}}}, 'fonts.brand.src: cannot load "junk": '),
        ({"fonts": {str(i): {} for i in range(65)}}, "fonts: a scene may have at most 64 fonts"),
        ({"children": [node("image", src="junk")]}, 'children[0].src: cannot decode "junk": '),
        ({"children": [node("image", src="no")]}, 'children[0].src: cannot read "no": '),
        ({"children": [node("path", d="M0 0L1 x")]}, "children[0].d: "),
    ],
)
def test_scene(client, scene, start):
    assert refusal(client, **scene).startswith(start)


def test_nesting_is_limited(client):
    client.call("scene.set", scene={"children": [nested(80, rect())]}, wait=True)
    assert refusal(client, children=[nested(81, rect())]).endswith("at most 80 levels of 2D nodes")


@pytest.mark.parametrize(
    ("children", "limit"),
    [
        ([nested(80, rect(), id="deep"), node("use", node="deep")], "80 levels of 2D nodes"),
        ([nested(80, node("image", src="plant.svg"))], "80 levels of 2D nodes"),
        (doubling(30, rect()), "1048576 2D nodes"),
        (doubling(8, node("view3d")), "256 views"),
    ],
)
def test_limits_count_what_is_brought_in(client, children, limit):
    assert refusal(client, children=children) == f"children: a scene may have at most {limit}, {IN_ALL}"


PAGE = [
    node("group", node("use", id="copy", node="box"), id="panel"),
    rect(id="box"),
    node("image", id="plant", src="plant.svg"),
    nested(80, node("image", id="photo", src="red.png"), id="deep"),
]
TOO_DEEP = f"a scene may have at most 80 levels of 2D nodes, {IN_ALL}"
UPDATES = [
    ({"box": {"children": []}}, "box.children: cannot be updated; use node.set_children"),
    ({"box": {"text": "a"}}, 'box.text: a rect has no property "text"'),
    ({"copy": {"node": None}}, "copy.node: has no default, so it cannot be null"),
    ({"copy": {"node": "panel"}}, 'copy: "panel" would be drawn inside itself'),
    ({"box": {"mask": "panel"}}, 'box: "panel" would be drawn inside itself'),
    ({"copy": {"node": "deep"}}, f"copy: {TOO_DEEP}"),
    ({"photo": {"src": "plant.svg"}}, f"photo: {TOO_DEEP}"),
    ({"plant/vavle": {}}, 'plant/vavle: no part "vavle"; did you mean "valve"?'),
    ({"plant/valve": {"mask": "box"}}, 'plant/valve.mask: no node "box"'),
    ({"plant/valve": {"mask": "valve"}}, 'plant/valve: "valve" would be drawn inside itself'),
    (
        {"plant": {"src": "red.png"}, "plant/valve": {}},
        'plant/valve: no part "valve": that image is not an SVG file',
    ),
    ({"valve": {}}, 'valve: no node "valve"'),
    ({"box/valve": {}}, 'box/valve: no node "box/valve"'),
]


@pytest.mark.parametrize(("nodes", "message"), UPDATES, ids=[message for _, message in UPDATES])
def test_update(client, nodes, message):
    client.call("scene.set", scene={"children": PAGE})
    assert client.fail("node.update", nodes=nodes)["message"] == "nodes." + message


def test_a_cycle_is_judged_by_the_latest_links(client):
    client.call("scene.set", scene={"children": [rect(id="a"), rect(id="b")]})
    client.call("node.update", nodes={"a": {"mask": "b"}})
    assert "inside itself" in client.fail("node.update", nodes={"b": {"mask": "a"}})["message"]
    client.call("node.update", nodes={"b": {"mask": "a"}, "a": {"mask": None}})
