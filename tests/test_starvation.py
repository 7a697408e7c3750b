"""Each of the daemon's own allocations for a request fails in turn, from the line's arrival to the reply.

The sanitized build also finds any leak, when the daemon exits.
"""

import fcntl
import itertools
import mmap
import os
import struct

import pytest

from support import svg
from support.daemon import Client, Daemon, png, request, wait_until
from support.fonts import bar_font, font_bytes
from support.model_files import Gltf, data_uri, quadrants_png
from support.programs import BUILD

FOREVER = {"duration": 9, "delay": 9999, "repeat": "forever"}
VIEW = [
    {"type": "camera", "position": [0, 0, 4]},
    {"type": "mesh", "id": "piece", "mesh": "tri", "material": "paint"},
]
SCENE = {
    "meshes": {"tri": {"positions": [-1, -1, 0, 1, -1, 0, 0, 1, 0]}, "spare": {"shape": "box"}},
    "textures": {"dots": {"size": [1, 1], "pixels": [9, 9, 200, 255]}},
    "materials": {"paint": {"lighting": "none", "texture": "dots"}},
    "children": [
        {"type": "view3d", "id": "view", "children": VIEW},
        {"type": "group", "id": "list", "children": [{"type": "text", "id": "label", "text": "a"}]},
        {"type": "rect", "id": "box", "size": [5, 5], "fill": "red"},
        {"type": "image", "id": "film", "size": [4, 4]},
    ],
}
DRAWING = f'<rect id="r" {svg.SQUARE}/><use href="#r"/><image href="{data_uri(png("red"))}" {svg.COVER}/>'
FLAT = [
    {"type": "row", "id": "row", "expires": 9999, "transition": 1, "children": [{"type": "column"}]},
    {"type": "ellipse", "size": [9, 9], "fill": {"type": "radial", "stops": ["red", "blue"]}, "dash": [1]},
    {"type": "arc", "size": [9, 9], "animate": {"sweep": {"to": 9, "easing": "ease-in"} | FOREVER}},
    {"type": "path", "id": "sign", "d": "M0 0H9V9", "clip": "M0 0H5V5"},
    {"type": "polyline", "points": [0, 0, 9, 9], "stroke": "red"},
    {"type": "polygon", "points": [0, 0, 9, 9, 0, 9], "mask": "sign"},
    {"type": "use", "node": "sign"},
    {"type": "text", "text": ["a", {"text": "b", "font_weight": 700}]},
]
SOLID = [
    {"type": "light", "kind": "spot", "look_at": "crowd"},
    {"type": "group", "animate": {"position": {"keyframes": [[0, 0, 0], [1, 1, 1]]} | FOREVER}},
    {"type": "mesh", "id": "crowd", "mesh": "tri", "instances": {"positions": [1, 2, 3]}},
    {"type": "use", "node": "crowd"},
]
RESOURCES = {
    "meshes": {"tri": {"positions": {"src": "floats"}}, "cone": {"shape": "cone", "segments": 3}},
    "textures": {"dots": {"src": "a.png"}, "mural": {"node": "box"}},
    "materials": {"new": {"texture": "mural", "edge_color": "red"}},
}


def skinned_model():
    gltf = Gltf()
    skinning = {
        "JOINTS_0": gltf.accessor([[0, 0, 0, 0]] * 4, "uint8"),
        "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 4),
    }
    joint = gltf.node(name="joint")
    gltf.node(gltf.square(None, skinning), skin=gltf.add("skins", joints=[joint]))
    gltf.clip(joint, "translation", [0, 2], [[0, 1, 0], [0, 5, 0]])
    return gltf.glb()


def write_assets(folder):
    files = {
        "a.png": quadrants_png(),
        "a.svg": svg.document(DRAWING).encode(),
        "a.ttf": font_bytes(bar_font()),
        "a.glb": skinned_model(),
        "a.obj": b"mtllib a.mtl\nv 1 1 0\nv 3 1 0\nv 3 3 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n",
        "a.mtl": b"newmtl m\nmap_Kd A.PNG\n",
        "floats": struct.pack("9f", 0, 0, 0, 1, 0, 0, 0, 1, 0),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)


def call(method, **params):
    return request(method) | {"params": params}


def add_to_view(*nodes):
    return [call("node.add", parent="view", nodes=nodes)]


