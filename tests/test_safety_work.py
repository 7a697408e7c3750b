"""A decoder that fails costs one error, and slow work that nobody wants is given up."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

from support.daemon import Daemon, brief, colour, encode, png, request, textured, wait_until
from support.model_scenes import stage
from support.programs import BUILD

LIME = (0, 255, 0)
SLOW = stage({"type": "model", "src": "a.obj"}) | {"background": "red"}
# Longer than the daemon waits for a client that has gone.
PATIENCE = 2.5


@pytest.fixture
def daemon(tmp_path):
    """Its decoder of models starts only once there is a line in the FIFO `gate`. That of images crashes."""
    (tmp_path / "a.obj").write_text("v 0 0 0\np 1\n")
    (tmp_path / "a.png").write_bytes(png("red"))
    os.mkfifo(tmp_path / "gate")
    scripts = {
        "rasterd-decode": "ulimit -c 0; kill -SEGV $$",
        "rasterd-decode-model": f"echo $$ >>'{tmp_path}/started'; read line <'{tmp_path}/gate'\n"
        f"exec '{BUILD}/rasterd-decode-model'",
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "started").touch()
    with Daemon("--assets", tmp_path, program=shutil.copy(BUILD / "rasterd", tmp_path)) as daemon:
        yield daemon


def start(daemon, tmp_path, line):
    """Returns a client whose request is stuck in the decoder, and that decoder's folder in /proc."""
    count = len((tmp_path / "started").read_text().split())
    client = daemon.connect()
    client.send(line)
    wait_until(lambda: len((tmp_path / "started").read_text().split()) > count)
    return client, Path("/proc") / (tmp_path / "started").read_text().split()[-1]


def test_a_decoder_that_crashes_costs_one_error(daemon):
    client = daemon.connect()
    client.call("scene.set", scene={"background": "lime"})
    error = client.fail("scene.set", scene=textured("a.png"))
    assert (error["data"]["reason"], error["message"][-27:]) == ("bad_source", "crashed: Segmentation fault")
    assert colour(client.screenshot()) == LIME


@pytest.mark.threaded
def test_only_a_later_scene_for_its_own_layer_supersedes_a_slow_one(daemon, tmp_path):
    overtaken, decoder = start(daemon, tmp_path, request("scene.set", 1, scene=SLOW))
    aside, _ = start(daemon, tmp_path, request("scene.set", 1, scene=SLOW, layer="aside", visible=False))
    daemon.connect().call("scene.set", scene={"background": "lime"})
    assert brief(overtaken.reply()["error"]) == (1, "superseded", "")
    assert not decoder.exists()
    (tmp_path / "gate").write_text("\n")
    assert aside.reply()["result"]["revision"] == 2
    assert colour(overtaken.screenshot()) == LIME
    assert overtaken.call("scene.set", scene={})["revision"] == 3


def test_work_is_given_up_only_for_a_client_that_left_without_its_answer(daemon, tmp_path):
    slow = request("scene.set", 1, scene=SLOW, layer="gone")
    gone, decoder = start(daemon, tmp_path, encode(slow) + encode(request("layer.set", 2, layer="next")))
    hasty, _ = start(daemon, tmp_path, request("scene.set", scene=SLOW, layer="hasty"))
    waiting, _ = start(daemon, tmp_path, request("scene.set", 1, scene=SLOW, layer="waiting"))
    waiting.socket.shutdown(socket.SHUT_WR)
    hasty.close()
    gone.close()
    start_time = time.monotonic()
    wait_until(lambda: not decoder.exists() and time.monotonic() > start_time + PATIENCE)
    watcher = daemon.connect()
    with open(tmp_path / "gate", "w") as gate:
        print("\n", file=gate, flush=True)
        assert "result" in waiting.reply()
        wait_until(lambda: watcher.call("stats")["clients"] == 1)
    assert {layer["name"] for layer in watcher.call("layer.list")["layers"]} == {"hasty", "waiting"}
