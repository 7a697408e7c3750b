"""A headless daemon to time, whose asset folder is the run's."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import rasterd
from bench import programs
from bench.reports import Run


@dataclass
class Daemon:
    path: Path
    pid: int
    client: rasterd.Client

    def control(self, *arguments: object) -> None:
        programs.run(programs.BUILD / "rasterctl", "--socket", self.path, *arguments)

    def cpu_seconds(self) -> float:
        return time.clock_gettime(~self.pid << 3 | 2)  # what clock_getcpuclockid() gives

    def cpu_ms(self, work: Callable[[], object]) -> float:
        """Of all the daemon's threads, until what `work` changed is on screen."""
        before = self.cpu_seconds()
        work()
        self.client.wait()
        return 1e3 * (self.cpu_seconds() - before)


@contextmanager
def start_daemon(run: Run, *options: str) -> Iterator[Daemon]:
    run.folder.mkdir(parents=True, exist_ok=True)
    path = run.folder / "socket"
    size = "{}x{}".format(*run.size or (1920, 1080))
    command = [str(programs.BUILD / "rasterd"), "--socket", str(path), "--headless", size]
    command += ["--assets", str(run.folder), "--state", str(run.folder / "state"), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            if not any("listening" in line for line in process.stderr):
                sys.exit("bench: the daemon did not start")
            with rasterd.connect(path) as client:
                yield Daemon(path, process.pid, client)
        finally:
            process.terminate()
