"""The fixtures `packages`, made of the build under test, and `kiosk`, a guest that has booted with them."""

import re
import shutil
from pathlib import Path

import pytest

from support.daemon import Daemon
from support.programs import BUILD, execute, make, run
from support.sampler import SAMPLER_SIZE, write_sampler
from vm.machine import Machine

# The guest's clock counts a nanosecond for each instruction, so its times do not depend on this machine.
STEADY_CLOCK = ["-icount", "shift=0"]
# The only card that takes RGB565. It has no driver until a test loads it.
SPARE_CARD = ["-device", "cirrus-vga,id=cirrus"]
HOST_FILES = ["etc/alternatives", "etc/fonts", "etc/python3", "var/cache/fontconfig"]
STATUS = (
    "Package: ${Package}\nStatus: ${Status}\nArchitecture: ${Architecture}\nVersion: ${Version}\n"
    "Multi-Arch: allowed\nMaintainer: host\nDescription: on the host\n\n"
)
AS_MEMBER = "setpriv --reuid=nobody --regid=nogroup --groups=rasterd"


def dependencies(package):
    return set(re.findall(r"(?:^|[,|] )([^ ,:\n]+)", execute("dpkg-deb", "-f", package, "Depends").stdout))


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """The path of each, by name."""
    folder = tmp_path_factory.mktemp("deb")
    quickly = {"DEB_BUILD_OPTIONS": "noautodbgsym", "DPKG_DEB_COMPRESSOR_LEVEL": 0}
    make("deb", f"PREBUILT={BUILD}", f"DEBDIR={folder}", env=quickly)
    return {path.name.partition("_")[0]: path for path in folder.glob("*.deb")}


def describe_host(root, packages):
    """What the guest needs beside the host's /usr: settings, and dpkg's record of the dependencies."""
    for path in HOST_FILES:
        shutil.copytree(Path("/", path), root / path, symlinks=True)
    shutil.copy("/etc/ld.so.cache", root / "etc")
    wanted = set().union(*map(dependencies, packages.values())) - set(packages)
    status = execute("dpkg-query", "--show", "--showformat", STATUS, *wanted, check=False).stdout
    (root / "var/lib/dpkg/info").mkdir(parents=True)
    installed = re.findall(r"Package: .*\nStatus: .* installed\n(?:.+\n)+\n", status)
    (root / "var/lib/dpkg/status").write_text("".join(installed))
    for name in wanted:
        (root / f"var/lib/dpkg/info/{name}.list").touch()


def save_boot_scene(state, scene):
    state.mkdir(parents=True)
    with Daemon("--state", state) as daemon:
        run("rasterctl", "--socket", daemon.path, "show", "--persist", scene)


def service(machine, name):
    return machine.run(f"systemctl show rasterd.service --value --property {name}")


@pytest.fixture(scope="session")
def kiosk(kernel, packages, tmp_path_factory):
    """Has one screen in use, "first", and nothing of the checkout. Tests leave it showing its boot scene.

    Only the package rasterd is installed. The others are in the share, for `dpkg --install`.
    """
    folder = tmp_path_factory.mktemp("kiosk")
    share = folder / "share"
    describe_host(folder / "host", packages)
    save_boot_scene(folder / "host/var/lib/rasterd/boot", write_sampler(folder))
    shutil.make_archive(share / "host", "tar", folder / "host")
    for path in (*packages.values(), BUILD / "tests/vm/uinput", Path(__file__).with_name("systemd.sh")):
        shutil.copy(path, share)
    options = "systemd fbcon=map:0"  # or the console would move to the spare card
    with Machine(kernel, folder, {"first": SAMPLER_SIZE}, options, STEADY_CLOCK + SPARE_CARD) as machine:
        machine.run("until [ -L /run/systemd/units/invocation:rasterd.service ]; do sleep 0.2; done")
        yield machine
