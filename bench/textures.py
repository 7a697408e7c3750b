"""Seeded pictures for textures: rows of RGBA in 0..1."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image

from bench.geometry import TAU, Array, columns, rainbow


def clouds(rng: Generator, width: int, height: int) -> Array:
    """Noise of about 0..1, with detail down to a few texels."""
    total = np.full((height, width), 0.5, np.float32)
    cells, strength = 4, 0.5
    while cells <= max(width // 2, 4):
        coarse = Image.fromarray(rng.uniform(-0.5, 0.5, (cells, cells)).astype(np.float32))
        total += strength * np.asarray(coarse.resize((width, height), Image.Resampling.BILINEAR))
        cells, strength = cells * 3, strength * 0.7
    return total


def coordinates(width: int, height: int) -> list[Array]:
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)


def mix(dark: ArrayLike, light: ArrayLike, amount: Array) -> Array:
    ends = np.array([dark, light], np.float32)
    result: Array = ends[0] + (ends[1] - ends[0]) * np.clip(amount, 0, 1)[..., None]
    return result


def marble(rng: Generator, width: int, height: int) -> Array:
    u, _ = coordinates(width, height)
    veins = np.abs(np.sin(TAU * (2 * u + 2 * clouds(rng, width, height)))) ** 0.6
    return mix((0.12, 0.25, 0.5, 1), (0.95, 0.93, 0.86, 1), veins)


def meadow(rng: Generator, size: int) -> Array:
    return mix((0.1, 0.28, 0.08, 1), (0.72, 0.68, 0.4, 1), clouds(rng, size, size))


def tiles(rng: Generator, width: int, height: int, count: int = 8) -> Array:
    u, v = (axis * count for axis in coordinates(width, height))
    shades = rng.uniform(0.45, 1, (count, count))[v.astype(int), u.astype(int)]
    joints = (u % 1 < 0.07) | (v % 1 < 0.07)
    amount = np.where(joints, 0.1, shades * (0.6 + 0.6 * clouds(rng, width, height)))
    return mix((0.2, 0.15, 0.12, 1), (0.95, 0.8, 0.62, 1), amount)


def painting(rng: Generator, width: int, height: int) -> Array:
    palette = rainbow(np.linspace(0, 2, 1024)).astype(np.float32)
    result: Array = palette[np.clip(clouds(rng, width, height) * 1024, 0, 1023).astype(int)]
    return result


def stained_glass(rng: Generator, size: int) -> Array:
    return rainbow(2 * clouds(rng, size, size), np.clip(clouds(rng, size, size) * 0.8, 0, 1))


def puff(rng: Generator, size: int) -> Array:
    u, v = coordinates(size, size)
    density = np.clip(1 - 2 * np.hypot(u - 0.5, v - 0.5), 0, 1) * (0.5 + clouds(rng, size, size))
    return columns(1, 1, 1, np.clip(density, 0, 1))


def leaves(rng: Generator, size: int) -> Array:
    u, v = coordinates(size, size)
    inside = np.full((size, size), -1.0)
    for x, y, angle in rng.uniform((0.2, 0.2, 0), (0.8, 0.8, TAU), (14, 3)):
        along = (u - x) * np.cos(angle) + (v - y) * np.sin(angle)
        across = (v - y) * np.cos(angle) - (u - x) * np.sin(angle)
        inside = np.maximum(inside, 1 - np.hypot(along / 0.18, across / 0.07))
    picture = mix((0.1, 0.3, 0.05, 1), (0.6, 0.85, 0.25, 1), 0.6 * inside + 0.5 * clouds(rng, size, size))
    picture[..., 3] = np.clip(0.5 + 6 * inside, 0, 1)
    return picture
