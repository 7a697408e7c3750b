"""The events that injected touches, pointers and keys cause, and pressed states."""

import contextlib

import pytest

from support.daemon import Daemon, brief, sheet
from support.fingers import Kiosk, drag, pointer, rect, tap, touch
from support.programs import run_failing

pytest_plugins = ["support.daemon", "support.fingers"]

RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
A, B = rect("a", [0, 0], [100, 100]), rect("b", [100, 0], [100, 100])
BUTTON = A | {"fill": "red", "pressed": {"fill": "lime"}}


def test_a_tap(kiosk):
    kiosk.show(A, B)
    events = kiosk.send(touch("down", 110, 20, slot=3, time=5), touch("up", 112, 23, slot=3, time=5.5))
    common = {"layer": "main", "id": "b", "path": ["b"], "source": "touch", "slot": 3}
    lifted = common | {"x": 112, "y": 23, "local": [12, 23], "time": 5.5}
    assert events == [
        common | {"event": "press", "x": 110, "y": 20, "local": [10, 20], "time": 5},
        lifted | {"event": "release", "inside": True},
        lifted | {"event": "tap"},
    ]
    assert kiosk.story(*tap(5, 150)) == ["press None", "release None", "tap None"]
    assert kiosk.story(touch("down", 98, 5), touch("up", 102, 5))[-1] == "tap a"


def test_a_drag_stays_with_its_node(kiosk):
    kiosk.show(A, B)
    _, moved, lifted = kiosk.send(*drag((50, 50), (150, 40)))
    assert (moved["event"], moved["id"], moved["dx"], moved["dy"]) == ("drag", "a", 100, -10)
    assert (lifted["event"], lifted["id"], lifted["inside"]) == ("release", "a", False)
    assert kiosk.story(*drag((10, 50), (90, 50))) == ["press a", "drag a", "release a"]


def test_each_finger_and_the_pointer_have_their_own_events(kiosk):
    kiosk.show(A, B)
    events = kiosk.send(
        touch("down", 5, 5),
        touch("down", 105, 5, slot=1),
        pointer("down", 106, 6),
        pointer("up", name="BTN_RIGHT"),
        touch("cancel"),
        pointer("up"),
        touch("down", 5, 5, slot=1),
        touch("up", slot=7),
    )
    assert [" ".join(str(event[key]) for key in ("event", "id", "source", "slot")) for event in events] == [
        *["press a touch 0", "press b touch 1", "press b pointer 0", "cancel a touch 0"],
        *["release b pointer 0", "tap b pointer 0", "cancel b touch 1", "press a touch 1"],
    ]


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("node.update", {"nodes": {"a": {"visible": False}}}),
        ("node.update", {"nodes": {"around": {"opacity": 0}}}),
        ("node.remove", {"ids": ["around"]}),
        ("scene.set", {"scene": {"children": [BUTTON]}}),
        ("layer.set", {"visible": False}),
        ("layer.remove", {}),
    ],
)
def test_a_node_that_goes_cancels(kiosk, method, params):
    kiosk.show({"type": "group", "id": "around", "children": [BUTTON]})
    assert kiosk.story(touch("down", 5, 5)) == ["press a"]
    kiosk.call(method, **params)
    assert kiosk.client.event()["method"] == "cancel"
    assert kiosk.colour(5, 5) != LIME
    assert kiosk.story(touch("move", 50, 50), touch("up")) == []


def test_a_press_outlasts_other_edits(kiosk):
    kiosk.show(BUTTON | {"children": [rect("label", [0, 0], [9, 9])]})
    kiosk.send(touch("down", 5, 5))
    kiosk.call("node.remove", ids=["label"])
    kiosk.call("node.add", nodes=[rect(None, [150, i], [1, 1]) for i in range(40)], index=0)
    assert kiosk.colour(5, 5) == LIME
    assert kiosk.story(touch("up")) == ["release a", "tap a"]


