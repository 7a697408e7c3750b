"""The tables for 2D pages."""

from statistics import geometric_mean

import numpy as np

from bench.page import SIZE
from bench.programs import Job
from bench.reports import Run, heading, row
from bench.scenes import kiosks

LABEL_PAGES = (2000, 20_000)  # nodes


def compare(run: Run) -> None:
    heading(run, "Milliseconds to draw a whole 2D page.", "page", "rasterd", "Cairo", "ratio", "picture")
    results = []
    for name, case in run.pages.items():
        path = case.build(np.random.default_rng(run.seed)).save(run.folder / name)
        job = Job(path, run.size or SIZE, run.frames)
        ours, theirs = run.best(job.rasterd, job.cairo)
        results.append((ours.ms, theirs.ms, theirs.ms / ours.ms))
        row(name, *results[-1], run.judge(job, job.check("cairo"), case))
    row("**geometric mean**", *map(geometric_mean, zip(*results, strict=True)), "")
    print(f"\nrasterd used {ours.report['isa']}. {theirs.report['version']}.")


def label(run: Run) -> None:
    caption = "Milliseconds to change one label, from the request to the pixels, and to draw its whole page."
    heading(run, caption, "nodes", "label", "whole page", "share")
    for nodes in LABEL_PAGES:
        path = kiosks.table(np.random.default_rng(run.seed), nodes).save(run.folder / f"table-{nodes}")
        (timing,) = run.best(Job(path, run.size or SIZE, run.frames).change_label)
        whole = timing.report["whole_ms"]
        row(f"{nodes:,}", f"{timing.ms:.3f}", whole, f"{timing.ms / whole:.1%}")
