"""Several outputs, and none: what each is given, and what clients hear of them."""

import json
import random
import signal

import pytest

from support.daemon import request
from support.fingers import Kiosk, rect, tap
from support.pictures import assert_alike, read_picture, render
from support.programs import BUILD, execute, run, run_failing
from support.screens import BLACK, BLUE, LIME, RED, Screens, colours

SECOND = "headless-2"
MARKS = [rect("mark", [10, 20], [40, 30], fill="lime"), rect("far", [150, 60], [100, 20], fill="blue")]
SCENE = {"background": "red", "children": MARKS}
CUBE = {
    "meshes": {"tri": {"positions": [-1, -1, 0, 1, -1, 0, 0, 1, 0]}},
    "children": [
        {"type": "view3d", "children": [{"type": "mesh", "mesh": "tri"}]},
        rect("mark", [10, 20], [40, 30], fill="rgb(0 255 0 / 50%)", blur=2),
    ],
}


def test_outputs_mirror_the_first_whatever_their_size():
    with Screens(second={}, third={"mode": "80x80"}) as screens:
        assert screens.show("red", *MARKS)["shown"]
        assert screens.rects() == [[0, 0, 160, 96]] * 3
        for picture in screens.seen(), screens.seen(SECOND), screens.screenshot():
            assert_alike(picture, render(SCENE, size=(160, 96)))
        small = screens.seen("headless-3")
        assert_alike(screens.screenshot("headless-3"), small)
        assert colours(small[:16]) == colours(small[64:]) == {BLACK}
        assert colours(small[28:39, 7:23]) == {LIME}
        assert colours(small[16:64, 30:70]) == {RED}


def test_outputs_show_their_parts_of_a_page():
    with Screens(second={"position": "160,8", "mode": "64x100", "rotation": 90}) as screens:
        screens.show("red", *MARKS)
        page = render(SCENE, size=(260, 96))
        assert screens.rects() == [[0, 0, 160, 96], [160, 8, 100, 64]]
        assert_alike(screens.screenshot(), page)
        assert_alike(screens.seen(), page[:, :160])
        assert_alike(screens.seen(SECOND), page[8:72, 160:])
        assert_alike(screens.screenshot(SECOND), page[8:72, 160:])
        assert screens.call("pick", x=200, y=70)["id"] == "far"

        screens.reload(lambda outputs: SECOND not in outputs, second={"enable": "off"})
        assert screens.screenshot().shape == (96, 160, 3)


@pytest.mark.parametrize(("own", "other"), [(SECOND, "headless"), ("headless", SECOND)])
def test_a_mirror_that_a_layer_names_shows_its_own_scene(own, other):
    with Screens(second={"mode": "100x64"}) as screens:
        sizes = {name: (output["width"], output["height"]) for name, output in screens.outputs().items()}
        screens.show("red", *MARKS)
        screens.call("scene.set", scene=CUBE | {"background": "blue"}, layer="own", output=own, wait=True)
        assert_alike(screens.seen(own), render(CUBE | {"background": "blue"}, size=sizes[own]))
        assert_alike(screens.seen(other), render(SCENE, size=sizes[other]))
        assert [layer.get("output") for layer in screens.call("layer.list")["layers"]] == [None, own]

        left = screens.outputs()[own]["rect"][0]
        assert left == sizes[other][0]
        hits = [screens.call("pick", x=x, y=y) for x, y in [(20, 30), (left + 20, 30), (2, 2)]]
        assert [(hit["layer"], hit["id"]) for hit in hits] == [
            ("main", "mark"),
            ("own", "mark"),
            ("main", None),
        ]

        screens.call("layer.remove", layer="own", wait=True)
        assert screens.rects() == [[0, 0, 160, 96]] * 2
        assert_alike(screens.seen(), render(SCENE, size=(160, 96)))


def test_a_layer_is_fitted_to_its_part_of_a_page():
    with Screens(second={"position": "160,0"}) as screens:
        screens.show("red")
        half = {"size": [2, 2], "children": [rect(None, [0, 0], [1, 2], fill="lime")]}
        screens.call("scene.set", scene=half, layer="sign", output=SECOND, wait=True)
        assert colours(screens.seen()) == {RED}
        assert_alike(screens.seen(SECOND), render(half | {"background": "red"}, size=(160, 96)))
        screens.call("layer.set", layer="sign", output=None, wait=True)
        assert_alike(screens.screenshot(), render(half | {"background": "red"}, size=(320, 96)))


def test_a_layer_waits_for_its_output():
    with Screens() as screens:
        screens.show("red")
        result = screens.show("blue", layer="own", output=SECOND)
        assert (result["shown"], result["reason"]) == (False, "no such output")
        assert colours(screens.seen()) == {RED}
        screens.reload(lambda outputs: SECOND in outputs, second={})
        assert screens.call("wait")["shown"]
        assert (colours(screens.seen()), colours(screens.seen(SECOND))) == ({RED}, {BLUE})


def test_each_output_follows_every_change():
    """Only what changed is drawn, and only that is flushed, in buffers that start as rubbish."""
    chance = random.Random(1)
    outputs = {
        "first": {"rotation": 180},
        "second": {"position": "160,0", "rotation": 270, "format": "rgb565"},
        "third": {"mode": "100x70", "rotation": 90},
    }
    with Screens(**outputs) as screens:
        screens.call("scene.set", scene=CUBE)
        for step in range(24):
            if step % 6 == 5:
                name = chance.choice([None, *screens.outputs()])
                screens.show(chance.choice(["transparent", "#0000ff80"]), *MARKS, layer="top", output=name)
            else:
                place = [chance.randrange(250), chance.randrange(150)]
                screens.call("node.update", nodes={"mark": {"position": place}}, wait=True)
            for name in screens.outputs():
                assert_alike(screens.seen(name), screens.screenshot(name), levels=9 if name == SECOND else 0)


