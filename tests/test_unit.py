"""Runs each cmocka program of tests/unit."""

import pytest

from support.programs import run, unit_tests

THREADED = unit_tests("base_pool") + unit_tests("scene_transaction")
PROGRAMS = [
    pytest.param(program, marks=[pytest.mark.threaded] * (program in THREADED)) for program in unit_tests("*")
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_program(program):
    # mallinfo2() counts what threads have freed into their own caches as in use.
    result = run(program, env={"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"})
    assert "[  PASSED  ]" in result.stderr
    assert "[  SKIPPED ]" not in result.stdout + result.stderr
