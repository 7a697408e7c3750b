"""Random scenes over the options that OpenGL 1.1 has."""

import numpy as np

from bench import geometry
from bench.geometry import TAU, columns, rainbow, unit
from bench.scene import Scene, group

MIN_FILTERS = ["nearest", "linear"] + [
    f"{texel}_mipmap_{level}" for texel in ("nearest", "linear") for level in ("nearest", "linear")
]
WRAPS = ["repeat", "clamp", "mirror"]
FACTORS = ["zero", "one"] + [
    f"{inverse}{side}_{part}"
    for inverse in ("", "one_minus_")
    for side, part in (("src", "color"), ("dst", "color"), ("src", "alpha"))
]
DEPTH_TESTS = ["less", "lequal", "equal", "gequal", "greater", "notequal", "always", "never"]
CHANNELS = {"rgba": 4, "rgb": 3, "luminance_alpha": 2, "luminance": 1}


class Dice:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def __call__(self, low, high, count=None):
        return np.round(self.rng.uniform(low, high, count), 3)

    def chance(self, share):
        return self.rng.random() < share

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def color(self, low=0.1, high=1):
        return self(low, high, 3)

    def some(self, share, **properties):
        return {name: value for name, value in properties.items() if self.chance(share)}


def placement(dice, reach=1.0):
    shear = np.eye(4)
    shear[:, :3] += dice(-0.25, 0.25, (4, 3))
    turn = dice.pick(
        {"rotation": dice(-50, 50, 3)},
        {"axis": dice(-1, 1, 3), "angle": dice(-60, 60)},
        {"quaternion": [*dice(-0.8, 0.8, 3), 2]},
        {"look_at": [*dice(-2, 2, 2), -5], "up": [dice(-1, 1), 1, 0]},
        {"matrix": shear.ravel()},
    )
    mirror = [dice.pick(1, 1, -1), 1, 1]
    return {"position": dice(-reach, reach, 3), **turn, **dice.some(0.6, scale=dice(0.7, 1.2, 3) * mirror)}


def camera(dice, may_clip):
    window = np.array([-1.3, 1.3, -1, 1]) * dice(0.7, 1.3, 4)
    slant = {"oblique_angle": dice(0, 360), "oblique_scale": dice(0.2, 0.8), "oblique_distance": 5}
    lens = dice.pick(
        {"fov": dice(30, 55)},
        {"projection": "frustum", "window": window * 0.4},
        {"projection": "orthographic", "height": dice(3, 5)},
        {"projection": "orthographic", "window": window * 2},
        {"projection": "oblique", "height": dice(3, 5), **slant},
    )
    depths = {"near": 1, "far": 5.6 if may_clip and dice.chance(0.2) else 30}
    if may_clip and "fov" in lens and dice.chance(0.2):
        depths["near"] = 4.4
    eye = {"type": "camera", "position": [0, 0, 5], **lens, **depths}
    return group(eye, rotation=dice(-20, 20, 3))


def light(dice, count):
    kind = dice.pick("directional", "point", "spot")
    position = np.array([*dice(-3, 3, 2), dice.pick(3, 3, 3, -3)])
    node = {"type": "light", "kind": kind, "color": dice.color(0.5) / count**0.6}
    node |= dice.some(
        0.3, ambient=dice.color(0, 0.3), diffuse=dice.color() / count**0.6, specular=dice.color()
    )
    if kind != "point":
        node["direction"] = dice(-0.7, 0.7, 3) - position
    if kind != "directional":
        node |= {
            "position": position,
            **dice.some(0.7, attenuation=dice(0, 1, 3) * [1, 0.2, 0.05] + [0.3, 0, 0]),
        }
    if kind == "spot":
        node |= dice.some(0.8, cone=dice(15, 60), exponent=dice(0, 20))
    return group(node, rotation=dice(-30, 30, 3)) if dice.chance(0.3) else node


