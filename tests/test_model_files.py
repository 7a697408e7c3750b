"""OBJ, STL and PLY files as exporters write them, bare models, and broken ones."""

import numpy as np
import pytest

from support.model_files import SQUARE, Gltf, binary_stl, ply, quadrants_png, text_stl
from support.model_scenes import BLUE, GREEN, RED, WHITE, at, extent, hues, look, quadrants
from support.pictures import assert_alike, render_file
from support.programs import run, run_failing

HALVES = np.array(SQUARE)[[[0, 1, 2], [0, 2, 3]]]
CORNERS = "".join(f"v {x} {y} {z}\n" for x, y, z in SQUARE)
OBJ = f"mtllib my paint.mtl\n{CORNERS}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a b\nf 1/1 2/2 3/3 4/4\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


@pytest.mark.parametrize(
    ("written", "actual"),
    [
        ("old wood.png", "old wood.png"),
        ("-bm 1 -clamp on .\\Maps\\WOOD.PNG ", "maps/wood.png"),
        ("C:\\Users\\Zoë\\wood.png", "wood.png"),
        ("/home/zoe/wood.png", "Textures/wood.png"),
        ("../elsewhere/bois-é.png", "bois-é.png"),
    ],
)
def test_obj_finds_its_texture(tmp_path, written, actual):
    library = f"newmtl unused\r\nmap_Kd gone.png\r\nnewmtl a b\r\n\tKd 0 0 0\r\n\tmap_Kd {written}\r\n"
    files = {"in/a.obj": OBJ, "in/My Paint.MTL": library.encode("latin-1"), f"in/{actual}": quadrants_png()}
    picture = render_file(write(tmp_path, files))
    assert hues(at(picture, x, y) for y in (1, -1) for x in (-1, 1)) == [RED, GREEN, BLUE, WHITE]


def test_obj_parts_polygons_and_lines():
    text = "\ufeff# two objects\r\nmtllib a.mtl b.mtl\no arrow\nusemtl red\n"
    text += "  v -3 -3 0\nv -1 -3 0 # a remark\nv -1 3 0\nv -2 -2 0\nv -3 3 0\nf -5 -4 -3 -2 -1\n"
    text += "o rail\nusemtl blue\nv 1.06 -2 0\nv 1.06 2 0\nl 6 7"
    files = {"a.mtl": b"newmtl red\nKd 1 0 0", "b.mtl": b"\xef\xbb\xbfnewmtl blue\nKd 0 0 1\n"}
    picture = look(text.encode(), files)
    assert hues([at(picture, -2, -2.5), at(picture, -2, 1), at(picture, 1, 0)]) == [RED, (0, 0, 0), BLUE]
    assert extent(look(text.encode(), files, parts={"arrow": {"visible": False}}))[:2] == (1, 1.125)


def test_a_missing_material_library_is_a_warning(tmp_path):
    log = run("rasterctl", "render", write(tmp_path, {"a.obj": OBJ}), "-o", tmp_path / "out.png").stderr
    assert 'its materials are missing: cannot read "my paint.mtl"' in log


@pytest.mark.parametrize(
    "content",
    [
        text_stl(HALVES),
        text_stl(HALVES).upper().replace(b"\n", b"\r\n"),
        binary_stl(HALVES, b"solid, but binary"),
        binary_stl(HALVES[:, ::-1], b"<xml-like and inside out"),
    ],
    ids=["text", "capitals", "binary", "reversed"],
)
def test_stl(content):
    assert extent(look(content)) == (-1, 1, -1, 1)


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_faces_and_clouds(form):
    color = (10, 200, 30)  # its first byte is a line feed
    assert hues(quadrants(look(ply(SQUARE, color, [[0, 1, 2, 3]], form)))) == [GREEN] * 4
    cloud = look(ply([*SQUARE, [float("nan")] * 3], color, form=form))
    assert [at(cloud, 1, 1), at(cloud, -1, -1), at(cloud, 0, 0)] == [color, color, (0, 0, 0)]


@pytest.mark.parametrize(("bend", "is_smooth"), [(30, True), (90, False)])
def test_only_gentle_edges_are_smoothed(bend, is_smooth):
    depth = -2 * np.tan(np.radians(bend / 2))
    roof = np.concatenate([HALVES + np.array([side, 0, 0]) for side in (-1, 1)]).astype(float)
    roof[..., 2] = depth * (roof[..., 0] != 0)
    materials = {"matte": {"ambient": "black"}}
    lamp = {"type": "light", "direction": [1, 0, -1]}
    picture = look(binary_stl(roof), materials=materials, material="matte", children=[lamp])
    assert (np.abs(np.diff(picture[32, 18:46, 0])).max() < 10) == is_smooth


