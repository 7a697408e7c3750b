"""Scene documents, from file to picture."""

import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from support.daemon import Daemon
from support.pictures import assert_alike, render, render_file
from support.programs import ROOT

CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
SQUARE = {"positions": CORNERS.ravel().tolist(), "indices": [0, 1, 2, 0, 2, 3]}
UVS = [0, 1, 1, 1, 1, 0, 0, 0]
TEXELS = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [9, 9, 9]]], np.uint8)
ENLARGED = TEXELS.repeat(32, 0).repeat(32, 1)
# From here the square overfills the view.
CAMERA = {"type": "camera", "position": [0, 0, 2]}


def scene(mesh=SQUARE, material=None, nodes=(CAMERA,), node=None, **view):
    square = {"type": "mesh", "mesh": "square", "material": "paint", **(node or {})}
    return {
        "meshes": {"square": mesh},
        "materials": {"paint": {"lighting": "none"} if material is None else material},
        "children": [{"type": "view3d", "children": [*nodes, square], **view}],
    }


def test_a_file_as_people_save_it(tmp_path):
    path = tmp_path / "é scene.json"
    text = """\ufeff// A "page"
    { /* with * and / inside, ] */ "materials": {"a//b\\\\": {}, "\\"/*,]": {},},
      "background": "#336699", // last
    } // no newline"""
    path.write_bytes(text.replace("\n", "\r\n").encode())
    assert_alike(render_file(path), [0x33, 0x66, 0x99])


def test_the_background_goes_over_the_colour_under_all_layers():
    assert_alike(render({}), [0, 0, 0])
    assert_alike(render({"background": [1, 0, 0, 0.4]}, "--background", "blue"), [102, 0, 153], levels=1)


def test_a_view_is_a_transparent_rectangle():
    expected = np.full((64, 64, 3), [0, 0, 255])
    expected[20:50, 10:40] = [102, 102, 255]
    picture = render(scene(position=[10, 20], size=[30, 30], opacity=0.4) | {"background": "blue"})
    assert_alike(picture, expected, levels=1)


def test_the_default_material_is_white_and_lit():
    light = {"type": "light", "color": [0.4, 0, 0]}
    assert_alike(render(scene(nodes=[CAMERA, light], node={"material": None})), [153, 51, 51], levels=1)


def test_interleaved_and_integer_layouts_match_inline_arrays():
    colors = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [51, 102, 204]])
    inline = SQUARE | {"colors": np.c_[colors / 255, np.ones(4)].ravel().tolist()}
    vertices = np.zeros(4, [("xy", "<i2", 2), ("rgb", "u1", 3)])
    vertices["xy"], vertices["rgb"] = CORNERS[:, :2], colors
    data = np.array(SQUARE["indices"], "<u2").tobytes() + b"?" + vertices.tobytes()
    packed = {
        "indices": {"src": "d", "length": 12, "type": "uint16"},
        "positions": {"src": "d", "offset": 13, "stride": 7, "type": "int16", "components": 2},
        "colors": {"src": "d", "offset": 17, "stride": 7, "type": "uint8", "components": 3},
    }
    expected = render(scene(inline))
    assert expected[63, 0, 0] > 200 and expected[0, 63, 2] > 200
    assert_alike(render(scene(packed), files={"d": data}), expected)


def png(texels):
    file = io.BytesIO()
    Image.fromarray(texels).save(file, "PNG")
    return file.getvalue()


def textured(**options):
    document = scene(SQUARE | {"uvs": UVS}, {"lighting": "none", "texture": "t"})
    return document | {"textures": {"t": {"src": "t.png", **options}}}


def test_an_update_of_a_texture_keeps_what_it_does_not_name():
    with Daemon(size=(64, 64)) as daemon:
        author = daemon.connect()
        author.put("t.png", png(TEXELS))
        author.call("scene.set", scene=textured())
        editor = daemon.connect()
        editor.call("resource.update", textures={"t": {"filter": "nearest"}})
        assert_alike(editor.screenshot(), ENLARGED, levels=1)
        editor.put("next", png(255 - TEXELS))
        editor.call("resource.update", textures={"t": {"src": "next"}})
        assert_alike(editor.screenshot(), 255 - ENLARGED, levels=1)


def test_a_texture_has_its_origin_at_the_top_left():
    assert_alike(render(textured(filter="nearest"), files={"t.png": png(TEXELS)}), ENLARGED, levels=1)


@pytest.mark.parametrize("size", [(200, 50), (50, 200)])
@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_a_view_with_no_camera_frames_its_content(size, scale):
    document = scene(nodes=[], node={"scale": scale, "position": [5 * scale, 0, 9 * scale]})
    rows, columns = np.nonzero(render(document, size=size)[..., 0] > 127)
    assert 44 <= np.ptp(rows) + 1 <= 47 and 44 <= np.ptp(columns) + 1 <= 47
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx((size[0] / 2, size[1] / 2), abs=0.5)


def test_flat_ground_is_framed_from_above():
    lit = render(scene(nodes=[], node={"rotation": [-90, 0, 0], "position": [3, 4, 5]}))[..., 0] > 0
    assert lit.mean() > 0.2
    assert lit[1:-1, 1:-1].sum() == lit.sum()


@pytest.mark.parametrize("mesh", [{"positions": []}, SQUARE | {"indices": []}])
def test_an_empty_mesh_draws_nothing(mesh):
    assert_alike(render(scene(mesh, nodes=[])), [0, 0, 0])


@pytest.mark.parametrize(("time", "angle"), [(0, 0), (1, 45), (8 * 100_000 + 0.5, 22.5)])
def test_an_animation_shows_what_its_value_would(time, angle):
    spin = {"rotation": {"to": [0, 0, 360], "duration": 8, "repeat": "forever"}}
    still = render(scene(node={"scale": 0.5, "rotation": [0, 0, angle]}))
    assert still.min() == 0 and still.max() == 255
    assert_alike(render(scene(node={"scale": 0.5, "animate": spin}), time=time), still)


def test_the_example_in_the_reference_draws():
    example = re.search(r"```json\n(.*?)```", (ROOT / "docs/scene.md").read_text(), re.DOTALL)[1]
    picture = render(json.loads(example))
    assert picture[0, 0].tolist() == [0x10, 0x18, 0x20]
    assert picture[32, 32, 0] > 150
