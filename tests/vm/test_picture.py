"""What reaches the screen, and what is said when nothing can."""

import pytest

from vm.guest import Daemon, Process, disconnected, mended, stats, with_fault
from vm.machine import SCREENS, eventually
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
def test_row_09_1366x768_on_the_only_card_with_a_screen(machine, backend):
    with disconnected(machine, "card0"), Daemon(machine, LAUNCHERS[backend]):
        show_and_compare(machine, "second")
        assert stats(machine)["output"]["backend"] == backend


def assert_fault_does_no_harm(machine, fault, backend="atomic"):
    with disconnected(machine, "card0"), Daemon(machine, with_fault(fault)) as daemon:
        show_and_compare(machine, "second", ["teal"])
        assert stats(machine)["output"]["backend"] == backend
        assert f"injected {fault}" in daemon.log()


def test_row_09_a_padded_pitch_gives_the_same_pixels(machine):
    assert_fault_does_no_harm(machine, "padded-pitch")


def test_row_10_the_newest_frame_is_shown_after_ebusy(machine):
    assert_fault_does_no_harm(machine, "busy")


def test_a_driver_without_atomic_commits_gets_the_legacy_calls(machine):
    assert_fault_does_no_harm(machine, "no-atomic", "legacy")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("refused-flip", "/dev/dri/card0: the driver refused a page flip: Invalid argument"),
        ("endless-flip", "/dev/dri/card0: a page flip never finished: Timer expired"),
    ],
    ids=["refused", "endless"],
)
def test_row_11_the_output_is_rebuilt_after_a_failed_flip(machine, fault, message):
    with disconnected(machine, "card1"), Daemon(machine, with_fault(fault)) as daemon:
        daemon.wait_for_log(message)
        eventually(lambda: daemon.log().count("drawing on Virtual-1 at 1280x720") == 2)
        show_and_compare(machine, "first", ["teal"])


def test_row_11_the_watchdog_starves_while_rebuilding_does_not_help(machine):
    launcher = f"NOTIFY_SOCKET=/run/notices WATCHDOG_USEC=800000 {with_fault('dead')}"
    with (
        disconnected(machine, "card1"),
        Process(machine, "socat -u UNIX-RECV:/run/notices,unlink-early -") as manager,
        Daemon(machine, launcher) as daemon,
    ):
        daemon.wait_for_log("Virtual-1 fails (/dev/dri/card0: the driver refused a page flip")
        daemon.wait_for_log("the watchdog is no longer fed")
        manager.wait_for_log("Virtual-1 fails")
        feeds = manager.log().count("WATCHDOG=1")
        rebuildings = daemon.log().count("drawing on")
        eventually(lambda: daemon.log().count("drawing on") > rebuildings)
        assert manager.log().count("WATCHDOG=1") == feeds
        with mended(machine):
            eventually(lambda: manager.log().count("WATCHDOG=1") > feeds)
            show_and_compare(machine, "first", ["teal"])


@pytest.mark.parametrize(
    ("setting", "size"),
    [("mode = 720x400@70", (720, 400)), ("modeline = 20 501 520 560 640 301 305 310 330 -hsync", (501, 301))],
)
def test_row_04_a_connector_and_its_mode_come_from_the_configuration(machine, setting, size):
    write_scene(machine)
    config = f"[output Virtual-2]\nenable = force\n{setting}\n"
    with disconnected(machine, "card0", "card1"), Daemon(machine, config=config):
        machine.run("rasterctl show scene.json")
        assert_shows_scene(machine, "second", size)


def test_row_15_a_smaller_mode_is_used_when_memory_is_scarce(machine):
    write_scene(machine)
    config = "[output Virtual-1]\nmode = 1920x1080\n"
    with disconnected(machine, "card1"), Daemon(machine, with_fault("8-MiB"), config) as daemon:
        daemon.wait_for_log(
            "Virtual-1 falls back to 1280x720 in XRGB8888: cannot allocate 1920x1080 in XRGB8888"
        )
        show_and_compare(machine, "first", ["teal"])


def test_the_backlight_is_dimmed_and_goes_out_with_the_signal(machine):
    """QEMU has no backlight, so plain files stand in for one."""
    lamp = "/sys/class/backlight/lamp"
    machine.run(f"""
        mount -t tmpfs lamps /sys/class/backlight; mkdir {lamp}; cd {lamp}
        echo 7 | tee max_brightness brightness >bl_power
    """)
    try:
        with Daemon(machine, config="[output Virtual-1]\nbacklight = lamp\nbrightness = 1\n"):
            assert machine.run(f"cat {lamp}/brightness {lamp}/bl_power").split() == ["1", "0"]
            machine.run("rasterctl blank power")
            eventually(lambda: machine.run(f"cat {lamp}/bl_power") == "4")
        assert machine.run(f"cat {lamp}/bl_power") == "0"
    finally:
        machine.run("umount /sys/class/backlight")


def test_no_permission(machine):
    machine.run("chmod 777 /run/rasterd")
    with Daemon(machine, "setpriv --reuid=1000 --regid=1000 --clear-groups") as daemon:
        daemon.wait_for_log(
            "no usable display: /dev/dri/card0 may not be opened by this user,"
            ' /dev/dri/card1 may not be opened by this user; join the group "video" and log in again'
        )


def test_unknown_kms_setting(machine):
    assert 'RASTERD_KMS must be "legacy" or unset' in complaint(
        machine, "RASTERD_KMS=old rasterd --socket /run/other.sock"
    )
