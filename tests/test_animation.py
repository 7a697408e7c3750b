"""What moves with no client: clocks, events through the socket, and mistakes."""

import json
import os
import subprocess

import pytest

from support.pictures import assert_alike, render
from support.programs import run_failing

pytest_plugins = ["support.daemon"]

LEAP_DAY = {"SOURCE_DATE_EPOCH": "1709249400"}  # Thursday 2024-02-29 23:30 UTC


def page(*children):
    return {"children": list(children)}


def text(**properties):
    return {"type": "text", "font_size": 12} | properties


def box(**properties):
    return {"type": "rect", "id": "box", "size": [9, 9]} | properties


def assert_clock_says(clock, words, time=0, **env):
    drawn = render(page(text(clock=clock)), size=(200, 20), time=time, env=LEAP_DAY | env)
    assert_alike(drawn, render(page(text(text=words)), size=(200, 20)))


def test_a_clock_is_in_its_own_zone_or_the_systems():
    assert_clock_says({}, "18:30", TZ="America/New_York")
    kathmandu = {"format": "%a %-d %b %T %z", "time_zone": "Asia/Kathmandu"}
    assert_clock_says(kathmandu, "Fri 1 Mar 05:16:01 +0545", time=61.5, TZ="America/New_York")


def test_a_clock_speaks_its_locale(tmp_path):
    # Only the names of times, which takes a fraction of the time that all of fr_FR does.
    source = tmp_path / "source"
    source.write_text('LC_CTYPE\ncopy "POSIX"\nEND LC_CTYPE\nLC_TIME\ncopy "fr_FR"\nEND LC_TIME\n')
    command = ["localedef", "--quiet", "-c", "-f", "UTF-8", "-i", source, tmp_path / "fr_FR.UTF-8"]
    subprocess.run(command, check=False)
    clock = {"format": "%A %-d %B", "time_zone": "UTC", "locale": "fr-FR"}
    assert_clock_says(clock, "jeudi 29 février", LOCPATH=os.fspath(tmp_path))


def test_a_clock_gets_one_frame_a_second(client):
    start = client.call("scene.set", scene=page(text(clock={"format": "%S"})), wait=True)
    client.call("subscribe", events=["frame"])
    tick = client.event()["params"]
    assert not tick["animating"]
    assert tick["frame"] - start["frame"] <= tick["time"] - start["time"] + 2


def test_the_end_of_a_transition_is_an_event(client):
    client.call("scene.set", scene=page(box(transition=0.02)), wait=True)
    client.call("subscribe", events=["animation"])
    client.call("node.update", nodes={"box": {"fill": "red"}})
    assert client.event()["params"] == {"layer": "main", "id": "box", "property": "fill"}
    assert_alike(client.screenshot()[4:5, 4:5], (255, 0, 0))


@pytest.mark.parametrize("node", ["box", None])
def test_expiry_and_the_return_are_events(client, node):
    client.call("subscribe", events=["expiry"])
    scene = page(box(expires=0.02 if node else None))
    client.call("scene.set", scene=scene, expires=None if node else 0.02)
    assert client.event()["params"] == {"layer": "main", "id": node, "expired": True}
    assert_alike(client.screenshot(), (0, 0, 0))
    if node:
        client.call("node.update", nodes={"box": {"expires": 1000}})
    else:
        client.call("layer.set", expires=1000)
    assert client.event()["params"] == {"layer": "main", "id": node, "expired": False}
    assert_alike(client.screenshot()[4:5, 4:5], (255, 255, 255))


def fade(**animation):
    return box(animate={"opacity": {"duration": 1} | animation})


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (text(clock={"time_zone": "Europe/Paree"}), 'clock.time_zone: no time zone "Europe/Paree"'),
        (text(clock={"time_zone": "/etc/localtime"}), "clock.time_zone: no time zone"),
        (text(clock={"locale": "xx_YY"}), 'clock.locale: no locale "xx_YY"'),
        (text(clock={"format": "%2000Y"}), "clock.format: a clock's text may have at most 1022 bytes"),
        (fade(to=0, easing="ease-ni"), 'easing: no easing "ease-ni"; did you mean "ease-in"?'),
        (fade(to=0, easing="cubic-bezier(2, 0, 1, 1)"), "with each x from 0 to 1"),
        (fade(to=0, easing="steps(1, jump-none)"), "easing: must be steps(count)"),
        (fade(to=0, keyframes=[0]), 'to: cannot be used with "keyframes"'),
        (fade(keyframes=[]), "keyframes: must not be empty"),
        (fade(keyframes=[0, 2]), "keyframes[1]: must be from 0 to 1, not 2"),
        (fade(keyframes=[0, 1], times=[0]), "times: must have a time for each of the 2 keyframes, not 1"),
        (fade(keyframes=[0, 1], times=[2, 1]), "times[1]: must be from 2 to"),
        (box(transition={"visible": 1}), 'transition.visible: "visible" cannot be animated'),
        (box(anchor="box"), "anchor: must be the id of a 3D node or a view3d, not of a rect"),
    ],
)
def test_a_mistake_is_named(node, message, tmp_path):
    (tmp_path / "scene.json").write_text(json.dumps(page(node)))
    assert message in run_failing("rasterctl", "render", tmp_path / "scene.json", "-o", tmp_path / "out.png")


def test_an_unknown_font_gets_a_warning(client):
    assert "warnings" not in client.call("scene.set", scene=page(text(font="Nope, 'noto sans'")))
    assert 'no font "Nope"' in client.call("scene.set", scene=page(text(font="Nope")))["warnings"][0]
    spans = ["Gate ", {"text": "B12", "font": "Nope"}]
    assert 'no font "Nope"' in client.call("scene.set", scene=page(text() | {"text": spans}))["warnings"][0]
