"""Adding, removing, moving and reading back nodes and resources, through the socket."""

import struct

import pytest

from support.daemon import brief, colour, png, request, sheet, textured
from support.fonts import bar_font, font_bytes

pytest_plugins = ["support.daemon"]

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def cover(id, fill, **more):
    return {"type": "rect", "id": id, "size": "page", "fill": fill} | more


def group(id, *children, **more):
    return {"type": "group", "id": id, "children": list(children)} | more


def show(client, *children, **more):
    client.call("scene.set", scene={"children": list(children)} | more)


def get(client, id=None, **params):
    return client.call("node.get", id=id, **params)["node"]


def ids(client, parent=None):
    return [child["id"] for child in get(client, parent).get("children", [])]


def batch(client, *calls, payload=b""):
    client.send(
        [request(method, n) | {"params": params} for n, (method, params) in enumerate(calls)], payload
    )
    return client.reply()


def test_nodes_go_where_they_are_put(client):
    show(client, cover("a", "red"))
    client.call("node.add", node=cover("d", "blue"))
    client.call("node.add", nodes=[cover("b", "lime"), cover("c", "lime")], after="a")
    client.call("node.add", node=group("first"), index=0)
    assert (ids(client), colour(client.screenshot())) == (["first", "a", "b", "c", "d"], BLUE)
    client.call("node.move", id="d", before="b")
    client.call("node.move", id="c", parent="first")
    client.call("node.move", id="a", index=3)
    assert (ids(client), colour(client.screenshot())) == (["first", "d", "b", "a"], RED)
    client.call("node.remove", ids=["a", "first", "c"])
    assert (ids(client), colour(client.screenshot())) == (["d", "b"], GREEN)
    client.call("node.set_children", nodes=[cover("b", "blue")])
    assert (client.call("stats")["nodes"], colour(client.screenshot())) == (1, BLUE)


def test_mistakes_are_named_and_change_nothing(client):
    view = {"type": "view3d", "id": "view", "camera": "eye", "children": [{"type": "camera", "id": "eye"}]}
    use = {"type": "use", "id": "copy", "node": "logo"}
    show(client, group("box", cover("logo", "red")), use, view, {"type": "view3d", "id": "other"})
    before = get(client)
    for method, params, reason, message in [
        (
            "node.add",
            {"node": cover("logo", "red")},
            "duplicate_id",
            'node.id: an earlier node has the id "logo"',
        ),
        (
            "node.add",
            {"nodes": [], "parent": "bax"},
            "not_found",
            'parent: no node "bax"; did you mean "box"?',
        ),
        (
            "node.add",
            {"nodes": [{"type": "mesh"}]},
            "invalid_value",
            "nodes[0].type: a mesh node must be inside",
        ),
        ("node.add", {"nodes": [], "index": 5}, "invalid_value", "index: must be at most 4, the number of"),
        (
            "node.add",
            {"nodes": [], "parent": "box", "after": "copy"},
            "invalid_value",
            'after: "copy" is not a',
        ),
        ("node.add", {"nodes": [], "index": 0, "before": "box"}, "invalid_value", "give only one of"),
        ("node.add", {}, "missing_property", 'nodes: give either "node" or "nodes"'),
        (
            "node.remove",
            {"id": "box"},
            "in_use",
            'id: the node "logo" is in use, as the "node" of the node "copy"',
        ),
        (
            "node.remove",
            {"id": "eye"},
            "in_use",
            'id: the node "eye" is in use, as the "camera" of the node "view"',
        ),
        ("node.set_children", {"parent": "box", "nodes": []}, "in_use", 'parent: the node "logo" is in use'),
        (
            "node.move",
            {"id": "box", "parent": "logo"},
            "invalid_value",
            'parent: "box" cannot be moved inside',
        ),
        (
            "node.move",
            {"id": "copy", "parent": "logo"},
            "invalid_value",
            'id: "logo" would be drawn inside itself',
        ),
        (
            "node.move",
            {"id": "eye", "parent": "box"},
            "invalid_value",
            'parent: "eye" is a 3D node, so it must',
        ),
        (
            "node.move",
            {"id": "eye", "parent": "other"},
            "in_use",
            'parent: the node "eye" is the "camera" of',
        ),
        ("node.get", {"id": "lgo"}, "not_found", 'id: no node "lgo"; did you mean "logo"?'),
    ]:
        error = client.fail(method, **params)
        assert (error["data"]["reason"], error["message"][: len(message)]) == (reason, message)
    assert get(client) == before


