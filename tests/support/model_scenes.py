"""Looks at models squarely: x and y run from -4 to 4 across a picture of 64 pixels."""

import numpy as np

from support.pictures import render

BLACK, RED, GREEN, BLUE, WHITE = (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
CAMERA = {"type": "camera", "projection": "orthographic", "height": 8, "position": [0, 0, 10]}


def stage(*nodes, materials=None):
    view = {"type": "view3d", "samples": 1, "children": [CAMERA, *nodes]}
    return {"materials": materials, "children": [view]}


def look(content, files=None, seconds=0, materials=None, **properties):
    scene = stage({"type": "model", "src": "model"} | properties, materials=materials)
    return render(scene, files={"model": content} | (files or {}), time=seconds)


def at(picture, x, y):
    return tuple(picture[int(32 - 8 * y), int(32 + 8 * x)])


def quadrants(picture):
    return [at(picture, x, y) for y in (0.5, -0.5) for x in (-0.5, 0.5)]


def extent(picture):
    """Left, right, bottom and top of what is not background."""
    rows, columns = np.nonzero((picture != picture[0, 0]).any(axis=-1))
    return columns.min() / 8 - 4, (columns.max() + 1) / 8 - 4, 4 - (rows.max() + 1) / 8, 4 - rows.min() / 8


def hues(colors):
    """What lit colours were before the lighting."""
    return [tuple(255 * (np.array(color) > max(*color, 60) * 0.7)) for color in colors]
