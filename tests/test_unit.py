"""Runs each cmocka program of tests/unit."""

import pytest

from support.programs import run, unit_tests


@pytest.mark.parametrize("program", unit_tests("*"))
def test_program(program):
    result = run(program)
    assert "[  PASSED  ]" in result.stderr
    assert "[  SKIPPED ]" not in result.stdout + result.stderr
