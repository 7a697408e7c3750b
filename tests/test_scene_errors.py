"""A bad scene is refused with the place and the cause."""

import json
import os
import struct

import pytest

from support.programs import run_failing

TRIANGLE = [-1, -1, 0, 1, -1, 0, 0, 1, 0]
NODE = "children[0].children[0]"


@pytest.fixture
def refusal(tmp_path):
    """Returns what follows the file's name in the error."""
    (tmp_path / "good.bin").write_bytes(struct.pack("<9f", *TRIANGLE))
    (tmp_path / "nan.bin").write_bytes(struct.pack("<9f", *TRIANGLE[:4], float("nan"), *TRIANGLE[5:]))
    (tmp_path / "huge.bin").write_bytes(struct.pack("<3d", 0, 0, 1e300))
    os.mkfifo(tmp_path / "pipe")

    def refuse(scene):
        path = tmp_path / "scene.json"
        path.write_bytes(scene if isinstance(scene, bytes) else json.dumps(scene).encode())
        line = run_failing("rasterctl", "render", path, "-o", tmp_path / "out.png")
        return line.partition(f"{path}:")[2].removeprefix("1: ").lstrip()

    return refuse


def view(*children, **properties):
    return {"type": "view3d", "children": list(children), **properties}


def page(*children):
    return {"meshes": {"tri": {"positions": TRIANGLE}}, "materials": {"gold": {}}, "children": list(children)}


SCENES = [
    ([], "a scene must be a JSON object"),
    ({"backgroud": 0}, 'backgroud: a scene has no property "backgroud"; did you mean "background"?'),
    ({"background": "nvay"}, 'background: "nvay" is not a colour; did you mean "navy"?'),
    ({"background": "#12"}, 'background: "#12" is not a colour; use #hex, a CSS name, rgb() or hsl()'),
    ({"background": [255, 0, 0]}, "background[0]: must be from 0 to 1, not 255"),
    (
        {"background": [1]},
        "background: must be a CSS colour or an array of 3 or 4 numbers, not an array of 1",
    ),
    ({"children": {}}, "children: must be an array of nodes, not an object"),
    ({"meshes": []}, "meshes: must be an object, not an array of 0"),
    ({"materials": {"": {}}}, 'materials[""]: a name must not be empty'),
    ({"materials": {"a.b\n%s": 1}}, 'materials["a.b\\u000a%s"]: must be an object, not 1'),
    ({"materials": {"m": {"texture": "t"}}}, 'materials.m.texture: no texture "t"'),
    ({"materials": {"m": {"cull": "x"}}}, 'materials.m.cull: must be "back", "front" or "none", not "x"'),
    ({"materials": {"m": {"blend": "alfha"}}}, 'materials.m.blend: no blend "alfha"; did you mean "alpha"?'),
    (
        {"materials": {"m": {"point_size": 0}}},
        "materials.m.point_size: must be above 0 and at most 256, not 0",
    ),
    ({"textures": {"t": {}}}, 'textures.t.src: a texture needs "src"'),
    ({"textures": {"t": {"src": "no"}}}, 'textures.t.src: cannot read "no": No such file or directory'),
    ({"textures": {"t": {"src": "pipe"}}}, 'textures.t.src: cannot read "pipe": it is not a regular file'),
    (page({"type": "mesh"}), "children[0].type: a mesh node must be inside a view3d"),
    (page(view(samples=3)), "children[0].samples: must be 1, 2, 4 or 8, not 3"),
    (page(view(id="a"), view(id="a")), 'children[1].id: an earlier node has the id "a"'),
    (page(view(camera="eye")), 'children[0].camera: no camera "eye"'),
    (page(view(id="v", camera="v")), "children[0].camera: must be the id of a camera, not of a view3d"),
    (
        page(view({"type": "camera", "id": "eye"}), view(camera="eye")),
        "children[1].camera: that camera is in another view3d",
    ),
    (page(*[view()] * 257), "children[256]: a scene may have at most 256 views"),
    (
        page(view(*[{"type": "light"}] * 257)),
        "children[0].children[256]: a view3d may have at most 256 lights",
    ),
]


@pytest.mark.parametrize(("scene", "message"), SCENES, ids=[message for _, message in SCENES])
def test_scene(refusal, scene, message):
    assert refusal(scene) == message


def group(**properties):
    return {"type": "group", **properties}


def fade(**timing):
    return group(animate={"opacity": timing})


