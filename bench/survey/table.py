"""What the survey's tables share."""

import json
import re
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bench.daemon import Daemon
from bench.programs import Job
from bench.reports import Run, heading, row
from bench.scene import Json

GROWTH = 100  # a large input is so many times a small one

Case = TypeVar("Case")


def wall_ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


def plain(document: Json) -> Json:
    """Without NumPy's types."""
    result: Json = json.loads(json.dumps(document, default=lambda value: value.tolist()))
    return result


@dataclass(frozen=True)
class Survey:
    run: Run
    daemon: Daemon
    has_large: bool  # without, both inputs are small: enough to see that every row runs

    def chosen(self, cases: Mapping[str, Case]) -> dict[str, Case]:
        pattern = self.run.only.partition("/")[2]
        return {name: case for name, case in cases.items() if re.match(pattern, name)}

    def sizes(self, small: int) -> tuple[int, int]:
        return small, small * GROWTH if self.has_large else small

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.run.seed)

    def best(self, timer: Callable[[], float]) -> float:
        return min(timer() for _ in range(self.run.rounds))

    def clear(self) -> None:
        self.daemon.client.show({}, wait=True)

    def load_ms(self, scene: Json) -> float:
        """The daemon's CPU time from the request to the first frame."""
        self.clear()
        client, still = self.daemon.client, plain(scene)
        ms = self.daemon.cpu_ms(lambda: client.call("scene.set", scene=still))
        self.clear()
        return ms

    def job(self, scene: Json) -> Job:
        path = self.run.folder / "scene.json"
        path.write_text(json.dumps(plain(scene)))
        return Job(path, self.run.size or (1920, 1080), self.run.frames)

    def frame_ms(self, scene: Json) -> float:
        job = self.job(scene)
        return self.best(lambda: job.rasterd().ms)

    def print(self, caption: str, titles: Iterable[str], rows: list[list[object]], rank: int) -> None:
        """The rows with the most in the column `rank` come first."""
        if rows:
            heading(self.run, caption, *titles)
            for cells in sorted(rows, key=lambda cells: -float(str(cells[rank] or 0))):
                row(*cells)
            print()
