"""Lights, materials and textures reach the rasterizer."""

import io

import numpy as np
import pytest
from PIL import Image

from support.daemon import Daemon, png
from support.pictures import assert_alike, render
from support.worlds import BLACK, BLUE, LIME, PLAN, RED, WHITE, group, mesh, plan, quad, unlit, world

DARK = {"ambient": "black"}
FOUR = {"size": [2, 2], "format": "rgb", "pixels": [*RED, *LIME, *BLUE, *WHITE], "filter": "nearest"}
QUARTERS = plan((0, 32, 32, 64, RED), (32, 32, 64, 64, LIME), (0, 0, 32, 32, BLUE), (32, 0, 64, 32))


def light(**properties):
    return {"type": "light", **properties}


def textured(texture, paint=None, **more):
    return world(paint=unlit(texture="picture") | (paint or {}), textures={"picture": texture}, **more)


@pytest.mark.parametrize(
    ("lamp", "expected"),
    [
        ({"color": [0.4, 0.4, 0.4]}, (102, 102, 0)),
        ({"diffuse": "black", "specular": [0.2, 0.2, 0.2], "ambient": [0.4, 0.4, 0.4]}, (0, 51, 102)),
        ({"color": [0.2, 0.2, 0.2], "ambient": [0.1, 0.1, 0.1], "intensity": 2}, (102, 102, 51)),
    ],
)
def test_a_light_has_three_colours(lamp, expected):
    paint = {"diffuse": "red", "specular": "lime", "ambient": "blue"}
    picture = render(world(mesh(), light(**lamp), paint=paint, view=DARK | {"viewer": "infinite"}))
    assert_alike(picture, expected, levels=1)


def test_a_spot_lights_its_cone_and_moves_with_its_parent():
    spot = group(
        light(kind="spot", cone=45, direction=[0, -1, 0]), position=[32, 32, 20], rotation=[90, 0, 0]
    )
    lit = render(world(mesh(), spot, paint={}, view=DARK)).any(axis=-1)
    y, x = np.mgrid[0:64, 0:64] - 31.5
    assert (lit == (np.hypot(x, y) < 20)).all()


@pytest.mark.parametrize(
    ("caster", "receiver", "shade"),
    [({}, {}, 0), ({"cast_shadows": False}, {}, 180), ({}, {"receive_shadows": False}, 180)],
)
def test_shadows(caster, receiver, shade):
    nodes = (
        mesh(),
        mesh("tile", position=[8, 8, 24], scale=2, material="caster"),
        light(direction=[1, 0, -1], shadow=True),
    )
    picture = render(world(*nodes, paint=receiver, materials={"caster": caster}, view=DARK))
    assert_alike(picture[43:53, 35:45], shade, levels=1)
    assert_alike(picture[:32], 180, levels=1)


def test_a_shadow_distance_keeps_near_shadows_in_a_large_scene():
    def shade_of_a_post(**limit):
        nodes = [
            {"type": "camera", "position": [0, 2, 4], "look_at": [0, 0, 0]},
            {"type": "light", "direction": [1, -1, 0], "shadow": True} | limit,
            {"type": "mesh", "mesh": "plane", "scale": 2000},
            {"type": "mesh", "mesh": "box", "position": [-1, 1, 0], "scale": [0.4, 2, 0.4]},
            {"type": "mesh", "mesh": "box", "position": [300, 10, -900], "scale": 20},
        ]
        return render({"children": [{"type": "view3d", "ambient": "black", "children": nodes}]})[32, 32, 0]

    assert shade_of_a_post(shadow_distance=20) == 0 < shade_of_a_post()


@pytest.mark.parametrize(
    ("paint", "expected"), [({}, BLACK), ({"two_sided": True}, RED), ({"back": "lining"}, BLUE)]
)
def test_back_faces(paint, expected):
    nodes = mesh(position=[64, 0, 0], rotation=[0, 180, 0]), light()
    scene = world(
        *nodes,
        paint={"diffuse": "red", "cull": "none", **paint},
        materials={"lining": {"diffuse": "blue", "back": "paint"}},
        view=DARK,
    )
    assert_alike(render(scene), expected, levels=1)


