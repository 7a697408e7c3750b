"""The five kiosks, started from the installed packages by a member of the group, on the service's display."""

import contextlib
import json
from dataclasses import dataclass

import numpy as np
import pytest
from PIL import ImageColor

from support.pictures import assert_alike
from vm.guest import Device, Process, axis_value, stats
from vm.machine import Machine, eventually
from vm.service import AS_MEMBER

pytestmark = pytest.mark.emulated

EXAMPLES = "/usr/share/doc/rasterd/examples"
CONFIG = "/etc/rasterd/rasterd.conf"
CONNECTORS = {"first": "Virtual-1", "cirrus": "VGA-1"}


def slow_mode(width, height):
    """Refreshes 12 times a second, so that animations leave the emulator time for the rest."""
    across, down = ([side + margin for margin in (0, 8, 16, 24)] for side in (width, height))
    return " ".join(map(str, [12 * across[-1] * down[-1] / 1e6, *across, *down]))


@dataclass
class Showing:
    """A running example. Places are in the pixels of its page."""

    machine: Machine
    touchscreen: Device
    program: Process
    page: tuple[int, int]
    mode: tuple[int, int]
    screen: str

    @property
    def is_turned(self):
        return self.page[0] < self.page[1]

    def until(self, check):
        eventually(lambda: self.program.has_ended() or check())
        assert not self.program.has_ended(), self.program.log()

    def has_colour(self, place, colour):
        def check():
            picture = self.machine.screendump(self.screen)
            assert picture.shape[1::-1] == self.mode
            picture = np.rot90(picture, self.is_turned)
            x, y = (value * picture.shape[1] // self.page[0] for value in place)
            assert_alike(picture[y : y + 1, x : x + 1], ImageColor.getrgb(colour), levels=8)

        self.until(check)

    def says(self, id, text):
        def check():
            reply = self.machine.attempt(f"rasterctl get --json '{id}'")
            assert reply.returncode == 0, reply.stderr
            assert json.loads(reply.stdout)["node"].get("text") == text

        self.until(check)

    def tap(self, place):
        x, y = map(axis_value, place, self.page)
        if self.is_turned:
            x, y = axis_value(self.page[1] - place[1], self.page[1]), x
        down = f"ABS_MT_TRACKING_ID 1 ABS_MT_POSITION_X {x} ABS_MT_POSITION_Y {y} SYN_REPORT 0"
        self.machine.run(f"echo {down} ABS_MT_TRACKING_ID -1 SYN_REPORT 0 >{self.touchscreen.fifo}")


@pytest.fixture(scope="module")
def touchscreen(kiosk):
    kiosk.run(f"dpkg --install rasterd-doc_* python3-rasterd_* librasterd*.deb; cp {CONFIG} stock.conf")
    with Device(kiosk, "touchscreen") as device:
        yield device
    kiosk.run(f"""
        echo off | tee /sys/class/drm/*-{CONNECTORS["cirrus"]}/status
        cp stock.conf {CONFIG}
        systemctl restart rasterd.service
    """)


@pytest.fixture
def start(kiosk, touchscreen):
    with contextlib.ExitStack() as stack:

        def start(command, page, mode, screen="first"):
            """The configuration is the example's own, if it has one, with a small mode."""
            own = kiosk.attempt(f"cat {EXAMPLES}/{command.partition('/')[0]}/rasterd.conf").stdout
            outputs = dict.fromkeys(CONNECTORS.values(), "enable = off")
            outputs[CONNECTORS[screen]] = f"modeline = {slow_mode(*mode)}"
            kiosk.write("example.conf", own + "".join(f"[output {n}]\n{key}\n" for n, key in outputs.items()))
            kiosk.run(f"cp example.conf {CONFIG}; systemctl reload rasterd.service")
            program = stack.enter_context(Process(kiosk, f"HOME=/tmp {AS_MEMBER} {EXAMPLES}/{command}"))
            return Showing(kiosk, touchscreen, program, page, mode, screen)

        yield start
    for layer in json.loads(kiosk.run("rasterctl layers --json"))["layers"]:
        if not layer["transient"]:
            kiosk.run(f"rasterctl clear --layer {layer['name']}")


def test_a_flight_opens_on_the_departure_board(start):
    board = start("departures/departures.py", (1280, 720), (320, 180))
    board.has_colour((985, 340), "#142036")
    board.has_colour((600, 672), "#ffc933")
    board.tap((985, 340))
    board.has_colour((985, 340), "#24406e")


def test_the_menu_board_stands_on_its_side_and_turns_its_page(kiosk, start):
    # In place of ffmpeg, which the tests do not depend on, a film of one white frame.
    frame = r"YUV4MPEG2 W2 H2 F30:1\nFRAME\n\353\353\353\353\200\200"
    kiosk.write("ffmpeg", f"#!/bin/sh\nprintf '{frame}'\n")
    kiosk.run("install ffmpeg /usr/local/bin")
    menu = start("menu/menu.sh", (1080, 1920), (320, 180))
    menu.has_colour((760, 320), "white")
    menu.has_colour((140, 680), "#c8432a")
    # The script may not be listening yet.
    menu.until(lambda: menu.tap((960, 680)) or "Tiramisù" in kiosk.run("rasterctl tree --layer dishes"))
    menu.has_colour((960, 680), "#c8432a")


def test_the_viewer_builds_and_changes_a_finish(start):
    viewer = start("viewer/run.sh", (1280, 720), (320, 180))
    viewer.has_colour((1205, 338), "#1f6f78")
    viewer.tap((1080, 338))
    viewer.says("body finish", "Ivory")
    viewer.has_colour((1205, 338), "#efe6d4")


def test_the_map_shows_the_way_to_the_cafe(start):
    plan = start("wayfinding/wayfinding.py", (1280, 720), (320, 180))
    plan.has_colour((10, 400), "#17323a")
    plan.tap((540, 580))
    plan.says("distance", "63 m from here")
    plan.has_colour((900, 656), "#17323a")


def test_the_dashboard_is_in_16_bits_and_raises_its_alarm(kiosk, start):
    kiosk.run("modprobe cirrus")
    panel = start("dashboard/dashboard.mjs", (800, 480), (400, 240), screen="cirrus")
    panel.has_colour((704, 437), "#39d78c")
    assert stats(kiosk)["output"]["format"] == "rgb565"
    for key in (738, 272), (642, 272), (738, 437):  # 9, 8 and OK
        panel.tap(key)
    panel.says("set-point", "98 °C")
    panel.has_colour((652, 22), "white")  # the button in the alarm's banner
