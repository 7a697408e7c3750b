"""The tables for the ways to talk to the daemon: raw JSON, C, Python and rasterctl."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

import rasterd
from bench import programs
from bench.daemon import Daemon, start_daemon
from bench.reports import Run, heading, row

TIMER = programs.BUILD / "bench/interfaces"
TRIPS_PER_FRAME = 25  # so that --frames sets the length of both tables
TRANSFORMS = 10_000
PROPERTIES = ("position", "rotation", "scale")
FLOATS = TRANSFORMS * 9

DOT = {"children": [{"type": "rect", "id": "dot", "size": [16, 16]}]}


def endless_work() -> rasterd.Json:
    """Turning panes of glass over the whole display, each frame of which takes many refreshes."""
    spin = {"rotation": {"to": [0, 0, 360], "duration": 10, "repeat": "forever"}}
    nodes = [
        {"type": "camera", "position": [0, 0, 1]},
        {"type": "mesh", "mesh": "panes", "material": "glass", "animate": spin},
    ]
    return {
        "meshes": {"panes": {"positions": [-9, -9, 0, 9, -9, 0, 0, 9, 0] * 400}},
        "materials": {"glass": {"diffuse": [0.2, 0.4, 0.8, 0.1]}},
        "children": [{"type": "view3d", "children": nodes}],
    }


@dataclass(frozen=True)
class Load:
    """Waking another core takes longer than a whole trip on one, so the echo gets the event loop's cores."""

    name: str
    client_cpus: set[int]
    server_cpus: set[int]
    pause_us: int = 0  # before each trip; a client that never sleeps is made to wait its turn for a busy core


def time_each(count: int, load: Load, trip: Callable[[float], object]) -> list[int]:
    times = []
    for number in range(count):
        if load.pause_us:
            time.sleep(load.pause_us / 1e6)
        start = time.perf_counter_ns()
        trip(0.5 + number % 2 / 4)
        times.append(time.perf_counter_ns() - start)
    return times


@contextmanager
def start_echo(load: Load) -> Iterator[socket.socket]:
    ours, theirs = socket.socketpair()
    with theirs, subprocess.Popen("cat", stdin=theirs.fileno(), stdout=theirs.fileno()) as cat, ours:
        os.sched_setaffinity(cat.pid, load.server_cpus)
        yield ours


def time_trips(daemon: Daemon, frames: int, load: Load) -> dict[str, tuple[list[int], list[int]]]:
    """The times of each interface, and of the echo from the same language."""
    count = frames * TRIPS_PER_FRAME
    line = b'{"jsonrpc":"2.0","id":1,"method":"node.update","params":{"nodes":{"dot":{"opacity":0.5}}}}\n'
    with start_echo(load) as echo:
        command = map(str, (TIMER, daemon.path, "trips", count, load.pause_us))
        lines = subprocess.check_output(list(command), stdin=echo.fileno(), text=True).splitlines()
        python_echoes = time_each(count, load, lambda _: (echo.send(line), echo.recv(4096)))
    from_c = {name: list(map(int, times)) for name, *times in map(str.split, lines)}
    return {
        "raw JSON": (from_c["raw"], from_c["echo"]),
        "C": (from_c["library"], from_c["echo"]),
        "Python": (
            time_each(count, load, lambda value: daemon.client.update("dot", opacity=value)),
            python_echoes,
        ),
        "rasterctl": (
            time_each(frames, load, lambda value: daemon.control("set", "dot", f"opacity={value}")),
            time_each(frames, load, lambda _: programs.run("/bin/echo", line.decode())),
        ),
    }


def trip_rows(daemon: Daemon, frames: int, load: Load) -> None:
    os.sched_setaffinity(0, load.client_cpus)
    os.sched_setaffinity(daemon.pid, load.server_cpus)
    for name, (times, echoes) in time_trips(daemon, frames, load).items():
        median, p99 = map(float, np.percentile(times, [50, 99]) / 1e3)
        echo_median, echo_p99 = map(float, np.percentile(echoes, [50, 99]) / 1e3)
        row(name, load.name, median, echo_median, median / echo_median, p99, echo_p99)


