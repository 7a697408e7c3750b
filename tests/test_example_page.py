"""The kiosk page in examples/."""

import numpy as np

from support.pictures import read_picture, render_file
from support.programs import ROOT, run

SCENE = ROOT / "examples/page/scene.json"


def test_it_renders_without_warnings_as_the_docs_show_it(tmp_path):
    result = run("rasterctl", "render", SCENE, "-o", tmp_path / "out.png", "--size", "1280x720", "--time", 2)
    assert result.stderr == ""
    # Other versions of the fonts may move some letters.
    difference = np.abs(read_picture(tmp_path / "out.png") - read_picture(ROOT / "docs/page.png"))
    assert (difference.max(axis=-1) > 32).mean() < 0.02


def test_it_moves():
    assert (render_file(SCENE, size=(320, 180), time=2) != render_file(SCENE, size=(320, 180), time=3)).any()
