"""Starts the kiosks of examples/ against this build, as if it were installed."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.programs import BUILD

ROOT = Path(__file__).resolve().parents[1]


def as_installed(folder: Path) -> dict[str, str]:
    """The environment that finds rasterctl and both client libraries. Programs in `folder` come first."""
    (library,) = BUILD.glob("librasterd.so.*.*.*")
    for name in "librasterd.so", "librasterd.so.0":
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(library)
    template = (ROOT / "src/librasterd/rasterd.pc.in").read_text()
    filled = template.replace("@INCLUDEDIR@", str(ROOT / "include")).replace("@LIBDIR@", str(folder))
    (folder / "rasterd.pc").write_text(filled)
    is_sanitized = b"__asan_init" in library.read_bytes()
    return dict.fromkeys(["PKG_CONFIG_PATH", "LD_LIBRARY_PATH", "XDG_CACHE_HOME"], str(folder)) | {
        "PATH": f"{folder}:{BUILD}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "src/python"),
        "CFLAGS": "-fsanitize=address,undefined" * is_sanitized,
    }


@contextmanager
def start_example(
    script: str, *arguments: object, socket: Path, folder: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """`script` is relative to examples/. It runs in `folder`, which takes whatever it builds."""
    folder = folder.resolve()
    env = os.environ | as_installed(folder) | {"RASTERD_SOCKET": str(socket.resolve())}
    command = [str(word) for word in (ROOT / "examples" / script, *arguments)]
    with subprocess.Popen(command, cwd=folder, env=env) as program:
        try:
            yield program
        finally:
            program.terminate()