# In each, the first request may take a descriptor.
TRANSACTIONS = {
    "scene": [call("scene.set", scene=SCENE | {"background": "navy"}, crossfade=1)],
    "2D nodes": [call("node.add", nodes=FLAT)],
    "3D nodes": add_to_view(*SOLID),
    "gltf": add_to_view({"type": "model", "id": "m", "src": "a.glb", "parts": {"joint": {"scale": 2}}}),
    "obj": add_to_view({"type": "model", "src": "a.obj"}),
    "images": [call("node.update", nodes={"film": {"src": "a.svg"}, "film/r": {"fill": "red"}})],
    "resources": [call("resource.set", **RESOURCES)],
    "font": [call("resource.set", fonts={"bars": {"src": "a.ttf"}})],
    "edits": [
        call("node.update", nodes={"label": {"text": "b"}, "piece": {"scale": 2}}),
        call("node.move", id="box", parent="list"),
        call("node.remove", id="film"),
        call("node.set_children", parent="list", nodes=[{"type": "rect"}]),
        call(
            "resource.update", materials={"paint": {"diffuse": "red"}}, meshes={"tri": {"indices": [0, 2, 1]}}
        ),
        call("resource.drop", meshes=["spare"]),
        call("layer.set", layer="top", order=1),
        call("layer.remove", layer="top"),
    ],
    "packed": [
        call("blob.put", name="zeros", fd=True),
        call("node.bind", name="b", ids=["box"], properties=["opacity"]),
        call("node.update_packed", binding="b", src="zeros"),
        call("blob.drop", name="zeros"),
    ],
    "stream": [
        call("stream.open", name="other", format="nv12", width=1, height=1, buffers=2),
        call("stream.present", stream="s", buffer=0, node="film"),
        call("stream.present", stream="s", buffer=1, texture="dots"),
        call("stream.close", stream="s"),
    ],
    "questions": [
        call("node.update", nodes={"box": {"fill": "blue"}}),
        call("node.get", id="list"),
        call("layer.list"),
        call("text.measure", text="a"),
        call("pick", x=1, y=1),
        call("subscribe", events=["key"]),
    ],
}
ANSWERED_LATE = {"blob.put", "blob.drop", "stream.open", "stream.close"}
ANSWERED_LATE |= {"node.get", "layer.list", "pick", "subscribe"}


def set_scene_and_connect(daemon):
    client = Client(daemon.path)
    client.call("scene.set", scene=SCENE)
    client.send_with_memory(request("stream.open", 1, name="s", format="xrgb", width=1, height=1), 16)
    assert "result" in client.reply()
    return client


def look(client):
    """All that can be seen of the scene."""
    client.send([request("node.get", 1), request("layer.list", 2), request("screenshot", 3)])
    replies = client.reader.readline()
    return replies, client.reader.read(16 * 16 * 4)


@pytest.fixture
def countdown(tmp_path):
    (tmp_path / "countdown").write_bytes(struct.pack("i", -1))
    with open(tmp_path / "countdown", "r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("i")


@pytest.mark.parametrize("name", TRANSACTIONS)
def test_any_allocation_may_fail(tmp_path, countdown, name):
    write_assets(tmp_path)
    batch = [member | {"id": number} for number, member in enumerate(TRANSACTIONS[name])]
    options = {"program": BUILD / "starved-rasterd", "env": {"STARVE": tmp_path / "countdown"}}
    with Daemon("--assets", tmp_path, size=(16, 16), **options) as daemon:
        watcher, client = daemon.connect(), set_scene_and_connect(daemon)
        before, revision = look(watcher), watcher.call("stats")["revision"]
        descriptors = len(os.listdir(f"/proc/{daemon.process.pid}/fd"))
        for successes in itertools.count():
            countdown[0] = successes
            client.send_with_memory(batch, 6 if name == "stream" else 4, fcntl.F_SEAL_WRITE)
            replies = client.reply()
            has_failed, countdown[0] = countdown[0] < 0, -1
            replies = [replies] if isinstance(replies, dict) else replies
            reasons = {reply["error"]["data"]["reason"] for reply in replies or [] if "error" in reply}
            if not has_failed:
                assert replies and not reasons and successes > 20, replies
                break
            assert reasons <= {"out_of_memory", "aborted"}, (successes, replies)
            if reasons and watcher.call("stats")["revision"] == revision:
                assert all("error" in reply for reply in replies) and look(watcher) == before, successes
                continue
            # The commit is past. A result that there is no room for fails alone, but never that of a change.
            failed = {batch[reply["id"]]["method"] for reply in replies or [] if "error" in reply}
            assert failed <= ANSWERED_LATE, (successes, replies)
            client.close()
            client = set_scene_and_connect(daemon)
            before, revision = look(watcher), watcher.call("stats")["revision"]
        client.close()
        watcher.call("layer.remove", wait=True)
        wait_until(lambda: len(os.listdir(f"/proc/{daemon.process.pid}/fd")) < descriptors)
