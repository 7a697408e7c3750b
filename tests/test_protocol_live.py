"""What the daemon tells of itself, and when a change reaches the screen."""

import contextlib
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.daemon import SPIN, Daemon, brief, colour, encode, png, request, sheet, textured, wait_until
from support.programs import ROOT, run

pytest_plugins = ["support.daemon"]


def test_info_tells_one_run_from_another(daemon, client):
    info = client.call("info")
    assert info["version"] == run("rasterctl", "--version").stdout.split()[-1]
    assert (info["protocol"], info["limits"]["clients"], info["limits"]["blob_bytes"]) == (1, 1024, 2 << 30)
    assert daemon.connect().call("info")["run"] == info["run"]
    with Daemon() as other:
        assert other.connect().call("info")["run"] != info["run"]


def test_the_manual_lists_every_method_and_event(client):
    info = client.call("info")
    manual = (ROOT / "docs/protocol.md").read_text()
    assert [name for name in info["methods"] + info["events"] if f"`{name}`" not in manual] == []
    assert client.fail("node.udpate")["message"].endswith('did you mean "node.update"?')


def test_the_schema_is_the_one_that_rasterctl_prints(client):
    assert client.call("schema") == json.loads(run("rasterctl", "schema").stdout)


def test_outputs(client):
    (output,) = client.call("output.list")["outputs"]
    assert (output["backend"], output["width"], output["height"]) == ("headless", 64, 48)


def test_wait_by_itself_gives_the_first_flip_that_showed_the_last_change(client):
    assert client.call("wait")["revision"] == 0
    client.call("subscribe", events=["frame"])
    before = time.monotonic()
    revision = client.call("scene.set", scene=sheet({}, animate=SPIN))["revision"]
    shown = client.call("wait")
    frames = [client.event()["params"] for _ in range(4)]
    first = next(frame for frame in frames if frame["revision"] == revision)
    assert shown == {"revision": revision, "shown": True, "frame": first["frame"], "time": first["time"]}
    assert before < shown["time"] < time.monotonic()
    assert client.call("wait") == shown


def test_a_dropped_blob_is_gone_but_not_its_picture(client):
    client.put("a", png("red"))
    client.send([request("scene.set", scene=textured("a")), request("blob.drop", 1, name="a")])
    assert client.reply() == [{"jsonrpc": "2.0", "id": 1, "result": {}}]
    assert colour(client.screenshot()) == (255, 0, 0)
    assert brief(client.fail("scene.set", scene=textured("a")))[1] == "bad_source"


def test_a_transient_layer_goes_with_its_connection(daemon, client):
    client.call("scene.set", scene={"background": "navy"})
    alarm, notice = daemon.connect(), daemon.connect()
    notice.call("scene.set", layer="notice", scene={"background": "lime"})
    alarm.call("scene.set", layer="alarm", scene={"background": "red"}, transient=True, wait=True)
    client.call("subscribe", events=["frame"])
    notice.close()
    alarm.close()
    assert client.event()["params"]["revision"] == 4
    assert colour(client.screenshot()) == (0, 255, 0)


def test_a_committed_update_is_in_the_next_frame_that_starts(client):
    """One frame may have started before the commit. None waits in a queue behind it."""
    client.call("scene.set", scene=sheet({}, animate=SPIN), wait=True)
    client.call("subscribe", events=["frame"])
    for number in range(20):
        client.send(
            [request("node.update", 1, nodes={"sheet": {"opacity": number / 20}}), request("stats", 2)]
        )
        changed, stats = (reply["result"] for reply in client.reply())
        while (frame := client.event()["params"])["revision"] < changed["revision"]:
            assert frame["frame"] <= stats["frames"] + 1
        assert frame["frame"] <= stats["frames"] + 2


@pytest.mark.threaded
def test_a_hundred_clients_lose_nothing_and_no_frame_shows_half_a_transaction():
    """Each has a column of two pixels, in two layers, and gives both the same shade in each batch."""
    count, rounds = 98, 20
    with Daemon(size=(count, 2)) as daemon:
        watcher, deaf, stalled = (daemon.connect() for _ in range(3))
        for y in range(2):
            cell = {"type": "rect", "size": [1, 1], "fill": "black"}
            cells = [cell | {"id": f"{x}", "position": [x, y]} for x in range(count)]
            watcher.call("scene.set", layer=f"{y}", scene={"children": cells})

        def shade(x, level):
            nodes = {f"{x}": {"fill": f"rgb({level} 0 0)"}}
            return [request("node.update", level, layer=f"{y}", nodes=nodes) for y in range(2)]

        stalled.send(encode(shade(0, 255))[:-40])
        deaf.send(request("subscribe", 1))
        deaf.socket.setblocking(False)
        with contextlib.suppress(BlockingIOError):
            deaf.send(encode(request("info", 1)) * 10000)

        def update(x):
            own = daemon.connect()
            revisions = []
            for level in range(1, rounds + 1):
                own.send(shade(x, level) + [request("wait")] * (level % 4 == x % 4))
                replies = own.reply()
                assert [reply["id"] for reply in replies] == [level, level]
                revisions.append(replies[0]["result"]["revision"])
            return revisions

        with ThreadPoolExecutor(count) as pool:
            jobs = [pool.submit(update, x) for x in range(count)]
            pictures = []
            wait_until(lambda: pictures.append(watcher.screenshot()) or all(job.done() for job in jobs))
        assert all((picture[0] == picture[1]).all() for picture in pictures)
        assert len({picture.tobytes() for picture in pictures}) > 1
        assert sorted(revision for job in jobs for revision in job.result()) == [
            *range(3, 3 + count * rounds)
        ]
        assert colour(watcher.screenshot()) == (rounds, 0, 0)