def test_a_pressed_state_is_undone_exactly(kiosk):
    pressed = {"fill": "lime", "scale": 0.5, "radius": 20, "shadow": {"blur": 4, "color": "white"}}
    kiosk.show({"type": "group", "id": "form", "fill": "red", "children": [A | {"pressed": pressed}]})
    before = kiosk.client.screenshot()
    kiosk.send(touch("down", 2, 2))
    assert (kiosk.colour(50, 50), kiosk.colour(2, 2)) == (LIME, (0, 0, 0))
    kiosk.send(touch("move", 150, 2))
    assert (kiosk.client.screenshot() == before).all()
    kiosk.send(touch("move", 3, 30))
    assert kiosk.colour(50, 50) == LIME
    assert kiosk.story(touch("up")) == ["release a", "tap a"]
    assert (kiosk.client.screenshot() == before).all()
    kiosk.update("form", fill="blue")
    assert kiosk.colour(50, 50) == BLUE


@pytest.mark.parametrize("change", [{"fill": "blue"}, {"animate": {"fill": {"to": "blue", "duration": 0}}}])
def test_what_changes_under_a_press_shows_after_it(kiosk, change):
    kiosk.show(BUTTON)
    kiosk.send(touch("down", 5, 5), touch("down", 9, 9, slot=1))
    kiosk.update("a", **change)
    kiosk.send(touch("up", slot=1))
    assert kiosk.colour(50, 50) == LIME
    kiosk.send(touch("up"))
    assert kiosk.colour(50, 50) == BLUE


def test_a_mesh_can_be_pressed(kiosk):
    scene = sheet({"diffuse": "red"}, pressed={"material": "lit"})
    scene["materials"]["lit"] = {"lighting": "none", "diffuse": "lime"}
    kiosk.call("scene.set", scene=scene)
    (press,) = kiosk.send(touch("down", 100, 100))
    assert (press["id"], press["triangle"], press["normal"]) == ("sheet", 0, [0, 0, 1])
    assert kiosk.colour(5, 5) == LIME
    assert kiosk.story(touch("up")) == ["release sheet", "tap sheet"]
    assert kiosk.colour(5, 5) == RED
    kiosk.send(touch("down", 100, 100))
    kiosk.update("sheet", visible=False)
    assert kiosk.story() == ["cancel sheet"]


def test_only_touches_that_change_the_picture_cost_frames(kiosk):
    kiosk.show(BUTTON, B)
    first = kiosk.call("wait")["frame"]
    kiosk.send(*tap(150, 50), *drag((150, 50), (150, 150)))
    assert kiosk.call("node.update", nodes={"b": {}}, wait=True)["frame"] == first + 1
    kiosk.call("subscribe", events=["frame"])
    for frame, event in enumerate([touch("down", 5, 5), touch("up")], first + 2):
        kiosk.call("input.inject", events=[event])
        assert kiosk.client.event()["params"]["frame"] == frame
        kiosk.call("input.inject", events=[touch("move", 6, 6)])
    assert kiosk.call("node.update", nodes={"b": {}}, wait=True)["frame"] == first + 4


def test_raw_events(kiosk):
    kiosk.call("subscribe", events=["touch", "pointer", "key", "axis"])
    events = [
        touch("down", 1, 2),
        pointer("scroll", 3, 4, dy=15),
        {"type": "key", "name": "BTN_SOUTH", "action": "down"},
        {"type": "axis", "name": "REL_DIAL", "value": -2},
    ]
    assert kiosk.send(*[event | {"time": 7} for event in events]) == [
        {"event": "touch", "action": "down", "time": 7, "x": 1, "y": 2, "slot": 0},
        {"event": "pointer", "action": "scroll", "time": 7, "x": 3, "y": 4, "dx": 0, "dy": 15},
        {"event": "key", "action": "down", "time": 7, "code": 304, "name": "BTN_SOUTH", "device": "injected"},
        {"event": "axis", "time": 7, "code": 7, "name": "REL_DIAL", "value": -2, "device": "injected"},
    ]


def test_the_cursor_follows_the_pointer_until_a_touch(kiosk):
    kiosk.show(background="blue")
    for event, is_shown in [(pointer("move", 60, 60), True), (touch("down", 0, 0), False)]:
        assert kiosk.colour(63, 70) == (BLUE if is_shown else (255, 255, 255))
        kiosk.send(event)
    assert (kiosk.client.screenshot() == BLUE).all()


def key(name, **more):
    return {"type": "key", "name": f"KEY_{name}"} | more