def test_a_batch_sees_its_earlier_members_and_fails_whole(client):
    show(client, cover("a", "red"), {"type": "use", "id": "copy", "node": "a"})
    calls = [
        ("node.add", {"node": group("b")}),
        ("node.update", {"nodes": {"copy": {"node": "b"}, "b": {"fill": "blue"}}}),
        ("node.remove", {"id": "a"}),
        ("node.add", {"parent": "b", "node": cover("a", None)}),
    ]
    replies = batch(client, *calls, ("node.remove", {"id": "b"}))
    assert [reply["error"]["data"]["reason"] for reply in replies] == ["aborted"] * 4 + ["in_use"]
    assert (ids(client), colour(client.screenshot())) == (["a", "copy"], RED)
    assert all("result" in reply for reply in batch(client, *calls))
    assert (ids(client), colour(client.screenshot())) == (["copy", "b"], BLUE)


def test_a_moved_node_inherits_its_font_and_goes_on_animating(client):
    text = {
        "type": "text",
        "id": "text",
        "text": "Gate",
        "animate": {"opacity": {"to": 0.5, "duration": 1e4}},
    }
    show(client, group("small", text, font_size=10), group("large", font_size=30))
    before = client.call("node.get", id="text")
    client.call("node.move", id="text", parent="large", wait=True)
    client.call("node.add", parent="large", node={"type": "text", "id": "new", "text": "Gate"}, wait=True)
    moved = client.call("node.get", id="text")
    size = client.call("text.measure", text="Gate", font_size=30)
    assert moved["box"] == client.call("node.get", id="new")["box"] == [0, 0, size["width"], size["height"]]
    assert before["box"][2] < size["width"] / 2
    client.call("node.update", nodes={"new": {}}, wait=True)
    assert 0.5 < get(client, "text")["opacity"] < moved["node"]["opacity"] < 1


def test_nodes_read_back_as_they_were_sent(client):
    gradient = {"type": "linear", "stops": ["red", [0.5, "blue"]]}
    spatial = [
        {"type": "camera", "id": "eye", "look_at": "piece", "fov": 30.5},
        {"type": "mesh", "id": "piece", "mesh": "box", "material": "m", "quaternion": [0, 1, 0, 0]},
        {"type": "light", "kind": "spot", "color": [1, 0.1, 0], "look_at": [1, 2, 3]},
    ]
    nodes = [
        {"type": "rect", "id": "a", "size": [9, 8], "fill": gradient, "stroke": "none", "dash": [1, 2]},
        {
            "type": "path",
            "d": "M0 0H9V9",
            "clip": True,
            "mask": "a",
            "shadow": {"blur": 2},
            "stroke_width": 1,
        },
        {"type": "polyline", "points": [0, 0.1, 2, 3], "max_points": 9, "transition": 0.5, "expires": 1000},
        {"type": "polygon", "sides": 5, "size": "page", "visible": False, "fill": [1, 1, 1]},
        {"type": "row", "font": "serif", "children": [{"type": "text", "text": ["a", {"text": "b"}]}]},
        {"type": "view3d", "camera": "eye", "samples": 1, "children": spatial},
    ]
    show(client, *nodes, materials={"m": {}}, background=[0, 0, 1])
    assert get(client) == {"background": [0, 0, 1], "children": nodes}
    assert get(client, children=False) == {"background": [0, 0, 1]}
    client.call("node.update", nodes={"a": {"fill": "red", "dash": None, "position": [3, 4], "scale": 2}})
    answer = client.call("node.get", id="a")
    assert (answer["node"]["fill"], "dash" in answer["node"], answer["box"]) == (
        [1, 0, 0],
        False,
        [-1.5, 0, 18, 16],
    )
    client.call("node.update", nodes={"a": {"visible": False}})
    assert client.call("node.get", id="a")["box"] is None


