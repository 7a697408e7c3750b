"""The shells' completions offer every command and option that the programs have."""

import os
import re

import pytest

from support.programs import BUILD, ROOT, execute

# Each takes the words typed so far, and prints what is offered for the last, or FILES.
SHELLS = {
    "bash": """
        . completions/rasterd.bash
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _rasterd_complete "$1" "${@: -1}" "${@: -2:1}"
        echo "${COMPREPLY[@]:-FILES}"
    """,
    "zsh": """
        words=("$@") CURRENT=$#
        compadd() { shift; echo ${(M)@:#$words[CURRENT]*} }
        _files() { echo FILES }
        () { . ./completions/rasterd.zsh }
    """,
}


@pytest.fixture(params=SHELLS)
def offers(request):
    def complete(line):
        command = [request.param, "-c", SHELLS[request.param], "-", *line.split(" ")]
        return set(execute(*command, cwd=ROOT, env={"PATH": f"{BUILD}:{os.environ['PATH']}"}).stdout.split())

    return complete


def in_source(folder, pattern):
    source = "".join(path.read_text() for path in (ROOT / "src" / folder).rglob("*.c"))
    names = set(re.findall(pattern, source))
    assert names
    return names


def options_of(program):
    folder = "command" if program == "rasterctl" else program
    return {f"--{name}" for name in in_source(folder, r'\{ "([a-z-]+)", (?:no|required|optional)_argument')}


def commands():
    """Those that one program or the other runs."""
    route = r'\{ "([a-z-]+)", (?:command_\w+|show) \}'
    return in_source("rasterctl", route) | in_source("rasterctl-local", route)


def test_every_command(offers):
    assert offers("rasterctl ") == offers("rasterctl --socket path ") == commands()
    assert offers("rasterctl scr") == {"screenshot"}


@pytest.mark.parametrize("program", ["rasterctl", "rasterd", "rasterd-preview"])
def test_every_option(offers, program):
    assert offers(f"{program} --") == options_of(program)


def test_a_command_has_its_own_options(offers):
    assert offers("rasterctl show a.json --cr") == {"--crossfade"}
    assert "--crossfade" not in offers("rasterctl render --")


@pytest.mark.parametrize("line", ["rasterctl show ", "rasterctl --socket ", "rasterd --config /etc/r"])
def test_files(offers, line):
    assert offers(line) == {"FILES"}