def test_flat_shading_takes_the_last_vertex():
    it = quad(0, 0, 64, 64, colors=[1, 0, 0, 1] * 3 + [0, 0, 1, 1])
    assert_alike(render(world(it=it, paint=unlit(shading="flat"))), BLUE, levels=1)


@pytest.mark.parametrize(
    ("fog", "paint", "kept"),
    [
        ({"fog": "linear", "fog_start": 10, "fog_end": 50}, {}, 0.75),
        ({"fog": "exp", "fog_density": 0.025}, {}, np.exp(-0.5)),
        ({"fog": "exp2", "fog_density": 0.025}, {}, np.exp(-0.25)),
        ({"fog": "exp"}, {"fog": False}, 1),
    ],
)
def test_fog(fog, paint, kept):
    scene = world(mesh(position=[0, 0, -20]), paint=unlit("red", **paint), view=fog | {"fog_color": "blue"})
    assert_alike(render(scene), [255 * kept, 0, 255 * (1 - kept)], levels=1.5)


@pytest.mark.parametrize(
    ("state", "z", "expected"),
    [
        ({"blend": "add"}, 1, (153, 204, 255)),
        ({"blend": "multiply"}, 1, (20, 41, 61)),
        ({"blend_func": ["zero", "one_minus_src_color"]}, 1, (31, 61, 92)),
        ({"depth_test": "greater"}, -1, (102, 102, 102)),
        ({"depth_test": "greater"}, 1, (51, 102, 153)),
        ({"depth_test": "lequal"}, 0, (102, 102, 102)),
        ({"polygon_offset": [0, -8]}, 0, (102, 102, 102)),
        ({"color_write": False}, 1, BLACK),
    ],
)
def test_depth_and_blending(state, z, expected):
    over = mesh(material="over", position=[0, 0, z])
    scene = world(
        mesh(), over, paint=unlit([0.2, 0.4, 0.6]), materials={"over": unlit([0.4, 0.4, 0.4], **state)}
    )
    assert_alike(render(scene), expected, levels=1)


def test_what_writes_no_depth_hides_nothing_that_follows():
    far = mesh(material="far", position=[0, 0, -1])
    scene = world(
        mesh(), far, paint=unlit(depth_write=False), materials={"far": unlit("red", depth_test="lequal")}
    )
    assert_alike(render(scene), RED)


@pytest.mark.parametrize("easing", ["linear", "ease-in-out"])
def test_a_material_animates_from_the_colour_that_shows(easing):
    paint = {"diffuse": "red", "animate": {"ambient": {"to": "yellow", "duration": 2, "easing": easing}}}
    assert_alike(render(world(paint=paint, view={"ambient": "white"}), time=1), (255, 128, 0), levels=1)


def test_a_pbr_material_is_lit_by_the_studio_alone():
    def brightness(**view):
        return render(world(paint={"lighting": "pbr"}, view=DARK | view)).mean()

    assert 0 == brightness(environment=0) < brightness(exposure=-2) < brightness()


@pytest.mark.parametrize(
    ("name", "pixel", "expected"),
    [
        ("rgba", [10, 20, 30, 255], (10, 20, 30)),
        ("rgb", [10, 20, 30], (10, 20, 30)),
        ("luminance", [10], (10, 10, 10)),
        ("luminance_alpha", [200, 51], (40, 40, 40)),
        ("alpha", [51], (51, 51, 51)),
        ("intensity", [51], (10, 10, 10)),
    ],
)
def test_formats_of_pixels(name, pixel, expected):
    for pixels in (pixel * 3, {"src": "raw", "offset": 1}):
        scene = textured({"size": [3], "format": name, "pixels": pixels})
        assert_alike(render(scene, files={"raw": bytes([7, *pixel * 3])}), expected, levels=1)


def test_a_3d_texture_has_slices():
    it = quad(0, 0, 64, 64, uvs=None, uvws=[0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0])
    texture = {"size": [1, 1, 2], "format": "rgb", "pixels": [*RED, *BLUE], "filter": "nearest"}
    assert_alike(render(textured(texture, it=it)), plan((0, 0, 32, 64, RED), (32, 0, 64, 64, BLUE)))