def test_the_scene_outlasts_its_outputs():
    off = {"enable": "off"}
    with Screens(first=off) as screens:
        assert screens.call("output.list") == {"outputs": [], "blanked": False}
        assert screens.show("red", *MARKS) == {"revision": 1, "shown": False, "reason": "no display"}
        assert screens.call("wait") == {"revision": 1, "shown": False, "reason": "no display"}
        assert screens.call("pick", x=20, y=30)["id"] == "mark"
        kiosk = Kiosk(screens)
        assert kiosk.story(*tap(20, 30))[-1] == "tap mark"
        assert screens.screenshot().shape == (1080, 1920, 3)
        assert "there is no display" in screens.client.fail("screenshot", output="headless")["message"]

        listener = screens.connect()
        listener.call("subscribe", events=["output"])
        for keys, size in [({}, (160, 96)), ({"mode": "90x70"}, (90, 70)), ({"rotation": 90}, (96, 160))]:
            screens.reload(lambda outputs: True, first=keys)
            while not (event := listener.event()["params"])["output"] or event["output"]["width"] != size[0]:
                pass
            assert event["outputs"] == [event["output"]] == list(screens.outputs().values())
            assert screens.call("wait")["shown"]
            assert_alike(screens.seen(), render(SCENE, size=size))

        screens.reload(lambda outputs: not outputs, first=off | {"rotation": 90})
        while (event := listener.event()["params"])["outputs"]:
            pass
        assert event == {"output": None, "outputs": [], "blanked": False}
        assert screens.call("node.update", nodes={"mark": {"fill": "blue"}}, wait=True)["shown"] is False
        assert colours(screens.screenshot()) == {RED, BLUE}
        assert screens.screenshot().shape == (160, 96, 3)


def test_losing_the_display_ends_a_wait():
    with Screens() as screens:
        (screens.watched / "hang").touch()
        waiter = screens.connect()
        waiter.send(request("scene.set", 1, scene=SCENE, wait=True))
        screens.reload(lambda outputs: screens.call("stats")["revision"] == 1)
        screens.reload(lambda outputs: not outputs, first={"enable": "off"})
        assert waiter.reply()["result"] == {"revision": 1, "shown": False, "reason": "no display"}
        screens.reload(lambda outputs: True, first={"mode": "90x70"})
        (screens.watched / "hang").unlink()
        screens.reload(lambda outputs: outputs, first={"mode": "90x70"})
        assert screens.call("wait")["shown"]
        assert_alike(screens.seen(), render(SCENE, size=(90, 70)))


def test_mistakes_about_outputs():
    with Screens(second={}) as screens:
        error = screens.client.fail("screenshot", output="HDMI")
        assert error["message"] == 'output: no output "HDMI"; the outputs are headless headless-2'
        for name in "", 3, "x" * 32:
            assert screens.client.fail("layer.set", output=name)["data"]["path"] == "output"
        assert screens.client.fail("screenshot", output=3)["data"]["path"] == "output"


def test_rasterctl_names_an_output(tmp_path):
    (tmp_path / "scene.json").write_text(json.dumps(SCENE))
    with Screens(second={"mode": "100x64"}) as screens:
        socket = ("--socket", screens.path)
        run("rasterctl", *socket, "show", tmp_path / "scene.json", "--output", SECOND)
        run("rasterctl", *socket, "screenshot", SECOND, "-o", tmp_path / "own.png")
        assert_alike(read_picture(tmp_path / "own.png"), render(SCENE, size=(100, 64)))
        assert colours(screens.seen()) == {BLACK}
        assert "no output" in run_failing(
            "rasterctl", *socket, "screenshot", "DP-1", "-o", tmp_path / "x.png"
        )


def test_row_14_a_display_is_never_read():
    strict = {"WATCHED_UNREADABLE": 1, "RASTERD_THREADS": 1}
    outputs = {"second": {"rotation": 90, "format": "rgb565", "mode": "18x70"}, "third": {"mode": "21x9"}}
    with Screens(size=(70, 18), env=strict, **outputs) as screens:
        screens.call("scene.set", scene=CUBE, wait=True)
        screens.show("#ff000080", rect("glass", [5, 5], [20, 9], fill="#00f8"), layer="top", crossfade=0.02)
        screens.call(
            "input.inject", events=[{"type": "pointer", "action": "move", "x": 9, "y": 3}, *tap(1, 1)]
        )
        screens.call("node.update", nodes={"mark": {"position": [30, 0]}}, wait=True)
        screens.call("output.blank", by="black")
        screens.call("output.wake")
        assert screens.call("wait")["shown"]
        assert len(colours(screens.screenshot())) > 2
        assert_alike(screens.seen(), screens.screenshot())

        command = [BUILD / "rasterd-watched", "--headless", "8x8", "--socket", screens.watched / "socket"]
        env = strict | {"WATCHED": screens.watched, "WATCHED_READS": 1}
        assert execute(*command, env=env, check=False).returncode == -signal.SIGABRT
