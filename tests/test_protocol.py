"""Requests, replies, errors, transactions and events, through the socket."""

import json
import socket
import time

import pytest

from support.daemon import SPIN, Daemon, brief, colour, encode, request, sheet, wait_until
from support.pictures import assert_alike, render

pytest_plugins = ["support.daemon"]

BLACK, RED, LIME, BLUE = (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)


def paint(fill, id=None, **params):
    return request("scene.set", id, scene={"background": fill}, **params)


def test_a_screenshot_is_what_render_draws():
    scene = sheet({"diffuse": "gold"}, scale=[0.03, 0.03, 0.03], rotation=[0, 0, 20]) | {"background": "navy"}
    with Daemon(size=(333, 211)) as daemon:
        client = daemon.connect()
        assert colour(client.screenshot()) == BLACK
        assert client.call("scene.set", scene=scene) == {"revision": 1}
        picture = client.screenshot()
    assert picture[105, 166].tolist() == [255, 215, 0]
    assert_alike(picture, render(scene, size=(333, 211)))


def test_updates_change_nodes_and_resources(client):
    client.call("scene.set", scene=sheet({"diffuse": "red"}) | {"background": "blue"})
    client.call("resource.update", materials={"paint": {"diffuse": "lime"}})
    assert colour(client.screenshot()) == LIME
    client.call("node.update", nodes={"sheet": {"visible": False}})
    assert colour(client.screenshot()) == BLUE
    client.call("node.update", nodes={"sheet": {"visible": None}})
    assert colour(client.screenshot()) == LIME


def test_layers_have_their_own_ids_and_outlive_their_client(daemon, client):
    other = daemon.connect()
    client.call("scene.set", scene=sheet({"diffuse": "blue"}))
    other.call("scene.set", layer="alarm", scene=sheet({"diffuse": "red"}))
    other.close()
    wait_until(lambda: client.call("stats")["clients"] == 1)
    assert colour(client.screenshot()) == RED
    client.call("node.update", layer="alarm", nodes={"sheet": {"visible": False}})
    assert colour(client.screenshot()) == BLUE


@pytest.mark.parametrize("id", [0, -7, 2**62, 1.5, "", "é\n"])
def test_ids_come_back_as_they_were(client, id):
    client.send(paint("red", id))
    assert client.reply() == {"jsonrpc": "2.0", "id": id, "result": {"revision": 1}}


def raw(method, params):
    return b'{"jsonrpc":"2.0","id":9,"method":"%s","params":%s}\n' % (method, params)


def raw_scene(scene):
    return raw(b"scene.set", b'{"scene":%s}' % scene)


def set_scene(scene):
    return request("scene.set", 9, scene=scene)


