"""The tree of a view, walked with OpenGL's matrix stack."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.classic.gl import current_matrix, floats, gl, load, multiply
from bench.classic.properties import Properties
from bench.geometry import Array, unit
from bench.scene import Json

SHARED = {"type", "id", "children", "animate", "material", "visible", "node"} | {
    *("position", "look_at", "up", "quaternion", "axis", "angle", "rotation", "scale", "matrix")
}


@dataclass
class Placed:
    kind: str
    own: Json  # the properties that only its type has
    matrix: Array
    material: str | None


def animated(node: Json, time: float) -> Json:
    """Linear and endless animations, of properties that are 0 unless they are given."""
    values = {}
    for name, animation in node.get("animate", {}).items():
        with Properties(animation) as get:
            assert get("repeat") == "forever"
            start: Any = np.array(node.get(name, 0))
            values[name] = start + (get("to") - start) * (time / get("duration") % 1)
    return node | values


def look_at(backward: Array, up: Array) -> Array:
    right = unit(np.cross(up, backward))
    turn = np.eye(4)
    turn[:3, :3] = np.transpose([right, np.cross(unit(backward), right), unit(backward)])
    return turn


def transform(get: Properties) -> None:
    position = floats(get("position", (0, 0, 0)))
    gl.Translatef(*position.tolist())
    if get("look_at") is not None:
        multiply(look_at(position - get("look_at"), floats(get("up", (0, 1, 0)))))
    *axis, w = floats(get("quaternion", (0, 0, 0, 1))).tolist()
    gl.Rotatef(float(np.degrees(2 * np.arctan2(np.linalg.norm(axis), w))), *axis)
    gl.Rotatef(get.number("angle", 0), *floats(get("axis", (0, 1, 0))).tolist())
    for index in (2, 1, 0):
        gl.Rotatef(float(get("rotation", (0, 0, 0))[index]), *np.eye(3)[index].tolist())
    gl.Scalef(*(np.ones(3) * get("scale", 1)).tolist())
    gl.MultMatrixf(floats(get("matrix", np.eye(4))))


def by_id(nodes: list[Json]) -> Iterator[tuple[str, Json]]:
    for node in nodes:
        if "id" in node:
            yield node["id"], node
        yield from by_id(node.get("children", []))


def walk(
    nodes: list[Json], originals: Json, time: float, parent: Array, material: str | None = None
) -> Iterator[Placed]:
    for node in nodes:
        if not node.get("visible", True):
            continue
        load(parent)
        transform(Properties(animated(node, time)))
        own = {name: value for name, value in node.items() if name not in SHARED}
        placed = Placed(node["type"], own, current_matrix(), node.get("material", material))
        yield placed
        used = [originals[node["node"]]] if node["type"] == "use" else []
        yield from walk([*used, *node.get("children", [])], originals, time, placed.matrix, placed.material)


def project(get: Properties, aspect: float) -> None:
    """Multiplies the current matrix by a camera's projection."""
    kind, near, far = get("projection", "perspective"), get("near", 0.1), get("far", 1000)
    is_parallel = kind in ("orthographic", "oblique")
    top = get("height", 2) / 2 if is_parallel else near * np.tan(np.radians(get("fov", 45)) / 2)
    window = get("window", (-top * aspect, top * aspect, -top, top))
    (gl.Ortho if is_parallel else gl.Frustum)(*map(ctypes.c_double, (*window, near, far)))
    if kind == "oblique":
        angle = np.radians(get("oblique_angle", 45))
        shift = get("oblique_scale", 0.5) * np.array([np.cos(angle), np.sin(angle)])
        shear = np.eye(4)
        shear[:2, 2], shear[:2, 3] = -shift, -shift * get("oblique_distance", 0)
        shear[3, 0] = 1e-12  # without it, Mesa misplaces clip planes
        multiply(shear)
