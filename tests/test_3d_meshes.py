"""Primitives, faces, shapes, edges and instances."""

import numpy as np
import pytest

from support.daemon import Daemon
from support.pictures import assert_alike, render
from support.worlds import BLUE, LIME, RED, corners, group, mesh, plan, quad, unlit, world

# Two squares side by side: the bottom row of vertices, then the top one.
GRID = [8, 8, 0, 24, 8, 0, 40, 8, 0, 8, 24, 0, 24, 24, 0, 40, 24, 0]
ELL = [8, 8, 0, 40, 8, 0, 40, 16, 0, 16, 16, 0, 16, 40, 0, 8, 40, 0]
SUN = {"type": "light", "direction": [0, 0, -1]}
NO_AMBIENT = {"ambient": "black"}


@pytest.mark.parametrize(
    "properties",
    [
        {"primitive": "triangle_strip", "indices": [3, 0, 4, 1, 5, 2]},
        {"primitive": "triangle_fan", "indices": [1, 2, 5, 4, 3, 0]},
        {"primitive": "quads", "indices": [0, 1, 4, 3, 1, 2, 5, 4]},
        {"primitive": "quad_strip", "indices": [3, 0, 4, 1, 5, 2]},
        {"primitive": "polygon", "indices": [0, 1, 2, 5, 4, 3]},
        {"faces": [[0, 1, 4, 3], [1, 2, 5], [1, 5, 4]]},
        {"faces": [4, 3, 3], "indices": [0, 1, 4, 3, 1, 2, 5, 1, 5, 4]},
        {"primitive": "triangle_strip", "faces": [[3, 0, 4, 1], [4, 1, 5, 2]]},
    ],
)
def test_every_primitive_covers_the_same(properties):
    assert_alike(render(world(it={"positions": GRID, **properties})), plan((8, 8, 40, 24)))


@pytest.mark.parametrize(("primitive", "ends"), [("line_strip", []), ("line_loop", [5, 0])])
def test_strips_and_loops_are_their_lines(primitive, ends):
    lines = render(
        world(it={"positions": ELL, "primitive": "lines", "indices": [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, *ends]})
    )
    assert lines.any()
    assert_alike(render(world(it={"positions": ELL, "primitive": primitive})), lines)


def test_a_concave_face_and_its_neighbour_have_their_own_colours():
    it = {
        "positions": [*ELL, 40, 40, 0],
        "faces": [[2, 3, 4, 5, 0, 1], [3, 2, 6, 4]],
        "face_colors": [1, 0, 0, 1, 0, 0, 1, 1],
    }
    assert_alike(render(world(it=it)), plan((8, 8, 40, 40, RED), (16, 16, 40, 40, BLUE)))


@pytest.mark.parametrize(
    ("properties", "at_ridge"),
    [({}, 180), ({"normals": "smooth"}, 255), ({"normals": "smooth", "crease_angle": 80}, 180)],
)
def test_normals_are_flat_unless_smooth_ones_are_asked_for(properties, at_ridge):
    roof = [0, 0, 0, 32, 0, 32, 64, 0, 0, 0, 64, 0, 32, 64, 32, 64, 64, 0]
    it = {"positions": roof, "faces": [[0, 1, 4, 3], [1, 2, 5, 4]], **properties}
    picture = render(world(mesh(), SUN, it=it, paint={}, view=NO_AMBIENT))
    assert_alike(picture[:, 31:33], at_ridge, levels=1)
    assert_alike(picture[:, :1], 180, levels=2)


@pytest.mark.parametrize(
    ("name", "turn", "share"),
    [
        ("box", 0, 1),
        ("sphere", 0, np.pi / 4),
        ("cylinder", 0, 1),
        ("cylinder", 90, np.pi / 4),
        ("cone", 0, 1 / 2),
        ("torus", 90, np.pi * 3 / 16),
        ("plane", 90, 1),
    ],
)
def test_a_shape_needs_only_its_name(name, turn, share):
    node = mesh(name, position=[32, 32, 0], scale=48, rotation=[turn, 0, 0])
    assert render(world(node, view={"samples": 4})).mean() / 255 == pytest.approx(share * 0.75**2, rel=0.01)


