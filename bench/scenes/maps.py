"""Maps to zoom into: a generated world, or the paths of an SVG file."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.random import Generator

from bench.geometry import Array
from bench.page import Page, zooming_map

# As in a detailed map of the world's countries: 256 paths with 1,500 subpaths and 90,000 segments,
# of which the median is a quarter of a unit long and turns by 20 degrees.
WORLD_SIZE = (1010, 666)
COUNTRIES = 256
ISLANDS = 5  # for each country
SEGMENTS_PER_RADIUS = 30


def coast(rng: Generator, center: Array, radius: float) -> str:
    """A loop whose wiggles shrink in step with their length, as a coast's do."""
    count = max(6, round(SEGMENTS_PER_RADIUS * radius))
    fine = 4 * count
    waves = np.fft.fftfreq(fine, 1 / fine)
    strengths = np.where(
        (abs(waves) > 1) & (abs(waves) < 0.3 * count), 0.19 / np.maximum(abs(waves), 2) ** 1.33, 0
    )
    spectrum = strengths * (rng.normal(size=fine) + 1j * rng.normal(size=fine))
    spectrum[1] = 1
    loop = complex(*center) + radius * fine * np.fft.ifft(spectrum)
    points = loop[np.arange(0, fine, 4) + rng.integers(4, size=count)]
    return "M" + " ".join(f"{point.real:.3f},{point.imag:.3f}" for point in points) + "z"


def world(rng: Generator) -> Page:
    radii = np.sort(np.clip(rng.lognormal(2.2, 0.9, COUNTRIES), 0.5, 90))[::-1]
    radii *= 2300 / radii.sum()
    outlines = []
    for radius in radii:
        center = rng.uniform(radius, np.subtract(WORLD_SIZE, radius))
        islands = [
            coast(rng, center + rng.normal(0, radius + 3, 2), rng.lognormal(-1, 0.9)) for _ in range(ISLANDS)
        ]
        outlines.append(coast(rng, center, radius) + "".join(islands))
    return zooming_map(outlines, (0, 0, *WORLD_SIZE))


def svg_map(path: Path) -> Page:
    """The file's paths alone, in the generated map's colours."""
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise OSError(f"{path}: {error}") from error
    box = root.get("viewBox") or f"0 0 {root.get('width')} {root.get('height')}"
    view_box = [float(number) for number in re.findall(r"-?\.?\d[\d.]*(?:e[-+]?\d+)?", box)]
    outlines = [shape.get("d", "") for shape in root.findall(".//{*}path")]
    if len(view_box) != 4 or min(view_box[2:]) <= 0 or not outlines:
        raise OSError(f"{path}: a map needs paths, and a viewBox or a width and height")
    if any("transform" in shape.attrib for shape in root.iter()):
        raise OSError(f"{path}: a map's paths cannot have transforms")
    return zooming_map(outlines, view_box)
