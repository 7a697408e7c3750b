"""A scene that needs all that must be installed: fonts, and both decoders."""

import json

from PIL import Image

from support.model_files import binary_stl
from support.pictures import assert_alike

SAMPLER_SIZE = (640, 480)
SCENE = {
    "background": "navy",
    "children": [
        {"type": "rect", "size": [320, 240], "fill": "gold"},
        {"type": "image", "src": "logo.png", "position": [320, 0], "size": [320, 240]},
        {"type": "text", "text": "Gate", "position": [20, 300], "font_size": 100, "fill": "white"},
        {
            "type": "view3d",
            "position": [320, 240],
            "size": [320, 240],
            "children": [{"type": "model", "src": "part.stl"}],
        },
    ],
}


def write_sampler(folder):
    Image.new("RGB", (4, 3), (10, 120, 230)).save(folder / "logo.png")
    (folder / "part.stl").write_bytes(binary_stl([[[-1, -1, 0], [1, -1, 0], [0, 1, 0]]]))
    (folder / "sampler.json").write_text(json.dumps(SCENE))
    return folder / "sampler.json"


def assert_is_sampler(picture):
    assert_alike(picture[:240, :320], [255, 215, 0])
    assert_alike(picture[:240, 320:], [10, 120, 230])
    for quarter in picture[240:, :320], picture[240:, 320:]:
        assert 0.03 < (quarter != [0, 0, 128]).any(axis=-1).mean() < 0.6
