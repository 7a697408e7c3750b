"""render FILE WIDTH HEIGHT SECONDS OUT.png, or bench FILE WIDTH HEIGHT FRAMES LAST.png, which prints JSON."""

import json
import sys
from pathlib import Path
from time import perf_counter

from PIL import Image

from bench.classic.gl import GL, gl
from bench.classic.painter import Painter


def finished_ms() -> float:
    gl.Finish()
    return perf_counter() * 1000


def bench(painter: Painter, frames: int) -> None:
    for _ in range(3):
        painter.draw(0)
    start = finished_ms()
    for frame in range(frames):
        painter.draw(frame / 60)
    mean = (finished_ms() - start) / frames
    version = gl.GetString(GL.VERSION).decode()
    print(json.dumps({"frame_ms": {"mean": mean}, "renderer": painter.renderer, "version": version}))


def main() -> None:
    command, path, width, height, amount, output = sys.argv[1:]
    painter = Painter(Path(path), (int(width), int(height)))
    if command == "bench":
        bench(painter, int(amount))
    else:
        painter.draw(float(amount))
    Image.fromarray(painter.picture()).save(output, compress_level=1)


main()