def test_a_texture_matrix_and_a_wrap_for_each_axis():
    double = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    picture = render(textured(FOUR | {"wrap": "clamp", "wrap_u": "mirror"}, {"texture_matrix": double}))
    texels = np.array([[RED, LIME], [BLUE, WHITE]])[[0, 1, 1, 1]][:, [0, 1, 1, 0]]
    assert_alike(picture, texels.repeat(16, 0).repeat(16, 1))


@pytest.mark.parametrize(
    ("mode", "expected"), [("modulate", (0, 0, 0)), ("replace", (0, 0, 102)), ("decal", (153, 0, 102))]
)
def test_texture_modes(mode, expected):
    scene = textured({"size": [1], "pixels": [0, 0, 255, 102]}, {"diffuse": "red", "texture_mode": mode})
    assert_alike(render(scene), expected, levels=1)


def test_given_mip_levels_show_when_it_shrinks():
    def image(size, color):
        file = io.BytesIO()
        Image.new("RGB", (size, size), color).save(file, "PNG")
        return file.getvalue()

    files = {"0.png": image(2, RED), "1.png": image(1, BLUE)}
    far = {"texture_matrix": [99, 0, 0, 0, 0, 99, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}
    for texture in (
        {"src": "0.png", "mipmaps": [{"src": "1.png"}]},
        FOUR | {"mipmaps": [list(BLUE)], "min_filter": "nearest_mipmap_nearest"},
    ):
        assert_alike(render(textured(texture, far), files=files), BLUE)


@pytest.fixture
def client():
    with Daemon(size=(64, 64)) as daemon:
        yield daemon.connect()


def test_updates_of_a_part_and_of_a_filter_keep_the_other_pixels(client):
    client.call("scene.set", scene=textured(FOUR | {"filter": "linear"}))
    client.call("resource.update", textures={"picture": {"at": [1, 0], "size": [1, 1], "pixels": [9, 9, 9]}})
    client.call("resource.update", textures={"picture": {"mag_filter": "nearest"}})
    expected = QUARTERS.copy()
    expected[:32, 32:] = 9
    assert_alike(client.screenshot(), expected)
    client.put("new.png", png("red"))
    client.call("resource.update", textures={"picture": {"src": "new.png"}})
    assert_alike(client.screenshot(), RED)


def sign(*children):
    rect = {
        "type": "rect",
        "id": "sign",
        "position": [5, 7],
        "size": [64, 64],
        "fill": "red",
        "children": list(children),
    }
    return group(rect, visible=False)


def test_a_2d_node_is_a_texture_that_follows_updates(client):
    spot = {"type": "rect", "id": "spot", "size": [32, 16], "fill": "blue"}
    client.call("scene.set", scene=textured({"node": "sign"}, children=[sign(spot)]), wait=True)
    assert_alike(client.screenshot(), plan((0, 0, 64, 64, RED), (0, 48, 32, 64, BLUE)), levels=1)
    client.call("node.update", nodes={"spot": {"position": [32, 48]}}, wait=True)
    assert_alike(client.screenshot(), plan((0, 0, 64, 64, RED), (32, 0, 64, 16, BLUE)), levels=1)
    client.call("resource.update", textures={"picture": FOUR | {"node": None}})
    assert_alike(client.screenshot(), QUARTERS)


def test_a_view_in_a_texture_shows_another_texture_in_the_same_frame():
    slide = {
        "type": "rect",
        "size": [32, 64],
        "fill": "blue",
        "animate": {"position": {"to": [32, 0], "duration": 2}},
    }
    screen = {"type": "view3d", "id": "screen", "samples": 1, "children": [PLAN, mesh(material="inner")]}
    scene = textured(
        {"node": "screen"},
        materials={"inner": unlit(texture="sign")},
        children=[group(screen, visible=False), sign(slide)],
    )
    scene["textures"]["sign"] = {"node": "sign"}
    assert_alike(render(scene, time=1), plan((0, 0, 64, 64, RED), (16, 0, 48, 64, BLUE)), levels=1)
