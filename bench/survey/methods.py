"""Each method of the protocol through each client, on a small and a large scene."""

import ctypes
import json
import os
import socket
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import rasterd
from bench import programs
from bench.daemon import Daemon
from bench.scene import Json
from bench.survey.table import Survey, wall_ms

Call = tuple[str, Json]
Way = Callable[[Call], Callable[[], object]]  # makes ready, and returns what is timed


def label(number: int, prefix: str = "n") -> Json:
    place = [number % 160 * 12, number // 160 * 8]
    return {"type": "text", "id": f"{prefix}{number}", "position": place, "text": str(number), "font_size": 5}


def stage(count: int) -> Json:
    """So many labels in a group, and as many meshes in a small view."""
    meshes = [
        {
            "type": "mesh",
            "id": f"m{n}",
            "mesh": "tile",
            "material": "paint",
            "position": [n % 150, n // 150, 0],
        }
        for n in range(count)
    ]
    return {
        "meshes": {"tile": {"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0]}},
        "materials": {"paint": {"lighting": "none"}},
        "children": [
            {"type": "view3d", "id": "world", "size": [64, 64], "children": meshes},
            {"type": "group", "id": "list", "children": [label(n) for n in range(count)]},
            {"type": "image", "id": "film", "position": [200, 0], "size": [64, 36]},
            {"type": "rect", "id": "button", "position": [100, 0], "size": [40, 40]},
        ],
    }


@dataclass(frozen=True)
class Case:
    method: str
    params: Callable[[int], Json]  # from the scene's count
    before: Callable[[int], Call | None] = lambda _: None  # untimed, to make the call possible again


def fixed(method: str, before: Call | None = None, **params: object) -> Case:
    return Case(method, lambda _: params, lambda _: before)


def ids(count: int) -> list[str]:
    return [f"n{number}" for number in range(count)]


NEW_LABEL, NEW_MESH = label(7, "new"), {"type": "mesh", "id": "new7", "mesh": "tile"}
REMOVAL: Call = "node.remove", {"id": "new7"}
TAP = [{"type": "touch", "action": action, "x": 110, "y": 9} for action in ("down", "up")]
CASES = {
    "scene.set": Case("scene.set", lambda count: {"scene": stage(count)}),
    "node.update": fixed(
        "node.update", ("node.update", {"nodes": {"n7": {"text": "7"}}}), nodes={"n7": {"text": "B12"}}
    ),
    "node.update, in 3D": fixed("node.update", nodes={"m7": {"scale": 2}}),
    "node.update, of all": Case(
        "node.update", lambda count: {"nodes": {id: {"opacity": 0.5} for id in ids(count)}}
    ),
    "node.add": fixed("node.add", REMOVAL, parent="list", node=NEW_LABEL),
    "node.add, in 3D": fixed("node.add", REMOVAL, parent="world", node=NEW_MESH),
    "node.remove": fixed("node.remove", ("node.add", {"parent": "list", "node": NEW_LABEL}), id="new7"),
    "node.move": fixed("node.move", ("node.move", {"id": "n7", "index": 0}), id="n7", index=99),
    "node.set_children": Case(
        "node.set_children", lambda count: {"parent": "list", "nodes": [*map(label, range(count))]}
    ),
    "node.bind": Case(
        "node.bind", lambda count: {"name": "all", "ids": ids(count), "properties": ["opacity"]}
    ),
    "node.update_packed": Case(
        "node.update_packed",
        lambda _: {"binding": "all", "src": "numbers"},
        lambda count: ("node.bind", {"name": "all", "ids": ids(count), "properties": ["opacity"]}),
    ),
    "resource.set": fixed("resource.set", materials={"paint": {"diffuse": "red"}}),
    "resource.update": fixed("resource.update", materials={"paint": {"diffuse": "red"}}),
    "resource.update, of a mesh": fixed(
        "resource.update", meshes={"tile": {"first": 0, "positions": [0, 0, 1]}}
    ),
    "resource.drop": fixed(
        "resource.drop", ("resource.set", {"materials": {"spare": {}}}), materials=["spare"]
    ),
    "layer.set": fixed("layer.set", expires=999),
    "layer.remove": fixed("layer.remove", ("layer.set", {"layer": "spare"}), layer="spare"),
    "node.get": fixed("node.get", id="n7"),
    "node.get, of all": fixed("node.get"),
    "text.measure": fixed("text.measure", text="Gate B12"),
    "pick": fixed("pick", x=1000, y=1070),
    "node.locate": fixed("node.locate", id="button"),
    "input.inject": fixed("input.inject", events=TAP),
    "subscribe": fixed("subscribe", events=["expiry"]),
    "blob.drop": fixed("blob.drop", name="gone"),
    "output.blank": fixed("output.blank", ("output.wake", {})),
    "output.wake": fixed("output.wake", ("output.blank", {})),
    **{name: fixed(name) for name in ("layer.list", "output.list", "wait", "info", "schema", "stats")},
}


def play_a_frame(client: rasterd.Client, count: int) -> None:
    with client.stream("film", count // 10, 1080, "i420") as stream, stream.frame():
        pass


# These carry bytes or descriptors, which each client does in its own way. They are timed through Python.
TRANSFERS: dict[str, Callable[[rasterd.Client, int], object]] = {
    "blob.put": lambda client, count: client.put_blob("blob", bytes(1000 * count)),
    "screenshot": lambda client, _: client.screenshot(),
    "screenshot.changes": lambda client, _: client.call("screenshot.changes"),
    "stream.open, stream.present, stream.close": play_a_frame,
}


def fail(call: Call, complaint: bytes) -> None:
    sys.exit(f"bench: {call[0]}: {complaint[:200].decode()}")


@contextmanager
def open_ways(daemon: Daemon) -> Iterator[dict[str, Way]]:
    library = ctypes.CDLL(str(next(programs.BUILD.glob("librasterd.so.*.*.*"))))
    library.rasterd_connect.restype = ctypes.c_void_p
    error = ctypes.create_string_buffer(2048)  # room for a struct rasterd_error, whose message follows an int
    handle = ctypes.c_void_p(library.rasterd_connect(os.fsencode(daemon.path), error))

    def raw(call: Call) -> Callable[[], object]:
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": call[0], "params": call[1]}).encode() + b"\n"

        def send() -> None:
            plain_socket.sendall(line)
            if b'"error"' in (reply := replies.readline())[:40]:
                fail(call, reply)

        return send

    def from_c(call: Call) -> Callable[[], object]:
        method, params = call[0].encode(), json.dumps(call[1]).encode()

        def send() -> None:
            if not library.rasterd_call(handle, method, params, None, error) & 0xFF:
                fail(call, error.raw[4:].rstrip(b"\0"))

        return send

    def from_python(call: Call) -> Callable[[], object]:
        return lambda: daemon.client.call(call[0], **call[1])

    def from_shell(call: Call) -> Callable[[], object]:
        command = [
            f"{programs.BUILD}/rasterctl",
            f"--socket={daemon.path}",
            "call",
            "--assets",
            "--json",
            call[0],
            "-",
        ]
        params = json.dumps(call[1]).encode()
        return lambda: subprocess.run(command, input=params, stdout=subprocess.DEVNULL, check=True)

    with socket.socket(socket.AF_UNIX) as plain_socket, plain_socket.makefile("rb") as replies:
        plain_socket.connect(os.fspath(daemon.path))
        yield {"raw JSON": raw, "C": from_c, "Python": from_python, "rasterctl": from_shell}
    library.rasterd_disconnect(handle)


def set_stage(survey: Survey, count: int) -> None:
    survey.daemon.client.call("output.wake")
    survey.daemon.client.show(stage(count), wait=True)
    (survey.run.folder / "numbers").write_bytes(b"\0\0\0?" * count)


def time_calls(survey: Survey, work: Callable[[], object], before: Call | None = None) -> tuple[float, float]:
    """The medians of the round trip, and of the daemon's CPU time with the frame that follows."""
    trips: list[float] = []
    costs = []
    for _ in range(survey.run.frames):
        if before:
            with suppress(rasterd.Error):  # at first there may be nothing to undo
                survey.daemon.client.call(before[0], **before[1])
        survey.daemon.client.wait()
        costs.append(survey.daemon.cpu_ms(lambda: trips.append(wall_ms(work))))
    return statistics.median(trips), statistics.median(costs)


def time_method(survey: Survey, ways: dict[str, Way], case: Case, count: int) -> tuple[list[object], float]:
    call, before = (case.method, case.params(count)), case.before(count)
    trips, costs = zip(*(time_calls(survey, way(call), before) for way in ways.values()), strict=True)
    return [*trips], min(costs)


def time_transfer(survey: Survey, name: str, count: int) -> tuple[list[object], float]:
    trip, cost = time_calls(survey, lambda: TRANSFERS[name](survey.daemon.client, count))
    return ["", "", trip, ""], cost


def report(survey: Survey) -> None:
    rows: list[list[object]] = []
    counts = survey.sizes(200)
    with open_ways(survey.daemon) as ways:
        for name in [*survey.chosen(CASES), *survey.chosen(TRANSFERS)]:
            results = []
            for count in counts:
                set_stage(survey, count)
                results.append(
                    time_method(survey, ways, CASES[name], count)
                    if name in CASES
                    else time_transfer(survey, name, count)
                )
            (small_trips, small_cost), (large_trips, large_cost) = results
            rows.append([name, *small_trips, *large_trips, small_cost, large_cost])
    caption = (
        "Methods, in a scene of {:,} or {:,} labels and as many meshes. Milliseconds for the round\n"
        "trip through each client, and of the daemon's CPU time for the call and its frame."
    ).format(*counts)
    titles = [f"{size} {way}" for size in ("small", "large") for way in ways]
    survey.print(caption, ("method", *titles, "small CPU", "large CPU"), rows, rank=10)
