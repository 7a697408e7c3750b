"""The product viewer and the wayfinding map, run and touched."""

import pytest

from bench.examples import start_example
from support.daemon import Daemon, wait_until
from support.fingers import drag, pinch, tap

pytest_plugins = ["support.daemon"]

SIZE = (320, 180)  # a quarter of their pages


class Visitor:
    def __init__(self, daemon):
        self.client = daemon.connect()
        wait_until(lambda: self.client.call("stats")["nodes"] > 0)

    def get(self, id, property):
        return self.client.call("node.get", id=id, children=False)["node"].get(property)

    def box(self, id):
        return self.client.call("node.get", id=id, children=False)["box"]

    def touch(self, events):
        self.client.call("input.inject", events=events)

    def place(self, id):
        place = self.client.call("node.locate", id=id)
        return place["x"], place["y"]

    def tap(self, id):
        self.touch(tap(*self.place(id)))

    def sees(self, id, property, value):
        wait_until(lambda: self.get(id, property) == value)


def test_the_viewer(tmp_path, socket_path):
    with (
        Daemon(size=SIZE, path=socket_path) as first,
        start_example("viewer/run.sh", 1000, socket=socket_path, folder=tmp_path),
    ):
        visitor = Visitor(first)
        assert visitor.get("price", "text") == "€154"
        x, y = map(int, visitor.place("kettle/body"))
        visitor.tap("kettle/body")
        visitor.tap("body")
        visitor.tap("kettle/spout")
        visitor.sees("price", "text", "€139")
        assert [visitor.get(f"{id} finish", "text") for id in ("body", "trim")] == ["Paprika", "Steel"]
        wait_until(lambda: visitor.client.screenshot()[y, x] @ [1, -1, -1] > 0)

        before = visitor.box("spout label")
        visitor.touch(pinch((110, 90), 100, 85))
        assert visitor.get("stage", "zoom") == pytest.approx(0.85, abs=0.01)
        assert visitor.box("base label") and visitor.box("spout label")[0] > before[0]
        visitor.touch(drag((20, 90), (200, 90)))
        assert abs(visitor.get("stage", "orbit_angles")[0]) > 120
        assert visitor.box("base label") is None

        first.stop()
        with Daemon(size=SIZE, path=socket_path) as second:
            assert Visitor(second).get("body finish", "text") == "Paprika"


def test_the_viewer_goes_back_when_it_is_left_alone(tmp_path):
    with (
        Daemon(size=SIZE) as daemon,
        start_example("viewer/run.sh", 0.1, socket=daemon.path, folder=tmp_path),
    ):
        visitor = Visitor(daemon)
        visitor.touch(tap(*visitor.place("body")) + pinch((110, 90), 20, 30))
        wait_until(lambda: (visitor.get("stage", "zoom") or 1) < 1.4)
        visitor.sees("body finish", "text", "Lagoon")


def wayfinding(folder, daemon, *arguments):
    return start_example("wayfinding/wayfinding.py", *arguments, socket=daemon.path, folder=folder)


def test_the_map_shows_the_shortest_way(tmp_path):
    with Daemon(size=SIZE) as daemon, wayfinding(tmp_path, daemon, 1000):
        visitor = Visitor(daemon)
        visitor.tap("plan/minerals")
        visitor.sees("distance", "text", "94 m from here")
        assert visitor.get("route", "points") == [450, 570, 450, 450, 650, 450, 650, 230, 688, 230, 688, 184]
        wait_until(lambda: visitor.client.screenshot()[450 // 4, (380 + 550) // 4] @ [1, -1, 0] > 50)

        visitor.touch(pinch((200, 90), 20, 40))
        before = visitor.get("map", "position")
        visitor.touch(drag((200, 90), (170, 90)))
        assert (
            visitor.get("map", "scale") == pytest.approx([2, 2]) and visitor.get("map", "position") < before
        )

        visitor.touch(drag((40, 170), (40, 70)))
        visitor.tap("list/toilets")
        visitor.sees("distance", "text", "42 m from here")
        visitor.sees("map", "scale", None)


def test_the_map_goes_back_when_it_is_left_alone(tmp_path):
    with Daemon(size=SIZE) as daemon, wayfinding(tmp_path, daemon, 0.1):
        visitor = Visitor(daemon)
        visitor.touch(tap(*visitor.place("plan/cafe")) + drag((40, 170), (40, 70)))
        visitor.sees("distance", "text", "63 m from here")
        visitor.sees("way", "visible", False)
        visitor.sees("list", "scroll_offset", None)
