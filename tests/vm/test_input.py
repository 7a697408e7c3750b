"""Events from devices that the kernel simulates, as a subscribed client hears them."""

import json

import pytest

from vm.guest import Daemon, Device, Subscriber, axis_value
from vm.machine import SCREENS, eventually

pytestmark = pytest.mark.emulated

WIDTH, HEIGHT = SCREENS["first"]
MT_TOOL_PALM = 2


@pytest.fixture(scope="module")
def daemon(machine):
    with Daemon(machine) as daemon:
        assert "input device added" not in daemon.log()
        yield daemon


@pytest.fixture
def client(machine, daemon):
    with Subscriber(machine) as client:
        yield client


@pytest.fixture
def plug(machine, daemon):
    devices = []

    def plug(kind):
        devices.append(Device(machine, kind))
        daemon.wait_for_log(f"input device added: {devices[-1].title}\n")
        return devices[-1]

    yield plug
    for device in devices:
        device.stop()


def at(x, y):
    return {"ABS_MT_POSITION_X": axis_value(x, WIDTH), "ABS_MT_POSITION_Y": axis_value(y, HEIGHT)}


def test_two_fingers(client, plug):
    screen = plug("touchscreen")
    screen.send(ABS_MT_SLOT=0, ABS_MT_TRACKING_ID=1, **at(100, 200))
    client.expect("touch", "down", slot=0, x=100, y=200)
    screen.send(ABS_MT_SLOT=1, ABS_MT_TRACKING_ID=2, **at(WIDTH - 1, HEIGHT - 1))
    client.expect("touch", "down", slot=1, x=WIDTH - 1, y=HEIGHT - 1)
    screen.send(ABS_MT_SLOT=0, **at(0, 0))
    client.expect("touch", "move", slot=0, x=0, y=0)
    screen.send(ABS_MT_SLOT=1, ABS_MT_TRACKING_ID=-1)
    client.expect("touch", "up", slot=1, x=WIDTH - 1, y=HEIGHT - 1)
    screen.send(ABS_MT_SLOT=0, ABS_MT_TRACKING_ID=-1)
    client.expect("touch", "up", slot=0, x=0, y=0)


def test_a_touch_is_cancelled_by_a_palm_or_by_unplugging(client, plug):
    screen = plug("touchscreen")
    screen.send(ABS_MT_SLOT=0, ABS_MT_TRACKING_ID=1, **at(640, 77))
    client.expect("touch", "down", slot=0, x=640, y=77)
    screen.send(ABS_MT_TOOL_TYPE=MT_TOOL_PALM)
    client.expect("touch", "cancel", slot=0, x=640, y=77)
    screen.send(ABS_MT_SLOT=1, ABS_MT_TRACKING_ID=2, **at(5, 6))
    client.expect("touch", "down", slot=0, x=5, y=6)
    screen.stop()
    client.expect("touch", "cancel", slot=0, x=5, y=6)


def test_pointers_share_one_position(client, plug):
    tablet, mouse = plug("tablet"), plug("mouse")
    tablet.send(ABS_X=axis_value(321, WIDTH), ABS_Y=axis_value(654, HEIGHT))
    client.expect("pointer", "move", x=321, y=654)
    mouse.send(BTN_RIGHT=1)
    client.expect("pointer", "down", name="BTN_RIGHT", code=273, x=321, y=654)
    mouse.send(BTN_RIGHT=0)
    client.expect("pointer", "up", name="BTN_RIGHT", code=273, x=321, y=654)
    mouse.send(REL_X=30000, REL_Y=-30000)
    client.expect("pointer", "move", x=WIDTH - 1, y=0)
    mouse.send(REL_WHEEL=-1)
    client.expect("pointer", "scroll", dx=0, dy=15, x=WIDTH - 1, y=0)
    mouse.send(REL_HWHEEL=-1)
    client.expect("pointer", "scroll", dx=-15, dy=0)


def test_keys(client, plug):
    plug("keyboard").type("KEY_A")
    client.expect("key", "down", name="KEY_A", code=30, key="a", text="a")
    client.expect("key", "up", name="KEY_A", code=30, text="")


def test_a_scanner(machine, plug):
    scanner = plug("keyboard")
    with Subscriber(machine, ["scan"]) as client:
        # In one report, so that they have one time however slow the guest is.
        scanner.send(KEY_1=1, KEY_A=1, KEY_LEFTSHIFT=1, KEY_B=1, KEY_C=1, KEY_ENTER=1)
        client.expect("scan", text="1aBC", device=scanner.title)


def test_a_gamepad(client, plug):
    pad = plug("gamepad")
    pad.send(ABS_X=4095)
    client.expect("axis", name="ABS_X", value=1, device=pad.title)
    pad.send(ABS_X=2048)
    client.expect("axis", name="ABS_X", value=0)
    pad.send(BTN_SOUTH=1)
    client.expect("key", "down", name="BTN_SOUTH", code=304, device=pad.title)
    pad.stop()
    client.expect("key", "up", name="BTN_SOUTH")


def test_arcade_buttons_and_encoders(client, plug):
    plug("arcade").type("BTN_TRIGGER_HAPPY1")
    client.expect("key", "down", name="BTN_TRIGGER_HAPPY1")
    client.expect("key", "up", name="BTN_TRIGGER_HAPPY1")
    plug("encoder").send(REL_X=-1)
    client.expect("axis", name="REL_X", value=-1)
    knob = plug("knob")
    knob.type("KEY_ENTER")
    client.expect("key", "down", name="KEY_ENTER")
    client.expect("key", "up", name="KEY_ENTER")
    knob.send(REL_DIAL=3)
    client.expect("axis", name="REL_DIAL", value=3)
    plug("mouse with a dial").send(REL_DIAL=4)
    client.expect("axis", name="REL_DIAL", value=4)


def test_a_finger_presses_a_node_and_a_pointer_brings_a_cursor(machine, plug):
    def shows(colour):
        eventually(lambda: tuple(machine.screendump("first")[110, 103]) == colour)

    button = {"type": "rect", "id": "ok", "size": [200, 200], "fill": "red", "pressed": {"fill": "lime"}}
    machine.write("button.json", json.dumps({"children": [button]}))
    machine.run("rasterctl show button.json")
    screen, tablet = plug("touchscreen"), plug("tablet")
    with Subscriber(machine, ["press", "tap"]) as client:
        screen.send(ABS_MT_SLOT=0, ABS_MT_TRACKING_ID=1, **at(20, 30))
        client.expect("press", id="ok", x=20, y=30, source="touch")
        shows((0, 255, 0))
        screen.send(ABS_MT_TRACKING_ID=-1)
        client.expect("tap", id="ok")
        tablet.send(ABS_X=axis_value(100, WIDTH), ABS_Y=axis_value(100, HEIGHT))
        shows((255, 255, 255))
        tablet.send(BTN_LEFT=1)
        client.expect("press", id="ok", source="pointer")
        tablet.stop()
        shows((255, 0, 0))
