"""Pages in the daemon: files, partial redraws, sleep, and the ends of animations."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from support.daemon import Daemon, brief, colour, png, request, wait_until
from support.image_files import flip_book
from support.pictures import assert_alike, render_file
from support.programs import BUILD, run, run_failing

pytest_plugins = ["support.daemon"]

RED, LIME = (255, 0, 0), (0, 255, 0)
DRAWING = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3">
  <rect id="room" width="4" height="3" fill="red"/><foreignObject width="1" height="1"/>
</svg>"""


def page(*children):
    return {"children": list(children)}


def box(id="box", **properties):
    return {"type": "rect", "id": id, "size": [10, 10]} | properties


def image(src):
    return {"type": "image", "src": src, "size": "page", "fit": "fill"}


def move(duration, **more):
    return {"position": {"to": [30, 20], "duration": duration} | more}


def test_show_fits_an_image_as_render_does(daemon, client, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9")
    path.write_bytes(png("red"))
    run("rasterctl", "--socket", daemon.path, "show", path)
    assert_alike(client.screenshot(), render_file(path, size=(64, 48)))
    client.call("node.update", nodes={"image": {"fit": "cover"}})
    assert colour(client.screenshot()) == RED


def test_show_uploads_what_nodes_and_paints_name(daemon, client, tmp_path):
    (tmp_path / "a").write_bytes(png("red"))
    (tmp_path / "b").write_bytes(png("lime"))
    scene = page(image("a"), {"type": "group", "children": [box(fill={"type": "image", "src": "b"})]})
    (tmp_path / "scene").write_text(json.dumps(scene))
    run("rasterctl", "--socket", daemon.path, "show", tmp_path / "scene")
    picture = client.screenshot()
    assert (colour(picture[:10, :10]), colour(picture[10:])) == (LIME, RED)


def test_every_program_names_what_is_not_drawn(tmp_path):
    path = tmp_path / "plan"
    path.write_bytes(DRAWING)
    (tmp_path / "assets").mkdir()
    with Daemon("--scene", path, "--assets", tmp_path / "assets") as daemon:
        client = daemon.connect()
        client.call("node.update", nodes={"image/room": {"fill": "lime"}})
        assert colour(client.screenshot()) == LIME
        logs = [daemon.log(), run("rasterctl", "--socket", daemon.path, "show", path).stderr]
    logs.append(run("rasterctl", "render", path, "--size", "8x6", "-o", tmp_path / "out.png").stderr)
    logs.append(run("rasterctl", "bench", path, "--size", "8x6", "--frames", 1).stderr)
    for log in logs:
        assert f"warning: {path}: " in log
        assert log.count("foreignObject") == 1


def test_warnings_go_in_one_reply_or_else_in_the_log(daemon, client):
    client.put("plan", DRAWING)
    change = {"scene": page(image("plan"))}
    client.send([request("scene.set", **change), *(request("node.update", n, nodes={}) for n in (1, 2))])
    first, second = (reply["result"] for reply in client.reply())
    [warning] = first["warnings"]
    assert "foreignObject" in warning
    assert "warnings" not in second
    assert "foreignObject" not in daemon.log()
    client.send(request("scene.set", **change))
    assert "warnings" not in client.call("scene.set", scene={})
    assert warning in daemon.log()


def test_a_bad_file_leaves_the_screen_as_it_was(daemon, client, tmp_path):
    client.call("scene.set", scene={"background": "lime"}, wait=True)
    (tmp_path / "cut.png").write_bytes(png("red")[:-20])
    message = run_failing("rasterctl", "--socket", daemon.path, "show", tmp_path / "cut.png")
    assert message.endswith('"cut.png": the PNG file is truncated')
    client.put("text", b"hello")
    assert brief(client.fail("scene.set", scene=page(image("text"))))[1:] == ("bad_source", "children[0].src")
    assert colour(client.screenshot()) == LIME
    assert client.call("stats")["revision"] == 1


def test_the_old_scene_animates_while_a_file_is_decoded(tmp_path):
    os.mkfifo(tmp_path / "gate")
    decoder = tmp_path / "rasterd-decode"
    decoder.write_text(f"#!/bin/sh\nread line <'{tmp_path}/gate'\nexec '{BUILD}/rasterd-decode'\n")
    decoder.chmod(0o755)
    with Daemon(program=shutil.copy(BUILD / "rasterd", tmp_path)) as daemon:
        client, slow = daemon.connect(), daemon.connect()
        client.call("scene.set", scene=page(box(animate=move(1, repeat="forever"))), wait=True)
        slow.put("red", png("red"))
        slow.send(request("scene.set", 1, scene=page(image("red"))))
        with open(tmp_path / "gate", "w"):
            client.call("subscribe", events=["frame"])
            assert [client.event()["params"]["revision"] for _ in range(5)] == [1] * 5
        assert slow.reply()["result"] == {"revision": 2}
        assert colour(client.screenshot()) == RED


def test_a_small_change_draws_few_tiles_and_no_change_is_still_shown():
    with Daemon(size=(640, 640)) as daemon:
        client = daemon.connect()
        client.call("scene.set", scene=page(box(position=[20, 20])), wait=True)

        def tiles_for(fill):
            before = client.call("stats")["tiles_drawn"]
            assert client.call("node.update", nodes={"box": {"fill": fill}}, wait=True)["shown"]
            return client.call("stats")["tiles_drawn"] - before

        tiles_for("red"), tiles_for("lime")
        assert tiles_for("blue") == 1
        client.screenshot()
        assert tiles_for("red") == 1
        for _ in range(2):
            assert client.call("node.update", nodes={}, wait=True)["shown"]


def context_switches(daemon):
    return sum(
        int(line.split()[1])
        for status in Path(f"/proc/{daemon.process.pid}/task").glob("*/status")
        for line in status.read_text().splitlines()
        if "ctxt_switches" in line
    )


def sleeps_for(daemon, seconds):
    before = context_switches(daemon)
    time.sleep(seconds)
    return context_switches(daemon) == before


@pytest.mark.parametrize("delay_ms", [20, 600_000], ids=["ended", "between frames"])
def test_a_picture_that_stands_still_does_not_wake_the_daemon(daemon, client, delay_ms):
    client.put("book", flip_book("GIF", [RED, LIME], duration=delay_ms))
    client.call("scene.set", scene=page(image("book"), box(animate=move(0.05))), wait=True)
    wait_until(lambda: sleeps_for(daemon, 0.3))
    frames = client.call("stats")["frames"]
    wait_until(lambda: sleeps_for(daemon, 0.3))  # the status line is looked at once, soon after a request
    assert sleeps_for(daemon, 1.1)
    assert client.call("stats")["frames"] == frames


def test_an_animated_image_gets_one_frame_for_each_of_its_own(client):
    client.put("book", flip_book("GIF", [RED, LIME], duration=250, loop=0))
    start = client.call("scene.set", scene=page(image("book")), wait=True)["time"]
    client.call("subscribe", events=["frame"])
    times = [client.event()["params"]["time"] for _ in range(4)]
    assert times[-1] - start > 0.6, "frames came that the image had not asked for"


def test_the_end_of_an_animation_is_told_once_with_its_frame(client):
    client.call("scene.set", scene={}, wait=True)
    client.call("subscribe", events=["animation", "frame"])
    nameless = {"type": "rect", "size": [1, 1], "animate": move(0.01)}
    fade = {"opacity": {"to": 0.5, "duration": 0.05, "repeat": 2}}
    client.call("scene.set", layer="top", scene=page(nameless, box(animate=fade)))
    events = [client.event()]
    while events[-1]["method"] != "frame" or events[-1]["params"]["animating"]:
        events.append(client.event())
    client.call("node.update", layer="top", nodes={"box": {"fill": "red"}}, wait=True)
    ends = [event for event in events + client.events if event["method"] == "animation"]
    assert [end["params"] for end in ends] == [{"layer": "top", "id": "box", "property": "opacity"}]
    assert events[-2] == ends[0]
