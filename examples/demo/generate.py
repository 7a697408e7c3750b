#!/usr/bin/python3
"""Writes the demo's meshes and textures into a folder, with a copy of scene.json beside them."""

import argparse
import itertools
import math
import random
import shutil
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Vector = Sequence[float]
# A function of u and v, which run from 0 to 1.
Field = Callable[[float, float], Vector]


def mix(a: Vector, b: Vector, share: float) -> Vector:
    return [x + (y - x) * share for x, y in zip(a, b, strict=True)]


def direction(start: Vector, end: Vector) -> Vector:
    return [(y - x) / math.dist(start, end) for x, y in zip(start, end, strict=True)]


def cross(a: Vector, b: Vector) -> Vector:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def smoothstep(low: float, high: float, value: float) -> float:
    t = min(max((value - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


def write_array(path: Path, rows: Iterable[Vector], kind: str = "f") -> None:
    """Little-endian float32 ("f") or uint32 ("I"), which is what a mesh's `src` holds."""
    numbers = [number for row in rows for number in row]
    path.write_bytes(struct.pack(f"<{len(numbers)}{kind}", *numbers))


def write_surface(stem: Path, columns: int, rows: int, **attributes: Field) -> None:
    """A grid of triangles, with one file for each attribute and one for the indices."""
    grid = [(x / columns, y / rows) for y in range(rows + 1) for x in range(columns + 1)]
    for name, field in attributes.items():
        write_array(stem.with_suffix(f".{name}"), itertools.starmap(field, grid))
    pitch = columns + 1
    corners = (y * pitch + x for y in range(rows) for x in range(columns))
    quads = ((i, i + pitch, i + 1, i + 1, i + pitch, i + pitch + 1) for i in corners)
    write_array(stem.with_suffix(".indices"), quads, "I")


def write_png(path: Path, size: int, rgba: Field) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    centres = [(i + 0.5) / size for i in range(size)]
    rows = (b"\0" + bytes(round(255 * channel) for u in centres for channel in rgba(u, v)) for v in centres)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(rows)))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


def knot_spine(u: float) -> Vector:
    angle = u * math.tau
    radius = 1.02 + 0.46 * math.cos(3 * angle)
    return [radius * math.sin(2 * angle), radius * math.cos(2 * angle), 0.56 * math.sin(3 * angle)]


def knot_normal(u: float, v: float) -> Vector:
    along = direction(knot_spine(u - 1e-4), knot_spine(u + 1e-4))
    side = direction([0, 0, 0], cross(along, [0, 0, 1]))
    return [
        a * math.cos(v * math.tau) + b * math.sin(v * math.tau)
        for a, b in zip(side, cross(along, side), strict=True)
    ]


def knot_position(u: float, v: float) -> Vector:
    return [p + 0.3 * n for p, n in zip(knot_spine(u), knot_normal(u, v), strict=True)]


def enamel(u: float, v: float) -> Vector:
    """Spiral bands of porcelain and blue, with a gold wire between them."""
    band = abs((u + v) % 1 - 0.5) * 2
    blue = mix([0.10, 0.62, 0.86], [0.06, 0.30, 0.70], smoothstep(0, 0.3, band))
    color = mix(blue, [1.0, 0.76, 0.30], smoothstep(0.29, 0.31, band))
    return [*mix(color, [0.98, 0.97, 0.95], smoothstep(0.41, 0.43, band)), 1]


def glow(u: float, v: float) -> Vector:
    distance = 2 * math.hypot(u - 0.5, v - 0.5)
    return [1, 1, 1, min(1, 1.3 * smoothstep(1, 0, distance) / (1 + 30 * distance**2))]


def sky_color(u: float, v: float) -> Vector:
    """Dusk, mirrored about the horizon for the floor to reflect."""
    height = abs(v - 0.5) * 2
    horizon = mix([0.10, 0.36, 0.55], [0.55, 0.17, 0.42], smoothstep(0.25, 0.75, u))
    night = mix([0.015, 0.02, 0.06], [0.07, 0.08, 0.22], math.exp(-3 * height))
    return [*mix(night, horizon, math.exp(-9 * height)), 1]


def sphere(u: float, v: float) -> Vector:
    ring = math.sin(v * math.pi)
    return [ring * math.sin(u * math.tau), math.cos(v * math.pi), ring * math.cos(u * math.tau)]


def write_crystal(folder: Path) -> None:
    """An icosahedron, as faces and as edges. With no normals, the faces are lit flat."""
    golden = (1 + math.sqrt(5)) / 2
    rectangle = [[0, a, b * golden] for a in (-1, 1) for b in (-1, 1)]
    points = [point[i:] + point[:i] for point in rectangle for i in range(3)]
    edges = [pair for pair in itertools.combinations(points, 2) if math.dist(*pair) < 2.1]
    corners: list[Vector] = []
    for a, b, c in itertools.combinations(points, 3):
        if (a, b) in edges and (a, c) in edges and (b, c) in edges:
            faces_out = sum(x * y for x, y in zip(a, cross(b, c), strict=True)) > 0
            corners += [a, b, c] if faces_out else [a, c, b]
    write_array(folder / "crystal.positions", corners)
    write_array(folder / "edges.positions", itertools.chain(*edges))


def write_orbit(folder: Path) -> None:
    """A circle of lines that fades away behind the light at its head."""
    ends = [(i + end) / 160 for i in range(160) for end in (0, 1)]
    write_array(folder / "orbit.positions", (sphere(u, 0.5) for u in ends))
    write_array(folder / "orbit.colors", ([1, 1, 1, 0.12 + 0.88 * u**2] for u in ends))


def write_grid(folder: Path) -> None:
    """The joints of the floor, which fade with distance."""
    corners = [(x + 0.5, z) for x in range(-24, 24) for z in range(-20, 6)]
    ends = [end for x, z in corners for end in ([x, 0, z], [x + 1, 0, z], [x, 0, z], [x, 0, z + 1])]
    write_array(folder / "grid.positions", ends)
    write_array(folder / "grid.colors", ([0.5, 0.6, 1, 0.2 * smoothstep(-20, 4, z)] for _, _, z in ends))


def write_stars(folder: Path) -> None:
    chance = random.Random(1)
    stars = [[chance.uniform(-60, 60), chance.uniform(4, 30), 0] for _ in range(500)]
    write_array(folder / "stars.positions", stars)
    write_array(folder / "stars.colors", ([0.8, 0.9, 1, 0.1 + 0.8 * chance.random() ** 3] for _ in stars))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    write_surface(
        folder / "knot",
        400,
        40,
        positions=knot_position,
        normals=knot_normal,
        uvs=lambda u, v: [15 * u, 2 * v],
    )
    write_surface(
        folder / "floor",
        8,
        32,
        positions=lambda u, v: [120 * u - 60, 0, 60 * v - 30],
        colors=lambda u, v: [1, 1, 1, smoothstep(0, 0.8, v)],
    )
    write_surface(
        folder / "sky", 32, 96, positions=lambda u, v: [160 * u - 80, 40 - 80 * v, 0], colors=sky_color
    )
    write_surface(folder / "bulb", 16, 8, positions=sphere)
    write_crystal(folder)
    write_orbit(folder)
    write_grid(folder)
    write_stars(folder)
    write_png(folder / "enamel.png", 256, enamel)
    write_png(folder / "glow.png", 128, glow)
    shutil.copyfile(Path(__file__).with_name("scene.json"), folder / "scene.json")


if __name__ == "__main__":
    main()