def flat_layout(dice):
    """Positions in a plane, and how they are joined, for each primitive that has an inside."""
    steps = np.arange(6)
    ring = 1.3 * columns(np.cos(TAU * steps / 6), np.sin(TAU * steps / 6), 0)
    ladder = columns(steps // 2 - 1, 0.9 - 1.8 * (steps % 2), 0) + dice(-0.2, 0.2, (6, 3)) * [1, 1, 0]
    faces = [[0, 1, 2, 3], [0, 3, 4], [4, 5, 0]]
    return dice.pick(
        (ring, {"primitive": "polygon"}),
        (ring, {"primitive": "triangle_fan"}),
        (ring, {"primitive": "triangles", "indices": [0, 1, 2, 3, 4, 5, 0, 2, 3]}),
        (ring, {"faces": faces}),
        (ring, {"faces": faces, "face_colors": rainbow(dice(0, 1, 3)).ravel()}),
        (ladder, {"primitive": "triangle_strip"}),
        (ladder, {"primitive": "quad_strip"}),
        (ladder, {"primitive": "quads", "indices": [0, 1, 3, 2, 2, 3, 5, 4]}),
    )


def mesh(dice, form):
    if form in ("round", "fine") or (form == "edges" and dice.chance(0.5)):
        coarse = [geometry.sphere(7), geometry.torus(14), geometry.tube(12)]
        made = geometry.sphere(56) if form == "fine" else dice.pick(*coarse)
        positions, normals, joints = made.positions, made.normals, {"indices": made.indices.ravel()}
    else:
        positions, joints = flat_layout(dice)
        normals = unit(dice(-0.6, 0.6, (6, 3)) + np.array([0, 0, 1]))
    if form in ("thin", "stippled"):
        positions = 0.8 * positions + dice(-0.2, 0.2, (6, 3))
        # Along a strip, Mesa rounds the length of each segment up, and so drifts from a stipple's pattern.
        strips = ["points", "line_strip", "line_loop"] if form == "thin" else []
        joints = {"primitive": dice.pick("lines", *strips)}
    arrays = {"positions": positions, "normals": normals}
    if form == "edges":
        joints.pop("face_colors", None)
    elif "face_colors" not in joints and dice.chance(0.3):
        arrays["colors"] = rainbow(positions @ dice(-0.4, 0.4, 3))
    return {name: values.ravel() for name, values in arrays.items()} | joints


def texture(dice, dimensions, is_translucent):
    """Smooth, so that filters differ without a rounding in the coordinates deciding a pixel."""
    shrinking = dice.pick(*MIN_FILTERS)
    sides = (4, 8, 16) if dimensions == 3 else (4, 16, 64) if "mipmap" in shrinking else (3, 7, 20, 33)
    size = [dice.pick(*sides) for _ in range(dimensions)]
    layout = dice.pick(*(name for name, count in CHANNELS.items() if (count % 2 == 0) == is_translucent))

    def pixels(size, brightness):
        grid = np.stack(np.meshgrid(*[(np.arange(n) + 0.5) / n for n in size[::-1]], indexing="ij"), -1)
        waves = np.sin(grid @ dice(-7, 7, (dimensions, CHANNELS[layout])) + dice(0, 6, CHANNELS[layout]))
        return (brightness + 70 * waves).astype(int).ravel()

    description = {"size": size, "format": layout, "pixels": pixels(size, 170), "min_filter": shrinking}
    description |= {"mag_filter": dice.pick("nearest", "linear"), "wrap": dice.pick(*WRAPS)}
    description |= dice.some(0.4, **{f"wrap_{axis}": dice.pick(*WRAPS) for axis in "uvw"[:dimensions]})
    if shrinking.endswith("mipmap_linear") and description["mag_filter"] == "linear" and dice.chance(0.6):
        description["mipmaps"] = [pixels([n // 2 for n in size], 130)]
    return description


def add_texture(dice, scene, shape, material, is_translucent):
    dimensions = dice.pick(1, 2, 2, 3)
    name = material["texture"] = f"texture{len(scene.textures)}"
    scene.textures[name] = texture(dice, dimensions, is_translucent or material["texture_mode"] == "decal")
    places = shape["positions"].reshape(-1, 3) @ (np.eye(3) * dice(0.4, 1.1) + dice(-0.2, 0.2, (3, 3))) + 0.5
    shape["uvws" if dimensions == 3 else "uvs"] = places[:, : max(dimensions, 2)].ravel()
    if dice.chance(0.25):
        material["texture_coordinates"] = dice.pick("object", "eye")
    if dice.chance(0.4):
        matrix = np.eye(4)
        matrix[:, :3] += dice(-0.4, 0.4, (4, 3))
        matrix[:2, 3] = dice(-0.1, 0.1, 2) * dice.chance(0.3)
        material["texture_matrix"] = matrix.ravel()


def colors(dice):
    shine = {"specular": dice.color(), "shininess": dice(2, 40)} if dice.chance(0.6) else {}
    return {
        "diffuse": dice.color(0.3),
        **shine,
        **dice.some(0.3, ambient=dice.color(), emission=dice.color(0, 0.4)),
    }


def compositing(dice, may_offset):
    """For flat meshes, whose own triangles never overlap.

    OpenGL leaves the unit of an offset open, so only a few are used. Here an offset also moves the far cut.
    """
    return dice.pick(
        {"blend": dice.pick("alpha", "add", "none")},
        {"blend_func": [dice.pick(*FACTORS), dice.pick(*FACTORS)], **dice.some(0.3, depth_write=True)},
        {"depth_test": dice.pick(*DEPTH_TESTS), **dice.some(0.3, depth_write=False)},
        {"depth_write": False},
        {"alpha_cutoff": dice(0.5, 0.75)},
        {"polygon_offset": [dice(-12, 12), dice(-9, 9)]} if may_offset else {},
        {},
    )


def style(dice, scene, form):
    if form in ("flat", "round", "fine"):
        sides = dice.pick({}, {"cull": "none"}, {"cull": "none" if form == "flat" else "front"})
        if sides and dice.chance(0.7):
            sides |= {"two_sided": True} if dice.chance(0.5) else {"back": scene.material(**colors(dice))}
        return sides | (compositing(dice, scene.nodes[0]["children"][0]["far"] > 9) if form == "flat" else {})
    pen = dice.some(0.6, line_width=dice.pick(2, 3, 5), point_size=dice.pick(3, 6, 9))
    if form == "stippled":
        pen |= {"line_stipple": dice.pick(0x00FF, 0x0F3F), "line_stipple_factor": dice.pick(2, 3)}
    if form == "edges":
        modes = [{"polygon_mode": mode} for mode in ("line", "point", "hidden_line")]
        pen |= {"cull": "none", **dice.pick(*modes, {"edge_color": dice.color()})}
    return pen


def material_for(dice, scene, form, shape):
    # OpenGL lights only vertices, which comes to the same on a fine mesh.
    lighting = "pixel" if form == "fine" else dice.pick("vertex", "vertex", "vertex", "none")
    material = {"lighting": lighting, **colors(dice), **style(dice, scene, form), **dice.some(0.2, fog=False)}
    if form not in ("edges", "fine"):
        material |= dice.some(0.2, shading="flat")
    is_translucent = form == "flat" and dice.chance(0.5)
    if is_translucent:
        material["diffuse"] = [*material["diffuse"], dice(0.75, 1)]
    if form in ("flat", "round") and dice.chance(0.5):
        material["texture_mode"] = dice.pick("modulate", "modulate", "replace", "decal", "blend")
        material |= {"texture_color": dice.color()} if material["texture_mode"] == "blend" else {}
        add_texture(dice, scene, shape, material, is_translucent)
    # There, a vertex's colour replaces the material's.
    replaced = {"diffuse", "ambient", "back"} if "colors" in shape or "face_colors" in shape else set()
    return scene.material(**{name: value for name, value in material.items() if name not in replaced})


def add_object(dice, scene, form):
    name = f"mesh{len(scene.meshes)}"
    scene.meshes[name] = mesh(dice, form)
    paint = material_for(dice, scene, form, scene.meshes[name])
    node = {"type": "mesh", "mesh": name, **placement(dice, 0.2 if form == "stippled" else 0.8)}
    if form == "round" and dice.chance(0.2):
        node["instances"] = {
            "positions": dice(-1, 1, 9),
            "rotations": dice(0, 360, 9),
            "scales": dice(0.3, 0.7, 9),
        }
    if dice.chance(0.2):
        copy = {"type": "use", "node": name, "material": paint, **placement(dice, 0.1)}
        scene.add(group({**node, "id": name}, visible=False), copy)
    else:
        scene.add(dice.pick(group(node, material=paint), {**node, "material": paint}))


def random_scene(seed, forms):
    dice = Dice(seed)
    view = dice.some(0.3, ambient=dice.color(0, 0.5), viewer="infinite")
    if dice.chance(0.3):
        view["fog_color"] = dice.color(0)
        view |= dice.pick(
            {"fog": "linear", "fog_start": dice(2, 5), "fog_end": dice(6, 9)},
            {"fog": dice.pick("exp", "exp2"), "fog_density": dice(0.05, 0.2)},
        )
    # OpenGL outlines a cut, though it is no edge of the mesh, and leaves open where a cut stipple starts.
    may_clip = not {"edges", "stippled"} & set(forms)
    if may_clip and dice.chance(0.3):
        view["clip_planes"] = [[*dice(-1, 1, 3), dice(0.5, 1.2)] for _ in range(dice.pick(1, 2, 6))]
    count = dice.pick(1, 2, 3, 8)
    scene = Scene(camera(dice, may_clip), *(light(dice, count) for _ in range(count)), **view)
    for form in forms:
        add_object(dice, scene, form)
    return scene
