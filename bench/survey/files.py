"""File formats: the time from naming a file to its commit, beside the least that it could be."""

import gzip
import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageSequence

from bench import geometry, programs, textures
from bench.geometry import Mesh
from bench.page import element
from bench.scene import Json, Scene
from bench.survey import model_files
from bench.survey.table import Survey, plain, wall_ms

NAME = "file"


@dataclass(frozen=True)
class Sample:
    content: bytes
    scene: Json  # that names it
    reference_ms: Callable[[], float]


@dataclass(frozen=True)
class Format:
    make: Callable[[Survey, int], Sample]
    small: int
    unit: str
    reference: str


def commit_ms(survey: Survey, scene: Json) -> float:
    """Nothing is drawn, since the layer is hidden."""
    survey.clear()
    document = plain(scene)
    return wall_ms(lambda: survey.daemon.client.call("scene.set", scene=document, visible=False))


def in_view(node: Json, **resources: Json) -> Json:
    return {"children": [element("view3d", (0, 0), node)], **resources}


AS_IMAGE = {"children": [element("image", src=NAME)]}


def decode_with_pillow(content: bytes) -> None:
    with Image.open(io.BytesIO(content)) as image:
        for frame in ImageSequence.Iterator(image):
            frame.convert("RGBA")


def picture(kind: str, mode: str = "RGB", frames: int = 1, scene: Json = AS_IMAGE, **options: Any) -> Format:
    def make(survey: Survey, pixels: int) -> Sample:
        side = math.isqrt(pixels // frames)
        rgba = (255 * textures.marble(survey.rng(), side, side)).astype(np.uint8)
        first, *rest = (Image.fromarray(np.roll(rgba, 3 * turn, 0)).convert(mode) for turn in range(frames))
        file = io.BytesIO()
        first.save(file, kind, **options, **({"save_all": True, "append_images": rest} if rest else {}))
        return Sample(file.getvalue(), scene, lambda: wall_ms(lambda: decode_with_pillow(file.getvalue())))

    return Format(make, 40_000, "pixels", "Pillow")


def model(write: Callable[[Mesh], bytes]) -> Format:
    def make(survey: Survey, triangles: int) -> Sample:
        rock, arrays = geometry.rock(survey.rng(), triangles), Scene()
        same = in_view({"type": "mesh", "mesh": arrays.mesh(rock)}, meshes=arrays.meshes)
        (survey.run.folder / "meshes.bin").write_bytes(arrays.numbers)
        return Sample(write(rock), in_view({"type": "model", "src": NAME}), lambda: commit_ms(survey, same))

    return Format(make, 4000, "triangles", "raw arrays")


def drawing(style: str, pack: Callable[[bytes], bytes] = bytes) -> Format:
    """`style` makes a path's attributes, and what it needs before it, from its number."""

    def make(survey: Survey, count: int) -> Sample:
        corners = survey.rng().uniform(0, 990, (count, 2)).round(1)
        outlines = [f"M{x} {y}q9 0 9 9h-9z" for x, y in corners]
        paths = "".join(style.format(n=n, d=d) for n, d in enumerate(outlines))
        text = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 999 999">{paths}</svg>'
        same = {"children": [element("path", d=d, fill="teal") for d in outlines]}
        return Sample(pack(text.encode()), AS_IMAGE, lambda: commit_ms(survey, same))

    return Format(make, 200, "shapes", "path nodes")


def font(flavor: str | None) -> Format:
    def make(survey: Survey, labels: int) -> Sample:
        face, file = TTFont(Path(programs.run("fc-match", "-f", "%{file}", "Noto Sans"))), io.BytesIO()
        face.flavor = flavor
        face.save(file)
        texts = [element("text", text=f"Gate {number}") for number in range(labels)]
        own = {"fonts": {"own": {"src": NAME}}, "children": [element("group", (0, 0), *texts, font="own")]}
        return Sample(file.getvalue(), own, lambda: commit_ms(survey, {"children": texts}))

    return Format(make, 10, "labels", "a system font")


GRADIENT = '<linearGradient id="g{n}"><stop stop-color="red"/><stop offset="1"/></linearGradient>'
FORMATS = {
    "PNG": picture("PNG", compress_level=3),
    "PNG with alpha": picture("PNG", "RGBA", compress_level=3),
    "PNG as a texture": picture("PNG", scene={"textures": {"it": {"src": NAME}}}, compress_level=3),
    "APNG": picture("PNG", frames=25, compress_level=3),
    "JPEG": picture("JPEG", quality=90),
    "JPEG, progressive": picture("JPEG", quality=90, progressive=True),
    "JPEG, CMYK": picture("JPEG", "CMYK", quality=90),
    "WebP": picture("WEBP", method=0),
    "WebP, lossless": picture("WEBP", lossless=True, method=0, quality=0),
    "WebP, animated": picture("WEBP", frames=25, method=0),
    "GIF": picture("GIF", "P"),
    "GIF, animated": picture("GIF", "P", frames=25),
    "BMP": picture("BMP"),
    "TGA": picture("TGA", compression="tga_rle"),
    "SVG": drawing('<path d="{d}" fill="teal"/>'),
    "SVG, gzipped": drawing('<path d="{d}" fill="teal"/>', gzip.compress),
    "SVG, styled": drawing('<style>.c{n}{{fill:teal}}</style><path d="{d}" class="c{n}"/>'),
    "SVG, gradients": drawing(GRADIENT + '<path d="{d}" fill="url(#g{n})"/>'),
    "SVG, used": drawing('<defs><path id="p{n}" d="{d}"/></defs><use href="#p{n}"/>'),
    "GLB": model(model_files.glb),
    "GLB, skinned and morphed": model(lambda mesh: model_files.glb(mesh, bends=True)),
    "OBJ": model(model_files.obj),
    "STL": model(model_files.binary_stl),
    "STL, text": model(model_files.text_stl),
    "PLY": model(model_files.binary_ply),
    "PLY, text": model(model_files.text_ply),
    "TrueType": font(None),
    "WOFF": font("woff"),
}


def time_sample(survey: Survey, sample: Sample) -> float:
    (survey.run.folder / NAME).write_bytes(sample.content)
    return survey.best(lambda: commit_ms(survey, sample.scene))


def report(survey: Survey) -> None:
    rows: list[list[object]] = []
    for name, kind in survey.chosen(FORMATS).items():
        counts = survey.sizes(kind.small)
        small = time_sample(survey, kind.make(survey, counts[0]))
        sample = kind.make(survey, counts[1])
        large, reference = time_sample(survey, sample), survey.best(sample.reference_ms)
        sizes = "{:,}, {:,} {}".format(*counts, kind.unit)
        rows.append([name, sizes, small, large, kind.reference, reference, large / reference])
    caption = (
        "Files. Milliseconds from `scene.set` to its reply, and for the large one's content by another way."
    )
    titles = "format", "sizes", "small", "large", "beside", "its time", "times as long"
    survey.print(caption, titles, rows, rank=6)
