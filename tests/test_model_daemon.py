"""Models in the daemon: their parts, their clips, and the files that they may reach."""

import json

import pytest

from support.daemon import Daemon, brief
from support.model_files import Gltf, quadrants_png
from support.model_scenes import BLACK, BLUE, GREEN, RED, WHITE, at, extent, quadrants, stage
from support.pictures import assert_alike, render_file
from support.programs import run

MATERIALS = {"blue": {"lighting": "none", "diffuse": "blue"}}


@pytest.fixture
def daemon(tmp_path):
    (tmp_path / "assets").mkdir()
    with Daemon("--assets", tmp_path / "assets", size=(64, 64)) as daemon:
        yield daemon


def model(id, **properties):
    return {"type": "model", "id": id, "src": "a.glb"} | properties


@pytest.fixture
def client(daemon):
    """Shows a row of squares: red, green, and one of two primitives."""
    gltf = Gltf()
    first = gltf.node(gltf.square(gltf.unlit([1, 0, 0, 1])), name="Roue é", translation=[-2, 0, 0])
    gltf.node(gltf.square(gltf.unlit([0, 1, 0, 1])), name="Roue é")
    gltf.node(gltf.square(), gltf.square(), translation=[2, 0, 0])
    gltf.clip(first, "translation", [0, 1], [[-3, 0, 0]] * 2, name="aside")
    client = daemon.connect()
    client.put("a.glb", gltf.glb())
    nodes = model("a", clip=False), model("b", clip=False, position=[0, 2, 0])
    client.call("scene.set", scene=stage(*nodes, materials=MATERIALS))
    return client


def row(client, y=0):
    picture = client.screenshot()
    return [at(picture, x, y) for x in (-2, 0, 2)]


def test_parts_are_hidden_and_painted_in_one_node_only(client):
    assert row(client) == [RED, GREEN, WHITE]
    client.call("node.update", nodes={"a/Roue é#2": {"visible": False}, "a/node2": {"material": "blue"}})
    assert row(client) == [RED, BLACK, BLUE]
    assert row(client, 2) == [RED, GREEN, WHITE]
    client.call("node.update", nodes={"a/node2": {"material": None}, "b": {"material": "blue"}})
    assert row(client) == [RED, BLACK, WHITE]
    assert row(client, 2) == [BLUE] * 3


def test_a_part_is_picked(client):
    assert client.call("pick", x=48, y=16)["id"] == "b/node2/0"


def test_clips_are_switched(client):
    client.call("node.update", nodes={"a": {"clip": "aside"}})
    assert extent(client.screenshot())[0] == -4
    client.call("node.update", nodes={"a": {"clip": False}})
    assert extent(client.screenshot())[0] == -3
    error = client.fail("node.update", nodes={"a": {"clip": "asdie"}})
    assert error["message"] == 'nodes.a.clip: no clip "asdie"; did you mean "aside"?'


def test_models_are_added_and_removed(client):
    client.call("node.update", nodes={"a": {"clip": "aside"}})
    client.call(
        "node.add", parent="b", nodes=[model("c", position=[0, -4, 0], parts={"node2": {"material": "blue"}})]
    )
    assert row(client, -2)[1:] == [GREEN, BLUE]
    client.call("node.remove", ids=["a", "b"])
    assert not client.screenshot().any()
    assert brief(client.fail("node.update", nodes={"c/node2": {}}))[1] == "not_found"


def test_a_skin_is_picked_and_used_as_it_is_posed(daemon):
    gltf = Gltf()
    influences = {
        "JOINTS_0": gltf.accessor([[0] * 4] * 4, "uint8"),
        "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 4),
    }
    gltf.node(
        gltf.square(None, influences), name="skin", skin=gltf.add("skins", joints=[gltf.node(name="bone")])
    )
    client = daemon.connect()
    client.put("a.glb", gltf.glb())
    client.call("scene.set", scene=stage(model("a"), {"type": "use", "node": "a", "position": [0, 2, 0]}))
    assert client.call("pick", x=32, y=32)["id"] == "a/skin"
    client.call("node.update", nodes={"a/bone": {"position": [2, 0, 0]}})
    assert extent(client.screenshot()) == (1, 3, -1, 3)
    assert client.call("pick", x=48, y=32)["id"] == "a/skin"


def test_only_a_playing_clip_costs_frames(client):
    def is_animating(**properties):
        client.call("subscribe", events=["frame"])
        revision = client.call("node.update", nodes={"a": properties})["revision"]
        while (frame := client.event()["params"])["revision"] < revision:
            pass
        return frame["animating"]

    assert is_animating(clip="aside")
    assert not is_animating(speed=0)
    assert not is_animating(speed=1, visible=False)


def naming(uri):
    gltf = Gltf()
    gltf.node(gltf.square(gltf.unlit(texture={"index": gltf.texture(uri=uri)})))
    return gltf


def test_a_model_reaches_only_the_asset_folder_and_blobs(daemon, tmp_path):
    for name in "secret.png", "assets/Open.png":
        (tmp_path / name).write_bytes(quadrants_png())
    (tmp_path / "assets/link.png").symlink_to(tmp_path / "secret.png")
    client = daemon.connect()
    scene = stage(model("a", src="in/a.glb"))
    for uri in "../../secret.png", str(tmp_path / "secret.png"), "..\\LINK.png":
        client.put("in/a.glb", naming(uri).glb())
        assert brief(client.fail("scene.set", scene=scene))[1:] == (
            "bad_source",
            "children[0].children[1].src",
        )
    client.put("in/maps/blob.png", quadrants_png())
    for src, uri in ("a.glb", "open.PNG"), ("in/a.glb", "maps\\blob.png"):
        client.put(src, naming(uri).glb())
        client.call("scene.set", scene=stage(model("a", src=src)))
        assert quadrants(client.screenshot()) == [RED, GREEN, BLUE, WHITE]


def test_show_uploads_what_models_name(daemon, tmp_path):
    gltf = naming("../WOOD.png")
    (tmp_path / "in").mkdir()
    files = {
        "wood.png": quadrants_png(),
        "in/a.gltf": gltf.text(uri="a.bin"),
        "in/a.bin": gltf.buffer,
        "in/b.obj": b"mtllib old.mtl\nv 1 1 0\nv 3 1 0\nv 3 3 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n",
        "in/b.mtl": b"newmtl m\nmap_Kd ..\\wood.png\nnewmtl unused\nmap_Kd gone.png\n",
        "scene.json": json.dumps(stage(model("a", src="in/a.gltf"), model("b", src="in/b.obj"))).encode(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for name in "scene.json", "in/a.gltf", "in/b.obj":
        run("rasterctl", "--socket", daemon.path, "show", tmp_path / name)
        assert_alike(daemon.connect().screenshot(), render_file(tmp_path / name))