def test_keys_follow_the_layout(tmp_path):
    config = tmp_path / "rasterd.ini"
    config.write_text("[input]\nkeyboard_layout = de\ncursor = false\n")
    with Daemon("--config", config) as daemon:
        kiosk = Kiosk(daemon)
        kiosk.call("subscribe", events=["key"])

        def typed(*events):
            downs = [event for event in kiosk.send(*events) if event["action"] == "down"]
            return [(event["name"], event["text"], *event["modifiers"]) for event in downs if event["text"]]

        shifted = [key("LEFTSHIFT", action="down"), key("SEMICOLON"), key("LEFTSHIFT", action="up")]
        assert typed(key("Y"), *shifted, key("ENTER")) == [("KEY_Y", "z"), ("KEY_SEMICOLON", "Ö", "shift")]
        assert typed(key("EQUAL"), key("E")) == [("KEY_E", "é")]
        assert typed({"type": "text", "text": "Y@語"}) == [
            ("KEY_Z", "Y", "shift"),
            ("KEY_Q", "@"),
            ("KEY_RESERVED", "語"),
        ]
        assert kiosk.send(key("ENTER"))[0]["key"] == "Return"
        kiosk.send(pointer("move", 5, 5))
        assert not kiosk.client.screenshot().any()
    config.write_text("[input]\nkeyboard_layout = elvish\n")
    message = run_failing("rasterd", "--headless", "8x8", "--socket", tmp_path / "s", "--config", config)
    assert 'no keyboard layout "elvish"' in message


def test_a_scanner_gives_one_string_and_a_person_none(kiosk):
    kiosk.call("subscribe", events=["scan"])
    slowly = [key(letter, time=1 + index / 10) for index, letter in enumerate([*"SLOWLY", "ENTER"])]
    assert kiosk.send(*slowly) == []
    scans = kiosk.send({"type": "text", "text": "Ab-12/é\n4006381333931\tnone", "time": 9})
    assert [scan["text"] for scan in scans[:2]] == ["Ab-12/é", "4006381333931"]
    assert (scans[2] if scans[2:] else kiosk.client.event()["params"])["text"] == "none"


def test_each_client_chooses_when_it_is_idle(kiosk):
    patient = kiosk.daemon.connect()
    patient.call("subscribe", events=["idle", "active"], idle_after=1000)
    kiosk.call("subscribe", events=["idle", "active"], idle_after=0.02)
    assert kiosk.client.event()["params"]["seconds"] == 0.02
    patient.call("input.inject", events=[key("A", action="down")])
    active, idle = kiosk.client.event(), kiosk.client.event()
    assert (active["method"], idle["method"]) == ("active", "idle")
    assert idle["params"]["time"] - active["params"]["time"] > 0.0199
    patient.call("stats")
    assert patient.events == []
    assert brief(patient.fail("subscribe", idle_after=0))[1:] == ("invalid_value", "idle_after")


def test_a_mistake_injects_nothing(kiosk):
    for event, reason, path in [
        (touch("down"), "missing_property", "events[1].x"),
        (touch("press", 1, 1), "invalid_value", "events[1].action"),
        (touch("down", 1, 1, slot=32), "invalid_value", "events[1].slot"),
        (touch("down", 1, 1, name="KEY_A"), "unknown_property", "events[1].name"),
        (key("NOPE"), "invalid_value", "events[1].name"),
        ({"type": "key"}, "missing_property", "events[1].name"),
        ({"type": "axis", "name": "KEY_A", "value": 1}, "invalid_value", "events[1].name"),
        ({"type": "text", "text": "a" * 10000}, "limit_exceeded", "events"),
        (7, "invalid_value", "events[1]"),
    ]:
        error = kiosk.client.fail("input.inject", events=[touch("down", 1, 1), event])
        assert brief(error)[1:] == (reason, path)
    assert kiosk.send() == []


def test_a_finger_is_cancelled_if_its_client_leaves_in_mid_gesture(kiosk):
    kiosk.show(A, B)
    with contextlib.closing(kiosk.daemon.connect()) as once:
        once.call("input.inject", events=[touch("down", 105, 5, slot=1)])
    with contextlib.closing(kiosk.daemon.connect()) as dragging:
        dragging.call("input.inject", events=[touch("down", 5, 5)])
        dragging.call("input.inject", events=[touch("move", 6, 6)])
    events = [kiosk.client.event() for _ in range(3)]
    assert [f"{event['method']} {event['params']['id']}" for event in events] == [
        "press b",
        "press a",
        "cancel a",
    ]
    assert kiosk.story(touch("up", slot=1)) == ["release b", "tap b"]
