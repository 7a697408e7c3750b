"""Writes a mesh in each format that a model may have."""

import json
import struct

import numpy as np

from bench.geometry import Array, Mesh, columns
from bench.scene import Json
from bench.survey.table import plain

FLOAT, UNSIGNED_BYTE, UNSIGNED_INT = 5126, 5121, 5125


def glb(mesh: Mesh, bends: bool = False) -> bytes:
    """One that `bends` has two joints and a morph target, and a clip that moves both."""
    data, views, accessors = bytearray(), [], []

    def accessor(values: Array, kind: str, component: int = FLOAT) -> int:
        raw = values.astype({FLOAT: "<f4", UNSIGNED_BYTE: "u1", UNSIGNED_INT: "<u4"}[component]).tobytes()
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(raw)})
        bounds = {"min": np.atleast_1d(values.min(0)), "max": np.atleast_1d(values.max(0))}
        accessors.append(
            {"bufferView": len(views) - 1, "componentType": component, "count": len(values), "type": kind}
            | bounds
        )
        data.extend(raw)
        return len(accessors) - 1

    names = {"positions": ("POSITION", "VEC3"), "normals": ("NORMAL", "VEC3"), "uvs": ("TEXCOORD_0", "VEC2")}
    attributes = {
        names[name][0]: accessor(values, names[name][1]) for name, values in mesh.attributes().items()
    }
    primitive: Json = {
        "attributes": attributes,
        "indices": accessor(mesh.primitives().ravel(), "SCALAR", UNSIGNED_INT),
    }
    document: Json = {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}
    if bends:
        top = (mesh.positions[:, 1] / 2 + 0.5).clip(0, 1)
        attributes["JOINTS_0"] = accessor(columns(0 * top, 1, 0, 0), "VEC4", UNSIGNED_BYTE)
        attributes["WEIGHTS_0"] = accessor(columns(1 - top, top, 0, 0), "VEC4")
        primitive["targets"] = [{"POSITION": accessor(mesh.positions / 4, "VEC3")}]
        times = accessor(np.array([0.0, 1]), "SCALAR")
        moves = accessor(np.array([[0.0, 0, 0], [1, 0, 0]]), "VEC3")
        targets = [{"node": 2, "path": "translation"}, {"node": 0, "path": "weights"}]
        clip = {
            "samplers": [{"input": times, "output": output} for output in (moves, times)],
            "channels": [{"sampler": index, "target": target} for index, target in enumerate(targets)],
        }
        document |= {"nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {}], "scenes": [{"nodes": [0, 1]}]}
        document |= {"skins": [{"joints": [1, 2]}], "animations": [clip]}
    document |= {"meshes": [{"primitives": [primitive]}], "buffers": [{"byteLength": len(data)}]}
    text = json.dumps(plain(document | {"bufferViews": views, "accessors": accessors})).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def lines(form: str, rows: Array) -> bytes:
    return "".join(form % tuple(row) for row in rows.tolist()).encode()


def obj(mesh: Mesh) -> bytes:
    return lines("v %.6f %.6f %.6f\n", mesh.positions) + lines("f %d %d %d\n", mesh.primitives() + 1)


def binary_stl(mesh: Mesh) -> bytes:
    records = np.zeros(
        len(mesh.primitives()), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")]
    )
    records["corners"] = mesh.positions[mesh.primitives()]
    return struct.pack("<80xI", len(records)) + records.tobytes()


def text_stl(mesh: Mesh) -> bytes:
    facet = "facet normal 0 0 0\nouter loop\n" + "vertex %.6f %.6f %.6f\n" * 3 + "endloop\nendfacet\n"
    return (
        b"solid rock\n" + lines(facet, mesh.positions[mesh.primitives()].reshape(-1, 9)) + b"endsolid rock\n"
    )


def ply_header(mesh: Mesh, form: str) -> bytes:
    vertex = f"element vertex {len(mesh.positions)}\n" + "".join(f"property float {axis}\n" for axis in "xyz")
    face = f"element face {len(mesh.primitives())}\nproperty list uchar int vertex_indices\n"
    return f"ply\nformat {form} 1.0\n{vertex}{face}end_header\n".encode()


def binary_ply(mesh: Mesh) -> bytes:
    faces = np.zeros(len(mesh.primitives()), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, mesh.primitives()
    return ply_header(mesh, "binary_little_endian") + mesh.positions.astype("<f4").tobytes() + faces.tobytes()


def text_ply(mesh: Mesh) -> bytes:
    return (
        ply_header(mesh, "ascii")
        + lines("%.6f %.6f %.6f\n", mesh.positions)
        + lines("3 %d %d %d\n", mesh.primitives())
    )