def test_resources_are_added_replaced_and_dropped(client):
    client.put("red.png", png("red"))
    client.put("lime.png", png("lime"))
    client.call("scene.set", scene=textured("red.png"))
    client.call("resource.set", textures={"picture": {"src": "lime.png"}})
    assert colour(client.screenshot()) == GREEN
    error = client.fail("resource.drop", textures=["picture"])
    assert (
        error["message"]
        == 'textures: the texture "picture" is in use, as the "texture" of the material "paint"'
    )
    materials = {
        "paint": {"emission": "blue", "diffuse": "black"},
        "new": {"lighting": "none", "texture": "red"},
    }
    client.call("resource.set", materials=materials, textures={"red": {"src": "red.png"}})
    client.call("resource.drop", textures=["picture"])
    assert colour(client.screenshot()) == BLUE
    assert brief(client.fail("resource.drop", materials=["paint"])) == (-32602, "in_use", "materials")
    client.call("node.update", nodes={"sheet": {"material": "new"}})
    assert colour(client.screenshot()) == RED
    client.call("node.remove", id="sheet")
    client.call("resource.drop", meshes=["triangle"], materials=["paint", "new"], textures=["red"])
    assert brief(client.fail("resource.drop", meshes=["triangle"])) == (-32602, "not_found", "meshes[0]")


def test_text_follows_the_fonts_of_its_layer(client):
    client.put("narrow", font_bytes(bar_font(100)))
    client.put("wide", font_bytes(bar_font(700)))
    show(client, group("all", {"type": "text", "id": "text", "text": "I"}, font="Bar, serif", font_size=40))
    areas = []
    for fonts in ({"Bar": {"src": "narrow"}}, {"Other": {"src": "wide"}}, {"Bar": {"src": "wide"}}):
        client.call("resource.set", fonts=fonts)
        areas.append(client.screenshot().sum())
    assert areas[0] == areas[1] == pytest.approx(areas[2] / 7, rel=0.1)
    assert client.call("text.measure", text="I", font="Bar", font_size=40)["ink"][2] == pytest.approx(
        28, abs=2
    )
    assert brief(client.fail("resource.drop", fonts=["Bar"])) == (-32602, "in_use", "fonts[0]")
    client.call("resource.drop", fonts=["Other"])
    assert brief(client.fail("text.measure", font_sise=3)) == (-32602, "unknown_property", "font_sise")


def test_a_scene_sets_the_parts_of_a_drawing(client):
    client.put(
        "a.svg",
        b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><path id="p" d="M0 0H4V3H0"/></svg>',
    )
    image = {"type": "image", "src": "a.svg", "size": "page"}
    show(client, image | {"parts": {"p": {"fill": "red"}}}, image | {"visible": False, "id": "plain"})
    assert colour(client.screenshot()) == RED
    client.call("node.update", nodes={"plain": {"visible": True, "parts": {"p": {"fill": "blue"}}}})
    assert (colour(client.screenshot()), get(client, "plain/p")["fill"]) == (BLUE, [0, 0, 1])
    client.call("node.update", nodes={"plain": {"src": "a.svg"}})
    assert "parts" not in get(client, "plain")
    error = client.fail("scene.set", scene={"children": [group("g", image | {"parts": {"q": {}}})]})
    assert brief(error) == (-32602, "not_found", "children[0].children[0].parts.q")


def test_a_model_comes_and_goes_with_its_parts(client):
    client.put("a.obj", b"o sail\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n")
    client.call("scene.set", scene=sheet({"diffuse": "red"}, visible=False))
    model = {"type": "model", "src": "a.obj", "parts": {"sail": {"material": "paint"}}}
    for node in model, model | {"id": "boat"}:
        client.call("node.add", after="sheet", node={"type": "group", "id": "dock", "children": [node]})
        assert (colour(client.screenshot()), get(client, "dock")["children"]) == (RED, [node])
        client.call("node.remove", id="dock")
        assert colour(client.screenshot()) == BLACK
    client.call("node.add", after="sheet", node=model | {"id": "boat"})
    client.call("node.remove", id="sheet")
    assert brief(client.fail("node.remove", id="boat/sail")) == (-32602, "invalid_value", "id")
    assert brief(client.fail("resource.drop", materials=["paint"])) == (-32602, "in_use", "materials")
    client.call("node.remove", id="boat")
    client.call("resource.drop", materials=["paint"])


