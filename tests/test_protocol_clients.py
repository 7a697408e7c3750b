"""No client holds up a frame or another client, and no scene holds up the next."""

import contextlib
import os
import resource
import select
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from support.daemon import SPIN, Daemon, brief, colour, encode, request, sheet, wait_until

pytest_plugins = ["support.daemon"]

LIME = (0, 255, 0)


def assert_responsive(client):
    assert client.call("scene.set", scene={"background": "lime"}, wait=True)["shown"]
    assert colour(client.screenshot()) == LIME


def assert_unanswered(client):
    """Also gives the render thread time to start on the request."""
    assert not select.select([client.socket], [], [], 0.5)[0]


def send_until_blocked(client, line):
    """Returns the number of whole lines that went."""
    client.socket.settimeout(0.5)
    sent = 0
    with contextlib.suppress(TimeoutError):
        while True:
            sent += client.socket.send((line * 1000)[sent % len(line) :])
            assert sent < 100 << 20, "the daemon reads without limit"
    client.socket.settimeout(120)
    return sent // len(line)


def glass(panes):
    """A scene that is quick to prepare, and takes long to draw: blended sheets, one over another."""
    return sheet({"diffuse": [1, 0, 0, 0.5]}, {"positions": [-9, -9, 0, 9, -9, 0, 0, 9, 0] * panes})


def put_slow_mesh(client):
    """Returns a scene that takes long to prepare."""
    client.put("soup", np.random.default_rng(1).random(9_000_000, "f").tobytes())
    return sheet({}, {"positions": {"src": "soup"}}, visible=False)


@pytest.mark.threaded
def test_hundreds_of_clients_at_once(daemon):
    clients = [daemon.connect() for _ in range(300)]
    for number, client in enumerate(clients):
        client.send(request("scene.set", number, layer=f"{number % 50}", scene=sheet({}), wait=True))
    replies = [client.reply() for client in clients]
    assert [reply["id"] for reply in replies] == list(range(300))
    assert sorted(reply["result"]["revision"] for reply in replies) == list(range(1, 301))
    for client in clients:
        client.send(request("screenshot", 1))
    assert {colour(client.read_pixels(client.reply()["result"])) for client in clients} == {(255, 255, 255)}
    assert clients[0].call("stats")["clients"] == 300


@pytest.mark.threaded
def test_clients_that_overtake_each_other_all_succeed(daemon, client):
    scene = sheet({})
    client.call("scene.set", scene=scene)
    work = [("scene.set", {"scene": scene}), ("resource.update", {"meshes": scene["meshes"]})] * 2
    work.append(("node.update", {"nodes": {"sheet": {"opacity": 1}}}))

    def repeat(job):
        own = daemon.connect()
        return [own.call(job[0], **job[1])["revision"] for _ in range(100)]

    with ThreadPoolExecutor(len(work)) as pool:
        revisions = [revision for part in pool.map(repeat, work) for revision in part]
    assert sorted(revisions) == list(range(2, 502))


def test_one_client_too_many_is_told_so(tmp_path):
    (tmp_path / "conf").write_text("[daemon]\nmax_clients = 2\n")
    with Daemon("--config", tmp_path / "conf") as daemon:
        first, second, third = (daemon.connect() for _ in range(3))
        assert brief(third.reply()["error"]) == (2, "limit_exceeded", "")
        assert third.reply() is None
        second.close()
        wait_until(lambda: first.call("stats")["clients"] == 1)
        assert_responsive(daemon.connect())


def test_running_out_of_descriptors_only_delays_new_clients(daemon, client):
    client.call("wait")  # a request that leaves no spare thread, so that the next needs a descriptor
    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    late = daemon.connect()
    error = client.fail("scene.set", scene={})
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, limits)
    assert brief(error) == (3, "out_of_memory", "")
    assert_responsive(late)


def test_running_out_of_memory_fails_only_the_request(daemon, client):
    assert_responsive(client)
    pages = int(Path(f"/proc/{daemon.process.pid}/statm").read_text().split()[0])
    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_AS)
    resource.prlimit(
        daemon.process.pid, resource.RLIMIT_AS, (pages * resource.getpagesize() + (64 << 20), limits[1])
    )
    error = client.fail("blob.put", bytes(128 << 20), name="a", size=128 << 20)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_AS, limits)
    assert brief(error) == (3, "out_of_memory", "")
    assert_responsive(client)


