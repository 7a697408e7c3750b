"""The commands that talk to a daemon: show, screenshot and stats."""

import json
import re
import socket
import struct
import threading

import pytest
from PIL import Image

from support.daemon import Daemon, encode
from support.pictures import assert_alike, read_picture, render_file
from support.programs import run, run_failing

SIZE = (67, 45)
SCENE = """{
  // The files are beside this one and above it, far from the daemon's assets.
  "background": "navy",
  "meshes": {"tri": {"positions": {"src": "../tri.bin"}, "uvs": [0,1, 1,1, 0.5,0]}},
  "textures": {"paint": {"src": "café noir.png"}},
  "materials": {"flat": {"texture": "paint", "lighting": "none"}},
  "children": [{"type": "view3d", "children": [{"type": "mesh", "mesh": "tri", "material": "flat"},]}],
}"""


@pytest.fixture
def daemon():
    with Daemon(size=SIZE) as daemon:
        yield daemon


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scenes").mkdir()
    (tmp_path / "tri.bin").write_bytes(struct.pack("<9f", -1, -1, 0, 1, -1, 0, 0, 1, 0))
    Image.new("RGB", (2, 2), (200, 100, 50)).save(tmp_path / "scenes/café noir.png")
    path = tmp_path / "scenes/scene.json"
    path.write_text(SCENE, encoding="utf-8")
    return path


def control(daemon, *arguments, runner=run):
    return runner("rasterctl", "--socket", daemon.path, *arguments)


def test_show_then_screenshot_equals_render(daemon, scene, tmp_path):
    assert control(daemon, "show", scene).stdout == ""
    control(daemon, "screenshot", "-o", tmp_path / "screen.png")
    picture = read_picture(tmp_path / "screen.png")
    assert_alike(picture, render_file(scene, size=SIZE))
    assert (picture[0, 0].tolist(), picture[22, 33].tolist()) == ([0, 0, 128], [200, 100, 50])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"material": "flat"', '"material": "falt"', 'children[0].children[0].material: no material "falt"'),
        ("café noir.png", "gone.png", 'textures.paint.src: cannot read "gone.png": No such file'),
        ("café noir.png", "../tri.bin", "not a PNG, JPEG, WebP, GIF, BMP, TGA or SVG file"),
        ('"navy",', '"navy"', "scene.json:4:"),
    ],
)
def test_a_mistake_reads_as_in_render_and_leaves_the_screen(daemon, scene, tmp_path, old, new, cause):
    control(daemon, "show", scene)
    before = daemon.connect().screenshot()
    scene.write_text(SCENE.replace(old, new), encoding="utf-8")
    message = control(daemon, "show", scene, runner=run_failing)
    assert cause in message
    assert message == run_failing("rasterctl", "render", scene, "-o", tmp_path / "out.png")
    assert_alike(daemon.connect().screenshot(), before)


def test_show_waits_and_fails_if_nothing_was_shown(tmp_path):
    requests = []

    def answer(listener):
        with listener.accept()[0] as connection:
            requests.append(json.loads(connection.makefile().readline()))
            result = {"shown": False, "reason": "no display"}
            connection.sendall(encode({"jsonrpc": "2.0", "id": requests[0]["id"], "result": result}))

    (tmp_path / "a.json").write_text("{}")
    with socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as listener:
        threading.Thread(target=answer, args=[listener], daemon=True).start()
        message = run_failing("rasterctl", "show", "a.json", "--socket", "s", cwd=tmp_path)
    assert message == "rasterctl: a.json: the daemon took the scene but cannot show it: no display"
    assert requests[0]["params"] == {"scene": {}, "wait": True}


def test_stats(daemon, scene):
    control(daemon, "show", scene)
    stats = json.loads(run("rasterctl", "stats", "--json", env={"RASTERD_SOCKET": daemon.path}).stdout)
    assert (stats["revision"], stats["output"]["width"]) == (1, SIZE[0])
    text = control(daemon, "stats").stdout
    for line in (r"missed vblanks +\d+", "output", f"  width +{SIZE[0]}", f"simd +{stats['simd']}"):
        assert re.search(f"^{line}$", text, re.MULTILINE), text


@pytest.mark.parametrize("command", ["show a.json", "screenshot -o out.png", "stats"])
def test_no_daemon(tmp_path, command):
    (tmp_path / "a.json").write_text("{}")
    message = run_failing("rasterctl", "--socket", "nobody.sock", *command.split(), cwd=tmp_path)
    assert "nobody.sock" in message
    assert "No such file or directory" in message
    assert not (tmp_path / "out.png").exists()
