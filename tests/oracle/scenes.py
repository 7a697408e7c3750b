"""Small scenes that each show one feature, and seeded mixes of them all."""

from dataclasses import replace

import numpy as np

from bench import geometry, textures
from bench.geometry import Mesh, moved, rainbow
from bench.scene import Scene, camera, group, lamp, node, sun, towards

GLOSS = {"diffuse": (0.8, 0.55, 0.3), "specular": (0.6, 0.7, 0.8), "shininess": 20}
RING = geometry.torus(24, 0.45)
BARE_RING = replace(RING, normals=None)
BOWL = geometry.surface(lambda u, v: geometry.globe(u, 0.4 + 0.6 * v), 16, 8)
PANE = geometry.sheet()


def stage(*lights, **view):
    lights = lights or (sun(), lamp((-2, 1, 3), (0.3, 0.4, 0.6)))
    return Scene(camera((0, 0.4, 4)), *lights, background="#203040", **view)


def show(mesh=RING, scene=None, pose=None, **material):
    scene = scene or stage()
    pose = {"rotation": (50, 20, 10)} | (pose or {})
    return scene.add(node(scene.mesh(mesh), scene.material(**material), **pose))


def tinted(mesh, alpha=1):
    return replace(mesh, colors=rainbow(mesh.positions @ (0.3, 0.2, 0.1), alpha))


def textured(picture, mesh=RING, sampling=None, **material):
    scene = stage()
    return show(mesh, scene, texture=scene.texture(picture, **(sampling or {})), **material)


def card(picture, **material):
    return textured(picture, moved(PANE, scale=1.6, turn=geometry.rotation(0, -70)), **material)


def backlit(mesh, **options):
    """Back faces keep their normals, so it takes a light behind them to show them."""
    return show(mesh, stage(sun(), sun((0.3, 0.6, 1))), **options, **GLOSS)


def floor(picture, repeats=4, **sampling):
    """From magnified to minified, in perspective."""
    scene = Scene(camera((0.3, 1, 2.5), (0, 0, 0.5), fov=60))
    paper = scene.material(texture=scene.texture(picture, **sampling), lighting="none")
    return scene.add(node(scene.mesh(geometry.ground(4, repeats)), paper, rotation=(0, 25, 0)))


def layers(opacity=1, **material):
    """Three panes, listed out of depth order, with a solid ring through them."""
    scene = stage()
    pane = scene.mesh(PANE)
    for index, z in enumerate((0.1, 0.6, -0.5)):
        paint = scene.material(diffuse=rainbow(index / 3, 0.55), **material)
        scene.add(node(pane, paint, position=(0.5 * index - 0.5, 0.2 * index - 0.2, z), opacity=opacity))
    return show(RING, scene, **GLOSS)


def transforms(rng):
    scene = stage()
    part = node(scene.mesh(geometry.box()), scene.material(**GLOSS), scale=(0.5, 0.2, 0.3))
    arm = part
    for _ in range(5):
        pose = {"rotation": rng.uniform(-35, 35, 3), "scale": rng.uniform(0.8, 1.2, 3)}
        arm = group(part, arm, position=(0.6, 0.1, 0), **pose)
    return scene.add(group(arm, position=(-1.8, 0, 0)))


def carried(_):
    """The camera and the lights move with their parents."""
    rig = group(camera((0, 0, 4), fov=50), lamp((1, 1, 2), (0.7, 0.2, 0.2)), rotation=(-20, 40, 15))
    return show(scene=Scene(rig, group(sun(), rotation=(0, 70, 30), scale=3)), **GLOSS)


def named_camera(_):
    return show(scene=stage(camera="side").add(camera((4, 2, 0), id="side", fov=40)), **GLOSS)


def hidden(_):
    scene = show(**GLOSS)
    cover = node(scene.mesh(PANE), scene.material(), position=(0, 0, 2))
    return scene.add(group(cover, sun((0, 0, -1)), visible=False), group(cover, opacity=0))


