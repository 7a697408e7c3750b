"""Prints kettle.obj: a gooseneck kettle, in centimetres, with an object for each part."""

from itertools import pairwise
from math import cos, hypot, sin, tau

Point = tuple[float, float]
Ring = list[tuple[float, float, float]]


def rounded(corners: list[Point], rounds: int) -> list[Point]:
    """Cuts the corners of a line, again and again."""
    for _ in range(rounds):
        pairs = pairwise(corners)
        cuts = [(x + (u - x) * t, y + (v - y) * t) for (x, y), (u, v) in pairs for t in (0.25, 0.75)]
        corners = [corners[0], *cuts[1:-1], corners[-1]]
    return corners


def circle(sides: int) -> list[Point]:
    return [(cos(tau * side / sides), sin(tau * side / sides)) for side in range(sides)]


def lathe(profile: list[Point], sides: int = 40) -> list[Ring]:
    """Turns radii and heights, from the bottom up, about y."""
    return [[(radius * c, y, radius * s) for c, s in circle(sides)] for radius, y in rounded(profile, 2)]


def tube(spine: list[Point], first: float, last: float) -> list[Ring]:
    """Follows a curve in x and y, from one radius to another, and is closed at both ends."""
    points = rounded(spine, 3)
    rings = []
    for i, (x, y) in enumerate(points):
        (x0, y0), (x1, y1) = points[max(i - 1, 0)], points[min(i + 1, len(points) - 1)]
        radius = first + (last - first) * i / len(points)
        dx, dy = (radius * d / hypot(x1 - x0, y1 - y0) for d in (x1 - x0, y1 - y0))
        rings.append([(x + dy * c, y - dx * c, radius * s) for c, s in circle(16)])
    return [[(*spine[0], 0)] * 16, *rings, [(*spine[-1], 0)] * 16]


PARTS = {
    "base": lathe([(8.7, 0), (8.8, 1.4), (8.2, 1.7), (6, 1.7)], 56),
    "body": lathe([(6.5, 1.7), (8.2, 1.9), (8, 4), (5.8, 13.5), (5.3, 14.6), (4.2, 14.6)], 56),
    "lid": lathe([(4.7, 14.5), (4.8, 15.2), (3.5, 15.6), (0, 15.8)]),
    "knob": lathe([(0.7, 15.7), (0.6, 16.5), (1.7, 17.6), (1.6, 18.3), (0, 18.4)], 24),
    "spout": tube([(-7, 3.8), (-11.6, 3.8), (-11.2, 10), (-12, 15.2), (-15.6, 14.4)], 0.85, 0.42),
    "arm": tube([(5, 13), (9.5, 14.2), (11.6, 14), (12.3, 11.5)], 0.5, 0.5),
    "handle": tube([(12.1, 12.4), (13.1, 9), (14.8, 3.8)], 1.05, 1.4),
}

for name, rings in PARTS.items():
    print("o", name)
    for ring in rings:
        for point in ring:
            print("v", *(f"{round(value, 3):g}" for value in point))
    sides = len(rings[0])
    for start in range(-len(rings) * sides, -sides, sides):
        for side in range(sides):
            here, beside = start + side, start + (side + 1) % sides
            print("f", here, here + sides, beside + sides, beside)
