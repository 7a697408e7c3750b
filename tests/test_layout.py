"""The source is laid out as docs/architecture.md says."""

import re

import pytest

from support.programs import ROOT

SOURCE = ROOT / "src"
ROWS = re.findall(r"^\| (`[`\w, -]+`) \|[^|]+\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
BOXES = [name for names, _ in ROWS for name in re.findall(r"`(.+?)`", names)]


def folders(path):
    return {folder.name for folder in path.iterdir() if any(folder.glob("*.[ch]"))}


def test_each_folder_is_in_the_table():
    assert {*BOXES} == folders(SOURCE) | {"python"}
    for names, subfolders in ROWS:
        found = set().union(*(folders(SOURCE / name) for name in re.findall(r"`(.+?)`", names)))
        assert set(re.findall(r"`(.+?)`", subfolders)) == found, names


@pytest.mark.parametrize("box", BOXES)
def test_dependencies_point_one_way(box):
    text = "".join(path.read_text() for path in (SOURCE / box).rglob("*.[ch]"))
    assert set(re.findall(r'#include "([\w-]+)/', text)) <= set(BOXES[: BOXES.index(box) + 1])


def test_the_source_files_that_the_docs_name_exist():
    files = [str(path) for top in ("src", "include", "tests") for path in (ROOT / top).rglob("*.[ch]")]
    text = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    named = {name for name in re.findall(r"`([a-z_/-]+\.[ch])`", text) if not name.startswith("linux/")}
    assert len(named) > 50
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in files)] == []
