"""A model file as a scene. Assimp reads it, and writes GLB, whose arrays are ours."""

import io
import json
import struct
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from bench.geometry import Array, Mesh
from bench.programs import run
from bench.scene import Json, Scene, group, node, spin
from bench.scenes.objects import GLOSS, studio

ATTRIBUTES = {"POSITION": "positions", "NORMAL": "normals", "TEXCOORD_0": "uvs", "COLOR_0": "colors"}
COMPONENT_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
MODES = {0: "points", 1: "lines", 4: "triangles"}
WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}


class Model:
    def __init__(self, path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            converted = Path(folder) / "model.glb"
            run("assimp", "export", path.resolve(), converted, "-fglb2", "-tri", "-ptv")
            data = converted.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.gltf: Json = json.loads(data[20 : 20 + length])
        self.binary = memoryview(data)[28 + length :]
        self.folder = path.parent

    def view(self, index: int) -> memoryview:
        view = self.gltf["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def array(self, index: int) -> Array:
        accessor = self.gltf["accessors"][index]
        width = COMPONENT_COUNTS[accessor["type"]]
        data = self.view(accessor["bufferView"])[accessor.get("byteOffset", 0) :]
        values = np.frombuffer(data, COMPONENT_TYPES[accessor["componentType"]], accessor["count"] * width)
        return values.reshape(-1, width)

    def mesh(self, part: Json) -> Mesh:
        present = ATTRIBUTES.keys() & part["attributes"].keys()
        arrays = {ATTRIBUTES[name]: self.array(part["attributes"][name]) for name in present}
        if not np.any(arrays.get("normals", 0)):  # many STL files leave them zero
            arrays.pop("normals", None)
        return Mesh(**arrays, indices=self.array(part["indices"]), primitive=MODES[part.get("mode", 4)])

    def texture(self, scene: Scene, index: int) -> str:
        texture = self.gltf["textures"][index]
        image = self.gltf["images"][texture["source"]]
        source = self.folder / image["uri"] if "uri" in image else io.BytesIO(self.view(image["bufferView"]))
        wrap = WRAPS[self.gltf["samplers"][texture["sampler"]].get("wrapS", 10497)]
        return scene.texture(np.asarray(Image.open(source).convert("RGBA")) / 255, wrap=wrap)

    def material(self, scene: Scene, source: Json, textures: dict[int, str]) -> str:
        base = source.get("pbrMetallicRoughness", {})
        mode = source.get("alphaMode")
        properties: Json = {
            "diffuse": np.clip(base.get("baseColorFactor", (1, 1, 1, 1)), 0, 1),
            "cull": "none" if source.get("doubleSided") else "back",
            "blend": "alpha" if mode == "BLEND" else "none",
        }
        if mode == "MASK":
            properties["alpha_cutoff"] = source.get("alphaCutoff", 0.5)
        if "baseColorTexture" in base:
            index = base["baseColorTexture"]["index"]
            if index not in textures:
                textures[index] = self.texture(scene, index)
            properties["texture"] = textures[index]
        return scene.material(**properties, **GLOSS)


def model_scene(path: Path) -> Scene:
    """The model on a turntable, with its base colours and their textures."""
    model, scene = Model(path), studio()
    textures: dict[int, str] = {}
    materials = [model.material(scene, source, textures) for source in model.gltf["materials"]]
    parts = [
        (model.mesh(part), part["material"]) for mesh in model.gltf["meshes"] for part in mesh["primitives"]
    ]
    points = np.concatenate([mesh.positions for mesh, _ in parts])
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    scale = 1.3 / float(np.linalg.norm(points - center, axis=1).max())
    nodes = [node(scene.mesh(mesh), materials[material]) for mesh, material in parts]
    return scene.add(group(group(*nodes, position=-center), scale=scale, animate=spin()))
