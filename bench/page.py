"""Builds a 2D scene file, and the pictures that it names."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from bench.geometry import Array
from bench.scene import Json, group, towards

SIZE = (1920, 1080)


def element(kind: str, position: ArrayLike = (0, 0), *children: Json, **properties: Any) -> Json:
    return {"type": kind, "position": position, **properties, **({"children": children} if children else {})}


def text(words: str, position: ArrayLike, font_size: float, **properties: Any) -> Json:
    return element("text", position, text=words, font_size=font_size, **properties)


def gradient(kind: str, *stops: object, **properties: Any) -> Json:
    return {"type": kind, "stops": stops, **properties}


class Page:
    """With no background, its first node must cover it."""

    def __init__(self, *nodes: Json, background: str | None = "#101820", size: ArrayLike = SIZE) -> None:
        self.nodes = list(nodes)
        self.properties: Json = {"size": size} | ({"background": background} if background else {})
        self.images: dict[str, Image.Image] = {}

    def add(self, *nodes: Json) -> "Page":
        self.nodes += nodes
        return self

    def photo(self, rgba: Array, position: ArrayLike, size: ArrayLike, **properties: Any) -> Json:
        file = f"photo{len(self.images)}.png"
        self.images[file] = Image.fromarray((rgba[..., :3] * 255 + 0.5).astype(np.uint8))
        return element("image", position, src=file, size=size, fit="cover", **properties)

    def save(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        for file, image in self.images.items():
            image.save(folder / file, compress_level=1)
        path = folder / "page.json"
        document = {**self.properties, "children": self.nodes}
        path.write_text(json.dumps(document, default=lambda value: value.tolist()))
        return path


def zooming_map(outlines: list[str], view_box: ArrayLike) -> Page:
    """Path data, each filled and stroked, that starts fitted to the page and grows threefold in 10 s."""
    corner, size = np.reshape(view_box, (2, 2))
    scale, center = min(SIZE / size), corner + size / 2
    fills = ("#d8cfa8", "#b5cf9b", "#e0b79b", "#c9b8d6", "#a9c9c0")
    countries = (element("path", d=data, fill=fills[i % len(fills)]) for i, data in enumerate(outlines))
    zoom = {"origin": center, "scale": scale, "animate": {"scale": towards(3 * scale, 10)}}
    borders = {"stroke": "#34404c", "stroke_width": 1 / scale}
    return Page(
        group(*countries, position=np.divide(SIZE, 2) - center, **zoom, **borders), background="#9cc3e0"
    )
