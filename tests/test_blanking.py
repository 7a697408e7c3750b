"""Blanking, waking and the backlight."""

import pytest

from support.daemon import request, wait_until
from support.fingers import Kiosk, pointer, rect, tap, touch
from support.programs import run, run_failing
from support.screens import BLACK, LIME, RED, Screens, colours

BUTTON = rect("button", [0, 0], [160, 96], fill="red", pressed={"fill": "lime"})
SPIN = {"rotation": {"to": 360, "duration": 1, "repeat": "forever"}}
TAP = ["press button", "release button", "tap button"]


def key(action):
    return {"type": "key", "action": action, "name": "KEY_A"}


def is_blanked(screens):
    return screens.call("output.list")["blanked"]


@pytest.fixture
def screens():
    with Screens(second={"mode": "80x48"}) as screens:
        screens.show("red", BUTTON)
        yield screens


@pytest.mark.parametrize(
    "gesture",
    [
        [touch("down", 9, 9), touch("move", 50, 9), touch("up")],
        [touch("down", 9, 9), touch("down", 30, 9, slot=1), touch("up"), touch("up", slot=1)],
        [touch("down", 9, 9), touch("cancel")],
        [pointer("down", 9, 9), pointer("move", 50, 9), pointer("up")],
        [pointer("move", 50, 9)],
        [key("down"), key("up")],
    ],
)
def test_row_17_the_waking_gesture_does_nothing_else(screens, gesture):
    kiosk = Kiosk(screens)
    kiosk.call("subscribe", events=["touch", "pointer", "key", "press", "drag", "release", "tap", "cancel"])
    screens.call("output.blank")
    assert kiosk.send(gesture[0]) == []
    assert not is_blanked(screens)
    assert tuple(screens.screenshot()[90, 5]) == RED
    assert [event for step in gesture[1:] for event in kiosk.send(step)] == []
    assert [event["event"] for event in kiosk.send(*tap(9, 9))].count("tap") == 1


def test_a_finger_that_stays_locks_nobody_out(screens):
    kiosk = Kiosk(screens)
    screens.call("output.blank")
    assert kiosk.story(touch("down", 9, 9, slot=5, time=1)) == []
    assert kiosk.story(touch("down", 30, 9, time=3), touch("up", time=3.1)) == TAP


def test_the_finger_that_asked_for_blanking_does_not_wake(screens):
    kiosk = Kiosk(screens)
    assert kiosk.story(touch("down", 9, 9)) == TAP[:1]
    screens.call("output.blank")
    assert kiosk.story(touch("move", 10, 9), touch("up")) == TAP[1:]
    assert is_blanked(screens)


@pytest.mark.parametrize("way", ["black", "power"])
def test_row_18_blanking_and_waking_over_the_socket(screens, way):
    listener = screens.connect()
    listener.call("subscribe", events=["output"])
    screens.show("red", rect("spinner", [0, 0], [9, 9], fill="red", animate=SPIN))
    run("rasterctl", "--socket", screens.path, "blank", way)
    assert listener.event()["params"]["blanked"]
    wait_until(lambda: colours(screens.seen()) == colours(screens.seen("headless-2")) == {BLACK})
    assert colours(screens.screenshot()) == {BLACK}

    tiles = screens.call("stats")["tiles_drawn"]
    for _ in range(3):
        result = screens.call("node.update", nodes={"spinner": {"fill": "blue"}}, wait=True)
        assert (result["shown"], result["reason"]) == (False, "blanked")
        assert screens.call("node.get", id="spinner")["node"]["id"] == "spinner"
    assert screens.call("stats")["tiles_drawn"] == tiles
    assert is_blanked(screens)

    screens.call("node.remove", id="spinner")
    run("rasterctl", "--socket", screens.path, "wake")
    assert not listener.event()["params"]["blanked"]
    assert screens.call("wait")["shown"]
    assert colours(screens.seen()) == colours(screens.seen("headless-2")) == {RED}


def test_a_batch_changes_the_scene_and_wakes(screens):
    screens.call("output.blank")
    change = request("node.update", 1, nodes={"button": {"fill": "lime"}}, wait=True)
    screens.client.send([change, request("output.wake")])
    assert screens.client.reply()[0]["result"]["shown"]
    assert colours(screens.seen()) == {LIME}


def test_blanking_when_idle(screens):
    screens.reload(lambda outputs: is_blanked(screens), display={"blank_after": 1}, second={"mode": "80x48"})
    listener = screens.connect()
    listener.call("subscribe", events=["output"])
    screens.call("input.inject", events=tap(9, 9))
    assert [listener.event()["params"]["blanked"] for _ in range(2)] == [False, True]


def test_the_backlight():
    def brightness():
        return [output["brightness"] for output in screens.outputs().values()]

    outputs = {"first": {"brightness": 70}, "third": {"backlight": "none"}}
    with Screens(**outputs, second={}) as screens:
        socket = ("--socket", screens.path)
        assert brightness() == [70, None, 100]
        run("rasterctl", *socket, "backlight", "40%")
        run("rasterctl", *socket, "backlight", "0", "headless-2")
        assert brightness() == [40, None, 0]
        screens.reload(
            lambda now: now.get("headless-2", {}).get("width") == 50, **outputs, second={"mode": "50x50"}
        )
        assert brightness() == [40, None, 0]
        assert "headless-3 has no backlight" in run_failing(
            "rasterctl", *socket, "backlight", "5", "headless-3"
        )
        assert "from 0 to 100" in run_failing("rasterctl", *socket, "backlight", "101")
        assert "percentage" in run_failing("rasterctl", *socket, "backlight", "dim")
        assert "power, black" in run_failing("rasterctl", *socket, "blank", "white")
