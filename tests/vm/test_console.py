"""The text console is out of the way while the daemon runs, and comes back."""

import pytest

from vm.guest import Daemon, Device, Process, Subscriber
from vm.machine import SCREENS, eventually
from vm.scenes import assert_returns_to, assert_shows_scene, print_on_console, write_scene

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
def test_console_is_hidden_and_deaf_until_exit(machine, keyboard, launcher):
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


def test_running_again_mends_the_console_after_a_kill(machine, keyboard):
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