PARSE, REQUEST, PARAMS = (-32700, "parse_error"), (-32600, "invalid_request"), -32602
NODE = "children[0].children[1]"
BAD_INPUT = {
    "not JSON": (b"hello\n", None, (*PARSE, "")),
    "cut short": (raw_scene(b'{"children":[{},{"type":')[:-3] + b"\n", None, (*PARSE, "children[1].type")),
    "two on a line": (b"{} {}\n", None, (*PARSE, "")),
    "not UTF-8": (b'{"method":"\xff\x1b"}\n', None, (*PARSE, "method")),
    "zero bytes": (b"\0\0\0\n", None, (*PARSE, "")),
    "stray brackets": (b"]]]}}\n", None, (*PARSE, "")),
    "too deep": (b"[" * 100000 + b"\n", None, (*PARSE, "[0]" * 63)),
    "not an object": (b"7\n", None, (*REQUEST, "")),
    "empty batch": ([], None, (*REQUEST, "")),
    "no version": ({"id": 9, "method": "stats"}, 9, (*REQUEST, "jsonrpc")),
    "no method": ({"jsonrpc": "2.0"}, None, (*REQUEST, "method")),
    "bad id": (request("stats", [9]), None, (*REQUEST, "id")),
    "unknown member": (paint("red", 9) | {"wait": True}, 9, (*REQUEST, "wait")),
    "unknown method": (request("scene.get", 9), 9, (-32601, "method_not_found", "method")),
    "params list": (raw(b"stats", b"[1]"), 9, (PARAMS, "invalid_value", "params")),
    "unknown parameter": (request("stats", 9, all=True), 9, (PARAMS, "unknown_property", "all")),
    "unknown scene parameter": (paint("red", 9, layre="a"), 9, (PARAMS, "unknown_property", "layre")),
    "bad wait": (paint("red", 9, wait=1), 9, (PARAMS, "invalid_value", "wait")),
    "no scene": (request("scene.set", 9), 9, (PARAMS, "missing_property", "scene")),
    "duplicate key": (
        raw_scene(b'{"children":[{"id":"[,"},{"id":"a","id":"b"}]}'),
        9,
        (PARAMS, "duplicate_key", "children[1].id"),
    ),
    "NaN": (
        set_scene(sheet({}, position=[0, float("nan"), float("-inf")])),
        9,
        (PARAMS, "invalid_value", f"{NODE}.position[1]"),
    ),
    "NUL": (set_scene(sheet({}, id="a\0")), 9, (PARAMS, "invalid_value", f"{NODE}.id")),
    "NUL in a key": (set_scene({"meshes": {"\0": {}}}), 9, (PARAMS, "invalid_value", r"meshes.\u0000")),
    "overflow": (raw_scene(b'{"background":[0,0,1e999]}'), 9, (PARAMS, "invalid_value", "background[2]")),
    "unknown property": (set_scene(sheet({}, colour=1)), 9, (PARAMS, "unknown_property", f"{NODE}.colour")),
    "index out of range": (
        set_scene(sheet({}, {"positions": [0] * 9, "indices": [0, 1, 3]})),
        9,
        (PARAMS, "invalid_value", "meshes.triangle.indices[2]"),
    ),
    "missing file": (
        set_scene({"textures": {"wood": {"src": "none.png"}}}),
        9,
        (PARAMS, "bad_source", "textures.wood.src"),
    ),
    "unknown node": (
        request("node.update", 9, nodes={"sheet": {"visible": False}, "shet": {}}),
        9,
        (PARAMS, "not_found", "nodes.shet"),
    ),
    "unknown event": (
        request("subscribe", 9, events=["key", "poke"]),
        9,
        (PARAMS, "invalid_value", "events[1]"),
    ),
    "long batch": ([paint("red")] * 10001, None, (2, "limit_exceeded", "")),
}


@pytest.mark.parametrize("name", BAD_INPUT)
def test_bad_input_is_named_and_the_picture_stays(client, name):
    message, id, expected = BAD_INPUT[name]
    client.call("scene.set", scene=sheet({"diffuse": "lime"}))
    client.send(message)
    reply = client.reply()
    assert (reply["id"], brief(reply["error"])) == (id, expected)
    assert reply["error"]["message"].startswith(expected[2])
    assert reply["error"]["message"].isprintable()
    assert colour(client.screenshot()) == LIME
    assert client.call("stats")["revision"] == 1


def test_the_message_has_the_place_and_the_cause(client):
    scene = sheet({})
    scene["children"][0]["children"][1]["material"] = "piant"
    error = client.fail("scene.set", scene=scene)
    assert error["message"] == f'{NODE}.material: no material "piant"; did you mean "paint"?'


def test_a_line_over_the_limit_is_refused_before_it_ends(client):
    limit = 64 << 20
    client.send(encode(paint("lime", 1)).rjust(limit + 1))
    assert client.reply()["result"] == {"revision": 1}
    client.send(b"x" * (limit + 1))
    assert brief(client.reply()["error"]) == (2, "limit_exceeded", "")
    client.send(b"the rest of it\n")
    assert colour(client.screenshot()) == LIME


