"""After small updates, the screen is what a whole redraw would show."""

import json

import pytest

from support.daemon import encode, request
from support.pictures import assert_alike, read_picture
from vm.guest import SOCKET, Daemon, disconnected, only_virtio, stats, with_fault

pytestmark = pytest.mark.emulated

COLOURS = ["red", "lime", "blue", "yellow", "aqua", "white"]


@pytest.mark.parametrize("screen", ["first", "virtio"])
def test_row_12_the_screen_follows_small_updates(machine, screen):
    lamps = [
        {
            "type": "ellipse",
            "id": colour,
            "position": [100 * i, 450 - 80 * i],
            "size": [30, 20],
            "fill": "gray",
        }
        for i, colour in enumerate(COLOURS)
    ]
    scene = {"background": "navy", "children": lamps}
    machine.write("scene.json", json.dumps(scene))
    cards = only_virtio(machine) if screen == "virtio" else disconnected(machine, "card1")
    with cards, Daemon(machine, with_fault("watched-damage")) as daemon:
        machine.run("rasterctl show scene.json")
        size = "{width}x{height}".format(**stats(machine)["output"])
        # An odd number of frames lies between the two looks, so both buffers are seen.
        for group in (lamps[:3], lamps[3:]):
            changes = [{lamp["id"]: {"fill": lamp["id"]}} for lamp in group]
            lines = (encode(request("node.update", 1, nodes=nodes, wait=True)) for nodes in changes)
            machine.write("updates", b"".join(lines).decode())
            assert machine.run(f"socat -t 100 - UNIX-CONNECT:{SOCKET} <updates").count('"shown":true') == 3
            for lamp in group:
                lamp["fill"] = lamp["id"]
            machine.write("scene.json", json.dumps(scene))
            machine.run(f"rasterctl render scene.json -o expected.png --size {size}")
            assert_alike(machine.screendump(screen), read_picture(machine.share / "expected.png"))
        if screen == "virtio":
            assert daemon.log().count("injected watched-damage") >= 5
