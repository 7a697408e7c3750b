"""Scenes that fill the screen: many nodes, layers, lights and texels."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from bench import geometry, textures
from bench.geometry import TAU, Array, columns, moved, rainbow, rotation
from bench.scene import Json, Scene, camera, group, lamp, node, spin, sun, towards
from bench.scenes.objects import GLOSS

SKY = "#9cc0e4"
DAYLIGHT = (0.4, 0.42, 0.46)


def walk(position: tuple[float, float, float], target: tuple[float, float, float], speed: float) -> Json:
    ahead = np.add(position, (0, 0, -10 * speed))
    return camera(position, target, fov=60, animate={"position": towards(ahead, 10)})


def warehouse(rng: Generator) -> Scene:
    """Rows of crates, dozens deep behind each pixel."""
    scene = Scene(walk((0.3, 3, 4), (6, 2.5, -10), 2), sun(), ambient=DAYLIGHT)
    crate = scene.mesh(geometry.box(2))
    boards = scene.texture(textures.tiles(rng, 256, 256, 4))
    paints = [scene.material(texture=boards, diffuse=0.5 + rainbow(hue / 6) / 2) for hue in range(6)]
    for x, y, z in np.ndindex(16, 6, 32):
        if rng.random() < 0.85:
            place = (3.6 * (x - 3.5), 1.7 * y + 0.8, -2.2 * z)
            turn, size = (0, rng.uniform(-15, 15), 0), rng.uniform(0.65, 0.8, 3)
            scene.add(node(crate, paints[rng.integers(6)], position=place, rotation=turn, scale=size))
    floor = scene.material(texture=scene.texture(textures.marble(rng, 512, 512)))
    return scene.add(node(scene.mesh(geometry.ground(100, 30)), floor))


def landscape(rng: Generator) -> Scene:
    def hills(u: Array, v: Array) -> Array:
        x, z = 400 * (u - 0.5), 400 * (v - 0.9)
        return columns(x, 9 * geometry.waves(rng, columns(x, z) / 70, 5) + 0.0006 * (x * x + z * z), z)

    scene = Scene(walk((0, 20, 0), (0, 0, -70), 8), sun(), background=SKY, ambient=DAYLIGHT)
    grass = scene.material(texture=scene.texture(textures.meadow(rng, 1024), wrap="mirror"))
    return scene.add(node(scene.mesh(geometry.tiled(geometry.surface(hills, 256, 256), 14)), grass))


def swarm(rng: Generator, count: int = 10_000) -> Scene:
    """Every node moves and turns. They shrink as they multiply, and cover the same area."""
    scene = Scene(camera((0, 0, 30)), sun(), ambient=DAYLIGHT)
    shapes = [scene.mesh(shape) for shape in (geometry.box(), geometry.sphere(3))]
    paints = [scene.material(diffuse=rainbow(hue / 8)) for hue in range(8)]
    for place in rng.uniform((-21, -12, -10), (21, 12, 4), (count, 3)):
        animate = {
            "position": towards(place + rng.normal(0, 2, 3), rng.uniform(2, 6)),
            "rotation": towards(rng.uniform(-360, 360, 3), rng.uniform(1, 3)),
        }
        shape, paint = shapes[rng.integers(2)], paints[rng.integers(8)]
        scene.add(node(shape, paint, position=place, scale=15 / np.sqrt(count), animate=animate))
    return scene


def swatches(rng: Generator) -> Scene:
    """3,600 samples, each of its own material."""
    scene = Scene(camera((0, -8, 52)), sun(), ambient=DAYLIGHT)
    pictures = [scene.texture(textures.marble(rng, 64, 64)) for _ in range(32)]
    ball = scene.mesh(geometry.sphere(5))
    wall = []
    for x, y in np.ndindex(80, 45):
        finish: Json = {"specular": [rng.uniform(0.1, 0.8)] * 3, "shininess": rng.uniform(5, 90)}
        if rng.random() < 0.5:
            finish["texture"] = pictures[rng.integers(32)]
        paint = scene.material(diffuse=rainbow(x / 80 + rng.uniform(0, 0.2)), **finish)
        wall.append(node(ball, paint, position=(x - 39.5, y - 22, 0), scale=0.52))
    return scene.add(group(*wall, animate=spin(60)))


def hierarchy(rng: Generator) -> Scene:
    """120 tentacles of 40 joints, each a child of the last, and all bending."""
    scene = Scene(camera((0, 0, 34)), sun(), ambient=DAYLIGHT)
    link = scene.mesh(moved(geometry.box(), (0, 0.3, 0), (0.22, 0.27, 0.22)))
    paints = [scene.material(diffuse=rainbow(joint / 60), **GLOSS) for joint in range(40)]
    for _ in range(120):
        tip: list[Json] = []
        bend = rng.normal(0, 3, 3)
        for paint in paints:
            animate = {"rotation": towards(rng.normal(0, 8, 3), 4)}
            pose = {"position": (0, 0.6, 0), "rotation": bend, "scale": 0.99}
            tip = [node(link, paint, **pose, animate=animate, children=tip)]
        scene.add(group(*tip, rotation=rng.uniform(0, 360, 3)))
    return scene


def panes(rng: Generator) -> Scene:
    """Six translucent pictures, each over most of the screen."""
    scene = Scene(camera((0, 0, 6)), sun(), ambient=DAYLIGHT)
    pane = scene.mesh(geometry.sheet())
    for layer in range(6):
        picture = scene.texture(textures.stained_glass(rng, 512))
        glass = scene.material(texture=picture, lighting="none" if layer % 2 else "pixel")
        turn = {"rotation": towards((0, 0, rng.uniform(-90, 90)), 6)}
        place = (*rng.uniform(-0.7, 0.7, 2), -0.4 * layer)
        scene.add(node(pane, glass, position=place, scale=(4.2, 2.5, 1), animate=turn))
    return scene


def smoke(rng: Generator) -> Scene:
    """10,000 blended sprites in one mesh, in no order."""
    scene = Scene(camera((0, 0, 12)))
    height = rng.random(10_000)
    places = (
        columns(9 * height - 5, 7 * height - 4, 0) + rng.normal(size=(10_000, 3)) * (0.4 + height)[:, None]
    )
    sprites = geometry.scattered(geometry.sheet(), places, rng.uniform(0.05, 0.2, len(places)))
    sprites = replace(sprites, colors=rainbow(0.6 * height, 0.6).repeat(4, axis=0), normals=None)
    puff = scene.material(texture=scene.texture(textures.puff(rng, 64), wrap="clamp"), lighting="none")
    return scene.add(node(scene.mesh(sprites), puff, animate=spin(60)))


def foliage(rng: Generator) -> Scene:
    scene = Scene(walk((0, 2.5, 6), (0, 3, -10), 1), sun(), background=SKY, ambient=(0.55, 0.55, 0.55))
    cards = []
    for place in rng.normal((0, 4, 0), 0.8, (80, 3)):
        turn = rotation(1, rng.uniform(0, 360)) @ rotation(0, rng.uniform(-80, 0))
        cards.append(moved(geometry.sheet(), place, 0.55, turn))
    crown = scene.mesh(geometry.merged(cards))
    trunk = scene.mesh(moved(geometry.tube(10), (0, 2, 0), (0.15, 2, 0.15)))
    leaves = scene.material(texture=scene.texture(textures.leaves(rng, 256)), alpha_cutoff=0.5, cull="none")
    bark = scene.material(diffuse=(0.4, 0.3, 0.2))
    for place in rng.uniform((-26, 0, -40), (26, 0, -3), (90, 3)):
        scene.add(
            group(node(trunk, bark), node(crown, leaves), position=place, rotation=(0, place[0] * 99, 0))
        )
    grass = scene.material(texture=scene.texture(textures.meadow(rng, 512), wrap="mirror"))
    return scene.add(node(scene.mesh(geometry.ground(80, 16)), grass))


def lights(rng: Generator, count: int, lighting: str) -> Scene:
    scene = Scene(camera((0, 6, 9), (0, -1, 0)), ambient=(0.08, 0.08, 0.08))
    lamps = []
    for turn in np.arange(count) / count:
        radius = rng.uniform(2, 6)
        place = (radius * np.sin(TAU * turn), rng.uniform(1.5, 2.5), radius * np.cos(TAU * turn))
        lamps.append(lamp(place, rainbow(turn)[:3] * 6 / count, (1, 0, 0.08)))
    paint = scene.material(lighting=lighting, **GLOSS)
    ring = scene.mesh(geometry.torus(64))
    for x, z in np.ndindex(5, 3):
        place = (2.4 * (x - 2), 0.7, 2.4 * (z - 1))
        scene.add(node(ring, paint, position=place, rotation=rng.uniform(0, 60, 3), scale=0.7))
    return scene.add(group(*lamps, animate=spin(6)), node(scene.mesh(geometry.ground(7, 1, 96)), paint))


def room(picture: Array, repeats: float, **sampling: Any) -> Scene:
    """The inside of a box with one picture on all its sides: magnified, minified and at a slant."""
    scene = Scene(camera((1, -0.6, 4), fov=65))
    paper = scene.material(texture=scene.texture(picture, **sampling), lighting="none", cull="front")
    walls = scene.mesh(geometry.tiled(geometry.box(), repeats))
    return scene.add(node(walls, paper, scale=(6, 2.5, 7), animate=spin(40)))
