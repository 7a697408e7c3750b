"""Screens that come, change and go under a running daemon."""

import pytest

from vm.guest import (
    SYSRQ_HELP,
    Daemon,
    Device,
    Process,
    count_sysrq_help,
    disconnected,
    mended,
    only_virtio,
    stats,
    with_fault,
)
from vm.machine import SCREENS, eventually
from vm.scenes import assert_comes_to_show_scene, leave_for_later, write_scene

pytestmark = pytest.mark.emulated


@pytest.fixture
def virtio(machine):
    write_scene(machine)
    machine.plug_virtio(640, 480)  # QEMU ignores a first size of 0x0
    with only_virtio(machine):
        yield machine
        plug(machine, 640, 480)


def plug(machine, width, height):
    machine.plug_virtio(width, height)
    # Without a daemon or a console on the card, nothing else would make the kernel look.
    look = "cd /sys/class/drm/card2-*; echo detect >status; head -1 modes"
    eventually(lambda: machine.run(look) == (f"{width}x{height}" if width else ""))


def test_row_02_a_scene_waits_for_a_screen(virtio):
    plug(virtio, 0, 0)
    with Daemon(virtio) as daemon:
        daemon.wait_for_log("/dev/dri/card2 has no screen connected; connect a screen and switch it on")
        leave_for_later(virtio, "scene.json")
        assert stats(virtio)["output"] is None
        virtio.plug_virtio(640, 480)
        assert_comes_to_show_scene(virtio, "virtio", (640, 480))


def test_row_03_the_preferred_mode_is_taken_when_it_appears(virtio):
    with Daemon(virtio):
        virtio.run("rasterctl show scene.json")
        virtio.plug_virtio(800, 480)
        assert_comes_to_show_scene(virtio, "virtio", (800, 480))


def test_row_05_replugging_stops_the_crtc_and_sets_the_mode_again(virtio):
    with Daemon(virtio, with_fault("watched-stop")) as daemon:
        virtio.run("rasterctl show scene.json")
        virtio.plug_virtio(0, 0)
        daemon.wait_for_log("no usable display")
        assert "injected watched-stop" in daemon.log().split("drawing on")[1]
        virtio.plug_virtio(640, 480)
        eventually(lambda: daemon.log().count("drawing on") == 2)
        assert_comes_to_show_scene(virtio, "virtio", (640, 480))


def test_row_05_a_bad_link_is_trained_again(machine):
    write_scene(machine)
    with disconnected(machine, "card1"), Daemon(machine, with_fault("bad-link")) as daemon:
        machine.run("echo change >/sys/class/drm/card0/uevent")
        daemon.wait_for_log("its link has gone bad")
        with mended(machine):
            eventually(lambda: machine.run("rasterctl show scene.json"))
            assert_comes_to_show_scene(machine, "first", SCREENS["first"])


def test_row_06_the_display_is_taken_over_when_its_master_lets_go(machine):
    write_scene(machine)
    machine.run("cp /usr/bin/sleep /run/splash")
    with (
        disconnected(machine, "card1"),
        Process(machine, "/run/splash infinity <>/dev/dri/card0") as splash,
        Daemon(machine) as daemon,
    ):
        held = f"/dev/dri/card0 is held by splash (pid {splash.pid})"
        daemon.wait_for_log(f"no usable display: {held}, /dev/dri/card1 has no screen connected; stop the")
        assert held in machine.attempt("rasterctl doctor").stdout
        leave_for_later(machine, "scene.json")
        splash.stop()
        assert_comes_to_show_scene(machine, "first", SCREENS["first"])


def test_a_refused_keyboard_is_left_to_whoever_holds_the_display(machine):
    def reaches_the_kernel():
        before = count_sysrq_help(machine)
        keyboard.type(*SYSRQ_HELP)
        machine.run("sleep 0.2")
        return count_sysrq_help(machine) > before

    with (
        disconnected(machine, "card1"),
        Process(machine, "sleep infinity <>/dev/dri/card0") as desktop,
        Device(machine, "keyboard") as keyboard,
        Daemon(machine, config="[input]\ndevices = touch\n") as daemon,
    ):
        daemon.wait_for_log(f"input device refused: {keyboard.title}")
        eventually(reaches_the_kernel)
        desktop.stop()
        eventually(lambda: machine.run("rasterctl wait"))
        eventually(lambda: not reaches_the_kernel())
