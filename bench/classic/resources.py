"""Meshes and textures, from a scene file into buffers and texture objects."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from bench.classic.gl import GL, floats, generate, gl
from bench.classic.properties import Properties
from bench.geometry import Array
from bench.scene import Json

TYPES = {"float32": "<f4", "uint32": "<u4", "uint8": "u1"}
CHANNELS = {"rgba": 4, "rgb": 3, "luminance_alpha": 2, "luminance": 1}
WRAPS = {"repeat": "repeat", "clamp": "clamp_to_edge", "mirror": "mirrored_repeat"}


def read_array(value: Any, folder: Path, width: int, kind: str = "float32") -> Array:
    if isinstance(value, list):
        return np.array(value, TYPES[kind]).reshape(-1, width)
    with Properties(value) as get:
        data = (folder / get("src")).read_bytes()[get("offset", 0) :][: get("length")]
    return np.frombuffer(data, TYPES[kind]).reshape(-1, width)


def fill_buffer(target: int, values: Array) -> None:
    gl.BindBuffer(target, generate("Buffers"))
    gl.BufferData(target, ctypes.c_size_t(values.nbytes), np.ascontiguousarray(values), GL.STATIC_DRAW)


class Mesh:
    def __init__(self, description: Json, folder: Path) -> None:
        widths = {"positions": 3, "normals": 3, "uvs": 2, "uvws": 3, "colors": 4, "face_colors": 4}
        with Properties(description) as get:
            self.arrays = {name: read_array(get(name), folder, widths[name]) for name in widths if get(name)}
            self.faces = get("faces")
            self.mode = GL[get("primitive", "polygon" if self.faces else "triangles")]
            indices = np.arange(len(self.arrays["positions"]), dtype=np.uint32)
            if listed := get("indices", [index for face in self.faces or [] for index in face]):
                indices = read_array(listed, folder, 1, "uint32")
        used = self.arrays["positions"][indices.ravel()]
        self.center = (used.min(axis=0) + used.max(axis=0)) / 2
        self.colors = self.arrays.get("colors", self.arrays.get("face_colors"))
        self.runs = [len(face) for face in self.faces] if self.faces else [len(indices)]
        self.name = generate("VertexArrays")
        gl.BindVertexArray(self.name)
        fill_buffer(GL.ELEMENT_ARRAY_BUFFER, indices)
        for name in self.arrays.keys() - {"face_colors"}:
            self.upload(name)

    def upload(self, name: str) -> None:
        kind = {"positions": "Vertex", "normals": "Normal", "colors": "Color"}.get(name, "TexCoord")
        width = [] if kind == "Normal" else [self.arrays[name].shape[1]]
        fill_buffer(GL.ARRAY_BUFFER, self.arrays[name])
        getattr(gl, f"{kind}Pointer")(*width, GL.FLOAT, 0, None)
        gl.EnableClientState(GL[kind.replace("TexCoord", "texture_coord") + "_array"])

    def draw(self) -> None:
        gl.BindVertexArray(self.name)
        start = 0
        for face, length in enumerate(self.runs):
            if "face_colors" in self.arrays:
                gl.Color4fv(floats(self.arrays["face_colors"][face]))
            gl.DrawElements(self.mode, length, GL.UNSIGNED_INT, ctypes.c_void_p(4 * start))
            start += length


def halved(texels: Array) -> Array:
    """A box filter, for sides that are powers of two."""
    result = texels.astype(float)
    for axis, length in enumerate(texels.shape[:-1]):
        if length > 1:
            result = (result.take(range(0, length, 2), axis) + result.take(range(1, length, 2), axis)) / 2
    return (result + 0.5).astype(np.uint8)


class Texture:
    def __init__(self, description: Json, folder: Path) -> None:
        with Properties(description) as get:
            layout = get("format", "rgba")
            if get("src"):
                levels = [np.asarray(Image.open(folder / get("src")).convert("RGBA"))]
            else:
                shape = [*reversed(get("size")), CHANNELS[layout]]
                levels = [read_array(get("pixels"), folder, 1, "uint8").reshape(shape)]
            self.target = GL[f"texture_{levels[0].ndim - 1}d"]
            self.name = generate("Textures")
            gl.BindTexture(self.target, self.name)
            supplied = iter(get("mipmaps", []))
            has_levels = self.set_sampling(get)
            while has_levels and max(levels[-1].shape[:-1]) > 1:
                made, given = halved(levels[-1]), next(supplied, None)
                levels.append(read_array(given, folder, 1, "uint8").reshape(made.shape) if given else made)
        self.is_translucent = CHANNELS[layout] % 2 == 0 and any(
            np.any(each[..., -1] < 255) for each in levels
        )
        gl.PixelStorei(GL.UNPACK_ALIGNMENT, 1)
        for level, texels in enumerate(levels):
            sizes = reversed(texels.shape[:-1])
            upload = getattr(gl, f"TexImage{texels.ndim - 1}D")
            upload(self.target, level, GL.RGBA8, *sizes, 0, GL[layout], GL.UNSIGNED_BYTE, texels.copy())

    def set_sampling(self, get: Properties) -> bool:
        """Returns whether it needs mip levels."""
        both = get("filter", "linear_mipmap_linear")
        shrinking, wrap = get("min_filter", both), get("wrap", "repeat")
        gl.TexParameteri(self.target, GL.TEXTURE_MIN_FILTER, GL[shrinking])
        gl.TexParameteri(self.target, GL.TEXTURE_MAG_FILTER, GL[get("mag_filter", both.split("_")[0])])
        for ours, theirs in zip("uvw", "str", strict=True):
            gl.TexParameteri(self.target, GL[f"texture_wrap_{theirs}"], GL[WRAPS[get(f"wrap_{ours}", wrap)]])
        return "mipmap" in shrinking
