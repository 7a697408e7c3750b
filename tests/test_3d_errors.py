"""A bad 3D scene or update is refused with the place and the cause."""

import pytest

from support.daemon import Daemon
from support.worlds import group, mesh, quad, unlit, world

NODE = "children[0].children[1].children[0]"
LENS = "children[0].children[0]"
FIVE = [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 2, 0]
DOT = {"size": [1], "pixels": [0, 0, 0, 0]}
ROWS = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
AFFINE = "must have 0, 0, 0, 1 as its bottom row; it is given column by column, with the position last"
FEEDBACK = "textures.t.node: the texture would be drawn inside itself"
TOO_MANY = "a scene may have at most 4194304 nodes, counting all that uses, masks and SVG files bring in"


@pytest.fixture(scope="module")
def client():
    with Daemon() as daemon:
        connection = daemon.connect()
        connection.put("zeros", bytes(8 << 20))
        yield connection


def use(name, **properties):
    return {"type": "use", "node": name, **properties}


def crowd(count, **properties):
    positions = {"src": "zeros", "type": "int8", "components": 2, "length": 2 * count}
    return mesh(instances={"positions": positions}, visible=False, **properties)


MESHES = [
    ({"primitive": "quads"}, "positions: has 5 vertices, but quads take 4 each"),
    (
        {"primitive": "quad_strip"},
        "positions: has 5 vertices, but a quad strip takes an even number from 4 up",
    ),
    ({"primitive": "line_loop", "indices": [0]}, "indices: has 1 indices, but a line loop takes 2 or more"),
    ({"faces": [[0, 1, 2], [2, 3]]}, "faces[1]: has 2 corners, but a polygon takes 3 or more"),
    ({"faces": [[0, 1, 2], [2, 3, 5]]}, "faces[1][2]: index 5 is out of range for 5 vertices"),
    ({"faces": [[0, 1, 2], 3]}, "faces[1]: must be an array of indices, not 3"),
    ({"faces": [3, 3]}, "faces: add up to 6 corners, but there are 5 vertices"),
    ({"faces": [[0, 1, 2]], "indices": [0]}, 'indices: cannot be used with "faces" that list their corners'),
    ({"faces": [5], "face_colors": [1] * 8}, "face_colors: has 2 colours, but there are 1 faces"),
    ({"faces": [5], "face_colors": [1] * 4, "colors": [1] * 20}, 'face_colors: cannot be used with "colors"'),
    ({"normals": "smoth"}, 'normals: no normals "smoth"; did you mean "smooth"?'),
    ({"shape": "box"}, 'positions: cannot be used with a "shape"'),
    ({"segments": 4}, 'segments: needs a "shape"'),
    (
        {"positions": None, "shape": "torus", "segments": 2},
        "segments: must be a whole number from 3 up, not 2",
    ),
    ({"first": 0}, "first: is only for resource.update"),
]

TEXTURES = [
    ({}, 'src: a texture needs "src"'),
    ({"pixels": [0]}, 'size: a texture with "pixels" needs "size"'),
    ({"size": [2, 2], "pixels": [0] * 12}, "pixels: has 12 bytes, but 4 pixels of 4 take 16"),
    ({"size": [1], "pixels": [0, 0, 256, 0]}, "pixels[2]: must be from 0 to 255, not 256"),
    ({"size": [1, 1, 1, 1]}, "size: must be an array of 1, 2 or 3 numbers, not an array of 4"),
    ({"size": [513, 1, 2]}, "size: a 3D texture may have at most 512 pixels a side"),
    ({"src": "zeros", "size": [1]}, 'size: cannot be used with "src"'),
    (DOT | {"mipmaps": [[0] * 4]}, "mipmaps: has 1 levels, but a texture of this size has 0"),
    (DOT | {"node": "view"}, 'pixels: cannot be used with "node"'),
    ({"node": "all"}, 'node: must be the id of a 2D node, but "all" is inside a view3d'),
    (DOT | {"at": [0]}, "at: is only for resource.update"),
]

