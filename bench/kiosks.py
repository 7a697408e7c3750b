"""The table for the five kiosks of examples/, each in the hands of a busy visitor."""

import itertools
import shutil
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median

import rasterd
from bench.daemon import start_daemon
from bench.examples import ROOT, start_example
from bench.interfaces import at_60_hz
from bench.reports import Run, heading, row
from rasterd import Json

WINDOW = 256  # the frames that the times in `stats` cover

Point = tuple[float, float]  # on the example's page
Moment = list[tuple[str, int, Point]]  # in a sixtieth of a second: each finger's action, slot and place


def rest(moments: int) -> list[Moment]:
    return [[]] * moments


def stroke(moments: int, *fingers: tuple[Point, Point]) -> list[Moment]:
    """Each finger goes from one point to another, and lifts while it moves, so that things glide on."""

    def moment(action: str, share: float) -> Moment:
        return [
            (action, slot, (x + (to_x - x) * share, y + (to_y - y) * share))
            for slot, ((x, y), (to_x, to_y)) in enumerate(fingers)
        ]

    moves = [moment("move", (step + 1) / moments) for step in range(moments)]
    return [moment("down", 0), *moves, moment("up", 1)]


def taps(pause: int, *points: Point) -> list[Moment]:
    return [moment for point in points for moment in stroke(3, (point, point)) + rest(pause)]


def pinch(middle: Point, before: float, after: float) -> list[Moment]:
    x, y = middle
    return stroke(30, *(((x + side * before, y), (x + side * after, y)) for side in (-1, 1)))


@dataclass(frozen=True)
class Kiosk:
    script: str
    panel: tuple[int, int]
    ready_id: str  # a node that can be touched once the example is up
    visit: list[Moment]  # repeats


KIOSKS = {
    "departures": Kiosk(
        "departures.py",
        (1280, 720),
        "flights",
        taps(20, (600, 290), (600, 480))
        + stroke(30, ((600, 620), (600, 200)))
        + rest(20)
        + stroke(8, ((600, 200), (600, 600)))
        + rest(70),
    ),
    "menu": Kiosk("menu.sh", (1920, 1080), "dolci", taps(25, (780, 680), (300, 680))),
    "viewer": Kiosk(
        "run.sh",
        (1280, 720),
        "kettle/body",
        taps(10, (440, 380), (1080, 415))
        + stroke(40, ((150, 400), (700, 330)))
        + pinch((440, 380), 80, 160)
        + stroke(40, ((700, 330), (150, 400)))
        + pinch((440, 380), 160, 80),
    ),
    "dashboard": Kiosk(
        "dashboard.mjs",
        (800, 480),
        "key-OK",
        # 98 °C, which raises the alarm; the pump; the alarm's button; 66 °C; the pump.
        taps(15, (738, 272), (642, 272), (738, 437), (80, 228))
        + rest(60)
        + taps(15, (720, 22), (738, 327), (738, 327), (738, 437), (80, 228)),
    ),
    "wayfinding": Kiosk(
        "wayfinding.py",
        (1280, 720),
        "plan/cafe",
        taps(40, (1130, 130))
        + pinch((830, 340), 60, 180)
        + stroke(40, ((600, 200), (1100, 520)))
        + stroke(10, ((180, 650), (180, 300)))
        + rest(20)
        + taps(20, (560, 200), (560, 200))  # the first only stops the glide
        + stroke(10, ((180, 300), (180, 650))),
    ),
}


def can_touch(client: rasterd.Client, id: str) -> bool:
    try:
        return bool(client.call("node.locate", id=id))
    except rasterd.Error:
        return False


def visit(client: rasterd.Client, kiosk: Kiosk, frames: int) -> list[Json]:
    """The daemon's `stats` at the start, whenever they cover wholly new frames, and at the end."""
    samples = [client.call("stats")]
    output = samples[0]["output"]
    scale = max(output["width"], output["height"]) / max(kiosk.panel)
    moments: Iterator[Moment] = itertools.cycle(kiosk.visit)

    def touch() -> None:
        events = [
            {"type": "touch", "action": action, "slot": slot, "x": x * scale, "y": y * scale}
            for action, slot, (x, y) in next(moments)
        ]
        if events:
            client.call("input.inject", events=events)
        stats = client.call("stats")
        if stats["frames"] >= samples[-1]["frames"] + WINDOW:
            samples.append(stats)

    at_60_hz(frames, touch)
    return [*samples, client.call("stats")]


def measure(run: Run, name: str, kiosk: Kiosk) -> list[Json]:
    config = ROOT / "examples" / name / "rasterd.conf"
    options = ["--config", str(config)] if config.exists() else []
    with (
        start_daemon(replace(run, size=run.size or kiosk.panel), *options) as daemon,
        start_example(f"{name}/{kiosk.script}", socket=daemon.path, folder=run.folder) as program,
    ):
        while not can_touch(daemon.client, kiosk.ready_id) and program.poll() is None:
            time.sleep(0.02)
        daemon.client.wait()
        samples = visit(daemon.client, kiosk, run.frames)
        if program.poll() is not None:
            sys.exit(f"bench: the example {name} ended with status {program.returncode}")
        return samples


def report(run: Run) -> None:
    caption = (
        "Milliseconds to draw a frame of each example, while it is touched in real time.\n"
        f"They are sampled every {WINDOW} frames, and the 99th percentile is that of the worst sample."
    )
    if not shutil.which("ffmpeg"):
        caption += "\nThere is no ffmpeg, so the menu has no film."
    titles = "example", "display", "frames", "median", "99th", "worst", "missed vblanks"
    heading(replace(run, rounds=1), caption, *titles)
    for name, kiosk in KIOSKS.items():
        first, *samples = measure(run, name, kiosk)
        last, times = samples[-1], [sample["frame_ms"] for sample in samples]
        row(
            name,
            "{width}x{height} {format}".format(**last["output"]),
            last["frames"] - first["frames"],
            float(median(each["p50"] for each in times)),
            *(float(max(each[figure] for each in times)) for figure in ("p99", "max")),
            last["missed_vblanks"] - first["missed_vblanks"],
        )
