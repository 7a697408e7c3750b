"""Meshes, made and remade with numpy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
TAU = 2 * np.pi
ATTRIBUTES = ("positions", "normals", "uvs", "colors")


@dataclass(frozen=True)
class Mesh:
    """Each array has a row for each vertex, except `indices`, which has one for each primitive."""

    positions: Array
    normals: Array | None = None
    uvs: Array | None = None
    colors: Array | None = None
    indices: Array | None = None
    primitive: str = "triangles"

    def attributes(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in ATTRIBUTES if getattr(self, name) is not None}

    def primitives(self) -> Array:
        assert self.indices is not None
        return self.indices


def columns(*values: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(*values), axis=-1)


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return result


def rainbow(phase: ArrayLike, alpha: ArrayLike = 1) -> Array:
    red, green, blue = (0.6 + 0.38 * np.cos(TAU * (np.asarray(phase) - third / 3)) for third in range(3))
    return columns(red, green, blue, alpha)


def waves(rng: Generator, points: Array, octaves: int) -> Array:
    """Smooth noise of about -1..1, whose largest features are about 2 long."""
    total = np.zeros(points.shape[:-1])
    for octave in range(octaves):
        for direction in unit(rng.normal(size=(3, points.shape[-1]))):
            total += np.sin(points @ direction * 2.5 * 2**octave + rng.uniform(0, TAU)) * 0.35 * 0.5**octave
    return total


def surface(shape: Callable[[Array, Array], Array], across: int, down: int) -> Mesh:
    """A grid of quads over (u, v) in 0..1. From the front, u runs right and v runs down."""
    u, v = np.meshgrid(np.linspace(0, 1, across + 1), np.linspace(0, 1, down + 1))
    points = shape(u, v)
    normals = unit(np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1)))
    corner = (np.arange(down)[:, None] * (across + 1) + np.arange(across)).ravel()
    below = corner + across + 1
    indices = columns(corner, below, corner + 1, corner + 1, below, below + 1).reshape(-1, 3)
    return Mesh(points.reshape(-1, 3), normals.reshape(-1, 3), columns(u, v).reshape(-1, 2), indices=indices)


def revolve(u: Array, radius: ArrayLike, height: ArrayLike) -> Array:
    return columns(np.sin(TAU * u) * radius, height, np.cos(TAU * u) * radius)


def globe(u: Array, v: Array) -> Array:
    latitude = np.pi * np.clip(v, 1e-4, 1 - 1e-4)  # the poles need normals too
    return revolve(u, np.sin(latitude), np.cos(latitude))


def sphere(steps: int) -> Mesh:
    return surface(globe, 2 * steps, steps)


def rock(rng: Generator, triangles: int) -> Mesh:
    def shape(u: Array, v: Array) -> Array:
        points = globe(u, v)
        result: Array = points * (1 + 0.22 * waves(rng, points, 6))[..., None]
        return result

    steps = round(np.sqrt(triangles / 4))
    return surface(shape, 2 * steps, steps)


def torus(around: int, tube: float = 0.35) -> Mesh:
    def shape(u: Array, v: Array) -> Array:
        return revolve(u, 1 + tube * np.sin(TAU * v), tube * np.cos(TAU * v))

    return surface(shape, around, around // 2)


def tube(sides: int) -> Mesh:
    """Of radius 1, from y = -1 to 1, with open ends."""
    return surface(lambda u, v: revolve(u, 1, 1 - 2 * v), sides, 1)


def sheet(steps: int = 1) -> Mesh:
    """From -1 to 1 in x and y, facing +z."""
    return surface(lambda u, v: columns(2 * u - 1, 1 - 2 * v, 0), steps, steps)


def rotation(axis: int, degrees: float) -> Array:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.array([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]])
    return np.roll(matrix, axis, axis=(0, 1))


def moved(mesh: Mesh, offset: ArrayLike = 0, scale: ArrayLike = 1, turn: Array | None = None) -> Mesh:
    matrix = np.eye(3) if turn is None else turn
    normals = None if mesh.normals is None else unit(mesh.normals / scale @ matrix.T)
    return replace(mesh, positions=mesh.positions * scale @ matrix.T + offset, normals=normals)


def merged(meshes: Sequence[Mesh]) -> Mesh:
    parts = [mesh.attributes() for mesh in meshes]
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes[:-1]])
    indices = np.concatenate([mesh.primitives() + start for mesh, start in zip(meshes, starts, strict=True)])
    return Mesh(**arrays, indices=indices, primitive=meshes[0].primitive)


def scattered(mesh: Mesh, offsets: Array, scales: Array) -> Mesh:
    """One mesh that holds a copy for each offset."""
    count, size = len(offsets), len(mesh.positions)
    arrays = {name: np.tile(values, (count, 1)) for name, values in mesh.attributes().items()}
    arrays["positions"] = (mesh.positions * scales[:, None, None] + offsets[:, None]).reshape(-1, 3)
    indices = mesh.primitives() + np.arange(count)[:, None, None] * size
    return Mesh(**arrays, indices=indices.reshape(-1, indices.shape[-1]), primitive=mesh.primitive)


def box(steps: int = 1) -> Mesh:
    face = moved(sheet(steps), (0, 0, 1))
    turns = [rotation(1, 90 * quarter) for quarter in range(4)] + [rotation(0, 90), rotation(0, -90)]
    return merged([moved(face, turn=turn) for turn in turns])


def ground(half_width: float, repeats: float, steps: int = 1) -> Mesh:
    return tiled(moved(sheet(steps), scale=half_width, turn=rotation(0, -90)), repeats)


def tiled(mesh: Mesh, repeats: float) -> Mesh:
    """Scales the texture coordinates about the middle of the picture."""
    assert mesh.uvs is not None
    return replace(mesh, uvs=(mesh.uvs - 0.5) * repeats + 0.5)


def soup(mesh: Mesh) -> Mesh:
    """As an STL file holds it: no indices, and each triangle's normal at its three corners."""
    corners = mesh.positions[mesh.primitives()]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    return Mesh(corners.reshape(-1, 3), np.repeat(normals, 3, axis=0))


def shuffled(rng: Generator, mesh: Mesh) -> Mesh:
    order = rng.permutation(len(mesh.positions))
    arrays = {name: values[order] for name, values in mesh.attributes().items()}
    indices = rng.permutation(np.argsort(order)[mesh.primitives()])
    return Mesh(**arrays, indices=indices, primitive=mesh.primitive)


def wireframe(mesh: Mesh) -> Mesh:
    pairs = np.sort(mesh.primitives()[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    return replace(mesh, indices=np.unique(pairs, axis=0), primitive="lines")