SCENES = [
    *[(world(it={"positions": FIVE} | it), f"meshes.it.{message}") for it, message in MESHES],
    *[(world(textures={"t": texture}), f"textures.t.{message}") for texture, message in TEXTURES],
    (world(mesh(matrix=ROWS)), f"{NODE}.matrix: {AFFINE}"),
    (world(mesh(quaternion=[0] * 4)), f"{NODE}.quaternion: must not be all zeros"),
    (world(mesh(look_at=3)), f"{NODE}.look_at: must be an id or an array of 3 numbers, not 3"),
    (world(mesh(look_at="view")), f"{NODE}.look_at: must be the id of a 3D node, not of a view3d"),
    (
        world(mesh(animate={"look_at": {"to": "all", "duration": 1}})),
        f'{NODE}.animate.look_at.to: must be a point, since only points animate, not "all"',
    ),
    (world(mesh("sfere")), f'{NODE}.mesh: no mesh "sfere"'),
    (world(mesh(instances={})), f'{NODE}.instances.positions: a set of instances needs "positions"'),
    (
        world(mesh(instances={"positions": [0] * 6, "scales": [1] * 3})),
        f"{NODE}.instances.scales: has 1 instances, but positions has 2",
    ),
    (world(mesh(instances={"matrices": ROWS})), f"{NODE}.instances.matrices[0]: {AFFINE}"),
    (world(use("all")), f'{NODE}.node: "all" would be drawn inside itself'),
    (world(crowd(100_000, id="crowd"), *[use("crowd")] * 42), f"children: {TOO_MANY}"),
    (world(camera={"type": "camera", "near": -1}), f"{LENS}.near: must be above 0, not -1"),
    (
        world(camera={"type": "camera", "window": [1, 1, 0, 1]}),
        f"{LENS}.window: is empty; it is left, right, bottom and top",
    ),
    (
        world(view={"clip_planes": [[1, 0, 0, 0]] * 7}),
        "children[0].clip_planes: a view3d may have at most 6 clip planes",
    ),
    (
        world(view={"clip_planes": [1, 0, 0, 0]}),
        "children[0].clip_planes[0]: must be an array of 4 numbers, not 1",
    ),
    (
        world(paint={"blend_func": ["one", "src_alfa"]}),
        'materials.paint.blend_func[1]: no factor "src_alfa"; did you mean "src_alpha"?',
    ),
    (world(paint={"texture": "t"}, textures={"t": {"node": "view"}}), FEEDBACK),
]


@pytest.mark.parametrize(("scene", "message"), SCENES, ids=[message for _, message in SCENES])
def test_a_bad_scene(client, scene, message):
    assert client.fail("scene.set", scene=scene)["message"] == message


UPDATES = [
    (
        "resource.update",
        {"meshes": {"it": {"first": 3, "positions": [0] * 6}}},
        "meshes.it.positions: has 2 vertices from number 3 on, but the mesh has only 4",
    ),
    (
        "resource.update",
        {"meshes": {"it": {"first": 0, "colors": [0] * 4}}},
        "meshes.it.colors: the mesh has none, so no part of them can be replaced",
    ),
    (
        "resource.update",
        {"meshes": {"it": {"first": 0, "indices": [0]}}},
        'meshes.it.indices: cannot be used with "first"',
    ),
    (
        "resource.update",
        {"textures": {"dot": DOT | {"at": [0, 1]}}},
        "textures.dot.at: the part reaches pixel 2, but the texture is only 1 high",
    ),
    (
        "resource.update",
        {"textures": {"dot": {"at": [0], "wrap": "clamp"}}},
        'textures.dot.wrap: a part of a texture has no property "wrap"',
    ),
    ("node.update", {"nodes": {"eye": {"projection": "frustum"}}}, "nodes.eye.near: must be above 0, not -1"),
    ("node.update", {"nodes": {"all": {"material": "screen"}}}, FEEDBACK),
    ("resource.update", {"materials": {"paint": {"normal_texture": "t"}}}, FEEDBACK),
    ("resource.update", {"textures": {"t": {"node": "other"}}}, FEEDBACK),
    ("node.add", {"parent": "all", "node": group(use("monitor"))}, FEEDBACK),
    ("node.move", {"id": "monitor", "parent": "all"}, FEEDBACK),
]


@pytest.mark.parametrize(("method", "params", "message"), UPDATES)
def test_a_bad_update(client, method, params, message):
    scene = world(
        it=quad(0, 0, 1, 1),
        camera={"type": "camera", "id": "eye", "projection": "orthographic", "near": -1},
        textures={"dot": DOT, "t": {"node": "view"}},
        materials={"screen": unlit(texture="t")},
        children=[{"type": "view3d", "id": "other", "children": [mesh(id="monitor", material="screen")]}],
    )
    client.call("scene.set", scene=scene)
    assert client.fail(method, **params)["message"] == message


def test_instances_count_as_nodes_wherever_they_are_used(client):
    client.call("scene.set", scene=world(mesh(id="crowd"), *[use("crowd")] * 42))
    update = {"crowd": {"instances": crowd(100_000)["instances"]}}
    assert client.fail("node.update", nodes=update)["message"] == f"nodes.crowd: {TOO_MANY}"
