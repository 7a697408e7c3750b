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
RIVALS: dict[str, list[object]] = {
    "llvmpipe": [BUILD / "bench/oracle"],
    "classic": [sys.executable, "-m", "bench.classic"],
    "cairo": [BUILD / "bench/cairo"],
}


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

    def rival(self, renderer: str) -> Timing:
        return measure(
            *RIVALS[renderer], "bench", self.scene, *self.size, self.frames, self.picture(renderer)
        )

    def cairo(self) -> Timing:
        return self.rival("cairo")

    def change_label(self) -> Timing:
        return measure(BUILD / "bench/label", self.scene, "label", "{}x{}".format(*self.size), self.frames)

    def pick(self) -> Timing:
        return measure(BUILD / "bench/pick", self.scene, "{}x{}".format(*self.size), self.frames)

    def likeness(self, renderer: str = "llvmpipe") -> Likeness:
        """Of the pictures that the two renderers last left."""
        return compare(read_picture(self.picture("rasterd")), read_picture(self.picture(renderer)))

    def check(self, renderer: str = "llvmpipe") -> Likeness:
        """Of rasterd's last picture to the same frame, which the rival draws untimed."""
        time = (self.frames - 1) / 60
        run(*RIVALS[renderer], "render", self.scene, *self.size, time, self.picture(renderer))
        return self.likeness(renderer)
