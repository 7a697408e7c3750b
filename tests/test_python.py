"""The Python package."""

import base64
import json
import re
import struct
import threading
from array import array
from pathlib import Path

import numpy as np
import pytest

import rasterd
from support.daemon import Daemon, colour, png
from support.programs import run

pytest_plugins = ["support.daemon"]

RED, LIME, NAVY = (255, 0, 0), (0, 255, 0), (0, 0, 128)
IMAGE = {"type": "image", "id": "image", "size": "page", "fit": "fill"}
BOX = {"children": [{"type": "rect", "id": "box", "size": "page", "fill": "red"}]}


@pytest.fixture
def screen(daemon):
    with rasterd.connect(daemon.path) as screen:
        yield screen


def seen(screen):
    width, height, pixels = screen.screenshot()
    return colour(np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[:, :, 2::-1])


def test_the_version_is_the_daemons(screen):
    assert rasterd.__version__ == screen.info()["version"]


def test_a_scene_file_as_people_save_it_is_shown_with_its_files(screen, tmp_path):
    (tmp_path / "café, ].png").write_bytes(png("lime"))
    node = json.dumps(IMAGE | {"src": "café, ].png", "id": "http://a /* b */"})
    text = f'\ufeff// "A comment\r\n{{"children": [{node}, /* , */ ],\r\n}}'
    (tmp_path / "scene.json").write_text(text, encoding="utf-8")
    assert screen.show(tmp_path / "scene.json", wait=True)["shown"]
    assert seen(screen) == LIME
    screen.update("http://a /* b */", src=png("red"))
    assert seen(screen) == RED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('/* a\nb */ {"a" 1}', ":2:11: Expecting ':'"),
        ('{"a": 1, "a": 2}', 'duplicate key "a"'),
        ("[,]", ":1:2:"),
    ],
)
def test_a_mistake_in_a_file_names_its_place(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(ValueError, match=re.escape(message)):
        rasterd.load(tmp_path / "a.json")


def test_a_src_is_a_blob_or_a_file_or_an_asset(tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/theirs.png").write_bytes(png("navy"))
    (tmp_path / "ours.png").write_bytes(png("red"))
    monkeypatch.chdir(tmp_path)
    with Daemon("--assets", "assets") as daemon, rasterd.connect(daemon.path) as screen:
        screen.show({"children": [IMAGE | {"src": "theirs.png"}]})
        assert seen(screen) == NAVY
        screen.update("image", src="ours.png")
        assert seen(screen) == RED
        screen.put_blob("ours.png", png("lime"))
        screen.update("image", src="ours.png")
        assert seen(screen) == LIME
        with pytest.raises(FileNotFoundError):
            screen.update("image", src=Path("theirs.png"))


def gltf_model(folder):
    (folder / "some data.bin").write_bytes(struct.pack("<9f", -1, -1, 0, 1, -1, 0, 0, 1, 0))
    uvs = base64.b64encode(bytes(24)).decode()
    accessor = {"componentType": 5126, "count": 3}
    model = {
        "asset": {"version": "2.0"},
        "buffers": [
            {"uri": "some%20data.bin", "byteLength": 36},
            {"uri": f"data:;base64,{uvs}", "byteLength": 24},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": 24}],
        "accessors": [
            accessor | {"bufferView": 0, "type": "VEC3"},
            accessor | {"bufferView": 1, "type": "VEC2"},
        ],
        "images": [{"uri": "maps/a b.png"}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    (folder / "a.gltf").write_text(json.dumps(model))
    return folder / "a.gltf"


def obj_model(folder):
    (folder / "a b.mtl").write_text("newmtl m\r\nmap_Kd -s 1 1 1 maps\\a b.png\r\n")
    (folder / "a.obj").write_text(
        "mtllib a b.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
    )
    return folder / "a.obj"


def image_file(folder):
    return folder / "maps/a b.png"


@pytest.mark.parametrize("make", [gltf_model, obj_model, image_file])
def test_a_bare_file_looks_as_rasterctl_shows_it(daemon, screen, tmp_path, make):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/a b.png").write_bytes(png("lime"))
    path = make(tmp_path)
    assert "warnings" not in screen.show(path)
    ours = screen.screenshot()
    run("rasterctl", "--socket", daemon.path, "show", path)
    assert screen.screenshot() == ours


def test_a_batch_is_whole_and_its_error_is_the_guilty_one(screen):
    with screen.batch(wait=True) as batch:
        batch.show(BOX)
        batch.add(IMAGE | {"src": png("lime")})
    assert [result["revision"] for result in batch.results] == [1, 1]
    with pytest.raises(rasterd.Error, match='did you mean "box"') as caught, screen.batch() as batch:
        batch.remove("image")
        batch.update("bxo", fill="navy")
    assert (caught.value.code, caught.value.reason, caught.value.path) == (-32602, "not_found", "nodes.bxo")
    assert seen(screen) == LIME


def test_edits_and_questions(screen):
    screen.show({}, order=3)
    screen.set_children(None, ({"type": "rect", "id": id, "size": np.array([8, 8])} for id in "abc"))
    screen.move("c", index=0)
    screen.remove("a")
    screen.update_nodes({"b": {"position": (3, 4)}}, wait=True)
    assert [node["id"] for node in screen.get()["node"]["children"]] == ["c", "b"]
    assert screen.get("b")["box"] == [3, 4, 8, 8]
    assert screen.pick(10, 10)["id"] == "b"
    assert screen.measure("wide text")["width"] > screen.measure("wide")["width"]
    screen.set_resources(materials={"m": {}})
    screen.update_resources(materials={"m": {"diffuse": "red"}})
    screen.drop_resources(materials=["m"])
    screen.set_layer(layer="under")
    assert [layer["name"] for layer in screen.layers()] == ["under", "main"]
    screen.remove_layer()
    assert screen.wait()["shown"]
    assert (len(screen.layers()), screen.outputs()[0]["width"]) == (1, 64)


def test_packed_values_may_come_in_any_form(screen):
    screen.show({"children": [{"type": "rect", "id": id} for id in "ab"]})
    screen.bind("both", "ab", ["position"])
    forms = [
        lambda values: values,
        lambda values: array("f", values),
        lambda values: struct.pack("<4f", *values),
        lambda values: np.array(values).reshape(2, 2),
        lambda values: np.array(values, float),
        lambda values: np.repeat(np.float32(values), 2)[::2],
    ]
    for number, form in enumerate(forms):
        screen.update_packed("both", form([1, 2, 3 + number, 4]))
        assert screen.get("b")["node"]["position"] == [3 + number, 4]


def test_events_and_the_timer(screen):
    events = screen.events("animation", every=0.01)
    assert next(events) == rasterd.Event("timer", None, {})
    screen.show(BOX)
    screen.update("box", animate={"opacity": {"to": 0, "duration": 0.01}})
    event = next(event for event in events if event.name != "timer")
    assert (event.name, event.id, event["property"]) == ("animation", "box", "opacity")
    assert screen.next_event(0) is None


def test_a_stream_reuses_its_buffers(screen):
    screen.show({"children": [IMAGE]})
    with screen.stream("image", 2, 2, "xrgb") as stream:
        for level in range(12):
            stream.show(bytes([0, level, 0, 0]) * 4)
        with pytest.raises(ValueError, match="16 bytes, not 3"):
            stream.show(b"abc")
    assert seen(screen) == (0, 11, 0)


def test_a_client_that_keeps_its_scene_outlasts_the_daemon(socket_path):
    with Daemon(path=socket_path):
        screen, plain = rasterd.connect(socket_path), rasterd.connect(socket_path)
        screen.keep(lambda: screen.show({"children": [IMAGE]}))
        screen.subscribe("frame")
        stream = screen.stream("image", 1, 1, "xrgb")
    with pytest.raises(rasterd.Disconnected):
        plain.info()
    with pytest.raises(rasterd.Disconnected, match="is rasterd running"):
        plain.reconnect(0)
    player = threading.Thread(target=stream.show, args=[bytes([128, 0, 0, 0])], daemon=True)
    player.start()
    with Daemon(path=socket_path), screen, plain, stream:
        player.join()
        plain.reconnect()
        assert seen(plain) == NAVY
        assert screen.next_event().name == "frame"


def test_one_client_too_many_hears_why(tmp_path):
    (tmp_path / "conf").write_text("[daemon]\nmax_clients = 1\n")
    with Daemon("--config", tmp_path / "conf") as daemon:
        daemon.connect().call("stats")
        with rasterd.connect(daemon.path) as late, pytest.raises(rasterd.Disconnected, match="at most 1"):
            late.next_event()


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_mistake_in_a_file_comes_with_its_line(screen, tmp_path, encoding, newline):
    lines = ['{ "children": [ // }', '{"type": "text", "text": "]"},', '{"type": "rect",', '"fil": 1,},] }']
    (tmp_path / "menu.json").write_bytes(newline.join(lines).encode(encoding))
    with pytest.raises(rasterd.Error, match=r"menu\.json:4: children\[1\]\.fil: "), screen.batch() as batch:
        batch.set_layer(order=1)
        batch.show(tmp_path / "menu.json")


def test_an_update_uploads_a_file_however_deep_it_is(screen, tmp_path):
    (tmp_path / "lime.png").write_bytes(png("lime"))
    screen.show(BOX)
    for src, expected in (
        (png("navy"), NAVY),
        (str(tmp_path / "lime.png"), LIME),
        (memoryview(png("red")), RED),
    ):
        screen.update("box", fill={"type": "image", "src": src})
        assert seen(screen) == expected