def round_trips(run: Run, daemon: Daemon) -> None:
    caption = (
        "Microseconds to update one property, beside a bare echo of the same line from the same language.\n"
        "rasterctl's time is that of a whole process, beside that of /bin/echo, which uses no socket."
    )
    heading(run, caption, "interface", "load", "median", "echo", "ratio", "99th", "echo's 99th")
    cpus = os.sched_getaffinity(0)
    daemon.client.show(DOT, wait=True)
    trip_rows(daemon, run.frames, Load("idle, one core", {min(cpus)}, {min(cpus)}))
    trip_rows(daemon, run.frames, Load("idle, two cores", {min(cpus)}, {max(cpus)}))
    daemon.client.show(endless_work(), layer="work", wait=True)
    trip_rows(daemon, run.frames, Load("all drawing", cpus, cpus, pause_us=300))  # and unpins both
    daemon.client.show({}, layer="work", wait=True)


def at_60_hz(frames: int, send: Callable[[], object]) -> None:
    start = time.monotonic()
    for frame in range(frames):
        send()
        time.sleep(max(start + (frame + 1) / 60 - time.monotonic(), 0))


def intake(run: Run, daemon: Daemon) -> None:
    caption = (
        f"The daemon's CPU time, on all threads, to take in and apply {TRANSFORMS:,} transforms a frame.\n"
        "Each is a mesh's position, rotation and scale. The layer is hidden, so drawing does not count."
    )
    heading(run, caption, "interface", "ms a frame", "of a core at 60 Hz")
    ids = [f"n{number}" for number in range(TRANSFORMS)]
    nodes = [{"type": "mesh", "id": id, "mesh": "triangle"} for id in ids]
    view = {"type": "view3d", "children": nodes}
    daemon.client.show(
        {"meshes": {"triangle": {"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0]}}, "children": [view]}
    )
    daemon.client.set_layer(visible=False)
    daemon.client.bind("swarm", ids, PROPERTIES, wait=True)

    values = 1 + np.random.default_rng(run.seed).random((TRANSFORMS, 3, 3), np.float32)
    file = run.folder / "transforms"
    values.tofile(file)
    header = [
        {"jsonrpc": "2.0", "method": "blob.put", "params": {"name": "v", "size": values.nbytes}},
        {
            "jsonrpc": "2.0",
            "method": "node.update_packed",
            "params": {"binding": "swarm", "src": "v"},
            "id": 1,
        },
    ]
    message = json.dumps(header).encode() + b"\n" + values.tobytes()
    with socket.socket(socket.AF_UNIX) as raw:
        raw.connect(os.fspath(daemon.path))

        def send_raw() -> None:
            raw.sendall(message)
            if b"error" in (reply := raw.recv(4096)):
                sys.exit(f"bench: {reply.decode()}")

        command = "call", "node.update_packed", "binding=swarm", f"src={file}"
        senders: dict[str, Callable[[], object]] = {
            "raw JSON": lambda: at_60_hz(run.frames, send_raw),
            "C": lambda: programs.run(TIMER, daemon.path, "packed", run.frames, FLOATS),
            "Python": lambda: at_60_hz(run.frames, lambda: daemon.client.update_packed("swarm", values)),
            "rasterctl": lambda: at_60_hz(run.frames, lambda: daemon.control(*command)),
        }
        for name, send in senders.items():
            ms = daemon.cpu_ms(send) / run.frames
            row(name, ms, f"{ms * 60 / 1e3:.1%}")


def report(run: Run) -> None:
    with start_daemon(run) as daemon:
        round_trips(run, daemon)
        print()
        intake(run, daemon)