@pytest.mark.parametrize("params", [{}, {"params": None}, {"params": []}])
def test_ways_to_give_no_params(client, params):
    client.send({"jsonrpc": "2.0", "id": 1, "method": "stats"} | params)
    assert client.reply()["result"]["clients"] == 1


def test_blank_lines_crlf_and_dribbled_bytes(client):
    for byte in b"\n \r\n" + json.dumps(paint("red", 1)).encode() + b"\r\n":
        client.send(bytes([byte]))
    assert client.reply()["result"] == {"revision": 1}


def test_a_batch_is_one_transaction(client):
    client.send(
        [
            request("scene.set", "a", scene=sheet({"diffuse": "red"})),
            request("resource.update", materials={"paint": {"diffuse": "blue"}}),
            request("screenshot", "b"),
            request("stats", "c"),
        ]
    )
    replies = client.reply()
    assert [reply["id"] for reply in replies] == ["a", "b", "c"]
    assert colour(client.read_pixels(replies[1]["result"])) == BLUE
    assert replies[0]["result"]["revision"] == replies[2]["result"]["revision"] == 1


@pytest.mark.parametrize(
    ("culprit", "reason"),
    [
        (request("node.update", 3, nodes={"none": {}}), "not_found"),
        (request("nothing", 3), "method_not_found"),
        (request("node.update", 3, nodes={"sheet": {"opacity": float("nan")}}), "invalid_value"),
        (request("screenshot", 3), "limit_exceeded"),
    ],
)
def test_a_failed_batch_changes_nothing(client, culprit, reason):
    client.call("scene.set", scene={"background": "lime"})
    client.send(
        [request("screenshot", 0), request("subscribe", 1), paint("red", 2), culprit, paint("red", 4)]
    )
    replies = client.reply()
    assert [reply["id"] for reply in replies] == [0, 1, 2, 3, 4]
    assert replies.pop(3)["error"]["data"]["reason"] == reason
    assert [brief(reply["error"]) for reply in replies] == [(1, "aborted", "")] * 4
    assert colour(client.screenshot()) == LIME
    assert client.call("scene.set", scene={}, wait=True)["revision"] == 2
    assert client.events == []


@pytest.mark.threaded
def test_others_never_see_half_a_batch(daemon, client):
    client.call("scene.set", scene=sheet({"diffuse": "lime"}))
    hide, show = (request("node.update", nodes={"sheet": {"visible": value}}) for value in (False, True))
    watcher = daemon.connect()
    for _ in range(20):
        client.send(encode([hide, show] * 10) * 20)
        assert colour(watcher.screenshot()) == LIME


def test_requests_commit_in_order_whether_slow_or_quick(client):
    padded = sheet({"diffuse": "red"}, {"positions": [-9, -9, 0, 9, -9, 0, 0, 9, 0] * 5000})
    client.send(request("scene.set", 0, scene=padded))
    for id in range(1, 200):
        client.send(request("resource.update", id, materials={"paint": {"diffuse": f"rgb(0 0 {id})"}}))
    assert [(reply["id"], reply["result"]["revision"]) for reply in (client.reply() for _ in range(200))] == [
        (id, id + 1) for id in range(200)
    ]
    assert colour(client.screenshot()) == (0, 0, 199)


def test_failed_notifications_are_logged_as_text_and_not_without_end(daemon, client):
    client.send([request("node.update", layer="none", nodes={}), paint("red")])
    client.send(request("%n\x1b[2J\n"))
    client.send(encode(request("nothing")) * 1000)
    assert client.call("stats")["revision"] == 0
    lines = daemon.log().splitlines()[1:]
    assert "node.update from process" in lines[0]
    assert 'failed: layer: no layer "none"' in lines[0]
    assert "failed: aborted" in lines[1]
    assert 'no method "%n\\u001b[2J\\u000a"' in lines[2]
    assert "too many like this" in lines[100]
    assert len(lines) == 101


