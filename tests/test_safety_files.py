"""Nothing that a client names, however indirectly, reaches or tells of a file outside the asset folder."""

import ctypes
import os
import shutil

import pytest

from support import svg
from support.daemon import Daemon, png, textured
from support.model_files import Gltf
from support.model_scenes import at, hues, stage

IN_ACCESS_OR_OPEN = 0x21
TRIANGLE = "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"


def gltf_naming(texture=None, **buffer):
    gltf = Gltf()
    gltf.node(gltf.square(gltf.unlit(texture=texture and {"index": gltf.texture(uri=texture)})))
    return gltf.text(**buffer) if buffer else gltf.glb()


def image(content):
    return {"children": [{"type": "image", "src": "file"}]}, {"file": content.encode()}


def model(content, **others):
    return stage({"type": "model", "src": "file"}), {"file": content} | others


def ways_to_name(path):
    """Each is a scene, and the blobs that it needs."""
    yield textured(path), {}
    yield {"fonts": {"f": {"src": path}}}, {}
    yield {"meshes": {"m": {"positions": {"src": path}}}}, {}
    yield stage({"type": "model", "src": path}), {}
    references = f'<image href="{path}" {svg.COVER}/><use href="{path}#a"/><style>@import "{path}";</style>'
    yield image(svg.document(references))
    yield image(f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{path}">]>' + svg.document("<text>&e;</text>"))
    yield model(gltf_naming(texture=path))
    yield model(gltf_naming(uri=path))
    yield model(f"mtllib {path}\n{TRIANGLE}".encode())
    yield model(f"mtllib lib\n{TRIANGLE}".encode(), lib=f"newmtl m\nmap_Kd {path}\n".encode())


def answers(client, cases):
    for scene, blobs in cases:
        for name, content in blobs.items():
            client.put(name, content)
        reply = client.exchange("scene.set", scene=scene)
        yield reply.get("error") or reply["result"].get("warnings")


@pytest.fixture
def outside(tmp_path):
    """A folder beside the assets, to which these have links."""
    assets, outside = tmp_path / "assets", tmp_path / "outside"
    assets.mkdir()
    (outside / "folder").mkdir(parents=True)
    (outside / "secret").write_bytes(png("red"))
    os.mkfifo(outside / "fifo")
    (assets / "lime.png").write_bytes(png("lime"))
    for name, target in {"door": outside, "link": outside / "secret", "pipe": outside / "fifo"}.items():
        (assets / name).symlink_to(target)
    return outside


@pytest.fixture
def client(tmp_path, outside):
    with Daemon("--assets", tmp_path / "assets") as daemon:
        yield daemon.connect()


def test_no_answer_depends_on_what_is_outside_and_nothing_there_is_opened(client, outside):
    paths = ["../outside/secret", str(outside / "secret"), "door/secret", "door/fifo", "link", "pipe"]
    paths += [
        "door/folder/../../assets/lime.png",
        "door/secret/more",
        "link/more",
        f"file://{outside}/secret",
    ]
    cases = [(textured(path), {}) for path in paths]
    cases += [case for path in (paths[1], "DOOR/secret") for case in ways_to_name(path)]
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as accesses:
        assert libc.inotify_add_watch(accesses.fileno(), bytes(outside), IN_ACCESS_OR_OPEN) > 0
        while_there = list(answers(client, cases))
        assert accesses.read(4096) is None
        shutil.rmtree(outside)
        assert accesses.read(4096)
    assert all(answer["data"]["reason"] == "bad_source" for answer in while_there[: len(paths)])
    assert list(answers(client, cases)) == while_there


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_an_obj_file_and_its_library_may_be_utf_16(client, encoding):
    name = "é€\N{GRINNING FACE}.mtl"
    client.put("a.obj", f"\ufeffmtllib {name}\n{TRIANGLE}".encode(encoding))
    client.put(name, "\ufeffnewmtl m\nKd 0 0 1\n".encode(encoding))
    assert "warnings" not in client.call("scene.set", scene=stage({"type": "model", "src": "a.obj"}))
    assert hues([at(client.screenshot(), 0, 0)]) == [(0, 0, 255)]
