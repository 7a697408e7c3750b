"""The departure board, the menu board and the dashboard, run and touched."""

import contextlib
import json

import pytest

from bench.examples import start_example
from support.daemon import Daemon, wait_until
from support.programs import ROOT, run

pytest_plugins = ["support.daemon"]


class Kiosk:
    """A daemon, and what a visitor does to it and sees on it."""

    def __init__(self, path, size):
        self.path, self.size = path, size
        self.start()

    def start(self):
        self.daemon = Daemon(path=self.path, size=self.size)
        self.client = self.daemon.connect()

    def restart(self):
        self.daemon.__exit__()
        self.start()

    def ctl(self, *words):
        run("rasterctl", "--socket", self.path, *words)

    def get(self, id, layer="main"):
        return self.client.exchange("node.get", id=id, layer=layer).get("result", {}).get("node", {})

    def shows(self, words, id=None, layer="main"):
        reply = self.client.exchange("node.get", layer=layer, **({"id": id} if id else {}))
        return words in json.dumps(reply.get("result"), ensure_ascii=False)

    def can_reach(self, id):
        return "result" in self.client.exchange("node.locate", id=id)


@pytest.fixture
def start(socket_path, tmp_path):
    with contextlib.ExitStack() as stack:

        def start(size, *command):
            kiosk = Kiosk(socket_path, size)
            stack.callback(lambda: kiosk.daemon.__exit__())
            kiosk.program = stack.enter_context(start_example(*command, socket=socket_path, folder=tmp_path))
            return kiosk

        yield start


def test_the_made_up_timetable_fills_the_departure_board(start):
    kiosk = start((128, 72), "departures/departures.py")
    wait_until(lambda: kiosk.get("live").get("visible", True) and kiosk.shows("東京", "flights"))
    kiosk.ctl("drag", "64,60", "64,20", "--time", 0.05)
    wait_until(lambda: kiosk.get("flights").get("scroll_offset", [0, 0])[1] > 100)


def test_the_departure_board_follows_its_feed_and_says_when_that_dies(start, tmp_path):
    def publish(**statuses):
        fields = {"time": "12:00", "city": "Athens", "local_name": "Αθήνα", "gate": "B2"}
        flights = [fields | {"number": number, "status": status} for number, status in statuses.items()]
        (tmp_path / "next").write_text(json.dumps(flights))
        (tmp_path / "next").rename(tmp_path / "feed")

    def rows():
        return [row["id"] for row in kiosk.get("flights").get("children", [])]

    publish(RD1="Boarding", RD2="On time", RD3="On time")
    kiosk = start((128, 72), "departures/departures.py", "feed")
    wait_until(lambda: kiosk.can_reach("RD2"))
    publish(RD3="Final call", RD4="On time", RD2="Delayed")
    wait_until(lambda: rows() == ["RD3", "RD4", "RD2"])
    kiosk.ctl("tap", "RD2")
    wait_until(lambda: kiosk.get("RD2")["size"] == [1200, 106])
    assert kiosk.shows("Delayed", "RD2")
    assert not kiosk.can_reach("notice")

    kiosk.restart()
    wait_until(lambda: kiosk.can_reach("RD4"))
    (tmp_path / "feed").unlink()
    kiosk.ctl("set", "live", "expires=0.05")
    wait_until(lambda: kiosk.can_reach("notice") and not kiosk.can_reach("RD4"))


def test_the_menu_board_plays_its_film_and_turns_its_pages(start, tmp_path):
    # In place of ffmpeg, a film of one white frame.
    frame = r"YUV4MPEG2 W2 H2 F30:1\nFRAME\n\353\353\353\353\200\200"
    (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\nprintf '{frame}'\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    kiosk = start((54, 96), "menu/menu.sh")
    wait_until(lambda: kiosk.client.screenshot()[16, 38].min() > 250)
    assert kiosk.shows("Margherita", layer="dishes")
    # The script may not be listening yet.
    wait_until(lambda: kiosk.ctl("tap", "dolci") or kiosk.shows("Tiramisù", layer="dishes"))
    wait_until(lambda: kiosk.get("marker").get("position") == [480, 0])

    kiosk.restart()
    wait_until(lambda: kiosk.shows("Margherita", layer="dishes"))


def test_the_dashboard_takes_a_set_point_and_a_second_client_raises_the_alarm(start):
    kiosk = start((200, 120), "dashboard/dashboard.mjs")
    wait_until(lambda: kiosk.shows("66 °C", "set-point"))
    for key in ("1", "C", "9", "8", "OK"):
        kiosk.ctl("tap", f"key-{key}")
    wait_until(lambda: kiosk.shows("Temperature above 80 °C", layer="alarm"))
    kiosk.ctl("tap", "acknowledge", "--layer", "alarm")
    wait_until(lambda: kiosk.get("acknowledge", "alarm").get("visible") is False)
    kiosk.ctl("tap", "plant/pump")
    wait_until(lambda: kiosk.shows("Stopped", "plant/pump-state"))

    kiosk.restart()
    wait_until(lambda: kiosk.shows("98 °C", "set-point") and kiosk.shows("above", layer="alarm"))
    kiosk.program.terminate()
    wait_until(lambda: [layer["name"] for layer in kiosk.client.call("layer.list")["layers"]] == ["main"])


@pytest.mark.parametrize("name", ["menu", "dashboard"])
def test_the_configuration_is_valid(name):
    run("rasterd", "--check", "--config", ROOT / "examples" / name / "rasterd.conf")