def test_edits_keep_within_the_limits(client):
    tower = group("0")
    for level in range(1, 80):
        tower = group(str(level), tower)
    lights = {"type": "view3d", "id": "view", "children": [{"type": "light"}] * 256}
    show(client, tower, group("spare"), lights)
    for method, params in [
        ("node.add", {"parent": "0", "node": group("more")}),
        ("node.move", {"parent": "0", "id": "spare"}),
        ("node.add", {"node": {"type": "use", "node": "79"}}),
        ("node.add", {"parent": "view", "node": {"type": "light"}}),
        ("node.add", {"nodes": [{"type": "view3d"}] * 256}),
    ]:
        assert client.fail(method, **params)["data"]["reason"] == "limit_exceeded"
    client.call("node.move", parent="1", id="spare")
    client.call("node.add", nodes=[{"type": "view3d"}] * 255)


def send_packed(client, *numbers, **params):
    data = struct.pack(f"<{len(numbers)}f", *numbers)
    put = ("blob.put", {"name": "data", "size": len(data)})
    return batch(
        client, put, ("node.update_packed", {"binding": "all", "src": "data"} | params), payload=data
    )[1]


def test_packed_updates_set_2d_nodes(client):
    spin = {"position": {"to": [99, 99], "duration": 1e4}}
    show(
        client, *(cover(id, "red", size=[1, 1]) for id in "abc"), cover("d", "red", size=[1, 1], animate=spin)
    )
    client.call("node.bind", name="all", ids=list("abcd"), properties=["position", "opacity"])
    client.call("node.remove", id="c")
    assert "result" in send_packed(client, 1, 2, 1, 3, 4, 1, 5, 6, 1, 7, 8, 1)
    assert "result" in send_packed(client, 9, 9, 1, first=1)
    assert sorted(zip(*client.screenshot()[:, :, 0].nonzero(), strict=True)) == [(2, 1), (8, 7), (9, 9)]
    for numbers, message in [
        (
            (0, 0, 1, 0, float("nan"), 1),
            'src: record 1 has nan in the "position" of "b", which is out of range',
        ),
        ((0, 0, 2), 'src: record 0 has 2 in the "opacity" of "a", which is out of range'),
        ((0, 0), "src: has 8 bytes, but must have up to 4 records of 12 bytes"),
        ((0,) * 15, "src: has 60 bytes, but must have up to 4 records of 12 bytes"),
    ]:
        assert send_packed(client, *numbers)["error"]["message"] == message
    assert get(client, "a")["position"] == [1, 2]
    error = client.fail("node.bind", name="all", ids=["a"], properties=["visible"])
    assert error["message"] == 'properties[0]: the "visible" of the node "a" cannot be packed'
    client.call("resource.drop", bindings=["all"])
    assert send_packed(client)["error"]["data"]["reason"] == "not_found"


def test_packed_updates_set_3d_nodes(client):
    scene = sheet({"diffuse": "red"})
    scene["children"][0]["children"].insert(0, {"type": "group", "id": "first"})
    client.call("scene.set", scene=scene)
    client.call("node.bind", name="all", ids=["first", "sheet"], properties=["position", "quaternion"])
    for quaternion, shown in ((0, 1, 0, 0), BLACK), ((0, 0, 0, 1), RED):
        assert "result" in send_packed(client, *(0, 0, -1, *quaternion) * 2)
        assert colour(client.screenshot()) == shown


def test_an_expired_node_that_no_longer_expires_is_reported_back(client):
    client.call("subscribe", events=["expiry"])
    client.call("scene.set", scene={"children": [{"type": "group", "id": "board", "expires": 0.01}]})
    assert client.event()["params"]["expired"]
    client.call("node.update", nodes={"board": {"expires": None}}, wait=True)
    assert client.event()["params"] == {"layer": "main", "id": "board", "expired": False}
    assert client.call("node.get", id="board")["node"] == {"type": "group", "id": "board"}
