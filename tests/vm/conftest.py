import pytest

from vm.kernel import Kernel
from vm.machine import SCREENS, Machine
from vm.service import kiosk, packages  # noqa: F401


@pytest.fixture(scope="session")
def kernel():
    return Kernel()


@pytest.fixture(scope="session")
def machine(kernel, tmp_path_factory):
    """Two cards with no vblank, a third with no driver yet, udev, and no input devices.

    Tests leave it as they found it.
    """
    virtio = ["-device", "virtio-gpu-pci,id=virtio,xres=640,yres=480"]
    folder = tmp_path_factory.mktemp("bochs")
    virtio += ["-vnc", f"unix:{folder}/vnc,display=virtio"]
    with Machine(kernel, folder, SCREENS, qemu_options=virtio) as machine:
        machine.run("mkdir /run/rasterd; modprobe -a bochs evdev uinput; /lib/systemd/systemd-udevd --daemon")
        yield machine
