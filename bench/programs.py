"""Runs the programs that draw and time frames."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bench.pictures import Likeness, compare, read_picture
from bench.scene import Json

BUILD = Path(__file__).resolve().parents[1] / os.environ.get("RASTERD_BUILD", "build")


def run(*command: object, env: Mapping[str, str] | None = None) -> str:
    """Returns the standard output, or ends the benchmark with the program's complaint."""
    words = [str(word) for word in command]
    result = subprocess.run(words, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if result.returncode:
        complaint = (result.stderr or result.stdout).strip()
        sys.exit(f"bench: `{' '.join(words)}` failed with status {result.returncode}: {complaint}")
    return result.stdout


@dataclass(frozen=True)
class Timing:
    ms: float
    report: Json
    peak_mb: float


def measure(*command: object, env: Mapping[str, str] | None = None) -> Timing:
    """Runs a program that reports its frame time in JSON."""
    # A child of this process would count our own memory in its peak; a child of time(1) does not.
    *output, peak_kb = run("time", "-f", "%M", "-a", "-o", "/dev/stdout", *command, env=env).splitlines()
    report = json.loads("".join(output))
    return Timing(report["frame_ms"]["mean"], report, int(peak_kb) * 1024 / 1e6)


def limits(*arguments: object) -> Timing:
    return measure(BUILD / "bench/limits", *arguments)


@dataclass(frozen=True)
class Job:
    """Frames of one scene file. Each renderer leaves its last picture beside that file."""

    scene: Path
    size: tuple[int, int]
    frames: int

    def picture(self, renderer: str) -> Path:
        return self.scene.with_name(f"{self.scene.stem}-{renderer}.png")

    def rasterd(self, threads: int | None = None) -> Timing:
        options = [
            "--frames",
            self.frames,
            "--size",
            "{}x{}".format(*self.size),
            "-o",
            self.picture("rasterd"),
        ]
        env = {"RASTERD_THREADS": str(threads)} if threads else {}
        return measure(BUILD / "rasterctl", "bench", self.scene, "--json", *options, env=env)

    def llvmpipe(self) -> Timing:
        arguments = [self.scene, *self.size, self.frames, self.picture("llvmpipe")]
        return measure(BUILD / "bench/oracle", "bench", *arguments)

    def likeness(self) -> Likeness:
        """Of the pictures that the two renderers last left."""
        return compare(read_picture(self.picture("rasterd")), read_picture(self.picture("llvmpipe")))

    def check(self) -> Likeness:
        """Of rasterd's last picture to the same frame, which llvmpipe draws untimed."""
        time = (self.frames - 1) / 60
        run(BUILD / "bench/oracle", "render", self.scene, *self.size, time, self.picture("llvmpipe"))
        return self.likeness()
