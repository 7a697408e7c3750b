"""Scrolling, panning and orbiting, through the socket and through rasterctl."""

import pytest

from support.fingers import drag, flick, pinch, pointer, rect, tap, touch
from support.programs import run, run_failing

pytest_plugins = ["support.daemon", "support.fingers"]
pytestmark = pytest.mark.threaded


def menu(rows=20, **more):
    """Shows 2.5 rows of 40 pixels."""
    children = [rect(f"row{i}", [0, 0], [100, 40], fill="red", pressed={"fill": "lime"}) for i in range(rows)]
    return {"type": "column", "id": "menu", "size": [100, 100], "scroll": "y", "children": children} | more


def test_scrolling_takes_the_finger_from_a_button(kiosk):
    kiosk.show(menu())
    assert kiosk.story(touch("down", 50, 90, time=1), touch("move", 50, 85, time=2)) == ["press row2"]
    assert kiosk.colour(50, 90) == (0, 255, 0)
    assert kiosk.story(touch("move", 55, 20, time=3)) == ["begin menu", "cancel row2"]
    assert (kiosk.colour(50, 20), kiosk.colour(50, 110)) == ((255, 0, 0), (0, 0, 0))
    assert kiosk.settle(touch("up", time=4))["scroll_offset"] == [0, 70]
    assert [kiosk.at(50, 9), kiosk.at(50, 11), kiosk.at(50, 110)] == ["row1", "row2", None]
    assert kiosk.story(*tap(50, 60))[-1] == "tap row3"
    assert kiosk.call("node.get", id="menu")["node"]["scroll_offset"] == [0, 70]


def test_a_flick_glides_as_far_as_its_speed_says(kiosk):
    kiosk.show(menu())
    assert kiosk.settle(*flick((50, 90), (50, 70)))["scroll_offset"] == [0, 20 + 400 * 0.35]


def test_the_ends_stretch_and_spring_back(kiosk):
    kiosk.show(menu(5))
    kiosk.send(touch("down", 50, 10, time=1), touch("move", 50, 110, time=2))
    assert [kiosk.colour(50, 24), kiosk.colour(50, 25)] == [(0, 0, 0), (255, 0, 0)]
    assert kiosk.settle(touch("up", time=3))["scroll_offset"] == [0, 0]
    assert kiosk.settle(*flick((50, 90), (50, 10), 0.02))["scroll_offset"] == [0, 100]
    kiosk.call("node.remove", ids=["row4"])
    assert kiosk.at(50, 99) == "row3"


def test_a_touch_stops_a_glide_and_presses_nothing(kiosk):
    kiosk.show(menu())
    events = kiosk.send(*flick((50, 90), (50, 60)), *tap(50, 50))
    assert [event["event"] for event in events] == ["press", "gesture", "cancel", "gesture"]
    assert events[-1]["scroll_offset"] == [0, 30]


def test_a_client_stops_a_glide_by_setting_the_offset(kiosk):
    kiosk.show(menu(200))
    kiosk.call("input.inject", events=flick((50, 90), (50, 10), 0.01))
    kiosk.update("menu", scroll_offset=[0, 0])
    kiosk.settle()
    assert kiosk.at(50, 1) == "row0"


def test_a_list_that_goes_ends_its_gesture(kiosk):
    kiosk.show(menu())
    kiosk.send(touch("down", 50, 90), touch("move", 50, 10))
    kiosk.call("node.remove", ids=["menu"])
    assert kiosk.story(touch("move", 50, 50), touch("up")) == ["end menu"]


def test_the_wheel_scrolls_up_to_the_end(kiosk):
    kiosk.show(menu(6))
    click = pointer("scroll", 50, 50, dy=15)
    assert kiosk.settle(click, click)["scroll_offset"] == pytest.approx([0, 120], abs=0.01)
    assert kiosk.settle(click, click)["scroll_offset"] == [0, 140]


def test_the_innermost_that_can_follow_takes_a_drag(kiosk):
    shelf = menu(
        type="row", id="shelf", scroll="x", size=[100, 40], children=[rect("book", [0, 0], [300, 40])]
    )
    slider = rect("slider", [0, 0], [100, 30], draggable=True)
    kiosk.show(menu(children=[shelf, slider, rect("rest", [0, 0], [100, 300])]))
    assert kiosk.story(*drag((80, 20), (20, 25)))[-1] == "end shelf"
    assert kiosk.story(*drag((50, 65), (50, 45))) == ["press slider", "drag slider", "release slider"]
    assert kiosk.story(*drag((10, 90), (90, 90))) == ["press rest", "drag rest", "release rest"]
    assert kiosk.story(*drag((50, 35), (52, 5)))[-1] == "end menu"


def atlas(**more):
    children = [rect("land", [0, 0], [200, 200]), rect("town", [48, 58], [4, 4])]
    return {"type": "group", "id": "map", "pan": True, "children": children} | more


@pytest.mark.parametrize("more", [{}, {"origin": [0, 0]}])
def test_a_pinch_keeps_what_is_between_the_fingers(kiosk, more):
    kiosk.show(atlas(**more))
    assert kiosk.settle(*pinch((50, 60), 10, 30))["scale"] == pytest.approx([3, 3])
    assert kiosk.call("node.locate", id="town") == pytest.approx({"x": 50, "y": 60}, abs=0.6)
    kiosk.settle(*drag((100, 100), (130, 80)))
    assert kiosk.call("node.locate", id="town") == pytest.approx({"x": 80, "y": 40}, abs=0.6)


def test_a_small_pinch_is_not_two_taps(kiosk):
    kiosk.show(atlas())
    assert kiosk.story(*pinch((100, 100), 30, 32)).count("tap land") == 2
    assert kiosk.story(*pinch((100, 100), 30, 36)).count("tap land") == 0
    assert kiosk.call("node.get", id="map")["node"]["scale"] == pytest.approx([1.2, 1.2])


