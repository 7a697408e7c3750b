"""rasterd's benchmark. docs/benchmark.md says how to run it."""

import sys
from pathlib import Path

# It times the checkout's own Python client.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src/python"))
