"""A scene for each option of the 3D pipeline. They light vertices, as OpenGL's fixed functions do."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from bench import geometry, textures
from bench.geometry import TAU, Mesh, columns, rainbow
from bench.scene import Json, Scene, camera, group, node, spin, sun, towards
from bench.scenes.objects import GLOSS, exhibit, machine_part, product

CLASSIC: Json = {"lighting": "vertex"}


def part(rng: Generator, steps: int = 300, **material: Any) -> Scene:
    return exhibit(machine_part(rng, steps), **CLASSIC, **material)


def viewed(scene: Scene, **view: Any) -> Scene:
    scene.view |= view
    return scene


def yard(rng: Generator, *lights: Json, lighting: str = "vertex") -> Scene:
    """Rocks and rings on a tiled floor."""
    scene = Scene(group(camera((0, 7, 13)), animate=spin(40)), *lights)
    floor = scene.material(texture=scene.texture(textures.tiles(rng, 512, 512)), lighting=lighting)
    scene.add(node(scene.mesh(geometry.ground(20, 8, 100)), floor))
    shapes = [scene.mesh(geometry.rock(rng, 5000)), scene.mesh(geometry.torus(72))]
    for index in range(24):
        paint = scene.material(diffuse=rainbow(rng.random()), lighting=lighting, **GLOSS)
        place = (index % 6 * 3 - 7.5, 1, index // 6 * 3 - 4.5)
        scene.add(node(shapes[index % 2], paint, position=place, rotation=rng.uniform(0, 90, 3)))
    return scene


def spot(turn: float, color: Any, **properties: Any) -> Json:
    place = np.array([7 * np.sin(TAU * turn), 8, 7 * np.cos(TAU * turn)])
    beam = {
        "kind": "spot",
        "position": place,
        "direction": place * (-0.5, -1, -0.5),
        "cone": 40,
        "exponent": 6,
    }
    return {"type": "light", **beam, "color": color, **properties}


def spots(rng: Generator, lighting: str = "vertex") -> Scene:
    return yard(rng, *(spot(i / 8, 0.4 * rainbow(i / 8)[:3]) for i in range(8)), lighting=lighting)


def fog(rng: Generator) -> Scene:
    return viewed(yard(rng, sun()), fog="exp2", fog_density=0.06, fog_color="#8898a8")


def oblique(rng: Generator) -> Scene:
    scene = yard(rng, sun())
    scene.nodes[0] = group(camera((0, 12, 18), projection="oblique", height=14, oblique_distance=22))
    return scene


def two_sided(rng: Generator) -> Scene:
    """A ring that three planes cut open."""
    scene = part(rng, cull="none", back="inside")
    scene.materials["inside"] = {"diffuse": (0.8, 0.2, 0.2)}
    return viewed(scene, clip_planes=[(0, -1, -0.3, 0.15), (-1, 0, -1, 1.2), (1, 0, -1, 1.4)])


def quads(rng: Generator) -> Scene:
    mesh, row = machine_part(rng, 200), 201
    corners = (np.arange(100)[:, None] * row + np.arange(200)).reshape(-1, 1)
    faces = replace(mesh, indices=corners + np.array([0, row, row + 1, 1]), primitive="quads")
    return exhibit(faces, **CLASSIC, shading="flat")


def trails(rng: Generator, **material: Any) -> Scene:
    """A curve that winds about a ball, in 20,000 segments."""
    steps = np.linspace(0, 1, 20_000)
    radius = 1 + 0.2 * np.sin(TAU * rng.uniform(50, 60) * steps)
    curve = geometry.globe(170 * steps, 0.5 + 0.45 * np.sin(TAU * 23 * steps)) * radius[:, None]
    return exhibit(Mesh(curve, primitive="line_strip"), lighting="none", **material)


def dashes(rng: Generator) -> Scene:
    """3,000 bristles on a ball."""
    roots = geometry.unit(rng.normal(size=(3000, 1, 3)))
    bristles = Mesh((roots * np.array([[0.75], [1.25]])).reshape(-1, 3), primitive="lines")
    return exhibit(bristles, lighting="none", line_stipple=0x00FF, line_stipple_factor=4)


def instances(rng: Generator, count: int = 20_000) -> Scene:
    scene = Scene(group(camera((0, 10, 45)), animate=spin(40)), sun())
    arrays = {
        "positions": rng.normal(size=(count, 3)) * (14, 5, 14),
        "rotations": rng.uniform(0, 360, (count, 3)),
        "scales": rng.uniform(0.1, 0.3, (count, 3)),
    }
    placed = {name: scene.array(values.astype("<f4")) for name, values in arrays.items()}
    paint = scene.material(diffuse=(0.9, 0.6, 0.3), **CLASSIC)
    return scene.add(node(scene.mesh(geometry.box()), paint, instances=placed))


def panes(rng: Generator, **material: Any) -> Scene:
    """Four large pictures that cross."""
    scene = Scene(camera((0, 0, 6)), background="#607080")
    for layer in range(4):
        picture = scene.texture(textures.stained_glass(rng, 512))
        glass = scene.material(texture=picture, lighting="none", **material)
        place = {"position": (*rng.uniform(-1, 1, 2), -0.3 * layer), "rotation": (0, 25 - 15 * layer, 0)}
        turn = {"rotation": towards((0, 25 - 15 * layer, rng.uniform(-90, 90)), 6)}
        scene.add(node(scene.mesh(geometry.sheet()), glass, **place, scale=(4, 2.4, 1), animate=turn))
    return scene


def solid_texture(rng: Generator, *size: int) -> Scene:
    """Wood rings through a carved part, or with one dimension, its contours."""
    mesh = machine_part(rng, 200)
    scene = exhibit(mesh, **CLASSIC, texture="grain")
    grid = columns(*np.meshgrid(*(np.arange(length) / length for length in size), indexing="ij"))
    rings = 0.5 + 0.5 * np.sin(TAU * 5 * np.linalg.norm(grid - 0.5, axis=-1))
    texels = (textures.mix((0.5, 0.3, 0.1, 1), (1, 0.9, 0.7, 1), rings) * 255).astype(np.uint8)
    scene.textures["grain"] = {"size": size, "pixels": scene.array(texels)}
    del scene.meshes["mesh0"]["uvs"]
    scene.meshes["mesh0"]["uvws"] = scene.array((mesh.positions / 3.4 + 0.5).astype("<f4"))
    return scene


def sampled(rng: Generator, texture: Json, **material: Any) -> Scene:
    scene = yard(rng, sun())
    scene.textures["texture0"] |= texture
    scene.materials["material0"] |= material
    return scene


def shadows(rng: Generator, shadow: bool = True) -> Scene:
    """The lights move, so both maps are drawn in every frame."""
    casting = {"shadow": True} if shadow else {}
    lights = group(sun() | casting, spot(0.3, (0.5, 0.4, 0.3)) | casting, animate=spin(20))
    return yard(rng, lights, lighting="pixel")


def physical(rng: Generator) -> Scene:
    scene = product(rng)
    slopes = np.gradient(textures.clouds(rng, 512, 512))
    bumps = scene.texture(columns(*np.clip(0.5 + 3 * np.array(slopes), 0, 1), 1, 1))
    for number, material in enumerate(scene.materials.values()):
        material.pop("specular", None), material.pop("shininess", None)
        material |= {"lighting": "pbr", "metallic": number % 2, "roughness": 0.3, "normal_texture": bumps}
    return scene
