"""Two real outputs at once, and a real kernel's clocks."""

import contextlib
import json

import pytest

from support.pictures import assert_alike, render
from support.screens import BLACK, LIME, colours
from vm.guest import SOCKET, Process, Subscriber
from vm.machine import eventually

pytestmark = pytest.mark.emulated

MODES = "[output Virtual-1]\nmode = 640x480\n[output Virtual-2]\nmode = 800x600\n"
SCENE = {
    "background": "red",
    "children": [{"type": "rect", "position": [500, 100], "size": [300, 200], "fill": "lime"}],
}


@contextlib.contextmanager
def start(machine, config, launcher=""):
    """Gives the daemon's process id, which is not that of a launcher that forks."""
    machine.write("outputs.conf", config)
    command = f"sh -c 'echo $$ >outputs.pid; exec rasterd --socket {SOCKET} --config outputs.conf'"
    with Process(machine, f"{launcher} {command}") as daemon:
        eventually(lambda: daemon.has_ended() or machine.attempt("rasterctl wait").returncode == 0)
        assert not daemon.has_ended(), daemon.log()
        pid = int(machine.read("outputs.pid"))
        try:
            yield pid
        finally:
            machine.attempt(f"kill {pid}")
        assert daemon.wait() == 0, daemon.log()


def show(machine, scene, options=""):
    machine.write("outputs.json", json.dumps(scene))
    machine.run(f"rasterctl show outputs.json {options}")


def expect(machine, screen, picture):
    eventually(lambda: assert_alike(machine.screendump(screen), picture))


def test_two_screens_mirrored_apart_spanned_and_blanked(machine):
    with start(machine, MODES) as pid:
        show(machine, SCENE)
        expect(machine, "first", render(SCENE, size=(640, 480)))
        assert colours(machine.screendump("second")[130:370, 630:]) == {LIME}

        own = SCENE | {"background": "blue"}
        show(machine, own, "--output Virtual-2 --layer own")
        expect(machine, "second", render(own, size=(800, 600)))
        expect(machine, "first", render(SCENE, size=(640, 480)))

        machine.write("outputs.conf", MODES + "position = 640,0\nrotation = 180\n")
        machine.run(f"rasterctl clear --layer own; kill -HUP {pid}")
        page = render(SCENE, size=(1440, 600))
        expect(machine, "second", page[::-1, :639:-1])
        expect(machine, "first", page[:480, :640])

        machine.run("rasterctl blank black")
        eventually(lambda: colours(machine.screendump("first")[::8, ::8]) == {BLACK})
        power = "cat /sys/class/drm/card*-Virtual-[12]/dpms"
        assert machine.run(power).split() == ["On", "On"]
        machine.run("rasterctl blank power")
        eventually(lambda: machine.run(power).split() == ["Off", "Off"])
        machine.run("rasterctl wake; rasterctl wait")
        expect(machine, "first", page[:480, :640])
        assert machine.run(power).split() == ["On", "On"]


def test_row_23_frames_go_on_past_2_to_the_32_ms_and_through_clock_steps(machine):
    """Only the monotonic clock is late, in a time namespace. An animation would end if a step reached it."""
    weeks = 2**32 // 1000
    creep = {"position": {"to": [3600, 0], "duration": 3600}}
    scene = {"children": [{"type": "rect", "id": "dot", "size": [9, 9], "fill": "red", "animate": creep}]}
    config = "[display]\nheadless = 64x48\n"

    def position():
        return json.loads(machine.run("rasterctl get dot --json"))["node"]["position"][0]

    with start(machine, config, f"unshare --fork --time --monotonic {weeks}"):
        show(machine, scene)
        places = [position()]
        try:
            for step in "+2 days", "-4 days":
                machine.run(f"date -s '{step}'")
                eventually(lambda: position() > places[-1])
                places.append(position())
        finally:
            machine.run("date -s '+2 days'")
        assert places[-1] < 1000
        with Subscriber(machine, ["frame"]) as frames:
            first, second = (frames.receive()["params"] for _ in range(2))
        assert weeks < first["time"] < second["time"]
        assert second["frame"] == first["frame"] + 1
