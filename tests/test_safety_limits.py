"""Past a limit the answer is a clear refusal, and the daemon carries on."""

import fcntl
import io
import os
import re
from pathlib import Path

import pytest
from PIL import Image

from support.daemon import Daemon, brief, colour, request, sheet, textured, wait_until
from support.model_files import Gltf
from support.model_scenes import stage
from support.programs import BUILD

pytest_plugins = ["support.daemon"]

LIME = (0, 255, 0)
# AddressSanitizer has memory of its own, and more for each block.
LIMIT_MIB = 160 if b"__asan_init" in (BUILD / "rasterd").read_bytes() else 64


@pytest.fixture
def cramped(tmp_path):
    (tmp_path / "conf").write_text(f"[daemon]\nmax_memory = {LIMIT_MIB}M\n")
    env = {
        "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"]
        + ":quarantine_size_mb=0:allocator_release_to_os_interval_ms=0"
    }
    with Daemon("--config", tmp_path / "conf", "--assets", tmp_path, env=env) as daemon:
        yield daemon
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) < LIMIT_MIB * 1024 * 1.25


def assert_out_of_memory(error):
    assert brief(error)[:2] == (3, "out_of_memory")
    assert error["message"].endswith(f"out of memory; the daemon may use {LIMIT_MIB} MiB in all (max_memory)")


def assert_usable(client):
    assert client.call("scene.set", scene={"background": "lime"}, wait=True)["shown"]
    assert colour(client.screenshot()) == LIME


def test_memory_that_is_only_mapped_counts_until_it_is_dropped(cramped):
    first, second = cramped.connect(), cramped.connect()

    def put(client):
        message = request("blob.put", 1, name="a", fd=True)
        client.send_with_memory(message, LIMIT_MIB * 25 << 14, fcntl.F_SEAL_WRITE)
        return client.reply()

    assert "result" in put(first)
    assert_out_of_memory(put(second)["error"])
    first.call("blob.drop", name="a")
    first.call("stats")
    assert "result" in put(second)


def test_small_input_that_would_take_too_much_memory_is_refused(cramped, tmp_path):
    client = cramped.connect()
    content = io.BytesIO()
    Image.new("1", (8000, 8000)).save(content, "PNG")
    client.put("vast.png", content.getvalue())
    with open(tmp_path / "hole", "wb") as hole:
        hole.truncate(1 << 30)
    for scene in textured("vast.png"), textured("hole"):
        assert_out_of_memory(client.fail("scene.set", scene=scene))
    client.send(b"[" + b"{}," * 1_000_000 + b"{}]\n")
    assert_out_of_memory(client.reply()["error"])
    assert_usable(client)


def test_a_scene_that_has_filled_the_memory_is_still_drawn_and_can_be_replaced(cramped):
    client = cramped.connect()
    client.call("scene.set", scene={})
    client.put("points", bytes(12 * 9000))
    mesh = {"primitive": "points", "positions": {"src": "points"}}
    for number in range(10_000):
        if "error" in (reply := client.exchange("resource.set", meshes={f"{number}": mesh})):
            break
    assert_out_of_memory(reply["error"])
    assert number > 10 and colour(client.screenshot()) == (0, 0, 0)
    assert_usable(client)
    # Another thread frees the old scene.
    wait_until(lambda: "result" in client.exchange("scene.set", scene=sheet({}, mesh)))


def test_a_frame_that_would_take_too_much_memory_fails_alone(cramped):
    client = cramped.connect()
    scene = sheet({"texture": "vast"}) | {"textures": {"vast": {"node": "sign", "size": [8192, 8192]}}}
    scene["children"].append({"type": "rect", "id": "sign", "size": [9, 9]})
    assert client.call("scene.set", scene=scene, wait=True)["reason"] == "out of memory"
    assert_usable(client)


def doubling(levels, leaf):
    def level(n):
        return {"type": "group", "id": f"{n + 1}", "children": [{"type": "use", "node": f"{n}"}] * 2}

    return [leaf | {"id": "0"}, *map(level, range(levels))]


def gltf_of(count, children):
    gltf = Gltf()
    gltf.node(gltf.square())
    for last in range(count):
        gltf.node(children=[last] * children)
    return gltf.glb()


CROWD = {"type": "mesh", "mesh": "m", "instances": {"positions": [0, 0, 0] * 5000}}
MODEL = stage({"type": "model", "src": "a.glb"})
EXPANSIONS = {
    "2D": ({"children": doubling(30, {"type": "rect"})}, b"", "at most 1048576 2D nodes"),
    "3D": (stage(*doubling(30, {"type": "group"})), b"", "at most 4194304 nodes"),
    "instances": (stage(*doubling(10, CROWD)) | {"meshes": {"m": {"shape": "box"}}}, b"", "4194304 nodes"),
    "glTF that doubles": (MODEL, gltf_of(40, 2), "in the scene twice"),
    "glTF that is deep": (MODEL, gltf_of(5000, 1), "256 levels"),
}


@pytest.mark.parametrize("name", EXPANSIONS)
def test_an_expansion_is_refused_before_it_takes_any_memory(cramped, name):
    scene, file, cause = EXPANSIONS[name]
    client = cramped.connect()
    client.put("a.glb", file)
    assert cause in client.fail("scene.set", scene=scene)["message"]


def test_json_has_a_limit_on_nesting(client):
    client.send(b"[" * 100_000 + b"\n")
    assert "maximum parsing depth" in client.reply()["error"]["message"]
    assert_usable(client)


@pytest.mark.parametrize("order", [range(9), range(8, -1, -1), [0, 1, 2, 3, 5, 6, 7, 8, 4]])
def test_textures_of_nodes_nest_only_so_deep_in_whatever_order_they_are_joined(client, order):
    views = [
        {"type": "view3d", "id": f"{n}", "children": [{"type": "mesh", "mesh": "m", "material": f"{n}"}]}
        for n in range(10)
    ]
    scene = {
        "meshes": {"m": {"shape": "box"}},
        "textures": {f"{n}": {"node": f"{n + 1}"} for n in range(9)},
        "materials": {f"{n}": {} for n in range(10)},
        "children": views,
    }
    client.call("scene.set", scene=scene)
    *allowed, last = ({f"{n}": {"texture": f"{n}"}} for n in order)
    for materials in allowed:
        client.call("resource.update", materials=materials)
    error = client.fail("resource.update", materials=last)
    assert error["message"].endswith("a scene may have at most 8 textures inside each other")
