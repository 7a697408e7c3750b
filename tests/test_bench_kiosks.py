"""The benchmark of the kiosks runs, and has a row for each."""

import tempfile
from pathlib import Path

from bench import kiosks
from bench.reports import Run


def test_each_kiosk_has_a_row_with_its_own_rotation_and_format(capsys):
    with tempfile.TemporaryDirectory(prefix="rasterd-") as folder:
        kiosks.report(Run({}, 1, (160, 90), [1], frames=6, rounds=1, folder=Path(folder)))
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines() if line.startswith("| ")][2:]
    assert [row[:2] for row in rows] == [
        ["| departures", "160x90 xrgb8888"],
        ["| menu", "90x160 xrgb8888"],
        ["| viewer", "160x90 xrgb8888"],
        ["| dashboard", "160x90 rgb565"],
        ["| wayfinding", "160x90 xrgb8888"],
    ]
    assert all(0 < float(row[5]) >= float(row[3]) for row in rows)
