"""The Makefile rebuilds what a change touches, and nothing else. It is tried on a tiny program."""

import os
import re
import shutil

import pytest

from support.programs import ROOT, execute, make

SOURCES = {
    "src/base/version.h": '#define RASTERD_VERSION "1.0.0"\n',
    "src/base/answer.h": "#define ANSWER 1\n",
    "src/base/answer.c": '#include "base/answer.h"\nint answer(void) { return ANSWER + EXTRA; }\n',
    "src/tiny/main.c": "int answer(void);\nint main(void) { return answer(); }\n",
}


@pytest.fixture
def tree(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name, text in SOURCES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert build(tmp_path) == {"answer.o", "main.o", "tiny"}
    return tmp_path


def run_make(tree, *settings, **options):
    return make("out/tiny", "BUILD=out", "CFLAGS=", "CPPFLAGS=-DEXTRA=0", *settings, cwd=tree, **options)


def build(tree, *settings):
    """The names of what was compiled or linked."""
    commands = run_make(tree, *settings).stdout
    # File times are coarse, so age everything to make the next change plainly newer.
    for path in tree.rglob("*"):
        os.utime(path, ns=(0, path.stat().st_mtime_ns - 10**10))
    return set(re.findall(r" -o \S*/(\S+)", commands))


def answer(tree):
    return execute(tree / "out/tiny", check=False).returncode


def test_no_change_builds_nothing(tree):
    assert build(tree) == set()


def test_a_header_rebuilds_what_includes_it(tree):
    (tree / "src/base/answer.h").write_text("#define ANSWER 2\n")
    assert build(tree) == {"answer.o", "tiny"}
    assert answer(tree) == 2


def test_compiler_flags_rebuild_everything_once(tree):
    flags = "CPPFLAGS=-DEXTRA='(1, 4)' -w"
    assert build(tree, flags) == {"answer.o", "main.o", "tiny"}
    assert answer(tree) == 5
    assert build(tree, flags) == set()


def test_linker_flags_only_link(tree):
    assert build(tree, "LDFLAGS=-Wl,-z,now") == {"tiny"}


def test_a_deleted_source_is_not_linked(tree):
    (tree / "src/base/answer.c").unlink()
    assert "undefined reference" in run_make(tree, check=False, env={"LC_ALL": "C"}).stderr
