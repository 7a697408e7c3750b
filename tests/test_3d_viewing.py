"""Transforms, cameras, uses and the settings of a view."""

import numpy as np
import pytest

from support.daemon import Daemon
from support.pictures import assert_alike, render
from support.worlds import BLUE, LIME, PLAN, RED, group, mesh, plan, quad, unlit, world

BAR = quad(0, 0, 16, 4)
MIDDLE = [32, 32, 0]
COLOURS = {"red": unlit("red"), "lime": unlit("lime"), "blue": unlit("blue")}


@pytest.mark.parametrize(
    "turn",
    [
        {"rotation": [0, 0, 90]},
        {"axis": [0, 0, 5], "angle": 90},
        {"quaternion": [0, 0, 3, 3]},
        {"matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]},
        {"look_at": [32, 32, -1], "up": [-1, 0, 0]},
        {"rotation": [0, 0, 30], "axis": [0, 0, -1], "angle": 30, "quaternion": [0, 0, 1, 1]},
    ],
)
def test_each_way_to_turn(turn):
    assert_alike(render(world(mesh(position=MIDDLE, **turn), it=BAR)), plan((28, 32, 32, 48)))


def test_the_matrix_acts_first_and_may_mirror():
    node = mesh(position=MIDDLE, scale=2, matrix=[-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 0, 0, 1])
    assert_alike(render(world(node, it=BAR)), plan((8, 32, 40, 40)))


def test_a_quaternion_turns_evenly_along_the_shorter_arc():
    to = [0, 0, -np.sin(np.radians(60)), -np.cos(np.radians(60))]
    node = mesh(position=MIDDLE, animate={"quaternion": {"to": to, "duration": 4}})
    assert_alike(render(world(node, it=BAR), time=3), plan((28, 32, 32, 48)))


@pytest.mark.parametrize("eye", [[5, 3, 4], [0, 9, 0], [0, -9, 0]])
@pytest.mark.parametrize("time", [0, 1])
def test_a_camera_keeps_a_node_in_the_middle(eye, time):
    camera = group({"type": "camera", "position": eye, "look_at": "ball"}, rotation=[0, 70, 0], scale=2)
    ball = group(mesh("sphere", id="ball"), animate={"position": {"to": [3, 0, -4], "duration": 1}})
    rows, columns = np.nonzero(render(world(ball, camera=camera), time=time)[..., 0])
    assert (rows.mean(), columns.mean()) == pytest.approx((31.5, 31.5), abs=0.3)


def test_a_look_at_point_animates():
    def scene(**properties):
        return world(mesh("box"), camera={"type": "camera", "position": [0, 0, 4], **properties})

    moving = scene(look_at=[-1, 0, 0], animate={"look_at": {"to": [3, 2, 0], "duration": 2}})
    assert_alike(render(moving, time=1), render(scene(look_at=[1, 1, 0])))


@pytest.mark.parametrize(
    ("lens", "rectangle"),
    [
        ({"fov": 90}, (32, 32, 48, 48)),
        ({"projection": "frustum", "near": 1, "window": [-0.5, 1.5, 0, 1]}, (16, 0, 32, 32)),
        ({"projection": "orthographic", "height": 64}, (32, 32, 40, 40)),
        ({"projection": "oblique", "height": 64, "oblique_angle": 90}, (32, 40, 40, 48)),
        (
            {
                "projection": "oblique",
                "height": 64,
                "oblique_angle": 0,
                "oblique_scale": 1,
                "oblique_distance": 20,
            },
            (28, 32, 36, 40),
        ),
    ],
)
def test_projections(lens, rectangle):
    camera = {"type": "camera", "position": [0, 0, 16], **lens}
    assert_alike(render(world(mesh("tile"), camera=camera)), plan(rectangle))


def test_an_orthographic_camera_keeps_squares_square():
    camera = {"type": "camera", "projection": "orthographic", "height": 32, "near": -1}
    assert_alike(render(world(mesh("tile"), camera=camera, view={"size": [64, 32]})), plan((32, 48, 40, 56)))


def test_clip_planes_cut_and_move():
    planes = [[1, 0, 0, -8], [0, -1, 0, 24]]
    view = {
        "clip_planes": planes,
        "animate": {"clip_planes": {"to": [[1, 0, 0, -24], planes[1]], "duration": 2}},
    }
    assert_alike(render(world(view=view), time=1), plan((16, 0, 64, 24)))


@pytest.mark.parametrize("samples", [1, 2, 4, 8])
@pytest.mark.parametrize("supersample", [False, True])
def test_an_edge_has_a_level_for_each_sample(samples, supersample):
    sliver = {"positions": [0, 8, 0, 64, 8, 0, 64, 9, 0]}
    picture = render(world(it=sliver, view={"samples": samples, "supersample": supersample}))
    assert len(np.unique(picture)) == samples + 1


def test_the_tent_filter_reaches_the_next_pixel():
    row = render(world(it=quad(0, 0, 32, 64), view={"samples": 4, "resolve": "tent"}))[32, 30:34, 0]
    assert 255 == row[0] > row[1] > row[2] > row[3] == 0


def test_a_material_is_inherited_until_another_is_named():
    inner = group(mesh("tile"), mesh("tile", position=[8, 0, 0], material="blue"), material="red")
    picture = render(world(inner, mesh("tile", position=[16, 0, 0]), materials=COLOURS))
    assert_alike(picture, plan((0, 0, 8, 8, RED), (8, 0, 16, 8, BLUE), (16, 0, 24, 8)))


def uses():
    cart = group(mesh("tile", id="wheel"), id="cart")
    copies = [
        {"type": "use", "node": "cart", "position": [x, 0, 0], "material": m}
        for x, m in ((16, "red"), (32, "lime"))
    ]
    return world(*copies, group(cart, visible=False), materials=COLOURS)


def test_updates_and_animations_of_an_original_show_in_every_use():
    with Daemon(size=(64, 64)) as daemon:
        client = daemon.connect()
        client.call("scene.set", scene=uses())
        assert_alike(client.screenshot(), plan((16, 0, 24, 8, RED), (32, 0, 40, 8, LIME)))
        client.call(
            "node.update", nodes={"wheel": {"animate": {"position": {"to": [0, 8, 0], "duration": 0}}}}
        )
        assert_alike(client.screenshot(), plan((16, 8, 24, 16, RED), (32, 8, 40, 16, LIME)))


def test_two_views_show_one_world():
    second = {
        "type": "view3d",
        "position": [32, 0],
        "samples": 1,
        "children": [PLAN, {"type": "use", "node": "all"}],
    }
    with Daemon(size=(64, 64)) as daemon:
        client = daemon.connect()
        client.call("scene.set", scene=world(mesh("tile", id="tile"), children=[second]), wait=True)
        client.call("node.update", nodes={"tile": {"position": [0, 8, 0]}}, wait=True)
        assert_alike(client.screenshot(), plan((0, 8, 8, 16), (32, 8, 40, 16)))


@pytest.mark.parametrize(
    "motion",
    [
        {"axis": [1, 1, 1], "animate": {"angle": {"to": 360, "duration": 4}}},
        {"animate": {"quaternion": {"to": [0, 0, 1, 0.1], "duration": 4}}},
        {"matrix": [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 50, 0, 0, 1]},
        {"animate": {"look_at": {"from": [0, 0, -1], "to": [3, 3, -1], "duration": 4}}},
    ],
)
def test_a_view_with_no_camera_holds_the_whole_of_any_turn(motion):
    for time in (0, 1.5, 4):
        picture = render(
            world(mesh(**motion), it={"shape": "box", "size": [9, 2, 3]}, camera=None), time=time
        )
        assert 100 < picture[1:-1, 1:-1].any(axis=-1).sum() == picture.any(axis=-1).sum()