def clipped(rng):
    """The near and far planes cut a ring, and the floor passes behind the camera."""
    scene = Scene(camera((0, 0.5, 2), near=1, far=3, fov=80), sun())
    scene.add(node(scene.mesh(tinted(geometry.ground(6, 1))), scene.material(), position=(0, -0.5, 0)))
    paint = scene.texture(textures.painting(rng, 16, 16), filter="linear")
    return show(RING, scene, {"rotation": (15, 0, 10)}, texture=paint, cull="none")


def equal_depths(_):
    """Between draws, and between the triangles of one mesh."""
    scene = stage()
    copies = [replace(PANE, colors=np.tile(rainbow(hue), (4, 1))) for hue in (0, 0.3, 0.6)]
    for mesh in (geometry.merged(copies[:2]), copies[2]):
        show(mesh, scene, {"rotation": (20, 30, 10)})
    return scene


def at_the_cutoff(_):
    """Only alpha below the cutoff is left out, however it rounds."""
    scene = stage()
    for alpha in (0.125, 0.25, 0.5, 0.75, 0.875):
        pose = {"position": (4 * alpha - 2, 0, 0), "scale": (0.2, 1, 0.2)}
        show(geometry.box(), scene, pose, diffuse=(1, 0.5, 0, alpha), alpha_cutoff=alpha)
    return scene


def nested_opacity(_):
    scene = stage()
    ring = node(scene.mesh(RING), scene.material(**GLOSS), rotation=(50, 0, 0), opacity=0.8)
    return scene.add(group(group(ring, opacity=0.9), opacity=0.7))


def sprites(rng):
    """Within a mesh, triangles blend from the back."""
    mesh = geometry.scattered(PANE, rng.uniform(-1, 1, (300, 3)), rng.uniform(0.1, 0.3, 300))
    return show(replace(mesh, colors=rainbow(rng.random(300), 0.6).repeat(4, axis=0)), lighting="none")


