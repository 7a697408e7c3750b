"""Gives every test the same surroundings, and ends the run with one line of totals."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

# Settings meant for the user's own daemon, or for a make that started us, must not reach the tests.
for name in ("RASTERD_SOCKET", "NOTIFY_SOCKET", "MAKEFLAGS", "MFLAGS", "MAKELEVEL"):
    os.environ.pop(name, None)

# A sanitizer's report must not pass for a program's own failure, whose status is also 1.
os.environ.setdefault("ASAN_OPTIONS", "abort_on_error=1:allocator_may_return_null=1")
os.environ.setdefault(
    "LSAN_OPTIONS", f"suppressions={Path(__file__).parent}/support/leaks.supp:print_suppressions=0"
)
os.environ.setdefault("UBSAN_OPTIONS", "abort_on_error=1:print_stacktrace=1")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a fixture share a worker, and the slowest start first."""
    items.sort(key=lambda item: not item.get_closest_marker("emulated"))
    for item in items:
        item.add_marker(pytest.mark.xdist_group("vm" if item.path.parent.name == "vm" else item.path.stem))


def count(config, *outcomes):
    reports = config.pluginmanager.get_plugin("terminalreporter").stats
    return sum(len(reports.get(outcome, [])) for outcome in outcomes)


def count_failures(config):
    skips = ("skipped", "xfailed") if config.getoption("no_skips") else ()
    return count(config, "failed", "error", *skips)


def pytest_sessionfinish(session):
    if count_failures(session.config) and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_unconfigure(config):
    if config.pluginmanager.has_plugin("terminalreporter") and not hasattr(config, "workerinput"):
        print(f"{count(config, 'passed')} passed, {count_failures(config)} failed")
