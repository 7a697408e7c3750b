"""glTF files look and move as the format says."""

import base64
import ctypes
import io
import math

import numpy as np
import pytest
from PIL import Image

from support.model_files import SQUARE, SQUARE_UVS, Gltf, data_uri, quadrants_png
from support.model_scenes import BLACK, BLUE, GREEN, RED, WHITE, at, extent, look, quadrants
from support.pictures import assert_alike

# SQUARE, its uvs, and all its weight on joint 1, as Draco's encoder writes them.
DRACO_SQUARE = base64.b64decode(
    "RFJBQ08CAgEBAAAABAIDAgAAAR//ARH/ARH/ARH/AREE/wAAAAAAAQAAAgAAAQAJAwAAAgEDCQIAAQIBBAIEAAIBAQQJBAADAgEB"
    "AQADAwEwARADACiCmAAAAAAA/wAAAAAAgL8AAIC/AAAAAAAAAEAIAQEBAAMDASABIAMA8IOmAAAAAAD/AAAAAAAAAAAAAAAAAIA/"
    "CAEBAQACAwFAAQABAAAAAAABAAAAAQEBAQEBAUABAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8I"
)
UPRIGHT = [RED, GREEN, BLUE, WHITE]
QUARTER_TURN = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]


@pytest.fixture
def gltf():
    return Gltf()


def textured(gltf, png=None, use=None, sampler=None, **more):
    texture = gltf.texture(png or quadrants_png(), **sampler or {})
    return gltf.unlit(texture={"index": texture} | (use or {}), **more)


def test_containers(gltf):
    gltf.node(gltf.square(textured(gltf)))
    assert quadrants(look(gltf.glb())) == UPRIGHT
    gltf.document["images"] = [{"uri": data_uri(quadrants_png())}]
    assert quadrants(look(b"\xef\xbb\xbf" + gltf.text(uri=data_uri(gltf.buffer)))) == UPRIGHT
    gltf.document["images"] = [{"uri": "caf%C3%A9%201.png"}]
    files = {"café 1.png": quadrants_png(), "a b.bin": gltf.buffer}
    assert quadrants(look(gltf.text(uri="a%20b.bin"), files=files)) == UPRIGHT


def test_draco_with_uvs_and_a_skin(gltf):
    kinds = {"POSITION": ("VEC3", 5126), "TEXCOORD_0": ("VEC2", 5126)}
    kinds |= {"JOINTS_0": ("VEC4", 5121), "WEIGHTS_0": ("VEC4", 5126)}
    draco = {"bufferView": gltf.view(DRACO_SQUARE), "attributes": {name: i for i, name in enumerate(kinds)}}
    primitive = {
        "attributes": {
            name: gltf.add("accessors", type=kind, componentType=number, count=4)
            for name, (kind, number) in kinds.items()
        },
        "indices": gltf.add("accessors", type="SCALAR", componentType=5123, count=6),
        "material": textured(gltf),
        "extensions": {"KHR_draco_mesh_compression": draco},
    }
    gltf.node(primitive, skin=gltf.add("skins", joints=[gltf.node(), gltf.node(rotation=QUARTER_TURN)]))
    assert quadrants(look(gltf.glb())) == [GREEN, WHITE, RED, BLUE]


def test_quantized_and_sparse_accessors(gltf):
    positions = gltf.accessor(np.array(SQUARE) * 100, "int16")
    uvs = gltf.accessor(np.array(SQUARE_UVS) * 255, "uint8", normalized=True)
    gltf.node(gltf.square(textured(gltf), {"POSITION": positions, "TEXCOORD_0": uvs}), scale=[0.01] * 3)
    assert quadrants(look(gltf.glb())) == UPRIGHT
    gltf.document["accessors"][positions]["sparse"] = {
        "count": 2,
        "indices": {"bufferView": gltf.view(bytes([1, 2])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.array([300, -100, 0, 300, 100, 0], "int16").tobytes())},
    }
    assert extent(look(gltf.glb())) == (-1, 3, -1, 1)


