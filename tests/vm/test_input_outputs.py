"""Which input devices count, and where on several turned outputs their touches land."""

import contextlib
import json

import pytest

from vm.guest import AXIS_RANGE, CAPABILITIES, SYSRQ_HELP, Daemon, Device, Subscriber, count_sysrq_help
from vm.machine import Machine, eventually

pytestmark = pytest.mark.emulated

# Clockwise from the top left. Each is on the picture in its own colour.
CORNERS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255), "white": (255, 255, 255)}
SHARES = [(0.02, 0.02), (0.98, 0.02), (0.98, 0.98), (0.02, 0.98)]
SMALL = "[output]\nmode = 640x480\n"
CAPABILITIES["touchscreen with keys"] = f"{CAPABILITIES['touchscreen']} KEY_A"


class Kiosk(Daemon):
    def __init__(self, machine, config):
        machine.write("input.conf", config)
        super().__init__(machine, """sh -c 'exec "$@" --config input.conf' -""")

    def reload(self, config):
        def reloads():
            return self.log().count("reloaded")

        before = reloads()
        self.machine.write("input.conf", config)
        self.machine.run(f"kill -HUP {self.pid}")
        eventually(lambda: reloads() > before)

    @contextlib.contextmanager
    def plug(self, kind, verdict="added"):
        with Device(self.machine, kind) as device:
            self.wait_for_log(f"input device {verdict}: {device.title}\n")
            yield device


@pytest.fixture(scope="module")
def kiosk(machine):
    with Kiosk(machine, SMALL) as kiosk:
        yield kiosk


def tap(screen, *points):
    """The points are shares of the touchscreen's width and height."""
    reports = [
        f"ABS_MT_TRACKING_ID 1 ABS_MT_POSITION_X {int(x * AXIS_RANGE)}"
        f" ABS_MT_POSITION_Y {int(y * AXIS_RANGE)} SYN_REPORT 0 ABS_MT_TRACKING_ID -1 SYN_REPORT 0"
        for x, y in points
    ]
    screen.machine.run(f"echo {' '.join(reports)} >{screen.fifo}")


def assert_lands(client, screen, point, x, y):
    tap(screen, point)
    client.expect("touch", "down", x=x, y=y)
    client.expect("touch", "up")


def show_corners(machine, width, height):
    squares = [
        {"type": "rect", "id": name, "fill": name, "size": [40, 40]}
        | {"position": [round(x) * (width - 40), round(y) * (height - 40)]}
        for name, (x, y) in zip(CORNERS, SHARES, strict=True)
    ]
    machine.write("corners.json", json.dumps({"children": squares}))
    machine.run("rasterctl show corners.json")


def assert_taps_hit_what_shows(machine, client, screen, display, turns):
    names = list(CORNERS)[-turns:] + list(CORNERS)[:-turns]

    def shows_corners():
        picture = machine.screendump(display)
        height, width, _ = picture.shape
        seen = [tuple(picture[int(y * height), int(x * width)]) for x, y in SHARES]
        assert seen == [CORNERS[name] for name in names]

    eventually(shows_corners)
    tap(screen, *SHARES)
    for name in names:
        client.expect("tap", id=name)


def test_row_08_it_runs_with_no_input_device_and_picks_one_up(machine, kiosk):
    assert "input device" not in kiosk.log()
    show_corners(machine, 640, 480)
    with Subscriber(machine, ["tap"]) as client:
        for _ in range(2):
            with kiosk.plug("touchscreen") as screen:
                assert_taps_hit_what_shows(machine, client, screen, "first", 0)


def test_row_16_corner_taps_land_at_all_four_rotations(machine, kiosk):
    with kiosk.plug("touchscreen") as screen, Subscriber(machine, ["tap"]) as client:
        for turns in (1, 2, 3, 0):
            kiosk.reload(f"{SMALL}rotation = {90 * turns}\n")
            show_corners(machine, *((480, 640) if turns % 2 else (640, 480)))
            assert_taps_hit_what_shows(machine, client, screen, "first", turns)


def test_row_16_the_panel_orientation_turns_picture_and_touch(kernel, tmp_path):
    screens = {"left": (320, 240), "right": (320, 240)}
    boot = " ".join(
        f"video=Virtual-{i + 1}:panel_orientation={side}_side_up" for i, side in enumerate(screens)
    )
    with Machine(kernel, tmp_path, screens, boot) as machine:
        machine.run("mkdir /run/rasterd; modprobe -a bochs evdev uinput; /lib/systemd/systemd-udevd --daemon")
        with Kiosk(machine, "") as kiosk, kiosk.plug("touchscreen") as screen:
            show_corners(machine, 240, 320)
            with Subscriber(machine, ["tap"]) as client:
                assert_taps_hit_what_shows(machine, client, screen, "left", 3)
                kiosk.reload("[output Virtual-2]\ntouch = touchscreen*\n")
                assert_taps_hit_what_shows(machine, client, screen, "right", 1)


def test_udev_and_then_the_settings_place_and_calibrate_a_touchscreen(machine, kiosk):
    side_by_side = f"{SMALL}[output Virtual-2]\nposition = 640,0\n"
    rule = "/run/udev/rules.d/99-touch.rules"
    properties = 'ENV{WL_OUTPUT}="Virtual-2", ENV{LIBINPUT_CALIBRATION_MATRIX}="0.5 0 0 0 1 0"'
    kiosk.reload(side_by_side)
    with kiosk.plug("touchscreen") as screen, Subscriber(machine) as client:
        assert_lands(client, screen, (0.5, 0.25), 320, 120)
        machine.run(f"""mkdir -p /run/udev/rules.d
            echo 'ATTRS{{name}}=="{screen.title}", {properties}' >{rule}
            udevadm control --reload; udevadm trigger --settle --subsystem-match=input
            rm {rule}; udevadm control --reload""")
        kiosk.wait_for_log(f"input device changed: {screen.title}\n")
        assert_lands(client, screen, (0.5, 0.25), 800, 120)
        kiosk.reload(f"{side_by_side}[output Virtual-1]\ntouch = {screen.title}\ncalibration = 0 1 0 1 0 0\n")
        assert_lands(client, screen, (0.5, 0.25), 160, 240)
        with kiosk.plug("mouse") as mouse:
            mouse.send(REL_X=30000, REL_Y=30000)
            client.expect("pointer", "move", x=1279, y=479)


def test_row_21_only_the_kinds_that_are_allowed_count(machine, kiosk):
    kiosk.reload(f"{SMALL}[input]\ndevices = touch\n")
    with (
        kiosk.plug("keyboard", "refused") as keyboard,
        kiosk.plug("mouse", "refused") as mouse,
        kiosk.plug("touchscreen with keys") as screen,
        Subscriber(machine) as client,
    ):
        before = count_sysrq_help(machine)
        keyboard.type(*SYSRQ_HELP)
        mouse.send(REL_X=5)
        screen.type("KEY_A")
        assert_lands(client, screen, (0.5, 0.25), 320, 120)
        assert count_sysrq_help(machine) == before

        kiosk.reload(SMALL)
        keyboard.type("KEY_H")
        client.expect("key", "down", name="KEY_H")
        screen.type("KEY_A")
        client.expect("key", "up", name="KEY_H")
        client.expect("key", "down", name="KEY_A")
        keyboard.type(*SYSRQ_HELP)
        client.expect("key", "up", name="KEY_A")
        for key in SYSRQ_HELP:
            client.expect("key", "down", name=key)
        assert count_sysrq_help(machine) == before