def test_a_scenes_own_mesh_comes_before_a_shape():
    assert_alike(render(world(mesh("box"), meshes={"box": quad(1, 2, 3, 4)})), plan((1, 2, 3, 4)))


def test_a_shape_takes_a_size_and_colours():
    it = {"shape": "box", "size": [16, 8, 2], "face_colors": [0, 1, 0, 1] * 6}
    assert_alike(render(world(mesh(position=[32, 32, 0]), it=it)), plan((24, 28, 40, 36, LIME)))


def frame_of(left, bottom, right, top, color, inside=(0, 0, 0)):
    return (left - 1, bottom - 1, right + 1, top + 1, color), (
        left + 1,
        bottom + 1,
        right - 1,
        top - 1,
        inside,
    )


def assert_alike_but_for_corners(actual, expected):
    wrong = np.argwhere((actual != expected).any(axis=-1))
    assert all(x % 8 in (0, 7) and y % 8 in (0, 7) for y, x in wrong), wrong


@pytest.mark.parametrize(
    ("material", "inside"),
    [({"polygon_mode": "hidden_line"}, (0, 0, 0)), ({}, BLUE)],
)
def test_faces_hide_edges(material, inside):
    it = {
        "primitive": "quads",
        "positions": corners(8, 8, 40, 40) + corners(24, 24, 56, 56, -50),
        "colors": [0, 0, 1, 1] * 8,
    }
    picture = render(world(it=it, paint=unlit(edge_color="red", line_width=2, **material)))
    expected = plan(*frame_of(24, 24, 56, 56, RED, inside), *frame_of(8, 8, 40, 40, RED, inside))
    assert_alike_but_for_corners(picture, expected)


def test_a_wireframe_has_no_diagonals():
    picture = render(world(it=quad(8, 8, 40, 40), paint=unlit("lime", polygon_mode="line", line_width=2)))
    assert_alike_but_for_corners(picture, plan(*frame_of(8, 8, 40, 40, LIME)))


def test_a_mesh_as_points():
    picture = render(world(it=quad(8, 8, 40, 24), paint=unlit(polygon_mode="point", point_size=4)))
    assert_alike(picture, plan(*[(x - 2, y - 2, x + 2, y + 2) for x in (8, 40) for y in (8, 24)]))


def test_a_stippled_line():
    line = {"primitive": "lines", "positions": [0, 8.5, 0, 64, 8.5, 0]}
    picture = render(world(it=line, paint=unlit(line_stipple=0x00F1, line_stipple_factor=2)))
    assert_alike(picture, plan(*[(x + a, 8, x + b, 9) for x in (0, 32) for a, b in ((0, 2), (8, 16))]))


def test_instances_from_one_interleaved_blob():
    rows = np.array([[0, 0, 1], [16, 8, 2], [48, 48, 0.5]], np.float32)
    part = {"src": "rows", "stride": 12}
    instances = {"positions": part | {"components": 2}, "scales": part | {"offset": 8, "components": 1}}
    picture = render(
        world(mesh("tile", position=[4, 0, 0], instances=instances)), files={"rows": rows.tobytes()}
    )
    assert_alike(picture, plan((4, 0, 12, 8), (20, 8, 36, 24), (52, 48, 56, 52)))


@pytest.mark.parametrize(
    "instances",
    [
        {"positions": [16, 16, 0], "rotations": [0, 0, 90]},
        {"positions": [16, 16, 0], "quaternions": [0, 0, 1, 1]},
        {"matrices": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 16, 16, 0, 1]},
    ],
)
def test_instances_turn(instances):
    assert_alike(render(world(group(mesh("tile", instances=instances), scale=2))), plan((16, 32, 32, 48)))


def test_a_view_frames_all_of_a_hundred_thousand_instances():
    places = np.mgrid[0:400, 0:250].reshape(2, -1).T.astype(np.float32) * 8
    node = mesh("tile", instances={"positions": {"src": "places", "components": 2}})
    picture = render(world(node, camera=None), files={"places": places.tobytes()})
    assert_alike(picture, render(world(it=quad(0, 0, 3200, 2000), camera=None)))


@pytest.fixture
def client():
    with Daemon(size=(64, 64)) as daemon:
        yield daemon.connect()


