"""The survey leaves nothing out, and a row of each of its tables runs."""

import re
import tempfile
from pathlib import Path

import pytest

from bench import survey
from bench.reports import Run
from bench.survey import commands, methods, pages, worlds
from support.programs import run

pytest_plugins = ["support.daemon"]


def test_each_method_has_a_row(client):
    timed = {case.method for case in methods.CASES.values()} | set(", ".join(methods.TRANSFERS).split(", "))
    assert set(client.call("info")["methods"]) - timed == {"output.backlight"}  # among the commands


def test_each_command_has_a_row():
    listed = set(re.findall(r"^  ([a-z]+)\b", run("rasterctl", "--help").stdout, re.MULTILINE))
    assert listed == {command.line.split()[0] for command in commands.COMMANDS}


@pytest.mark.parametrize(("node", "rows"), [("node2d", pages.CASES), ("node3d", worlds.NODES)])
def test_each_type_of_node_has_a_row(client, node, rows):
    types = client.call("schema")["definitions"][node]["properties"]["type"]["anyOf"][0]["enum"]
    assert len(types) > 5 and set(types) <= {name.partition(",")[0] for name in rows}


@pytest.mark.parametrize(
    "name",
    [
        *("pages/ellipse", "worlds/use", "options/cull: none", "files/GLB", "commands/tree"),
        pytest.param("methods/node.move", marks=pytest.mark.loads_library),
    ],
)
def test_a_row(capsys, name):
    with tempfile.TemporaryDirectory(prefix="rasterd-") as folder:
        survey.report(Run({}, 1, (128, 72), [4], 1, 1, Path(folder), only=f"{name}$"), has_large=False)
    *_, last = capsys.readouterr().out.strip().splitlines()
    title, *cells = last.strip("| ").split(" | ")
    assert title == name.partition("/")[2] and float(cells[-1]) > 0
