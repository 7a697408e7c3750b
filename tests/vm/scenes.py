"""Scenes for the guests, written into the share."""

import json

import numpy as np
from PIL import Image

from support.pictures import assert_alike, read_picture
from vm.machine import eventually


def write_scene(machine, background="navy", **node):
    """A slanted triangle with a PNG of noise on it, so that any shear or shift shows."""
    noise = np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8)
    Image.fromarray(noise).save(machine.share / "noise.png")
    triangle = {"type": "mesh", "mesh": "triangle", "material": "noise", "rotation": [0, 20, 10]} | node
    scene = {
        "background": background,
        "meshes": {"triangle": {"positions": [-1, -1, 0, 1, -1, 0, 0, 1, 0], "uvs": [0, 1, 1, 1, 0.5, 0]}},
        "textures": {"noise": {"src": "noise.png"}},
        "materials": {"noise": {"texture": "noise", "lighting": "none"}},
        "children": [{"type": "view3d", "children": [{"type": "camera", "position": [0, 0, 6]}, triangle]}],
    }
    machine.write("scene.json", json.dumps(scene))


def assert_shows_scene(machine, screen, size):
    """The guest renders the reference too, since instruction sets may differ by a level or two."""
    machine.run(f"rasterctl render scene.json -o expected.png --size {size[0]}x{size[1]}")
    expected = read_picture(machine.share / "expected.png")
    assert len(np.unique(expected[::4, ::4].reshape(-1, 3), axis=0)) > 100, "the texture is missing"
    assert_alike(machine.screendump(screen), expected)


def leave_for_later(machine, file):
    """With no screen, the daemon takes the scene and says that it is not shown."""
    assert "no display" in machine.attempt(f"rasterctl show {file}").stderr


def assert_comes_to_show_scene(machine, screen, size):
    eventually(
        lambda: machine.screendump(screen).shape[1::-1] == size and bool(machine.screendump(screen).any())
    )
    eventually(lambda: assert_shows_scene(machine, screen, size))


def assert_returns_to(machine, screen, picture):
    """The kernel redraws its console in its own time."""
    eventually(lambda: np.array_equal(machine.screendump(screen), picture))


def print_on_console(machine, screen):
    """Leaves one line of text on the first console, and returns how that looks."""
    machine.run(r"printf '\033c' >/dev/tty1")
    eventually(lambda: not machine.screendump(screen).any())
    machine.run(r"printf 'login: \033[41m \033[m' >/dev/tty1")
    eventually(lambda: bool((machine.screendump(screen) == (170, 0, 0)).all(axis=-1).sum() == 8 * 16))
    return machine.screendump(screen)