def test_stalled_clients_hold_up_nobody(daemon, client):
    daemon.connect()
    daemon.connect().send(b'{"jsonrpc":"2.0","id":1,"meth')
    daemon.connect().send(request("blob.put", 1, name="a", size=1 << 30), b"a few bytes")
    send_until_blocked(daemon.connect(), encode(request("screenshot", 1)))
    assert_responsive(client)


def test_a_client_that_does_not_read_is_paused_and_loses_no_reply(daemon, client):
    deaf = daemon.connect()
    first = client.call("scene.set", scene={}, wait=True)["frame"]
    deaf.call("subscribe", events=["frame"])
    count = send_until_blocked(deaf, encode(request("stats", 1)))
    assert count > 5000
    assert_responsive(client)
    for _ in range(count):
        assert "frames" in deaf.reply()["result"]
    last = client.call("scene.set", scene={}, wait=True)["frame"]
    deaf.call("stats")
    assert "overflow" in [event["method"] for event in deaf.events]
    assert sum(event["params"].get("count", 1) for event in deaf.events) == last - first


@pytest.mark.threaded
def test_dead_clients_leave_nothing_behind(daemon, client):
    client.call("scene.set", scene=sheet({}, animate=SPIN))
    client.call("stats")

    def resources():
        return [len(os.listdir(f"/proc/{daemon.process.pid}/{kind}")) for kind in ("fd", "task")]

    before = resources()
    last_words = [
        b"",
        b'{"jsonrpc":',
        encode(request("subscribe", 1)),
        encode(request("screenshot", 1)) * 3,
        encode(request("blob.put", 1, name="a", size=1 << 24)) + b"half",
        encode(request("blob.put", 1, name="a", size=1 << 21)) + bytes(1 << 21),
    ]
    scenes = [
        encode(request("scene.set", 1, layer=f"other{n}", scene=sheet({}), wait=True)) for n in range(10)
    ]
    for words in last_words * 10 + scenes:
        dying = daemon.connect()
        dying.send(words)
        dying.close()
    wait_until(lambda: client.call("stats")["revision"] == 11)
    wait_until(lambda: client.call("stats")["clients"] == 1 and resources() == before)
    last = daemon.connect()
    last.put("a", bytes(1 << 21))  # so large that another thread frees it
    last.close()
    wait_until(lambda: client.call("stats")["clients"] == 1 and resources() == before)


def test_others_overtake_a_slow_preparation(daemon, client):
    slow = daemon.connect()
    slow.send(request("scene.set", 1, layer="slow", scene=put_slow_mesh(slow)))
    assert client.call("scene.set", scene={})["revision"] == 1
    assert slow.reply()["result"]["revision"] == 2


def test_exit_cancels_slow_work():
    with Daemon(size=(2000, 2000)) as daemon:
        client, slow = daemon.connect(), daemon.connect()
        scene = put_slow_mesh(slow)
        client.call("scene.set", scene=glass(50000))
        client.send(request("screenshot", 1))
        slow.send(request("scene.set", 1, scene=scene))
        daemon.connect().call("stats")
        assert_unanswered(client)
        daemon.stop()


def test_a_new_scene_cancels_a_frame_that_would_take_minutes():
    with Daemon(size=(2000, 2000)) as daemon:
        client, stuck = daemon.connect(), daemon.connect()
        client.call("scene.set", scene={}, wait=True)
        before = client.call("stats")
        stuck.send(request("scene.set", 1, scene=glass(50000), wait=True))
        wait_until(lambda: client.call("stats")["revision"] == 2)
        assert_unanswered(stuck)
        assert_responsive(client)
        after = client.call("stats")
        assert after["cancelled_frames"] == before["cancelled_frames"] + 1
        assert stuck.reply()["result"]["frame"] == after["frames"] == before["frames"] + 1


def test_a_stream_of_slow_scenes_does_not_starve_the_screen():
    with Daemon(size=(1000, 1000)) as daemon:
        client = daemon.connect()
        panes = 8
        while client.call("stats")["frame_ms"]["max"] < 200:
            panes *= 2
            client.call("scene.set", scene=glass(panes), wait=True)
        frames = client.call("stats")["frames"]

        def progressed():
            client.call("scene.set", scene=glass(panes))
            return client.call("stats")["frames"] >= frames + 2

        wait_until(progressed)
