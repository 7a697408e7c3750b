"""A headless daemon with several outputs, whose buffers a test can see: tests/watched.c."""

import signal
import tempfile
from pathlib import Path

import numpy as np

from support.daemon import Daemon, wait_until
from support.programs import BUILD

RED, LIME, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def sections(outputs, display):
    """`second` and `third` are the outputs headless-2 and headless-3."""
    names = {"first": "headless", "second": "headless-2", "third": "headless-3"}
    parts = {"display": display} | {f"output {names[name]}": keys for name, keys in outputs.items()}
    return "".join(
        f"[{title}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())
        for title, keys in parts.items()
    )


def colours(picture):
    return {tuple(colour) for colour in np.unique(picture.reshape(-1, 3), axis=0).tolist()}


class Screens(Daemon):
    def __init__(self, size=(160, 96), env=None, display=None, **outputs):
        self.files = tempfile.TemporaryDirectory(prefix="rasterd-")
        self.watched = Path(self.files.name)
        self.config = self.watched / "rasterd.conf"
        self.config.write_text(sections(outputs, display or {}))
        env = {"WATCHED": self.watched} | (env or {})
        super().__init__("--config", self.config, size=size, env=env, program=BUILD / "rasterd-watched")
        self.client = self.connect()
        self.call = self.client.call

    def discard(self):
        super().discard()
        self.files.cleanup()

    def reload(self, until, display=None, **outputs):
        """Waits for `until` to hold for the outputs."""
        self.config.write_text(sections(outputs, display or {}))
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: until(self.outputs()))

    def outputs(self):
        return {output["name"]: output for output in self.call("output.list")["outputs"]}

    def rects(self):
        return [output["rect"] for output in self.outputs().values()]

    def show(self, background, *children, **params):
        scene = {"background": background, "children": children}
        return self.call("scene.set", scene=scene, wait=True, **params)

    def screenshot(self, output=None):
        return self.client.read_pixels(self.call("screenshot", output=output))

    def seen(self, name="headless"):
        """What the display was given, as a viewer sees it."""
        output = self.outputs()[name]
        turns = output["rotation"] // 90
        shape = (output["height"], output["width"])[:: -1 if turns % 2 else 1]
        count = shape[0] * shape[1]
        if output["format"] == "rgb565":
            words = np.fromfile(self.watched / name, "<u2", count).astype(int)
            pixels = np.stack(
                [(words >> shift & most) * 255 // most for shift, most in ((11, 31), (5, 63), (0, 31))], -1
            )
        else:
            pixels = (
                np.fromfile(self.watched / name, np.uint8, count * 4).reshape(-1, 4)[:, 2::-1].astype(int)
            )
        return np.rot90(pixels.reshape(*shape, 3), turns)
