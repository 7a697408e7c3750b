"""What hides a label that is anchored in 3D."""

import pytest

from support.pictures import render

WALL = {"type": "mesh", "mesh": "box", "position": [0, 0, 2], "scale": [1, 1, 0.1]}
MATERIALS = {
    "glass": {"lighting": "pbr", "transmission": 1},
    "veil": {"diffuse": [0, 0, 1, 0.5]},
    "net": {"diffuse": [0, 0, 1, 0.2], "alpha_cutoff": 0.5},
}


def shows(point, *others, projection="perspective", time=0, **label):
    camera = {"type": "camera", "position": [0, 0, 5], "projection": projection}
    view = {"type": "view3d", "children": [camera, {"type": "mesh", "id": "ball", "mesh": "sphere"}, *others]}
    pin = {"type": "rect", "position": [-3, -3], "size": [6, 6], "fill": "red", "anchor": "ball"}
    pin |= {"anchor_point": point, "anchor_occlusion": True} | label
    picture = render({"materials": MATERIALS, "children": [view, pin]}, time=time)
    return (picture == [255, 0, 0]).all(axis=-1).any()


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_its_own_mesh_hides_only_what_is_behind_its_surface(projection):
    points = [0, 0, 0.5], [0.3, 0, 0.4], [0, 0, 0.495], [0.7, 0, -0.5], [0, 0, 0.4], [0, 0, -0.5]
    assert [shows(point, projection=projection) for point in points] == [True] * 4 + [False] * 2


def test_nothing_hides_it_by_default():
    assert shows([0, 0, 0], WALL, anchor_occlusion=None)


def test_only_what_is_opaque_hides_it():
    assert not shows([0, 0, 0.5], WALL)
    for look in {"opacity": 0.5}, {"visible": False}, *({"material": name} for name in MATERIALS):
        assert shows([0, 0, 0.5], WALL | look), look


def test_it_comes_back_when_the_cover_moves_away():
    door = WALL | {"animate": {"position": {"to": [2, 0, 2], "duration": 1}}}
    assert [shows([0, 0, 0.5], door, time=time) for time in (0.1, 0.5)] == [False, True]
