"""Slow frames, stuck ones, and long times."""

import itertools
import time

import pytest

from support.daemon import request, wait_until
from support.fingers import rect
from support.pictures import assert_alike, render
from support.screens import LIME, Screens, colours

WATCHDOG = {"WATCHDOG_USEC": 200_000}
VEIL = rect(None, [0, 0], [4096, 4096], fill="#ffffff08")
QUAD = {"positions": [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], "uvs": [0, 1, 1, 1, 1, 0, 0, 0]}
QUAD |= {"indices": [0, 1, 2, 0, 2, 3]}


def multiplied(node, tens):
    """10 ** tens copies of a node."""
    levels = [node | {"id": "level0"}]
    for level in range(tens):
        uses = [{"type": "use", "node": f"level{level}"}] * 10
        levels.append({"type": "group", "id": f"level{level + 1}", "children": uses})
    return levels


def view(*children):
    camera = {"type": "camera", "position": [0, 0, 3]}
    return {"type": "view3d", "children": [camera, *children]}


# Each takes minutes a frame.
SLOW_SCENES = {
    "blurs": {"size": [4096, 4096], "children": multiplied(VEIL | {"blur": 900}, 4)},
    "a texture of a node": {
        "meshes": {"quad": QUAD},
        "textures": {"poster": {"node": "poster", "size": [2048, 2048]}},
        "materials": {"poster": {"texture": "poster"}},
        "children": [
            {"type": "group", "visible": False, "children": [
                {"type": "group", "id": "poster", "children": multiplied(VEIL | {"rotation": 1}, 4)},
            ]},
            view({"type": "mesh", "mesh": "quad", "material": "poster"}),
        ],
    },
    "a shadow map": {
        "meshes": {"quad": QUAD},
        "children": [
            view(
                {"type": "light", "direction": [0, 0, -1], "shadow": True, "shadow_size": 4096},
                *multiplied({"type": "mesh", "mesh": "quad"}, 4),
            )
        ],
    },
}  # fmt: skip


def feeds(screens):
    return screens.notices.count("WATCHDOG=1")


def wait_for_feeds(screens):
    before = feeds(screens)
    wait_until(lambda: feeds(screens) >= before + 3)


@pytest.mark.parametrize("name", SLOW_SCENES)
def test_a_slow_frame_feeds_the_watchdog_and_gives_way(name):
    with Screens(size=(500, 500), env=WATCHDOG | {"RASTERD_THREADS": 1}) as screens:
        frames = screens.show("red")["frame"]
        screens.call("scene.set", scene=SLOW_SCENES[name])
        wait_for_feeds(screens)
        assert screens.show("lime")["frame"] == frames + 1
        assert screens.call("stats")["cancelled_frames"] >= 1
        assert colours(screens.seen()) == {LIME}


def test_removing_a_slow_layer_cancels_its_frame():
    with Screens(size=(500, 500)) as screens:
        screens.show("lime")
        screens.call("scene.set", scene=SLOW_SCENES["blurs"], layer="slow")
        assert screens.call("layer.remove", layer="slow", wait=True)["shown"]
        assert colours(screens.seen()) == {LIME}


def test_the_watchdog_is_fed_when_idle_blanked_or_unplugged():
    with Screens(env=WATCHDOG) as screens:
        screens.show("red")
        wait_for_feeds(screens)
        screens.call("output.blank")
        wait_for_feeds(screens)
        screens.call("output.wake")
        screens.reload(lambda outputs: not outputs, first={"enable": "off"})
        screens.show("lime")
        wait_for_feeds(screens)


def test_the_watchdog_starves_while_drawing_is_stuck():
    with Screens(env=WATCHDOG) as screens:
        screens.show("red")
        (screens.watched / "hang").touch()
        screens.client.send(request("scene.set", scene={"background": "lime"}))
        wait_until(lambda: "no longer fed" in screens.log())
        time.sleep(0.05)
        before = feeds(screens)
        time.sleep(0.2)
        # One may have been on its way.
        assert feeds(screens) <= before + 1
        (screens.watched / "hang").unlink()
        wait_for_feeds(screens)


def moving_scene():
    lap = {"duration": 2, "repeat": "forever"}
    turn = {"rotation": {"to": [0, 0, 360]} | lap}
    return {
        "meshes": {"quad": QUAD},
        "children": [
            view({"type": "mesh", "mesh": "quad", "animate": turn}),
            rect(None, [0, 0], [9, 9], fill="red", animate={"position": {"to": [120, 0]} | lap}),
        ],
    }


@pytest.mark.parametrize("start", [2**32 // 2000 * 2, 10 * 365 * 86400])
def test_row_23_animations_are_as_smooth_after_weeks(start):
    """The first start is 1.296 s before 2 ** 32 ms."""
    for moment in 1.29, 1.3:
        assert_alike(render(moving_scene(), time=start + moment), render(moving_scene(), time=moment))


def test_row_23_a_marquee_moves_a_pixel_each_frame_after_weeks():
    text = {"type": "text", "text": "H" * 4000, "size": [64, 30], "font_size": 24, "fill": "white"}
    scene = {"children": [text | {"overflow": "marquee", "marquee_pause": 0, "marquee_speed": 100}]}
    pictures = [render(scene, time=2**32 / 1000 + step / 100) for step in (-1, 0, 1)]
    assert len(colours(pictures[0])) > 2
    for before, after in itertools.pairwise(pictures):
        assert_alike(after[:, 4:59], before[:, 5:60])
        assert (after != before).any()
