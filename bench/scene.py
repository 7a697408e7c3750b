"""Builds a scene file with one 3D view, and the files that it names."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from bench.geometry import Array, Mesh

Json = dict[str, Any]
SAMPLES = (1, 4)


def node(mesh: str, material: str, **properties: Any) -> Json:
    return {"type": "mesh", "mesh": mesh, "material": material, **properties}


def group(*children: Json, **properties: Any) -> Json:
    return {"type": "group", "children": children, **properties}


def camera(position: ArrayLike, target: ArrayLike = (0, 0, 0), **properties: Any) -> Json:
    x, y, z = np.subtract(position, target)
    rotation = np.degrees([-np.arctan2(y, np.hypot(x, z)), np.arctan2(x, z), 0])
    return {"type": "camera", "position": position, "rotation": rotation, "near": 0.5, **properties}


def sun(direction: ArrayLike = (-0.5, -0.8, -0.6), color: ArrayLike = (0.9, 0.87, 0.8)) -> Json:
    return {"type": "light", "kind": "directional", "direction": direction, "color": color}


def lamp(position: ArrayLike, color: ArrayLike, attenuation: ArrayLike = (1, 0, 0.02)) -> Json:
    return {
        "type": "light",
        "kind": "point",
        "position": position,
        "color": color,
        "attenuation": attenuation,
    }


def towards(target: ArrayLike, duration: float) -> Json:
    return {"to": target, "duration": duration, "repeat": "forever"}


def spin(duration: float = 12) -> Json:
    return {"rotation": towards((0, 360, 0), duration)}


class Scene:
    """`mesh`, `texture` and `material` each add a resource and return its name."""

    def __init__(self, *nodes: Json, background: str = "#141c28", **view: Any) -> None:
        self.nodes = list(nodes)
        self.background = background
        self.view = view
        self.meshes: Json = {}
        self.textures: Json = {}
        self.materials: Json = {}
        self.numbers = bytearray()
        self.images: dict[str, Image.Image] = {}

    def add(self, *nodes: Json) -> "Scene":
        self.nodes += nodes
        return self

    def array(self, values: Array) -> Json:
        self.numbers += values.tobytes()
        return {"src": "meshes.bin", "offset": len(self.numbers) - values.nbytes, "length": values.nbytes}

    def mesh(self, mesh: Mesh) -> str:
        arrays = {name: values.astype("<f4") for name, values in mesh.attributes().items()}
        if mesh.indices is not None:
            arrays["indices"] = mesh.indices.astype("<u4")
        ranges = {name: self.array(values) for name, values in arrays.items()}
        return _register(self.meshes, "mesh", {"primitive": mesh.primitive, **ranges})

    def texture(self, rgba: Array, **properties: Any) -> str:
        file = f"texture{len(self.textures)}.png"
        self.images[file] = Image.fromarray((rgba * 255 + 0.5).astype(np.uint8))
        return _register(self.textures, "texture", {"src": file, **properties})

    def material(self, **properties: Any) -> str:
        return _register(self.materials, "material", properties)

    def save(self, folder: Path) -> dict[int, Path]:
        """Returns a scene file for each number of samples."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "meshes.bin").write_bytes(self.numbers)
        for file, image in self.images.items():
            image.save(folder / file, compress_level=1)
        paths = {samples: folder / f"{samples}x.json" for samples in SAMPLES}
        for samples, path in paths.items():
            document = {
                "background": self.background,
                "meshes": self.meshes,
                "textures": self.textures,
                "materials": self.materials,
                "children": [{"type": "view3d", "samples": samples, **self.view, "children": self.nodes}],
            }
            path.write_text(json.dumps(document, default=lambda value: value.tolist()))
        return paths


def _register(resources: Json, kind: str, description: Json) -> str:
    name = f"{kind}{len(resources)}"
    resources[name] = description
    return name