def test_a_pan_keeps_within_its_limits(kiosk):
    kiosk.show(atlas(origin=[0, 0], zoom_range=[1, 2]))
    assert kiosk.settle(*pinch((100, 100), 10, 90))["scale"] == [2, 2]
    assert kiosk.settle(*drag((10, 190), (190, 10)))["position"] == pytest.approx([0, -200], abs=0.01)
    end = kiosk.settle(pointer("scroll", 70, 70, dy=300))
    assert end["position"] + end["scale"] == pytest.approx([0, 0, 1, 1], abs=0.01)


def stage(kiosk, view, *camera):
    box = {"type": "mesh", "id": "box", "mesh": "box", "position": [5, 0, 0]}
    view = {"type": "view3d", "id": "view", "children": [*camera, box]} | view
    kiosk.show(view, meshes={"box": {"shape": "box", "size": [2, 2, 2]}})


def facing(kiosk):
    hit = kiosk.call("pick", x=100, y=100)
    return [round(value) for value in hit["normal"]]


CAMERA = {"type": "camera", "id": "eye", "position": [5, 0, 8]}


@pytest.mark.parametrize(
    ("view", "camera", "holder"),
    [
        ({"orbit": True}, [], "view"),
        ({"orbit": True}, [CAMERA], "view"),
        ({}, [CAMERA | {"orbit": True}], "eye"),
        ({}, [CAMERA | {"orbit": True, "projection": "orthographic", "height": 6}], "eye"),
    ],
)
def test_orbit(kiosk, view, camera, holder):
    stage(kiosk, view, *camera)
    assert facing(kiosk) == [0, 0, 1]
    end = kiosk.settle(*drag((5, 5), (105, 5)))
    assert (end["id"], end["orbit_angles"], facing(kiosk)) == (holder, [-90, 0], [-1, 0, 0])
    end = kiosk.settle(*drag((5, 5), (5, 195)))
    assert (end["orbit_angles"], facing(kiosk)) == ([-90, 89], [0, 1, 0])
    kiosk.update(holder, orbit_angles=None)
    area = kiosk.client.screenshot().any(axis=2).sum()
    assert kiosk.settle(*pinch((100, 100), 90, 10))["zoom"] == 0.5
    assert 0.15 < kiosk.client.screenshot().any(axis=2).sum() / area < 0.27
    assert kiosk.story(*tap(100, 100))[-1] == "tap box"


def test_the_limit_on_pitch_counts_from_the_horizon(kiosk):
    limits = {"orbit": True, "pitch_range": [0, 60], "yaw_range": [-30, 30], "orbit_target": [5, 0, 0]}
    stage(kiosk, limits, CAMERA | {"position": [5, 8, 8], "look_at": [5, 0, 0]})
    assert kiosk.settle(*drag((195, 5), (5, 195)))["orbit_angles"] == pytest.approx([30, 15], abs=1e-3)
    assert kiosk.settle(*flick((5, 195), (195, 5)))["orbit_angles"] == pytest.approx([-30, -45], abs=1e-3)


def test_an_orbit_goes_round_its_axis_and_forgets_whole_turns(kiosk):
    stage(kiosk, {"orbit": True}, CAMERA | {"position": [5, -8, 0], "look_at": [5, 0, 0], "up": [0, 0, 1]})
    kiosk.settle(*drag((5, 5), (155, 5)))
    assert kiosk.settle(*drag((5, 5), (155, 5)))["orbit_angles"] == [90, 0]
    assert facing(kiosk) == [1, 0, 0]
    kiosk.update("view", orbit_axis=[1, 0, 0])
    assert facing(kiosk) == [0, 0, -1]


def test_a_bare_model_can_be_turned_and_its_parts_tapped(kiosk, tmp_path):
    (tmp_path / "sail.obj").write_text("o cloth\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
    run("rasterctl", "--socket", kiosk.daemon.path, "show", tmp_path / "sail.obj")
    assert kiosk.settle(*drag((5, 5), (25, 5)))["orbit_angles"] == [-18, 0]
    assert kiosk.story(*tap(100, 100))[-1] == "tap model/cloth"


def test_rasterctl_plays_whole_gestures(kiosk):
    def play(*words):
        run("rasterctl", "--socket", kiosk.daemon.path, *words)

    kiosk.show(atlas(), menu(position=[100, 100]))
    play("tap", "row1")
    assert kiosk.story() == ["press row1", "release row1", "tap row1"]
    play("drag", "row1", "150,110", "--time", "0.05")
    assert kiosk.settle()["scroll_offset"] == [0, 50]
    play("flick", "150,190", "150,110", "--time", "0.02")
    assert kiosk.settle()["scroll_offset"] == [0, 700]
    play("pinch", "town", "1.5", "--time", "0.05")
    assert kiosk.settle()["scale"] == pytest.approx([1.5, 1.5])
    kiosk.call("subscribe", events=["key"])
    play("key", "ctrl+a", "BTN_SOUTH")
    play("type", "é")
    downs = [event for event in kiosk.send() if event["action"] == "down"]
    assert [event["name"] for event in downs] == ["KEY_LEFTCTRL", "KEY_A", "BTN_SOUTH", "KEY_RESERVED"]
    assert (downs[1]["modifiers"], downs[3]["text"]) == (["control"], "é")
    for words, cause in [
        (["tap", "row0"], '"row0"'),
        (["key", "ctrl+nope"], 'no key "nope"'),
        (["drag", "1,1"], "two ids or points"),
        (["pinch", "1,1", "0"], "a factor"),
    ]:
        assert cause in run_failing("rasterctl", "--socket", kiosk.daemon.path, *words)
