"""Small SVG files, and pictures of what they should draw."""

import numpy as np

from support.pictures import render

SIZE = 40
WHITE, BLACK, GREEN, BLUE, RED = (255, 255, 255), (0, 0, 0), (0, 128, 0), (0, 0, 255), (255, 0, 0)
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
# Most cases draw this square, in green, by some roundabout way.
SQUARE = 'x="10" y="10" width="20" height="20"'
COVER = 'width="40" height="40" fill="green"'


def document(body, root='viewBox="0 0 40 40"'):
    return f"<svg {NAMESPACES} {root}>{body}</svg>"


def scene(**image):
    return {"background": "white", "children": [{"type": "image", "id": "s", "src": "a.svg"} | image]}


def draw_file(content, size=(SIZE, SIZE)):
    content = content.encode() if isinstance(content, str) else content
    return render(scene(size=size), files={"a.svg": content}, size=size)


def draw(body):
    return draw_file(document(body))


def boxes(*rectangles):
    """A white picture with each (x, y, width, height, colour) painted on it."""
    picture = np.full((SIZE, SIZE, 3), 255)
    for x, y, width, height, color in rectangles:
        picture[y : y + height, x : x + width] = color
    return picture


GREEN_SQUARE = boxes((10, 10, 20, 20, GREEN))
