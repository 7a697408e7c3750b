"""The benchmark's tables, printed in Markdown a row at a time."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from bench.pictures import Likeness
from bench.programs import BUILD, Job, Timing, limits, measure
from bench.scene import Scene, camera
from bench.scenes import EXTRAS, FINE_DETAIL, Case, PageCase, objects, places

SETTINGS = "RASTERD_(SIMD|THREADS)$|LP_"  # variables that change what is measured


@dataclass
class Run:
    """The options, and the pictures found wrong so far."""

    cases: dict[str, Case]
    seed: int
    size: tuple[int, int] | None
    samples: list[int]
    frames: int
    rounds: int
    folder: Path
    pages: dict[str, PageCase] = field(default_factory=dict)
    only: str = ""  # which tables and rows of the survey
    wrong: list[str] = field(default_factory=list)

    def jobs(self, name: str, case: Case) -> dict[int, Job]:
        paths = case.build(np.random.default_rng(self.seed)).save(self.folder / name)
        counts = [samples for samples in self.samples if samples in case.samples]
        return {samples: Job(paths[samples], self.size or case.size, self.frames) for samples in counts}

    def judge(self, job: Job, likeness: Likeness, case: Case | PageCase) -> str:
        if likeness.reaches(case.least):
            return str(likeness)
        self.wrong.append(
            f"{job.scene.parent.name} at {job.scene.stem} ({likeness}; the limit is {case.least})"
        )
        return f"**wrong**: {likeness}"

    def best(self, *timers: Callable[[], Timing]) -> list[Timing]:
        """Takes turns, so that a slow spell of the machine falls on all alike."""
        rounds = [[timer() for timer in timers] for _ in range(self.rounds)]
        return [min(timings, key=attrgetter("ms")) for timings in zip(*rounds, strict=True)]


def row(*cells: object) -> None:
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def heading(run: Run, caption: str, *titles: str) -> None:
    processor = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    machine = f"{processor[1] if processor else os.uname().machine}, {len(os.sched_getaffinity(0))} CPUs"
    settings = "".join(f", {name}={os.environ[name]}" for name in os.environ if re.match(SETTINGS, name))
    size = ", {}x{}".format(*run.size) if run.size else ""
    print(
        f"{caption}\n{machine}{settings}{size}; seed {run.seed}, {run.frames} frames, best of {run.rounds}.\n"
    )
    row(*titles)
    row("---", *["--:"] * (len(titles) - 1))


def compare(run: Run) -> None:
    titles = [f"{n}x {title}" for n in run.samples for title in ("rasterd", "llvmpipe", "ratio", "picture")]
    heading(run, "Milliseconds a frame, with 1 or 4 samples a pixel.", "scene", *titles)
    results: dict[int, list[tuple[float, float, float]]] = {samples: [] for samples in run.samples}
    for name, case in run.cases.items():
        cells: list[object] = []
        for samples, job in run.jobs(name, case).items():
            ours, theirs = run.best(job.rasterd, partial(job.rival, case.rival))
            results[samples].append((ours.ms, theirs.ms, theirs.ms / ours.ms))
            likeness = job.check(case.rival) if case.needs_sorting else job.likeness(case.rival)
            cells += [*results[samples][-1], run.judge(job, likeness, case)]
        row(name, *cells, *[""] * (len(titles) - len(cells)))
    means = [[*map(geometric_mean, zip(*rows, strict=True)), ""] for rows in results.values() if rows]
    row("**geometric mean**", *(cell for cells in means for cell in cells))
    print(f"\nrasterd used {ours.report['isa']}. {theirs.report['renderer']}, {theirs.report['version']}.")


def extras(run: Run) -> None:
    caption = "Milliseconds a frame for what OpenGL 1.1 or llvmpipe lacks, and for the same scene without it."
    heading(run, caption, "scene", "samples", "rasterd", "without", "llvmpipe without", "ratio")
    for name, extra in EXTRAS.items():
        plain_jobs = run.jobs(f"{name}-without", extra.without)
        for samples, job in run.jobs(name, replace(extra.without, build=extra.build)).items():
            plain = plain_jobs[samples]
            timings = run.best(job.rasterd, plain.rasterd, partial(plain.rival, extra.without.rival))
            ours, without, theirs = (timing.ms for timing in timings)
            row(name, samples, ours, without, theirs, theirs / ours)


def picks(run: Run) -> None:
    caption = "Microseconds for a pick at a random point, once the trees are built, and its share of a frame."
    heading(run, caption, "scene", "samples", "first pick", "pick", "hits", "frame, ms", "share")
    for name, case in run.cases.items():
        for samples, job in run.jobs(name, case).items():
            pick, frame = run.best(job.pick, job.rasterd)
            first, hits = 1000.0 * pick.report["first_ms"], f"{pick.report['hits']:.0%}"
            row(name, samples, first, 1000 * pick.ms, hits, frame.ms, f"{pick.ms / frame.ms:.2%}")


def video(run: Run) -> None:
    caption = (
        "Milliseconds to take in, convert and store a frame of I420 video, and for libswscale to convert it."
    )
    heading(run, caption, "size", "rasterd", "libswscale", "ratio", "rasterd, scaled and rounded")
    for size in [run.size] if run.size else [(640, 360), (1920, 1080), (3840, 2160)]:
        name = "{}x{}".format(*size)
        (ours,) = run.best(partial(measure, BUILD / "bench/video", name, run.frames))
        theirs = ours.report["swscale_ms"]
        row(name, ours.ms, theirs, theirs / ours.ms, ours.report["scaled_ms"])


def threads(run: Run) -> None:
    caption = (
        "From one thread to two. The share is rasterd's speed-up over that of a perfectly parallel loop."
    )
    titles = ("samples", "1 thread, ms", "2 threads, ms", "speed-up", "control", "share", "picture")
    heading(run, caption, "scene", *titles)
    for name, case in run.cases.items():
        for samples, job in run.jobs(name, case).items():
            timers = [partial(job.rasterd, count) for count in (1, 2)]
            timers += [partial(limits, "compute", count) for count in (1, 2)]
            one, two, control_one, control_two = (timing.ms for timing in run.best(*timers))
            gain, ideal = one / two, control_one / control_two
            row(
                name, samples, one, two, gain, ideal, f"{gain / ideal:.0%}", run.judge(job, job.check(), case)
            )


def floor(run: Run) -> None:
    caption = "Milliseconds to store a frame and do nothing else, and to draw an empty view."
    heading(run, caption, "size", "samples", "store", "GB/s", "empty view", "ratio", "picture")
    for size in [run.size] if run.size else [(800, 480), (1920, 1080), (3840, 2160)]:
        case = Case(lambda _: Scene(camera((0, 0, 1))), size=size)
        name = "{}x{}".format(*size)
        for samples, job in run.jobs(f"empty-{name}", case).items():
            timings = run.best(partial(limits, "store", *size, job.frames), job.rasterd)
            store, empty = (timing.ms for timing in timings)
            rate, picture = 4 * size[0] * size[1] / store / 1e6, run.judge(job, job.check(), case)
            row(name, samples, f"{store:.3f}", rate, f"{empty:.3f}", empty / store, picture)


def growth_steps() -> Iterator[tuple[str, dict[int, Case]]]:
    counts = (100_000, 1_000_000, 10_000_000)
    yield "triangles", {n: Case(partial(objects.scan, triangles=n)) for n in counts}
    yield "nodes", {n: Case(partial(places.swarm, count=n), FINE_DETAIL) for n in (1000, 10_000, 100_000)}
    sizes = ((384, 216), (1214, 683), (3840, 2160))
    yield "pixels", {w * h: Case(objects.product, size=(w, h)) for w, h in sizes}


def growth(run: Run) -> None:
    caption = "Each step is ten times the last. Peak memory includes loading and two frame buffers."
    heading(run, caption, "job", "samples", "ms", "times the last", "peak MB", "times the last", "picture")
    fixed_sizes = replace(run, size=None)
    for unit, steps in growth_steps():
        last: dict[int, Timing] = {}
        for count, case in steps.items():
            for samples, job in (
                (fixed_sizes if unit == "pixels" else run).jobs(f"{unit}-{count}", case).items()
            ):
                (now,) = run.best(job.rasterd)
                before = last.get(samples)
                time = (now.ms, now.ms / before.ms if before else "")
                memory = (round(now.peak_mb), now.peak_mb / before.peak_mb if before else "")
                row(f"{count:,} {unit}", samples, *time, *memory, run.judge(job, job.check(), case))
                last[samples] = now
