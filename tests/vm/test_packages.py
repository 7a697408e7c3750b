"""What `make deb` builds. test_systemd.py runs it."""

import re

import pytest

from support.programs import ROOT, execute, run
from vm.service import dependencies

pytestmark = pytest.mark.installs


def listed(name):
    return set(re.findall(r"^[^#\s]+", (ROOT / "scripts/packages" / name).read_text(), re.MULTILINE))


def test_lintian_has_no_error_and_no_warning(packages):
    execute("lintian", "--fail-on", "error,warning", *packages.values())


def test_each_package_has_the_version_of_the_programs(packages):
    version = run("rasterctl", "--version").stdout.split()[-1]
    names = ["rasterd", "rasterd-preview", "rasterd-doc", "librasterd0", "librasterd-dev", "python3-rasterd"]
    versions = {name: path.name.split("_")[1] for name, path in packages.items()}
    assert versions == dict.fromkeys(names, version)


def test_the_daemon_brings_its_data_and_no_desktop(packages):
    needed = dependencies(packages["rasterd"])
    assert {"fontconfig", "fonts-noto-core", "libx11-data", "tzdata", "udev", "xkb-data"} <= needed
    assert not [name for name in needed if name.startswith(("libsdl", "libcairo", "python"))]


def test_the_build_dependencies_are_those_of_the_scripts():
    source = (ROOT / "debian/control").read_text().partition("\n\n")[0]
    libraries = set(re.findall(r"^ (\S+-dev),$", source, re.MULTILINE))
    scripts = {name for name in listed("build") | listed("deb") if name.endswith("-dev")}
    assert libraries == scripts - {"libc6-dev"}
