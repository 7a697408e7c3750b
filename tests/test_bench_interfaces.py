"""The benchmark of interfaces runs, and has a row for each."""

import tempfile
from pathlib import Path

from bench import interfaces
from bench.reports import Run


def test_each_interface_has_its_rows(capsys):
    with tempfile.TemporaryDirectory(prefix="rasterd-") as folder:
        interfaces.report(Run({}, 1, (32, 18), [1], frames=2, rounds=1, folder=Path(folder)))
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines() if line.startswith("| ")]
    figures = [row for row in rows if row[0] not in ("| interface", "| ---")]
    assert [row[0] for row in figures] == ["| raw JSON", "| C", "| Python", "| rasterctl"] * 4
    assert all(float(row[2]) > 0 for row in figures[:12])
    assert all(float(row[1]) > 0 for row in figures[12:])
