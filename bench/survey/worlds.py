"""3D nodes in their thousands, and each option of materials, textures, lights and views."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator
from PIL import Image

from bench import geometry, textures
from bench.geometry import Array
from bench.page import element
from bench.scene import Json, Scene, camera, group, lamp, node, spin, sun
from bench.survey.model_files import glb
from bench.survey.table import Survey

SKEW = [1, 0.2, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
PEBBLE = {"type": "mesh", "mesh": "pebble"}


def places(rng: Generator, count: int) -> Array:
    return rng.uniform(-1, 1, (count, 3)).round(3) * (3, 1.7, 1)


def cloud(each: Json) -> Callable[[Generator, int], list[Json]]:
    return lambda rng, count: [
        each | {"position": at, "scale": 1.5 / count**0.5} for at in places(rng, count)
    ]


def instances(rng: Generator, count: int) -> list[Json]:
    scales = [1.5 / count**0.5] * 3 * count
    return [PEBBLE | {"instances": {"positions": places(rng, count).ravel(), "scales": scales}}]


def lamps(rng: Generator, count: int) -> list[Json]:
    return [*(lamp(at, [2 / count] * 3) for at in places(rng, count)), *cloud(PEBBLE)(rng, 200)]


# name: (nodes, how many of them is few)
NODES: dict[str, tuple[Callable[[Generator, int], list[Json]], int]] = {
    "mesh": (cloud(PEBBLE), 200),
    "mesh, animated": (cloud(PEBBLE | {"animate": spin()}), 200),
    "mesh, turned every way": (
        cloud(PEBBLE | {"quaternion": (1, 2, 3, 4), "angle": 9, "matrix": SKEW, "animate": spin()}),
        200,
    ),
    "mesh, looking at a node": (cloud(PEBBLE | {"look_at": "original"}), 200),
    "mesh, translucent": (cloud(PEBBLE | {"opacity": 0.5}), 200),
    "mesh, instances": (instances, 200),
    "group": (cloud(group(PEBBLE, animate=spin())), 200),
    "use": (cloud({"type": "use", "node": "original"}), 200),
    "model": (cloud({"type": "model", "src": "pebble.glb"}), 200),
    "model, skinned and morphed": (cloud({"type": "model", "src": "bending.glb"}), 20),
    "camera": (cloud({"type": "camera"}), 200),
    "light": (lamps, 2),
}


def report_nodes(survey: Survey) -> None:
    for name, bends in ("pebble", False), ("bending", True):
        (survey.run.folder / f"{name}.glb").write_bytes(glb(geometry.sphere(4), bends))
    original = PEBBLE | {"id": "original", "animate": spin()}
    common = [camera((0, 0, 5)), sun(), group(original, visible=False)]
    meshes = {"pebble": {"shape": "sphere", "segments": (8, 4), "size": 2}}
    rows: list[list[object]] = []
    for name, (build, small) in survey.chosen(NODES).items():
        counts = survey.sizes(small)
        views = [element("view3d", (0, 0), *common, *build(survey.rng(), count)) for count in counts]
        scenes = [{"meshes": meshes, "children": [view]} for view in views]
        times = [*map(survey.load_ms, scenes), *map(survey.frame_ms, scenes)]
        rows.append([name, "{:,}, {:,}".format(*counts), *times])
    caption = "3D nodes, with MSAA: the same times as in 2D. Each mesh has 64 triangles."
    survey.print(
        caption, ("node", "counts", "small load", "large load", "small frame", "large frame"), rows, 5
    )


@dataclass(frozen=True)
class Option:
    """What to change in a lit, textured, turning rock on a floor."""

    material: Json = field(default_factory=dict)
    texture: Json = field(default_factory=dict)
    view: Json = field(default_factory=dict)
    light: Json = field(default_factory=dict)
    camera: Json = field(default_factory=dict)


def each(part: str, key: str, *values: object, **others: Any) -> dict[str, Option]:
    def title(value: object) -> str:
        return f"{key}: {str(value).lower()}" if isinstance(value, str | bool | int) else key

    prefix = "" if part == "material" else f"{part} "
    return {prefix + title(value): Option(**{part: {key: value, **others}}) for value in values}


def material(key: str, *values: object, **others: Any) -> dict[str, Option]:
    return each("material", key, *values, **others)


def physical(key: str, value: object, **others: Any) -> dict[str, Option]:
    return {f"pbr, {key}": Option({"lighting": "pbr", key: value, **others})}


GLASS = (1, 1, 1, 0.5)
MAPS = "metallic_roughness", "normal", "occlusion", "emission"
MIPMAPPED = [
    f"{first}_mipmap_{second}" for first in ("nearest", "linear") for second in ("nearest", "linear")
]
OPTIONS: dict[str, Option] = {
    "nothing": Option(),
    "no texture": Option({"texture": None}),
    **material("lighting", "vertex", "none", "pbr"),
    **material("specular", (1.0, 1, 1), shininess=50, emission="navy", ambient="gray"),
    **material("highlight", "reflection", specular="white"),
    **material("shading", "flat"),
    **material("cull", "front", "none"),
    **material("two_sided", True, cull="none"),
    **material("back", "plain", cull="none"),
    **material("texture_mode", "replace", "decal", "blend", texture_color="red"),
    **material("texture_coordinates", "uv2", "object", "eye", "sphere"),
    **material("texture_matrix", SKEW),
    **material("polygon_mode", "line", "point", "hidden_line"),
    **material("edge_color", "black"),
    **material("point_size", 5, polygon_mode="point"),
    **material("line_width", 5, polygon_mode="line"),
    **material("line_smooth", True, polygon_mode="line"),
    **material("line_stipple", 0xF0F, polygon_mode="line", line_stipple_factor=2),
    **material("blend", "alpha", "add", "multiply", diffuse=GLASS),
    **material("blend_func", ("dst_color", "src_color")),
    **material("alpha_cutoff", 0.5, texture="leaves"),
    **material("depth_test", "lequal", "greater", "always"),
    **material("depth_write", False),
    **material("color_write", False),
    **material("polygon_offset", (1, 1)),
    **{
        name: option
        for kind in MAPS
        for name, option in physical(f"{kind}_texture", "leaves", emission="navy").items()
    },
    **physical("metallic", 1, roughness=0.2),
    **physical("specular_color", "red", ior=1.3, specular_strength=0.5),
    **physical("sheen_color", "white", sheen_roughness=0.5),
    **physical("clearcoat", 1, clearcoat_roughness=0.1),
    **physical("transmission", 1),
    **each("texture", "filter", "linear", "nearest"),
    **each("texture", "min_filter", *MIPMAPPED[:3]),
    **each("texture", "wrap", "clamp", "mirror"),
    **each("texture", "node", "sign", src=None),
    **each("view", "samples", 1, 2, 8),
    **each("view", "supersample", True),
    **each("view", "resolve", "tent"),
    **each("view", "fog", "linear", "exp", "exp2", fog_end=9, fog_density=0.2),
    **each("view", "clip_planes", [(1, 1, 0, 0.5)]),
    **each("view", "rotation", 5),
    **each("light", "kind", "point", "spot", position=(2, 4, 3)),
    **each("light", "shadow", True),
    **each("light", "shadow_size", 512, shadow=True),
    **each("camera", "projection", "orthographic", "oblique"),
}


def rock_on_a_floor(survey: Survey, triangles: int) -> Callable[[Option], Json]:
    arrays = Scene()
    rock = arrays.meshes[arrays.mesh(geometry.rock(survey.rng(), triangles))]
    file = f"rock-{triangles}.bin"
    (survey.run.folder / file).write_bytes(arrays.numbers)
    rock = {name: value | {"src": file} for name, value in rock.items() if name != "primitive"}

    def scene(option: Option) -> Json:
        nodes = [
            camera((0, 1, 2.8)) | option.camera,
            sun() | option.light,
            node("rock", "it", animate=spin()),
        ]
        floor = node("plane", "it", position=(0, -1.2, 0), scale=12)
        sign = element("rect", id="sign", size=(512, 512), animate={"fill": {"to": "red", "duration": 9}})
        return {
            "meshes": {"rock": rock | {"uvs2": rock["uvs"]}},
            "textures": {"marble": {"src": "marble.png"} | option.texture, "leaves": {"src": "leaves.png"}},
            "materials": {"it": {"texture": "marble"} | option.material, "plain": {}},
            "children": [group(sign, visible=False), element("view3d", (0, 0), *nodes, floor, **option.view)],
        }

    return scene


def report_options(survey: Survey) -> None:
    pictures = {
        "marble": textures.marble(survey.rng(), 512, 512),
        "leaves": textures.leaves(survey.rng(), 256),
    }
    for name, rgba in pictures.items():
        Image.fromarray((255 * rgba).astype(np.uint8)).save(survey.run.folder / f"{name}.png")
    counts = survey.sizes(2000)
    scenes = [rock_on_a_floor(survey, count) for count in counts]
    rows: list[list[object]] = []
    for name, option in survey.chosen(OPTIONS).items():
        small, large, base = (
            survey.frame_ms(scene) for scene in (scenes[0](option), scenes[1](option), scenes[1](Option()))
        )
        rows.append([name, survey.load_ms(scenes[1](option)), small, large, large / base])
    caption = (
        "Options, each set alone on a textured rock of {:,} or {:,} triangles, on a floor, with MSAA.\n"
        "The last column is the large frame's time over that without the option."
    ).format(*counts)
    survey.print(caption, ("option", "large load", "small frame", "large frame", "times as long"), rows, 4)