def test_a_bare_model_is_framed_whatever_its_size_and_name(tmp_path):
    def pyramid(name, scale, offset):
        corners = np.array([*SQUARE, [0, 0, 2]]) * scale + offset
        return render_file(
            write(tmp_path, {name: binary_stl(corners[[[i, (i + 1) % 4, 4] for i in range(4)]])})
        )

    picture = pyramid("a.stl", 1, 0)
    left, right, bottom, top = extent(picture)
    assert -4 < left < -1.5 and 1.5 < right < 4 and -4 < bottom < -1.5 and 1.5 < top < 4
    assert abs(int(at(picture, -0.5, -1)[0]) - int(at(picture, 1.2, -1)[0])) > 10
    for other in pyramid("tiny.json", 2**-14, 0), pyramid("huge", 2**20, 2**24):
        assert np.mean(np.abs(other - picture)) < 1


def test_a_black_model_shows_against_its_backdrop_unless_another_is_asked_for(tmp_path):
    path = write(tmp_path, {"a.obj": OBJ, "my paint.mtl": b"newmtl a b\nKd 0 0 0\n"})
    picture = render_file(path)
    assert (picture[0, 0] - picture[32, 32]).min() > 30 and picture[0, 0].max() < 128
    for name, color in ("black", [0, 0, 0]), ("navy", [0, 0, 128]):
        assert render_file(path, "--background", name)[0, 0].tolist() == color


def test_a_bare_model_stays_in_view_all_through_its_clip(tmp_path):
    gltf = Gltf()
    gltf.clip(gltf.node(gltf.square()), "translation", [0, 1, 2], [[0, 0, 0], [0, 8, 0], [0, 0, 0]])
    gltf.document["asset"]["generator"] = "a test"
    path = write(tmp_path, {"scene.json": gltf.text(uri="b"), "b": gltf.buffer})
    low, high = (extent(render_file(path, time=time)) for time in (0, 1))
    assert -4 < low[2] < -2 and 2 < high[3] < 4
    assert_alike(render_file(path, time=2), render_file(path, time=0))


def spoilt(change):
    gltf = Gltf()
    gltf.node(gltf.square(gltf.unlit(texture={"index": gltf.texture(quadrants_png())})))
    change(gltf, gltf.document)
    return gltf.glb()


def wrong_joint(gltf, document):
    ones = gltf.accessor([[1, 0, 0, 0]] * 4)
    document["meshes"][0]["primitives"][0]["attributes"] |= {"JOINTS_0": ones, "WEIGHTS_0": ones}
    document["nodes"][0]["skin"] = gltf.add("skins", joints=[0])


BROKEN = {
    "the GLB file is truncated": spoilt(lambda g, d: None)[:-9],
    "the glTF file is truncated": b'{"asset": {"version": "2.0"}, "nodes": [',
    "the glTF file is of version 1.0; only version 2 is read": b'{"asset": {"version": "1.0"}}',
    "the model has nothing to draw": b'{"asset": {"version": "2.0"}}',
    'cannot read its texture "gone é.png": No such': spoilt(
        lambda g, d: d.update(images=[{"uri": "gone é.png"}])
    ),
    'cannot read its buffer "gone.bin": No such': spoilt(
        lambda g, d: d.update(buffers=[{"uri": "gone.bin"}])
    ),
    'cannot decode "images[0]": the PNG file is': spoilt(
        lambda g, d: d["bufferViews"][0].update(byteLength=40)
    ),
    "it has no materials[0]": spoilt(lambda g, d: d.pop("materials")),
    "is its own ancestor": spoilt(lambda g, d: d.update(scenes=[{"nodes": [0]}], nodes=[{"children": [0]}])),
    "a face has vertex 3, but there are only 3": spoilt(lambda g, d: d["accessors"][0].update(count=3)),
    "needs XYZ_compression": spoilt(lambda g, d: d.update(extensionsRequired=["XYZ_compression"])),
    "a vertex follows a joint that its skin does not have": spoilt(wrong_joint),
    "the OBJ file is damaged: vertex index out of range": f"{CORNERS}f 1 2 9\n",
    "the STL file is truncated": text_stl(HALVES)[:-60],
    "the PLY file is truncated": ply(SQUARE, RED, [[0, 1, 2]], "binary_little_endian")[:-3],
    "a face has vertex 7, but there are only 4": ply(SQUARE, RED, [[0, 1, 7]]),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_names_the_cause(tmp_path, cause):
    path = write(tmp_path, {"model": BROKEN[cause]})
    message = run_failing("rasterctl", "render", path, "-o", tmp_path / "out.png")
    assert message.startswith(f'rasterctl: {path}: cannot import "model": ')
    assert cause in message