def test_wait_follows_the_frame_that_shows_it(client):
    client.call("subscribe", events=["frame"])
    before = time.monotonic()
    result = client.call("scene.set", scene={"background": "red"}, wait=True)
    assert before < result["time"] <= time.monotonic()
    assert (result["shown"], result["revision"]) == (True, 1)
    assert client.events[-1] == {
        "jsonrpc": "2.0",
        "method": "frame",
        "params": {"frame": result["frame"], "time": result["time"], "revision": 1, "animating": False},
    }


def test_requests_are_finished_after_a_half_close(daemon, client):
    last = json.dumps(paint("blue", 3, wait=True)).encode()
    client.send(encode(paint("red", 1, wait=True)) + encode(request("screenshot", 2)) + last)
    client.socket.shutdown(socket.SHUT_WR)
    assert client.reply()["result"]["shown"]
    assert colour(client.read_pixels(client.reply()["result"])) == RED
    assert client.reply()["result"]["shown"]
    assert client.reply() is None
    assert colour(daemon.connect().screenshot()) == BLUE


def test_requests_are_finished_after_the_client_has_gone(daemon, client):
    hasty = daemon.connect()
    hasty.send(encode(paint("red", 1, wait=True)) + encode(request("screenshot", 2)) + encode(paint("blue")))
    hasty.close()
    wait_until(lambda: client.call("stats")["revision"] == 2)
    assert colour(client.screenshot()) == BLUE


def test_events_go_only_to_subscribers(daemon, client):
    assert client.call("subscribe")["events"] == [
        *["touch", "pointer", "key", "axis", "scan", "press", "drag", "release", "tap", "cancel", "gesture"],
        *["idle", "active", "frame", "output", "animation", "expiry"],
    ]
    other = daemon.connect()
    other.call("subscribe", events=["key"])
    other.call("scene.set", scene=sheet({}, animate=SPIN), wait=True)
    numbers = [client.event()["params"]["frame"] for _ in range(4)]
    assert numbers == list(range(numbers[0], numbers[0] + 4))
    assert client.call("subscribe", events=[]) == {"events": []}
    client.events.clear()
    client.call("scene.set", scene={}, wait=True)
    other.call("stats")
    assert client.events == other.events == []


def test_frames_stop_when_the_animation_is_done(client):
    client.call("subscribe", events=["frame"])
    client.call("scene.set", scene=sheet({}, animate={"opacity": {"to": 0, "duration": 0.2}}))
    while (last := client.event()["params"])["animating"] or last["revision"] == 0:
        pass
    assert colour(client.screenshot()) == BLACK
    time.sleep(0.1)
    assert client.call("stats")["frames"] == last["frame"]


def test_stats():
    with Daemon(size=(320, 200), env={"RASTERD_THREADS": 3}) as daemon:
        client = daemon.connect()
        shown = client.call("scene.set", scene=sheet({}), wait=True)
        stats = client.call("stats")
    times = stats.pop("frame_ms")
    assert 0 < times["p50"] <= times["p99"] <= times["max"]
    assert 0 < times["mean"] <= times["max"]
    assert stats.pop("simd") in ("avx512", "avx2", "sse4.1", "sse2", "neon")
    assert stats.pop("missed_vblanks") >= 0
    assert stats.pop("cancelled_frames") <= 1
    assert stats.pop("tiles_drawn") >= 5 * 4
    assert (stats.pop("outputs"), stats.pop("blanked")) == ([stats["output"]], False)
    assert stats.pop("uptime") >= 0
    memory = stats.pop("memory")
    assert 1 << 20 < memory["resident"] < memory["limit"]
    assert stats.pop("status").startswith("showing 1 layer on headless 320x200")
    assert stats == {
        "faults": {"display": None, "boot_scene": None, "config": None},
        "frames": shown["frame"],
        "output": {"name": "headless", "backend": "headless", "width": 320, "height": 200, "refresh_hz": 60}
        | {"rotation": 0, "format": "xrgb8888", "rect": [0, 0, 320, 200], "brightness": 100},
        "clients": 1,
        "revision": 1,
        "layers": 1,
        "nodes": 3,
        "threads": 3,
    }
