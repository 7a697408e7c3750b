"""`rasterctl bench --kms` shows what it draws, and gives the console back however it is stopped."""

import pytest

from support.pictures import assert_alike, read_picture
from vm.guest import Device, Process
from vm.machine import SCREENS, eventually
from vm.scenes import assert_returns_to, print_on_console, write_scene

pytestmark = pytest.mark.emulated


@pytest.mark.parametrize("stop", ["KEY_LEFTCTRL KEY_C", "KEY_ESC", "TERM", "HUP"])
def test_stopping_restores_the_console(machine, stop):
    write_scene(machine)
    machine.run("rasterctl render scene.json -o expected.png --size {}x{}".format(*SCREENS["first"]))
    expected = read_picture(machine.share / "expected.png")
    console = print_on_console(machine, "first")
    command = "rasterctl bench --kms scene.json --frames 1000000"
    with Device(machine, "keyboard") as keyboard, Process(machine, command) as bench:
        eventually(lambda: assert_alike(machine.screendump("first"), expected))
        if stop.startswith("KEY_"):
            keyboard.type(*stop.split())
        else:
            bench.stop(stop)
        assert (bench.wait(), bench.log()) == (1, "rasterctl: interrupted\n")
    assert_returns_to(machine, "first", console)