@pytest.mark.parametrize(
    ("transform", "sampler", "expected"),
    [
        ({"offset": [0.5, 0]}, {}, [GREEN, RED, WHITE, BLUE]),
        ({"offset": [0.5, 0.5]}, {"wrapS": 33071}, [WHITE, WHITE, GREEN, GREEN]),
        ({"scale": [-1, -1]}, {"wrapT": 33648}, [GREEN, RED, WHITE, BLUE]),
        ({"rotation": math.pi / 2}, {}, [BLUE, RED, WHITE, GREEN]),
        ({"texCoord": 1}, {}, [WHITE, BLUE, GREEN, RED]),
    ],
)
def test_texture_coordinates(gltf, transform, sampler, expected):
    material = textured(gltf, use={"extensions": {"KHR_texture_transform": transform}}, sampler=sampler)
    gltf.node(gltf.square(material, {"TEXCOORD_1": gltf.accessor(1 - np.array(SQUARE_UVS))}))
    assert quadrants(look(gltf.glb())) == expected


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ({}, UPRIGHT),
        ({"alphaMode": "MASK"}, [BLACK, BLACK, BLUE, WHITE]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.25}, [BLACK, GREEN, BLUE, WHITE]),
        ({"alphaMode": "BLEND"}, [BLACK, (0, 102, 0), (0, 0, 204), WHITE]),
    ],
)
def test_alpha_modes(gltf, mode, expected):
    gltf.node(gltf.square(textured(gltf, quadrants_png([0, 102, 204, 255]), **mode)))
    assert_alike(np.array(quadrants(look(gltf.glb()))), np.array(expected), levels=1)


def test_a_texture_is_taken_as_it_is_stored(gltf):
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 3  # upside down
    Image.open(io.BytesIO(quadrants_png())).save(file, "PNG", exif=exif)
    gltf.node(gltf.square(textured(gltf, file.getvalue())))
    assert quadrants(look(gltf.glb())) == UPRIGHT


