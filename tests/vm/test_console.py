"""The text console is out of the way while the daemon runs, and comes back."""

import pytest

from vm.guest import SYSRQ_HELP, Daemon, Device, Process, Subscriber, count_sysrq_help, disconnected
from vm.machine import SCREENS, eventually
from vm.scenes import (
    assert_comes_to_show_scene,
    assert_returns_to,
    assert_shows_scene,
    print_on_console,
    write_scene,
)

pytestmark = pytest.mark.emulated

# What a shell on the first console does for a command that is typed at it.
AT_THE_CONSOLE = """setsid --ctty --wait sh -c 'trap : INT; "$@"; exit' - <>/dev/tty1"""


@pytest.fixture(scope="module")
def keyboard(machine):
    with Device(machine, "keyboard") as keyboard:
        yield keyboard


def assert_console_hears_only_new_keys(reader, keyboard):
    keyboard.type("KEY_B", "KEY_ENTER")
    reader.wait_for_log("b\n")
    assert reader.log() == "b\n"


@pytest.mark.parametrize("launcher", ["", "RASTERD_KMS=legacy"])
def test_row_19_the_console_is_hidden_and_deaf_until_exit(machine, keyboard, launcher):
    console = print_on_console(machine, "first")
    with Process(machine, "cat /dev/tty1") as reader:
        with Daemon(machine, launcher), Subscriber(machine) as client:
            write_scene(machine)
            machine.run("rasterctl show scene.json")
            keyboard.type("KEY_A", "KEY_ENTER")
            client.expect("key", "down", name="KEY_A")
            client.expect("key", "down", name="KEY_ENTER")
            assert_shows_scene(machine, "first", SCREENS["first"])
        assert_returns_to(machine, "first", console)
        assert_console_hears_only_new_keys(reader, keyboard)


def test_row_20_running_again_mends_the_console_after_a_kill(machine, keyboard):
    console = print_on_console(machine, "first")
    Daemon(machine).stop("KILL")
    with Daemon(machine):
        pass
    assert_returns_to(machine, "first", console)
    with Process(machine, "cat /dev/tty1") as reader:
        assert_console_hears_only_new_keys(reader, keyboard)


def test_a_foreground_job_ends_on_ctrl_c_and_leaves_no_keys_for_the_shell(machine, keyboard):
    with Process(machine, "sleep infinity </dev/tty1"):  # closing a console would discard its keys
        machine.run("stty -F /dev/tty1 noflsh")  # and so would Ctrl+C
        with Daemon(machine, AT_THE_CONSOLE) as daemon:
            keyboard.type("KEY_A", "KEY_ENTER")
            keyboard.type("KEY_LEFTCTRL", "KEY_C")
            eventually(daemon.has_ended)
        with Process(machine, "cat /dev/tty1") as reader:
            assert_console_hears_only_new_keys(reader, keyboard)


def test_row_19_ctrl_alt_del_and_sysrq_do_nothing_even_with_no_screen(machine, keyboard):
    """The guest would reboot, which ends QEMU."""
    assert machine.run("cat /proc/sys/kernel/ctrl-alt-del") == "1"
    helped = count_sysrq_help(machine)
    with Process(machine, "cat /dev/tty1") as reader:
        with disconnected(machine, "card0", "card1"), Daemon(machine), Subscriber(machine) as client:
            keys = "KEY_LEFTCTRL", "KEY_LEFTALT", "KEY_DELETE", "KEY_SYSRQ", "KEY_H"
            keyboard.type(*keys)
            for key in keys:
                client.expect("key", "down", name=key)
            assert count_sysrq_help(machine) == helped
            keyboard.type("KEY_A", "KEY_ENTER")
        assert_console_hears_only_new_keys(reader, keyboard)
    keyboard.type(*SYSRQ_HELP)
    eventually(lambda: count_sysrq_help(machine) > helped)


def test_row_20_the_cursor_and_text_do_not_show_through(machine):
    write_scene(machine)
    with Daemon(machine, config="[output Virtual-2]\nenable = off\n"):
        machine.run(r"rasterctl show scene.json; printf '\033[?25hmessage' >/dev/tty1")
        assert_shows_scene(machine, "first", SCREENS["first"])
        assert machine.run("cat /sys/class/drm/card1-*/enabled") == "disabled"
    machine.run(r"printf '\033[?25l' >/dev/tty1")


def test_seatd_lends_the_devices_and_takes_them_for_another_console(machine, keyboard):
    """The daemon's user may open no device itself."""
    write_scene(machine)
    machine.run("chmod 777 /run/rasterd")
    console = print_on_console(machine, "first")
    nobody = "setpriv --reuid=1000 --regid=1000 --clear-groups"
    with disconnected(machine, "card1"), Process(machine, "/usr/sbin/seatd"):
        eventually(lambda: machine.run("chmod 777 /run/seatd.sock"))
        with Daemon(machine, nobody) as daemon, Subscriber(machine) as client:
            eventually(lambda: machine.run("rasterctl show scene.json"))
            assert_comes_to_show_scene(machine, "first", SCREENS["first"])

            machine.run("/busybox chvt 2")
            daemon.wait_for_log("the seat is not ours at the moment; switch back")
            eventually(lambda: not machine.screendump("first").any())
            keyboard.type("KEY_A")

            machine.run("/busybox chvt 1")
            assert_comes_to_show_scene(machine, "first", SCREENS["first"])
            keyboard.type("KEY_B")
            client.expect("key", "down", name="KEY_B")
    assert_returns_to(machine, "first", console)
