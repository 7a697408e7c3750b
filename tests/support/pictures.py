"""Pictures are numpy arrays of int, indexed [y, x, channel], with channels red, green and blue."""

import json
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from support.programs import run


def read_picture(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def render_file(path, *arguments, size=(64, 64), time=0, env=None):
    """What `rasterctl render` draws."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "out.png"
        options = ["-o", output, "--size", f"{size[0]}x{size[1]}", "--time", time]
        run("rasterctl", "render", path, *options, *arguments, env=env)
        return read_picture(output)


def render(scene, *arguments, files=None, **options):
    """Draws a scene given as a dict. `files` maps the names that it uses to their bytes."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (files or {}).items():
            (Path(folder) / name).write_bytes(content)
        path = Path(folder) / "scene.json"
        path.write_text(json.dumps(scene))
        return render_file(path, *arguments, **options)


def assert_alike(actual, expected, levels=0):
    """Every channel is within `levels` of `expected`, which is a picture or one colour."""
    difference = np.abs(actual - expected).max(axis=-1)
    wrong = np.argwhere(difference > levels)
    assert len(wrong) == 0, (
        f"{len(wrong)} pixels differ by up to {difference.max()} levels, the first at [y, x] = {wrong[0]}"
    )