@pytest.mark.parametrize("material", [{}, {"edge_color": "red"}])
@pytest.mark.parametrize("more", [{}, {"normals": "smooth"}, {"face_colors": [1, 0, 1, 1, 0, 1, 0, 1]}])
def test_an_update_of_some_vertices_looks_like_a_new_mesh(client, more, material):
    def scene(positions):
        it = {"positions": positions, "faces": [[0, 1, 4, 3], [1, 2, 5, 4]], **more}
        return world(mesh(), SUN, it=it, paint=material, view=NO_AMBIENT)

    moved = [24, 50, 20, 60, 40, 0]
    client.call("scene.set", scene=scene(GRID), wait=True)
    client.call("resource.update", meshes={"it": {"first": 4, "positions": moved}})
    updated = client.screenshot()
    client.call("scene.set", scene=scene(GRID[:12] + moved))
    assert_alike(updated, client.screenshot(), levels=1)


def test_smooth_normals_follow_a_series_of_updates(client):
    rng = np.random.default_rng(1)
    positions = np.c_[np.mgrid[0:17, 0:17].reshape(2, -1).T * 4, rng.random(17 * 17) * 4]
    faces = [[i, i + 17, i + 18, i + 1] for i in range(16 * 17) if i % 17 < 16]

    def scene():
        it = {"positions": positions.ravel().tolist(), "faces": faces, "normals": "smooth"}
        return world(mesh(), SUN, it=it, paint={}, view=NO_AMBIENT)

    client.call("scene.set", scene=scene())
    for first in rng.integers(0, 17 * 17 - 3, 8).tolist():
        positions[first : first + 3, 2] += 8
        part = positions[first : first + 3].ravel().tolist()
        client.call("resource.update", meshes={"it": {"first": first, "positions": part}})
    updated = client.screenshot()
    client.call("scene.set", scene=scene())
    assert_alike(updated, client.screenshot(), levels=1)


def test_updates_of_face_colours_and_of_the_polygon_mode(client):
    it = {"positions": GRID, "faces": [[0, 1, 4, 3], [1, 2, 5, 4]], "face_colors": [1, 0, 0, 1] * 2}
    client.call("scene.set", scene=world(it=it))
    client.call("resource.update", meshes={"it": {"first": 1, "face_colors": [0, 0, 1, 1]}})
    expected = plan((8, 8, 24, 24, RED), (24, 8, 40, 24, BLUE))
    assert_alike(client.screenshot(), expected)
    client.call("resource.update", materials={"paint": {"polygon_mode": "line"}})
    assert not client.screenshot()[44:52, 12:20].any()
    client.call("resource.update", materials={"paint": {"polygon_mode": None}})
    assert_alike(client.screenshot(), expected)


def test_instances_move_hide_and_change(client):
    client.call(
        "scene.set",
        scene=world(mesh("tile", id="crowd", instances={"positions": [0, 0, 0, 16, 0, 0]})),
        wait=True,
    )
    steps = [
        ({"position": [0, 8, 0]}, [(0, 8, 8, 16), (16, 8, 24, 16)]),
        ({"visible": False}, []),
        ({"visible": True, "instances": {"positions": [32, 0, 0]}}, [(32, 8, 40, 16)]),
        ({"instances": {"positions": []}}, []),
        ({"instances": None}, [(0, 8, 8, 16)]),
    ]
    for update, rectangles in steps:
        client.call("node.update", nodes={"crowd": update})
        assert_alike(client.screenshot(), plan(*rectangles))


@pytest.mark.parametrize("material", [{}, {"edge_color": "red"}, {"polygon_mode": "line", "line_width": 5}])
def test_a_pick_names_the_face_as_it_was_given(client, material):
    it = {"positions": GRID, "faces": [[0, 1, 4, 3], [1, 2, 5], [1, 5, 4]], "normals": "smooth"}
    crowd = mesh(id="crowd", instances={"positions": [0, 0, 0, 0, 32, 0]})
    client.call("scene.set", scene=world(crowd, it=it, paint=material), wait=True)
    hits = [client.call("pick", x=x, y=64 - y) for x, y in ((9, 16), (39, 12), (30, 55))]
    assert [(hit["face"], hit["instance"]) for hit in hits] == [(0, 0), (1, 0), (2, 1)]
