"""rasterd-preview under a virtual X server, and the method that it follows the display with."""

import contextlib
import os
import subprocess
import tempfile
import zlib

import numpy as np
import pytest

from support.daemon import TIMEOUT, Daemon, wait_until
from support.fingers import Kiosk, rect
from support.programs import BUILD, execute, run_failing

pytest_plugins = ["support.daemon", "support.fingers"]

DESKTOP = 400


def test_only_the_tiles_that_changed_are_sent(kiosk):
    def changes():
        result = kiosk.call("screenshot.changes")
        return result["tiles"], zlib.decompress(kiosk.client.reader.read(result["size"]))

    kiosk.show(rect("dot", [195, 66], [1, 1]))
    tiles, pixels = changes()
    assert (tiles, len(pixels)) == (list(range(16)), 200 * 200 * 4)
    assert changes() == ([], b"")
    kiosk.update("dot", fill="red")
    tiles, pixels = changes()
    assert tiles == [7]
    tile = np.frombuffer(pixels, np.uint8).reshape(64, 8, 4)[:, :, 2::-1]
    assert (tile == kiosk.client.screenshot()[64:128, 192:]).all()


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, number, folder):
        self.env = {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11", "SDL_RENDER_DRIVER": "software"}
        self.env |= {"SDL_FRAMEBUFFER_ACCELERATION": "0", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        self.screen = folder / "Xvfb_screen0"

    def xdotool(self, *words):
        return execute("xdotool", *words, env=self.env).stdout.strip()

    def wait_for(self, x, y, colour):
        def is_there():
            pixels = np.frombuffer(self.screen.read_bytes()[-DESKTOP * DESKTOP * 4 :], np.uint8)
            return tuple(pixels.reshape(DESKTOP, DESKTOP, 4)[y, x, 2::-1]) == colour

        wait_until(is_there)


@pytest.fixture
def desktop(tmp_path):
    options = ["-displayfd", 1, "-screen", 0, f"{DESKTOP}x{DESKTOP}x24", "-fbdir", tmp_path]
    with running("Xvfb", *options, "-noreset", "-extension", "GLX", stdout=subprocess.PIPE) as server:
        yield Desktop(int(server.stdout.readline()), tmp_path)


def next_events(kiosk, count):
    events = [kiosk.client.event() for _ in range(count)]
    return [event["params"] | {"event": event["method"]} for event in events]


def use_the_window(desktop, kiosk):
    kiosk.show(rect("ok", [0, 0], [100, 100], fill="red", pressed={"fill": "lime"}), background="blue")
    desktop.wait_for(101, 101, (255, 0, 0))
    window = desktop.xdotool("search", "--name", "^rasterd$")
    desktop.xdotool("windowmove", window, 0, 0, "windowsize", window, 400, 400, "windowfocus", window)
    desktop.wait_for(395, 395, (0, 0, 255))

    desktop.xdotool("mousemove", 60, 150, "mousedown", 1)
    desktop.wait_for(10, 10, (0, 255, 0))
    desktop.xdotool("mousemove", 160, 150, "mouseup", 1)
    assert [(event["event"], event["id"], event["x"], event["y"]) for event in next_events(kiosk, 4)] == [
        ("press", "ok", 30.5, 75.5),
        *[(name, "ok", 80.5, 75.5) for name in ("drag", "release", "tap")],
    ]

    kiosk.call("subscribe", events=["key", "pointer"])
    desktop.xdotool("click", 5, "key", "Return", "q", "ctrl+c")
    wheel, *keys = next_events(kiosk, 9)
    assert (wheel["dy"], wheel["x"]) == (15, 80)
    assert [(key["key"], key["modifiers"]) for key in keys if key["action"] == "down"] == [
        *[("Return", []), ("q", []), ("Control_L", []), ("c", ["control"])]
    ]


def test_the_window_shows_a_forwarded_daemon_takes_input_and_outlasts_a_restart(desktop):
    with tempfile.TemporaryDirectory(prefix="rasterd-") as folder, contextlib.ExitStack() as stack:
        # Like ssh, socat passes no descriptors, and accepts connections while there is no daemon.
        path, near = f"{folder}/kiosk", f"{folder}/forwarded"
        stack.enter_context(running("socat", f"UNIX-LISTEN:{near},fork", f"UNIX-CONNECT:{path}"))
        preview = stack.enter_context(
            running(BUILD / "rasterd-preview", "--socket", near, env=os.environ | desktop.env)
        )
        with Daemon(size=(200, 200), path=path) as daemon:
            use_the_window(desktop, Kiosk(daemon))
        desktop.wait_for(395, 395, (0, 0, 80))
        with Daemon(size=(100, 50), path=path) as daemon:
            Kiosk(daemon).show(background="yellow")
            desktop.wait_for(200, 200, (255, 255, 0))
        preview.terminate()
        assert preview.wait(TIMEOUT) == 0


def test_mistakes():
    assert "unknown argument kiosk" in run_failing("rasterd-preview", "kiosk")
    assert "cannot open a window" in run_failing(
        "rasterd-preview", env={"SDL_VIDEODRIVER": "x11", "DISPLAY": ""}
    )
