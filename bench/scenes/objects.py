"""One object on a turntable: meshes as scanners, CAD programs and exporters write them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from bench import geometry, textures
from bench.geometry import TAU, Array, Mesh, columns, moved, revolve, rotation
from bench.scene import Json, Scene, camera, group, lamp, node, spin, sun

GLOSS: Json = {"specular": (0.5, 0.5, 0.5), "shininess": 40}


def studio() -> Scene:
    return Scene(camera((0, 1.1, 3.2)), sun(), lamp((-3, 1, 2), (0.3, 0.4, 0.6)))


def exhibit(mesh: Mesh, **material: Any) -> Scene:
    scene = studio()
    paint = scene.material(**{"diffuse": (0.85, 0.72, 0.55), **GLOSS, **material})
    return scene.add(node(scene.mesh(mesh), paint, animate=spin()))


def machine_part(rng: Generator, steps: int) -> Mesh:
    """A ribbed ring, of steps x steps triangles."""
    ribs = rng.integers(14, 22)

    def shape(u: Array, v: Array) -> Array:
        thickness = 0.42 + 0.06 * np.tanh(4 * np.sin(TAU * (ribs * u + 2 * v)))
        return revolve(u, 1.1 + thickness * np.sin(TAU * v), thickness * np.cos(TAU * v))

    return moved(geometry.surface(shape, steps, steps // 2), turn=rotation(0, 25))


def product(rng: Generator) -> Scene:
    def vase(u: Array, v: Array) -> Array:
        radius = 0.5 - 0.3 * np.sin(TAU * v * 1.05 + 0.3) + 0.012 * np.sin(TAU * 18 * u)
        return revolve(u, radius, 1 - 1.9 * v)

    scene = studio()
    china = scene.material(texture=scene.texture(textures.marble(rng, 1024, 1024)), cull="none", **GLOSS)
    brass = scene.material(diffuse=(0.8, 0.6, 0.2), specular=(0.9, 0.8, 0.5), shininess=80)
    stone = scene.material(texture=scene.texture(textures.tiles(rng, 512, 512)))
    ring = scene.mesh(geometry.torus(96, 0.16))
    handles = [node(ring, brass, position=(x, 0.4, 0), rotation=(90, 0, 0), scale=0.28) for x in (-0.5, 0.5)]
    return scene.add(
        group(node(scene.mesh(geometry.surface(vase, 216, 96)), china), *handles, animate=spin()),
        node(scene.mesh(geometry.ground(2.5, 2)), stone, position=(0, -0.9, 0)),
    )


def scan(rng: Generator, triangles: int = 1_000_000) -> Scene:
    return exhibit(geometry.rock(rng, triangles))


def soup(rng: Generator) -> Scene:
    return exhibit(geometry.soup(machine_part(rng, 400)))


def shuffled(rng: Generator) -> Scene:
    return exhibit(geometry.shuffled(rng, geometry.rock(rng, 250_000)))


def no_normals(rng: Generator) -> Scene:
    return exhibit(replace(machine_part(rng, 300), normals=None, uvs=None))


def xray(rng: Generator) -> Scene:
    return exhibit(machine_part(rng, 400), diffuse=(0.5, 0.8, 1, 0.35), cull="none")


def cutaway(rng: Generator) -> Scene:
    """Open bands, seen from both sides, in a shell of which only the inside is drawn."""
    scene = studio()
    band = scene.mesh(geometry.surface(lambda u, v: geometry.globe(u, 0.45 + 0.1 * v), 192, 8))
    for radius in np.linspace(0.4, 1.2, 14):
        paint = scene.material(
            diffuse=geometry.rainbow(radius), emission=(0.1, 0.1, 0.1), cull="none", **GLOSS
        )
        scene.add(group(node(band, paint, rotation=rng.uniform(0, 360, 3), scale=radius), animate=spin()))
    shell = scene.material(
        texture=scene.texture(textures.tiles(rng, 512, 512)), lighting="none", cull="front"
    )
    return scene.add(node(scene.mesh(geometry.sphere(48)), shell, scale=1.7, animate=spin(30)))


def slivers(rng: Generator) -> Scene:
    """Long rods, whose triangles are under a pixel wide and cross the screen at every angle."""
    rods = []
    for offset in rng.uniform(-0.7, 0.7, (150, 3)):
        turn = rotation(1, rng.uniform(0, 360)) @ rotation(0, rng.uniform(20, 160))
        rods.append(moved(geometry.tube(48), offset, (0.014, 1.3, 0.014), turn))
    return exhibit(geometry.merged(rods))


def fan(rng: Generator) -> Scene:
    """A pleated cone, whose 8,000 triangles meet at one vertex."""
    u = np.linspace(0, 1, 8001)
    rim = revolve(u, 1.6, 0.03 * np.sin(TAU * rng.integers(20, 30) * u) - 0.3)
    positions = np.vstack([rim, [0, 0.3, 0]])
    first = np.arange(len(rim) - 1)
    normals = geometry.unit(positions * (0.3, 0, 0.3) + (0, 1, 0))
    colors = geometry.rainbow(3 * positions[:, 0] / 8 + positions[:, 1])
    mesh = Mesh(positions, normals, colors=colors, indices=columns(len(rim), first, first + 1))
    return exhibit(moved(mesh, turn=rotation(0, 40)), diffuse=(1, 1, 1))


def subpixel(rng: Generator) -> Scene:
    """Detailed parts seen from afar: two million triangles, several to a pixel."""
    scene = studio()
    part = scene.mesh(machine_part(rng, 200))
    paint = scene.material(diffuse=(0.7, 0.75, 0.8), **GLOSS)
    for x, y in np.ndindex(10, 5):
        place = (0.42 * (x - 4.5), 0.46 * (y - 2), 0)
        turned = node(part, paint, rotation=rng.uniform(0, 360, 3), scale=0.1)
        scene.add(group(turned, position=place, animate=spin()))
    return scene


def wireframe(rng: Generator) -> Scene:
    mesh = geometry.wireframe(machine_part(rng, 256))
    return exhibit(Mesh(mesh.positions, indices=mesh.indices, primitive="lines"), lighting="none")


def long_lines(rng: Generator) -> Scene:
    """A network of 3,000 links across a globe."""
    places = 1.5 * geometry.unit(rng.normal(size=(400, 3)))
    links = rng.integers(0, len(places), (3000, 2))
    mesh = Mesh(places, colors=geometry.rainbow(places[:, 1] / 3), indices=links, primitive="lines")
    return exhibit(mesh, diffuse=(1, 1, 1), lighting="none")


def point_cloud(rng: Generator) -> Scene:
    points = geometry.rock(rng, 1_000_000).positions
    points = points + rng.normal(0, 0.003, points.shape)
    mesh = Mesh(points, colors=geometry.rainbow(2 * np.linalg.norm(points, axis=1)), primitive="points")
    return exhibit(mesh, diffuse=(1, 1, 1), lighting="none")


def large_points(rng: Generator) -> Scene:
    """A scatter plot: solid markers, and larger translucent ones."""
    scene = studio()
    for count, size, alpha in ((20_000, 9, 1), (1500, 40, 0.3)):
        points = rng.normal(0, 0.33, (count, 3)) + rng.uniform(-0.8, 0.8, (10, 3)).repeat(count // 10, axis=0)
        mesh = Mesh(points, colors=geometry.rainbow(points[:, 0] / 3, alpha), primitive="points")
        scene.add(node(scene.mesh(mesh), scene.material(lighting="none", point_size=size), animate=spin()))
    return scene