def test_meshopt(gltf):
    encode = ctypes.CDLL("libmeshoptimizer.so").meshopt_encodeVertexBuffer
    encode.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_size_t]
    packed = ctypes.create_string_buffer(1024)
    # With the exponential filter, a whole number below 2**23 stands for itself.
    size = encode(
        packed, len(packed), np.array([[0, 0, 0], [3, 0, 0], [3, 2, 0], [0, 2, 0]], "<i4").tobytes(), 4, 12
    )
    gltf.view(packed.raw[:size])
    source = gltf.document["bufferViews"][-1]
    how = source | {"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12}
    view = gltf.add("bufferViews", buffer=1, byteLength=48, extensions={"EXT_meshopt_compression": how})
    positions = gltf.add("accessors", bufferView=view, type="VEC3", componentType=5126, count=4)
    gltf.node(gltf.square(None, {"POSITION": positions}))
    gltf.document["buffers"] = [{"byteLength": len(gltf.buffer)}, {"byteLength": 48}]
    gltf.document["extensionsRequired"] = ["EXT_meshopt_compression"]
    assert extent(look(gltf.glb())) == (0, 3, 0, 2)


def test_factors_and_vertex_colours_are_linear(gltf):
    colors = gltf.accessor([[255, 55, 0]] * 4, "uint8", normalized=True)
    gltf.node(gltf.square(gltf.unlit([0.216, 1, 1, 1]), {"COLOR_0": colors}))
    assert_alike(np.array([at(look(gltf.glb()), 0, 0)]), (128, 128, 0), levels=1)


def test_material_extensions(gltf):
    def shade(**extensions):
        black = {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0}
        named = {f"KHR_materials_{name}": value for name, value in extensions.items()}
        gltf.document["materials"] = [
            {"pbrMetallicRoughness": black, "emissiveFactor": [0, 0.02, 0], "extensions": named}
        ]
        return np.array(at(look(gltf.glb()), 0, 0))

    gltf.node(gltf.square(), rotation=[0, 0.5, 0, 0.866])
    plain = shade()
    assert shade(emissive_strength={"emissiveStrength": 20})[1] > plain[1] + 50
    assert shade(sheen={"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.8})[2] > plain[2] + 20
    assert shade(specular={"specularFactor": 0})[0] < plain[0]


def test_hierarchy_mirrors_and_sides(gltf):
    away = [0, 1, 0, 0]
    mirrored = gltf.node(gltf.square(gltf.unlit([1, 0, 0, 1])), translation=[1, 0, 0])
    gltf.node(children=[mirrored], matrix=[-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1])
    gltf.node(gltf.square(), rotation=away, translation=[2, 0, 0])
    gltf.node(gltf.square(gltf.unlit(doubleSided=True)), rotation=away, translation=[2, -2, 0])
    picture = look(gltf.glb())
    assert [at(picture, -3.5, 2), at(picture, 2, 0), at(picture, 2, -2)] == [RED, BLACK, WHITE]


def test_instances(gltf):
    attributes = {"TRANSLATION": gltf.accessor([[-2, 0, 0], [1, 2, 0]])}
    gltf.node(gltf.square(), extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    assert extent(look(gltf.glb())) == (-3, 2, -1, 3)


@pytest.mark.parametrize(
    ("interpolation", "xs", "expected"),
    [("LINEAR", [0, 2], 1), ("STEP", [0, 2], 0), ("CUBICSPLINE", [0, 0, 2, 0, 2, 0], 1.5)],
)
def test_interpolation_and_looping(gltf, interpolation, xs, expected):
    gltf.clip(gltf.node(gltf.square()), "translation", [0, 2], [[x, 0, 0] for x in xs], interpolation)
    assert extent(look(gltf.glb(), seconds=5))[0] == expected - 1


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({}, (1, 0)),
        ({"clip": "rise"}, (0, 1)),
        ({"clip": 1}, (0, 1)),
        ({"clip": False}, (-2, 0)),
        ({"speed": 0.5}, (0.5, 0)),
        ({"speed": -0.5}, (1.5, 0)),
        ({"speed": 0, "time": 1.5}, (1.5, 0)),
        ({"speed": 0, "animate": {"time": {"to": 2, "duration": 0.5}}}, (2, 0)),
    ],
)
def test_choosing_a_clip(gltf, properties, expected):
    node = gltf.node(gltf.square(), translation=[-2, 0, 0])
    gltf.clip(node, "translation", [0, 2], [[0, 0, 0], [2, 0, 0]])
    gltf.clip(node, "translation", [0, 2], [[0, 0, 0], [0, 2, 0]], name="rise")
    assert extent(look(gltf.glb(), seconds=1, **properties))[::2] == (expected[0] - 1, expected[1] - 1)


def test_a_skin_follows_its_joints_and_not_its_node(gltf):
    joints = gltf.accessor([[0, 0, 0, 0]] * 2 + [[0, 1, 0, 0]] * 2, "uint8")
    weights = gltf.accessor([[1, 0, 0, 0]] * 2 + [[0.5, 0.5, 0, 0]] * 2)
    upper = gltf.node(name="upper", translation=[0, 1, 0])
    lower = gltf.node(children=[upper])
    down = np.identity(4)
    down[3, 1] = -1
    skin = gltf.add("skins", joints=[lower, upper], inverseBindMatrices=gltf.accessor([np.identity(4), down]))
    gltf.node(gltf.square(None, {"JOINTS_0": joints, "WEIGHTS_0": weights}), skin=skin, translation=[2, 0, 0])
    gltf.clip(upper, "translation", [0, 2], [[0, 1, 0], [0, 5, 0]])
    assert extent(look(gltf.glb(), seconds=1)) == (-1, 1, -1, 2)
    posed = look(gltf.glb(), clip=False, position=[-1, 0, 0], parts={"upper": {"position": [0, 5, 0]}})
    assert extent(posed) == (-2, 0, -1, 3)
    wires = {"wire": {"lighting": "none", "polygon_mode": "line"}}
    assert extent(look(gltf.glb(), seconds=1, material="wire", materials=wires))[3] == pytest.approx(
        2, abs=0.2
    )


def test_morph_targets_of_several_primitives(gltf):
    def moving(x, y):
        return {"POSITION": gltf.accessor([[x, y, 0]] * 4)}

    first, second = (gltf.square(targets=[moving(2, 0), moving(0, y)]) for y in (2, -2))
    gltf.clip(gltf.node(first, second, weights=[1, 0]), "weights", [0, 2], [0, 0, -1, 1])
    assert extent(look(gltf.glb(), clip=False)) == (1, 3, -1, 1)
    assert extent(look(gltf.glb(), seconds=1)) == (-2, 0, -2, 2)
