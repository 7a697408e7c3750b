"""Makes model files."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
SQUARE_INDICES = [0, 1, 2, 0, 2, 3]
COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def quadrants_png(alphas=(255, 255, 255, 255)):
    """Red and green above, blue and white below."""
    colors = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]])
    pixels = np.column_stack([colors, alphas]).reshape(2, 2, 4).astype(np.uint8)
    file = io.BytesIO()
    Image.fromarray(pixels.repeat(16, axis=0).repeat(16, axis=1)).save(file, "PNG")
    return file.getvalue()


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


class Gltf:
    """Each method adds something and returns its index. The nodes that have no parent are the scene."""

    def __init__(self):
        self.document = {"asset": {"version": "2.0"}}
        self.buffer = b""

    def add(self, array, **entry):
        self.document.setdefault(array, []).append(entry)
        return len(self.document[array]) - 1

    def view(self, content):
        offset = len(self.buffer)
        self.buffer += content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(content))

    def accessor(self, values, dtype="float32", **more):
        array = np.array(values, dtype).reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(array.tobytes()),
            componentType=COMPONENT_TYPES[dtype],
            count=len(array),
            type=ELEMENT_TYPES[array.shape[1]],
            **more,
        )

    def texture(self, png=None, uri=None, **sampler):
        image = self.add("images", **({"uri": uri} if uri else {"bufferView": self.view(png)}))
        return self.add("textures", source=image, sampler=self.add("samplers", **sampler))

    def unlit(self, color=(1, 1, 1, 1), texture=None, **more):
        pbr = {"baseColorFactor": color} | ({"baseColorTexture": texture} if texture else {})
        return self.add("materials", pbrMetallicRoughness=pbr, extensions={"KHR_materials_unlit": {}}, **more)

    def square(self, material=None, attributes=None, **more):
        """Returns a primitive, which is no index."""
        return {
            "attributes": {"POSITION": self.accessor(SQUARE), "TEXCOORD_0": self.accessor(SQUARE_UVS)}
            | (attributes or {}),
            "indices": self.accessor(SQUARE_INDICES, "uint16"),
            "material": self.unlit() if material is None else material,
        } | more

    def node(self, *primitives, **more):
        return self.add(
            "nodes", **({"mesh": self.add("meshes", primitives=primitives)} if primitives else {}), **more
        )

    def clip(self, node, path, times, values, interpolation="LINEAR", **more):
        sampler = {
            "input": self.accessor(times),
            "output": self.accessor(values),
            "interpolation": interpolation,
        }
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        return self.add("animations", samplers=[sampler], channels=[channel], **more)

    def text(self, **buffer):
        nodes = self.document.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", [])}
        scenes = [{"nodes": [i for i in range(len(nodes)) if i not in children]}]
        buffers = [{"byteLength": len(self.buffer)} | buffer]
        return json.dumps({"scenes": scenes, "buffers": buffers} | self.document).encode()

    def glb(self):
        text = self.text()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def binary_stl(triangles, header=b""):
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = triangles
    return header.ljust(80) + struct.pack("<I", len(facets)) + facets.tobytes()


def text_stl(triangles):
    corners = ("".join(f"   vertex {x} {y} {z}\n" for x, y, z in triangle) for triangle in triangles)
    facets = (f" facet normal 0 0 0\n  outer loop\n{each}  endloop\n endfacet\n" for each in corners)
    return f"solid thing\n{''.join(facets)}endsolid thing\n".encode()


def ply(points, color, faces=(), form="ascii"):
    header = f"ply\nformat {form} 1.0\ncomment made for a test\nelement vertex {len(points)}\n"
    header += "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    header += "".join(f"property float {name}\n" for name in "xyz")
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    rows = [("3B3f", *color, *point) for point in points] + [(f"B{len(f)}i", len(f), *f) for f in faces]
    if form == "ascii":
        return (header + "".join(" ".join(map(str, row[1:])) + "\n" for row in rows)).encode()
    order = ">" if form == "binary_big_endian" else "<"
    return header.encode() + b"".join(struct.pack(order + row[0], *row[1:]) for row in rows)
