import pytest

from vm.kernel import Kernel
from vm.machine import SCREENS, Machine


@pytest.fixture(scope="session")
def kernel():
    return Kernel()


@pytest.fixture(scope="session")
def machine(kernel, tmp_path_factory):
    """Two cards with no vblank, udev, and no input devices. Tests leave it as they found it."""
    with Machine(kernel, tmp_path_factory.mktemp("bochs"), SCREENS) as machine:
        machine.run("mkdir /run/rasterd; modprobe -a bochs evdev uinput; /lib/systemd/systemd-udevd --daemon")
        yield machine
