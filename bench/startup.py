"""Times the daemon from exec to its first frame of a text-and-logo scene, and weighs it once it is idle."""

import argparse
import json
import re
import socket
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

from bench.programs import BUILD

WIDTH, HEIGHT = 1920, 1080
BUFFER_BYTES = WIDTH * HEIGHT * 4
SCENE = {
    "background": "#101820",
    "children": [
        {"type": "image", "src": "logo.png", "position": [704, 140]},
        {"type": "text", "text": "Welcome", "position": [704, 700], "font_size": 120, "font_weight": 700}
        | {"fill": "white"},
        {"type": "text", "text": "Touch the screen to begin", "position": [704, 880], "font_size": 44}
        | {"fill": "silver"},
    ],
}


@dataclass(frozen=True)
class Start:
    """Memory is beside the scan-out buffers."""

    ms: float
    rss_mb: float
    pss_mb: float
    private_mb: float


def write_scene(folder: Path) -> Path:
    logo = Image.new("RGBA", (512, 512))
    ImageDraw.Draw(logo).ellipse((16, 16, 496, 496), "teal", "gold", 40)
    logo.save(folder / "logo.png")
    (folder / "scene.json").write_text(json.dumps(SCENE))
    return folder / "scene.json"


def megabytes(pid: int, field: str) -> float:
    """One frame has been drawn, so only one of the scan-out buffers is resident."""
    (kilobytes,) = re.findall(
        rf"^{field}: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE
    )
    return (int(kilobytes) * 1024 - BUFFER_BYTES) / 1e6


def wait_for_frame(daemon: subprocess.Popen[bytes], path: Path) -> None:
    with socket.socket(socket.AF_UNIX) as client:
        while client.connect_ex(str(path)):
            if daemon.poll() is not None:
                raise SystemExit("bench: the daemon did not start")
            time.sleep(0.0005)
        client.sendall(b'{"jsonrpc":"2.0","id":1,"method":"wait"}\n')
        if "result" not in (reply := json.loads(client.makefile().readline())):
            raise SystemExit(f"bench: {reply}")


def start(scene: Path, idle_seconds: float) -> Start:
    path = scene.with_name("socket")
    command = [BUILD / "rasterd", "--socket", path, "--headless", f"{WIDTH}x{HEIGHT}", "--scene", scene]
    began = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL) as daemon:
        try:
            wait_for_frame(daemon, path)
            ms = (time.perf_counter() - began) * 1000
            time.sleep(idle_seconds)
            return Start(ms, *(megabytes(daemon.pid, field) for field in ("Rss", "Pss", "Anonymous")))
        finally:
            daemon.terminate()


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m bench.startup", description=__doc__)
    parser.add_argument("--rounds", type=int, default=15, help="default: %(default)s")
    with tempfile.TemporaryDirectory() as folder:
        scene = write_scene(Path(folder))
        idle = start(scene, idle_seconds=2)
        times = [start(scene, idle_seconds=0).ms for _ in range(max(1, parser.parse_args().rounds))]
    print(f"exec to first frame: {statistics.median(times):.1f} ms (median), {max(times):.1f} ms (slowest)")
    print(
        f"idle, beside the scan-out buffers: {idle.rss_mb:.1f} MB RSS, {idle.pss_mb:.1f} MB PSS,"
        f" {idle.private_mb:.1f} MB private"
    )


if __name__ == "__main__":
    main()