NODES = [
    (7, ": must be an object, not 7"),
    ({}, '.type: a node needs "type"'),
    ({"type": "mseh"}, '.type: no type "mseh"; did you mean "mesh"?'),
    (view(), ".type: a view3d cannot be inside a view3d"),
    ({"type": "mesh"}, '.mesh: a mesh node needs "mesh"'),
    ({"type": "mesh", "material": "glod"}, '.material: no material "glod"; did you mean "gold"?'),
    (group(fov=3), '.fov: a group has no property "fov"'),
    (group(id=3), ".id: must be a string, not 3"),
    (group(id="é" * 128), ".id: a name may have at most 255 bytes"),
    (group(visible=1), ".visible: must be true or false, not 1"),
    (group(visible="é" * 99), f'.visible: must be true or false, not "{"é" * 40}..."'),
    (group(position=[1, 2]), ".position: must be an array of 3 numbers, not an array of 2"),
    (group(scale=[1, "2", 3]), '.scale[1]: must be a number, not "2"'),
    (group(scale=1e39), ".scale: must be within the range of a 32-bit float, not 1e+39"),
    ({"type": "camera", "fov": 179.9999999}, ".fov: must be above 0 and below 180, not 179.9999999"),
    ({"type": "camera", "near": 1e-60}, ".near: must be above 0, not 1e-60"),
    ({"type": "camera", "near": 1000}, ": near (1000) must be less than far (1000)"),
    ({"type": "light", "direction": [0, 0, 0]}, ".direction: must not be all zeros"),
    (group(animate={"visible": {}}), '.animate.visible: "visible" cannot be animated'),
    (fade(to=0), '.animate.opacity.duration: an animation needs "duration"'),
    (fade(duration=1), '.animate.opacity.to: an animation needs "to"'),
    (fade(to=2, duration=1), ".animate.opacity.to: must be from 0 to 1, not 2"),
    (fade(duration=-1), ".animate.opacity.duration: must be from 0 to 1000000000, not -1"),
    (fade(repeat=0), '.animate.opacity.repeat: must be a whole number from 1 up, or "forever", not 0'),
]


@pytest.mark.parametrize(("node", "message"), NODES, ids=[message for _, message in NODES])
def test_node(refusal, node, message):
    assert refusal(page(view(node))) == NODE + message


def good(**layout):
    return {"src": "good.bin", **layout}


ARRAYS = [
    ("positions", [0] * 4, ": has 4 numbers, which is not a multiple of 3"),
    ("positions", [0] * 6, ": has 2 vertices, but triangles take 3 each"),
    ("positions", [0, 0, 1e99], "[2]: must be within the range of a 32-bit float, not 1e+99"),
    ("positions", "good.bin", ': must be an array of numbers or an object with "src", not "good.bin"'),
    ("positions", {"src": "nan.bin"}, "[4]: must be a finite 32-bit float, not nan"),
    ("positions", {"src": "huge.bin", "type": "float64"}, "[2]: must be a finite 32-bit float, not 1e+300"),
    ("positions", good(offset=40), '.offset: reaches byte 40, but "good.bin" has only 36'),
    ("positions", good(offset=4, length=36), '.length: reaches byte 40, but "good.bin" has only 36'),
    ("positions", good(length=35), ": 35 bytes end inside an element of 12 bytes"),
    ("positions", good(stride=8), ".stride: must be at least 12, the size of one element, not 8"),
    ("positions", good(components=4), ".components: must be 2 or 3, not 4"),
    ("normals", [0, 0, 1], ": has 1 vertices, but positions has 3"),
    ("indices", [0, 1, 3], "[2]: index 3 is out of range for 3 vertices"),
    ("indices", [0, 1, -1], "[2]: must be from 0 to 4294967295, not -1"),
    ("indices", [0, 1, 1.5], "[2]: must be a whole number, not 1.5"),
    ("indices", good(), "[0]: index 3212836864 is out of range for 3 vertices"),
    ("indices", good(type="int8"), '.type: must be "uint8", "uint16" or "uint32" for indices, not "int8"'),
]


@pytest.mark.parametrize(("name", "array", "message"), ARRAYS, ids=[message for *_, message in ARRAYS])
def test_mesh_array(refusal, name, array, message):
    assert refusal({"meshes": {"m": {"positions": TRIANGLE, name: array}}}) == f"meshes.m.{name}{message}"


def test_undecodable_texture(refusal):
    message = refusal({"textures": {"t": {"src": "good.bin"}}})
    assert message.startswith('textures.t.src: cannot decode "good.bin": ')


def test_deep_nesting_keeps_the_end_of_the_path(refusal):
    node = group()
    for _ in range(255):
        node = group(children=[node])
    message = refusal(page(view(node)))
    assert message.startswith("...")
    assert message.endswith("children[0].children: a scene may have at most 256 levels of nodes")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{ /* é\n\n é */ "a": 1, "a": 2}', "3:17: duplicate object key near '\"a\"'"),
        ('\ufeff{\r\n// one\r\n"a": NaN}', "3:8: invalid token near 'NaN'"),
        ('{"a": 1e999}', "1:11: real number overflow near '1e999'"),
        (r'{"a": "b\u0000"}', r"1:15: a string may not contain \u0000"),
        ('{"a": [,]}', "1:8: unexpected token near ','"),
        ("{\n/* open", "2:1: string or '}' expected near '/'"),
        ("", "the file is empty"),
        ("{}\0", "not a scene file, which is JSON text in UTF-8, nor an image or a model"),
    ],
)
def test_syntax(refusal, text, message):
    assert refusal(text.encode()) == message


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("RASTERD_THREADS", "0", 'RASTERD_THREADS must be a number from 1 to 64, not "0"'),
        ("RASTERD_THREADS", "2x", 'RASTERD_THREADS must be a number from 1 to 64, not "2x"'),
        ("RASTERD_SIMD", "mmx", 'RASTERD_SIMD is "mmx", but this machine runs only '),
    ],
)
def test_environment(tmp_path, name, value, message):
    path = tmp_path / "scene.json"
    path.write_text("{}")
    assert message in run_failing("rasterctl", "render", path, "-o", tmp_path / "out.png", env={name: value})
