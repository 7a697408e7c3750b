"""Finding and running the programs under test."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD_NAME = os.environ.get("RASTERD_BUILD", "build")
BUILD = ROOT / BUILD_NAME
# Downloads that outlive a checkout, such as kernels and sysroots.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rasterd"


def execute(*command, env=None, check=True, timeout=300, text=True, **options):
    """Runs any command with `env` added to the environment, and captures its output."""
    command = [str(word) for word in command]
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    result = subprocess.run(
        command, env=environment, capture_output=True, text=text, timeout=timeout, **options
    )
    if check:
        assert result.returncode == 0, f"{command} gave {result.returncode}\n{result.stdout}{result.stderr}"
    return result


def run(program, *arguments, **options):
    """Runs a program of the build folder, which must succeed unless `check` is false."""
    return execute(BUILD / program, *arguments, **options)


def run_failing(program, *arguments, **options):
    """Runs a program that must fail cleanly, and returns its one line of standard error."""
    result = run(program, *arguments, check=False, **options)
    assert result.returncode > 0, f"{program} gave {result.returncode}\n{result.stderr}"
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr.rstrip("\n")


def unit_tests(pattern):
    """The cmocka programs whose names match, relative to the build folder."""
    return sorted(f"tests/unit/{source.stem}" for source in (ROOT / "tests/unit").glob(f"{pattern}.c"))


def make(*arguments, cwd=ROOT, **options):
    return execute("make", f"-j{len(os.sched_getaffinity(0))}", *arguments, cwd=cwd, timeout=900, **options)
