"""2D nodes and their options: a page full of each, and single nodes that hold much."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from PIL import Image

from bench import textures
from bench.geometry import TAU, Array, columns
from bench.page import SIZE, element, gradient
from bench.scene import Json, towards
from bench.survey.table import Survey

WORDS = ["gate", "platform", "delayed", "Zürich", "on", "time", "14:05", "via", "Kraków", "Łódź"]
SCRIPTS = ["مرحبا", "שלום", "出発", "नमस्ते", "ยินดี", "Привет", "🚆"]
ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M1 8Q4-4 8 8z" fill="teal"/></svg>'
STROKE: Json = {"fill": "none", "stroke": "#ffd700", "stroke_width": 2}


@dataclass(frozen=True)
class Case:
    build: Callable[[Generator, int], list[Json]]
    small: int = 200
    has_peer: bool = False  # Cairo's renderer draws it too


def grid(make: Callable[[float, int], Json], has_peer: bool = False, small: int = 200) -> Case:
    """Fills the page with nodes, each made from the side of its cell and its number."""

    def build(rng: Generator, count: int) -> list[Json]:
        side = math.sqrt(SIZE[0] * SIZE[1] / count)
        across = math.ceil(SIZE[0] / side)
        cells = [np.divmod(number, across)[::-1] + rng.uniform(0, 0.1, 2) for number in range(count)]
        return [make(0.85 * side, number) | {"position": cell * side} for number, cell in enumerate(cells)]

    return Case(build, small, has_peer)


def boxes(kind: str = "rect", has_peer: bool = False, small: int = 200, **properties: Any) -> Case:
    return grid(lambda side, _: element(kind, size=(side, side), **properties), has_peer, small)


def labels(has_peer: bool = False, words: list[str] = WORDS, small: int = 200, **properties: Any) -> Case:
    def make(side: float, number: int) -> Json:
        label = element("text", text=f"{words[number % len(words)]} {number}", font_size=round(side / 4))
        box: Json = {} if has_peer else {"size": (side, side / 2)}
        return label | box | properties

    return grid(make, has_peer, small)


def pairs(kind: str = "group", has_peer: bool = False, small: int = 100, **properties: Any) -> Case:
    def make(side: float, _: int) -> Json:
        dots = [element("ellipse", (shift, shift), size=(side / 2, side / 2)) for shift in (0, side / 4)]
        return element(kind, (0, 0), *dots, **properties)

    return grid(make, has_peer, small)


def naming(case: Case, *targets: Json) -> Case:
    hidden = element("group", (0, 0), *targets, visible=False)
    return Case(lambda rng, count: [hidden, *case.build(rng, count)], case.small)


def one(make: Callable[[Generator, int], Json], small: int, has_peer: bool = False) -> Case:
    return Case(lambda rng, count: [make(rng, count)], small, has_peer)


def trend(rng: Generator, count: int) -> Array:
    heights = np.cumsum(rng.normal(0, 200 / math.sqrt(count), count))
    return columns(np.linspace(0, SIZE[0], count), SIZE[1] / 2 + heights).round(2)


def coast(rng: Generator, count: int) -> Array:
    angles, radii = np.linspace(0, TAU, count), trend(rng, count)[:, 1].clip(100, 900) / 2
    result: Array = (np.divide(SIZE, 2) + radii[:, None] * columns(np.cos(angles), np.sin(angles))).round(2)
    return result


def curves(rng: Generator, count: int) -> str:
    return "M960 540" + "".join(
        "C{} {} {} {} {} {}".format(*six) for six in coast(rng, 3 * count).reshape(-1, 6)
    )


def prose(rng: Generator, count: int, words: list[str] = WORDS) -> list[str]:
    return [f"{words[index]} " for index in rng.integers(len(words), size=count)]


def article(text: object, **properties: Any) -> Json:
    return element("text", text=text, size=SIZE, **properties)


def spans(rng: Generator, count: int) -> Json:
    styles: list[Json] = [{"fill": "gold"}, {"font_weight": "bold"}, {"underline": True}]
    return article([{"text": word} | styles[number % 3] for number, word in enumerate(prose(rng, count))])


def long_list(rng: Generator, count: int) -> Json:
    rows = [element("text", text=word) for word in prose(rng, count)]
    return element(
        "column", (0, 0), *rows, size=SIZE, clip=True, animate={"scroll_offset": towards((0, 900), 2)}
    )


def keyframes(rng: Generator, count: int) -> Json:
    return element(
        "rect", size=(99, 99), animate={"position": {"keyframes": trend(rng, count), "duration": 9}}
    )


def star(side: float) -> Array:
    angles = np.arange(5) * TAU * 0.4
    result: Array = (side / 2 * (1 + columns(np.sin(angles), np.cos(angles)))).ravel()
    return result


TOO_SLOW_IN_CAIRO = {"image", "image, turned", "group, faded"}  # it takes seconds for each large frame
RAMP = ("#000080", "#ffd700")
DOT = element("ellipse", id="dot", size=(9, 9))
CASES = {
    "rect": boxes(has_peer=True),
    "rect, rounded": boxes(has_peer=True, radius=4),
    "rect, turned": boxes(has_peer=True, rotation=20, shear=(5, 0)),
    "rect, stroked": boxes("rect", True, radius=4, **STROKE),
    "rect, dashed": boxes("rect", True, dash=(4, 2), **STROKE),
    "rect, not antialiased": boxes(antialias=False, rotation=20),
    "rect, animated": boxes(has_peer=True, animate={"rotation": towards(360, 4)}),
    "rect, with a shadow": boxes(shadow={"offset": (1, 2), "blur": 3}, radius=3),
    "linear paint": boxes(has_peer=True, fill=gradient("linear", *RAMP)),
    "radial paint": boxes(has_peer=True, fill=gradient("radial", *RAMP)),
    "image paint": boxes(fill={"type": "image", "src": "photo.png"}),
    "ellipse": boxes("ellipse", True),
    "ellipse, with a shadow": boxes("ellipse", small=20, shadow={"offset": (1, 2), "blur": 3}),
    "arc": boxes("arc", True, sweep=270, line_cap="round", **STROKE),
    "line": grid(lambda side, _: element("line", to=(side, side), **{"from": (0, 0)}, **STROKE), True),
    "polyline": grid(lambda side, _: element("polyline", points=star(side), **STROKE), True),
    "polygon": grid(lambda side, _: element("polygon", points=star(side), fill_rule="evenodd"), True),
    "path": grid(lambda side, _: element("path", d=f"M0 0C{side} 0 {side} {side} 0 {side}z"), True),
    "image": boxes("image", True, src="photo.png", fit="cover"),
    "image, turned": boxes("image", True, src="photo.png", fit="cover", rotation=20),
    "image, nearest": boxes("image", src="photo.png", filter="nearest", radius=3),
    "image, SVG": boxes("image", src="icon.svg"),
    "text": labels(True),
    "text, turned": labels(True, rotation=20, origin=(0, 0)),
    "text, stroked": labels(stroke="red", small=50),
    "text, other scripts": labels(words=SCRIPTS),
    "text, ellipsis": labels(overflow="ellipsis", wrap=False),
    "text, shrink": labels(overflow="shrink", max_lines=1),
    "text, marquee": labels(overflow="marquee", marquee_pause=0),
    "text, clock": labels(clock={"format": "%T", "time_zone": "Asia/Tokyo"}, small=20),
    "text, growing": labels(animate={"font_size": towards(30, 4)}, small=5),
    "group": pairs(has_peer=True),
    "group, faded": pairs(has_peer=True, opacity=0.5),
    "group, clipped": pairs(has_peer=True, clip=(0, 0, 9, 9)),
    "group, clipped to a path": pairs(has_peer=True, clip="M0 0L30 4L4 30z"),
    "group, masked": naming(pairs(mask="dot"), DOT),
    "group, grey": pairs(grayscale=1),
    "group, blurred": pairs(blur=2, small=20),
    "group, slides": pairs(slides={"duration": 0.1, "fade": 0.09}),
    "row": pairs("row", gap=1),
    "column": pairs("column", align="center"),
    "use": naming(grid(lambda side, _: element("use", node="dot", scale=side / 9, origin=(0, 0))), DOT),
    "view3d": boxes("view3d", small=2, children=[{"type": "mesh", "mesh": "sphere"}]),
    "points of a polyline": one(
        lambda rng, count: element("polyline", points=trend(rng, count).ravel(), **STROKE), 2000, True
    ),
    "points of a dashed polyline": one(
        lambda rng, count: element("polyline", points=trend(rng, count).ravel(), dash=(9, 5), **STROKE),
        2000,
        True,
    ),
    "points of a polygon": one(
        lambda rng, count: element("polygon", points=coast(rng, count).ravel()), 2000, True
    ),
    "curves of a path": one(
        lambda rng, count: element("path", d=curves(rng, count), stroke="#ff0000"), 1000, True
    ),
    "stops of a gradient": one(
        lambda rng, count: element("rect", size=SIZE, fill=gradient("radial", *rng.random((count, 3)))),
        10,
        True,
    ),
    "words of a text": one(lambda rng, count: article("".join(prose(rng, count)), text_align="justify"), 80),
    "words in many scripts": one(lambda rng, count: article("".join(prose(rng, count, SCRIPTS))), 40),
    "words that shrink": one(lambda rng, count: article("".join(prose(rng, count)), overflow="shrink"), 80),
    "spans of a text": one(spans, 80),
    "rows of a scrolling list": one(long_list, 500),
    "keyframes": one(keyframes, 1000),
}


def beside_cairo(survey: Survey, name: str, scenes: list[Json], frames: list[float]) -> list[object]:
    large = "" if name in TOO_SLOW_IN_CAIRO else survey.job(scenes[1]).cairo().ms / frames[1]
    job = survey.job(scenes[0])
    small = job.cairo().ms / job.rasterd().ms
    return [small, large, job.check("cairo").psnr]


def report(survey: Survey) -> None:
    photo = (255 * textures.painting(survey.rng(), 256, 256)[..., :3]).astype(np.uint8)
    Image.fromarray(photo).save(survey.run.folder / "photo.png")
    (survey.run.folder / "icon.svg").write_text(ICON)
    rows: list[list[object]] = []
    for name, case in survey.chosen(CASES).items():
        counts = survey.sizes(case.small)
        scenes = [{"background": "#101820", "children": case.build(survey.rng(), count)} for count in counts]
        loads, frames = map(survey.load_ms, scenes), [survey.frame_ms(scene) for scene in scenes]
        beside = beside_cairo(survey, name, scenes, frames) if case.has_peer else ["", "", ""]
        rows.append([name, "{:,}, {:,}".format(*counts), *loads, *frames, *beside])
    caption = (
        "2D. Milliseconds of the daemon's CPU time to load and show a page, and of wall time to draw it.\n"
        "The ratios are Cairo's time over rasterd's, and the decibels how alike their small pictures are."
    )
    titles = "node", "counts", "small load", "large load", "small frame", "large frame"
    survey.print(caption, (*titles, "small ratio", "large ratio", "dB"), rows, rank=5)