def animated(_):
    scene = stage()
    ring, paint = scene.mesh(RING), scene.material(**GLOSS)
    motions = [
        {"rotation": towards((360, 90, 0), 0.45)},
        {"scale": {"to": (0.7, 0.3, 0.5), "duration": 0.2}},
        {"position": {"to": (0, -0.5, 1), "duration": 0.5, "repeat": 2}},
        {"opacity": {"to": 0, "duration": 1.5}},
    ]
    for index, animate in enumerate(motions):
        place = (index % 2 * 1.8 - 0.9, index // 2 * -1.4 + 0.7, 0)
        scene.add(node(ring, paint, position=place, rotation=(40, 0, 0), scale=0.5, animate=animate))
    return scene


def many_lights(rng, lighting):
    lamps = [lamp(rng.normal(0, 2, 3), rng.uniform(0, 0.25, 3), rng.uniform(0.1, 1, 3)) for _ in range(29)]
    suns = [sun(rng.normal(size=3), rng.uniform(0, 0.3, 3)) for _ in range(4)]
    return show(scene=stage(*lamps, *suns), lighting=lighting, **GLOSS)


def inline_arrays(_):
    scene = stage()
    scene.meshes["inline"] = {name: values.ravel() for name, values in tinted(BOWL).attributes().items()}
    scene.meshes["inline"]["indices"] = BOWL.indices.ravel()
    return scene.add({"type": "mesh", "mesh": "inline"})


def spokes(rng):
    """Long lines, some of which leave the screen or pass behind the camera."""
    return tinted(Mesh(rng.normal(0, 1.6, (60, 3)), primitive="lines"))


def dust(rng, count, alpha=1):
    return tinted(Mesh(rng.uniform(-0.8, 0.8, (count, 3)), primitive="points"), alpha)


def mix(rng):
    lamps = [lamp(rng.normal(0, 3, 3), rng.uniform(0, 0.6, 3)) for _ in range(rng.integers(3))]
    scene = stage(sun(), *lamps, ambient=rng.uniform(0.1, 0.4, 3))
    pictures = [textures.painting(rng, 16, 8), textures.stained_glass(rng, 16)]
    for _ in range(5):
        mesh = [RING, BOWL, geometry.box(), geometry.sphere(10)][rng.integers(4)]
        mesh = tinted(mesh, rng.choice([1, 1, 0.7])) if rng.random() < 0.4 else mesh
        mesh = replace(mesh, normals=None) if rng.random() < 0.3 else mesh
        mesh = moved(mesh, -(mesh.positions.min(axis=0) + mesh.positions.max(axis=0)) / 2)
        material = {
            "diffuse": rainbow(rng.random(), rng.choice([1, 1, 0.8])),
            "specular": rng.uniform(0, 0.7, 3) * rng.integers(2),
            "emission": rng.uniform(0, 0.2, 3),
            "shininess": rng.uniform(1, 60),
            "lighting": rng.choice(["pixel", "vertex", "none"]),
            "cull": rng.choice(["back", "front", "none"]),
            "blend": rng.choice(["auto", "auto", "none", "alpha"]),
            "alpha_cutoff": rng.choice([0, 0, 0.25]),
        }
        if rng.random() < 0.5:
            sampling = {"filter": rng.choice(FILTERS), "wrap": rng.choice(WRAPS)}
            material["texture"] = scene.texture(pictures[rng.integers(2)], **sampling)
        pose = {
            "position": rng.uniform(-1.1, 1.1, 3),
            "rotation": rng.uniform(0, 360, 3),
            "scale": rng.uniform(0.4, 0.8, 3) * rng.choice([1, 1, -1], 3),
            "opacity": rng.choice([1, 1, 1, 0.6]),
            "animate": {"rotation": towards(rng.uniform(0, 360, 3), 2)},
        }
        show(mesh, scene, pose, **material)
    return scene


FILTERS = ("nearest", "linear", "trilinear")
WRAPS = ("repeat", "clamp", "mirror")
MIRRORED = {"scale": (-1, 1.2, 0.8)}
GLOWING = {"diffuse": (0.2, 0.5, 0.3), "ambient": (0.9, 0.1, 0.6), "emission": (0.1, 0.2, 0.3)}

FEATURES = {
    "unlit": lambda _: show(tinted(RING), lighting="none", **GLOSS),
    "lit-per-pixel": lambda _: show(**GLOSS),
    "lit-per-vertex": lambda _: show(lighting="vertex", **GLOSS),
    "ambient-and-emission": lambda _: show(tinted(RING), stage(ambient=(0.5, 0.3, 0.6)), **GLOWING),
    "attenuation": lambda _: show(scene=stage(lamp((0, 1, 2), (1, 1, 1), (0.3, 0.2, 0.1))), **GLOSS),
    "many-lights-per-pixel": lambda rng: many_lights(rng, "pixel"),
    "many-lights-per-vertex": lambda rng: many_lights(rng, "vertex"),
    "clamp-before-texture": lambda rng: textured(textures.painting(rng, 8, 8), emission=(0.7,) * 3, **GLOSS),
    "flat-per-pixel": lambda _: show(BARE_RING, **GLOSS),
    "flat-per-vertex": lambda _: show(BARE_RING, lighting="vertex", **GLOSS),
    "long-normals": lambda _: show(replace(RING, normals=RING.normals * 50), **GLOSS),
    "shininess-0": lambda _: show(diffuse=(0.3, 0.3, 0.6), specular=(0.3, 0.2, 0), shininess=0),
    "shininess-128": lambda _: show(**GLOSS | {"shininess": 128}),
    "soup": lambda _: show(geometry.soup(RING), **GLOSS),
    "inline-arrays": inline_arrays,
    "dense": lambda rng: show(geometry.shuffled(rng, geometry.rock(rng, 60_000)), **GLOSS),
    "slivers": lambda _: show(moved(geometry.tube(600), scale=(0.5, 3, 0.5)), **GLOSS),
    "transforms": transforms,
    "mirrored": lambda _: show(pose=MIRRORED, **GLOSS),
    "mirrored-flat": lambda _: backlit(replace(BOWL, normals=None), pose=MIRRORED, cull="none"),
    "carried": carried,
    "named-camera": named_camera,
    "hidden": hidden,
    "clipped": clipped,
    "animated": animated,
    "equal-depths": equal_depths,
    "cull-front": lambda _: backlit(tinted(RING), cull="front"),
    "cull-none": lambda _: backlit(tinted(BOWL), cull="none"),
    "blend-auto": lambda _: layers(),
    "blend-none": lambda _: layers(blend="none"),
    "blend-vertex-alpha": lambda _: show(tinted(RING, RING.uvs[:, 0]), cull="none"),
    "blend-texture-alpha": lambda rng: textured(textures.stained_glass(rng, 16), cull="none"),
    "blend-within-mesh": sprites,
    "opacity": lambda _: layers(0.6),
    "opacity-nested": nested_opacity,
    "opacity-with-cutoff": lambda rng: card(
        textures.leaves(rng, 64), alpha_cutoff=0.5, pose={"opacity": 0.4}
    ),
    "opacity-forces-blending": lambda _: layers(0.6, blend="none"),
    "cutoff-vertex-alpha": lambda _: show(
        tinted(RING, RING.uvs[:, 0] * 3 % 1), alpha_cutoff=0.4, cull="none"
    ),
    "cutoff-equal-to-alpha": at_the_cutoff,
    "cutoff-texture": lambda rng: card(textures.leaves(rng, 64), alpha_cutoff=0.5),
    "cutoff-blended": lambda rng: card(textures.puff(rng, 32), alpha_cutoff=0.32, blend="alpha"),
    "one-texel": lambda rng: textured(textures.painting(rng, 1, 1)),
    "texture-without-uvs": lambda rng: textured(textures.painting(rng, 4, 4), replace(RING, uvs=None)),
    "nearest-repeat": lambda rng: floor(textures.painting(rng, 5, 3), filter="nearest"),
    "nearest-clamp": lambda rng: floor(textures.painting(rng, 8, 8), filter="nearest", wrap="clamp"),
    "nearest-mirror": lambda rng: floor(textures.painting(rng, 4, 7), filter="nearest", wrap="mirror"),
    "linear-repeat": lambda rng: floor(textures.tiles(rng, 64, 64), filter="linear"),
    "linear-clamp": lambda rng: floor(textures.tiles(rng, 50, 37), filter="linear", wrap="clamp"),
    "linear-mirror": lambda rng: floor(textures.tiles(rng, 37, 50), filter="linear", wrap="mirror"),
    "trilinear-repeat": lambda rng: floor(textures.tiles(rng, 128, 128)),
    "trilinear-clamp": lambda rng: floor(textures.tiles(rng, 256, 64), 2, wrap="clamp"),
    "trilinear-mirror": lambda rng: floor(textures.tiles(rng, 64, 128), wrap="mirror"),
    "trilinear-odd-size": lambda rng: floor(textures.tiles(rng, 150, 111)),
    "lines-long": lambda rng: show(spokes(rng), lighting="none"),
    "lines-short": lambda _: show(geometry.wireframe(RING), **GLOSS),
    "lines-without-normals": lambda _: show(geometry.wireframe(BARE_RING), **GLOSS),
    "lines-textured": lambda rng: textured(
        textures.painting(rng, 8, 8), geometry.wireframe(RING), {"filter": "linear"}
    ),
    "lines-behind-triangles": lambda rng: show(spokes(rng), show(**GLOSS), {"opacity": 0.7}),
    "points": lambda rng: show(dust(rng, 2000), lighting="none"),
    "points-large": lambda rng: show(dust(rng, 200), show(**GLOSS), point_size=7, **GLOSS),
    "points-at-the-edges": lambda rng: show(
        dust(rng, 200), pose={"scale": 4}, point_size=20, lighting="none"
    ),
    "points-blended": lambda rng: show(dust(rng, 100, 0.5), point_size=16, lighting="none"),
    "points-textured": lambda rng: textured(
        textures.painting(rng, 8, 8), replace(RING, indices=None, primitive="points"), point_size=4
    ),
}
