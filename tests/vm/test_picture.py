"""What reaches the screen, and what is said when nothing can."""

import pytest

from vm.guest import SOCKET, Daemon, disconnected, stats, with_fault
from vm.machine import SCREENS
from vm.scenes import assert_shows_scene, write_scene

pytestmark = pytest.mark.emulated

LAUNCHERS = {"atomic": "", "legacy": "RASTERD_KMS=legacy"}


def show_and_compare(machine, screen, backgrounds=("navy", "#c08040")):
    """Two scenes in turn, which tries both buffers."""
    for background in backgrounds:
        write_scene(machine, background)
        machine.run("rasterctl show scene.json")
        assert_shows_scene(machine, screen, SCREENS[screen])


def complaint(machine, command):
    result = machine.attempt(command)
    assert result.returncode == 1, result.stderr
    return result.stderr


@pytest.mark.parametrize("backend", LAUNCHERS)
def test_screen_equals_render(machine, backend):
    with Daemon(machine, LAUNCHERS[backend]):
        show_and_compare(machine, "first")
        output = stats(machine)["output"]
    assert (output["name"], output["backend"]) == ("Virtual-1", backend)


@pytest.mark.parametrize("backend", LAUNCHERS)
def test_1366x768_on_the_only_card_with_a_screen(machine, backend):
    with disconnected(machine, "card0"), Daemon(machine, LAUNCHERS[backend]):
        show_and_compare(machine, "second")
        assert stats(machine)["output"]["backend"] == backend


@pytest.mark.parametrize(
    ("fault", "backend"), [("padded-pitch", "atomic"), ("busy", "atomic"), ("no-atomic", "legacy")]
)
def test_an_awkward_driver_shows_the_same_picture(machine, fault, backend):
    with disconnected(machine, "card0"), Daemon(machine, with_fault(fault)) as daemon:
        show_and_compare(machine, "second", ["teal"])
        assert stats(machine)["output"]["backend"] == backend
        assert f"injected {fault}" in daemon.log()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("refused-flip", "/dev/dri/card0: the driver refused a page flip: Invalid argument"),
        ("endless-flip", "/dev/dri/card0: a page flip never finished: Timer expired"),
    ],
    ids=["refused", "endless"],
)
def test_the_output_is_rebuilt_after_a_failed_flip(machine, fault, message):
    with Daemon(machine, with_fault(fault)) as daemon:
        daemon.wait_for_log(message)
        daemon.wait_for_log("drawing on Virtual-1 at 1280x720")
        show_and_compare(machine, "first", ["teal"])


def test_no_screen_connected(machine):
    with disconnected(machine, "card0", "card1"):
        assert (
            "no usable display: /dev/dri/card0 has no screen connected,"
            " /dev/dri/card1 has no screen connected; connect a screen and switch it on"
        ) in complaint(machine, "rasterd --socket /run/other.sock")


def test_no_permission(machine):
    machine.run("chmod 777 /run/rasterd")
    assert (
        "no usable display: /dev/dri/card0 may not be opened by this user,"
        ' /dev/dri/card1 may not be opened by this user; join the group "video" and log in again'
    ) in complaint(machine, f"setpriv --reuid=1000 --regid=1000 --clear-groups rasterd --socket {SOCKET}")


def test_master_held_by_another(machine):
    with disconnected(machine, "card1"), Daemon(machine):
        assert (
            "no usable display: /dev/dri/card0 is held by another program,"
            " /dev/dri/card1 has no screen connected;"
            " stop the desktop, splash screen or rasterd that is DRM master"
        ) in complaint(machine, "rasterd --socket /run/other.sock")
        show_and_compare(machine, "first", ["teal"])


def test_unknown_kms_setting(machine):
    assert 'RASTERD_KMS must be "legacy" or unset' in complaint(
        machine, "RASTERD_KMS=old rasterd --socket /run/other.sock"
    )
