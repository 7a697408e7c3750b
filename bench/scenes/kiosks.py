"""Pages such as kiosks and signs show."""

from itertools import product

import numpy as np
from numpy.random import Generator

from bench.geometry import Array
from bench.page import SIZE, Page, element, gradient, text
from bench.scene import Json, group, towards
from bench.textures import marble, painting

ACCENTS = ("#4fc3f7", "#81c784", "#ffb74d", "#e57373", "#ba68c8", "#4db6ac")
PALE = "#c8d2e0"
LETTERS = "eeeeeetttttaaaaooooiiiinnnnssshhhrrrddllcumwfgypbvk"
# In a square of 24.
ICONS = (
    "M12 21C5 15 2 12 2 8a5 5 0 0 1 10-1 5 5 0 0 1 10 1c0 4-3 7-10 13z",
    "M12 2l3 7 7 .6-5.4 4.7 1.7 7.2L12 17.6l-6.3 3.9 1.7-7.2L2 9.6 9 9z",
    "M12 22Q5 14 5 9a7 7 0 0 1 14 0q0 5-7 13zM12 6a3 3 0 0 0 0 6 3 3 0 0 0 0-6z",
    "M3 11l9-8 9 8v10h-6v-7H9v7H3z",
    "M7 19a5 5 0 0 1-.5-10 6 6 0 0 1 11.5 1 4.5 4.5 0 0 1-.5 9z",
)


def words(rng: Generator, count: int) -> str:
    spelled = ("".join(rng.choice(list(LETTERS), length)) for length in rng.integers(2, 9, count))
    return " ".join(spelled).capitalize()


def cells(columns: int, rows: int, gap: float) -> tuple[list[Array], Array]:
    """The top left corners of a grid over the page, and the size of a cell."""
    step = np.subtract(SIZE, gap) / (columns, rows)
    return [gap + step * (x, y) for y, x in product(range(rows), range(columns))], step - gap


def trend(rng: Generator, count: int, size: Array) -> Array:
    """A random walk across a box, as a flat list of x and y."""
    walk = np.cumsum(rng.normal(size=count))
    heights = (walk - walk.min()) / np.ptp(walk) * size[1]
    return np.column_stack([np.linspace(0, size[0], count), heights]).round(2).ravel()


def article(rng: Generator) -> Page:
    """Three columns of small text, moving up."""
    corners, (width, _) = cells(3, 1, 40)
    columns = []
    for corner in corners:
        paragraphs = ".\n".join(words(rng, 70) for _ in range(9))
        heading = text(words(rng, 4), corner, 32, font_weight="bold")
        columns += [heading, text(paragraphs, np.add(corner, (0, 56)), 16, size=(width, 0))]
    scroll = {"position": towards((0, -100), 5)}
    return Page(group(*columns, fill="#202428", animate=scroll), background="#faf8f2")


def crossfade(rng: Generator) -> Page:
    """One photo fading in over another, both slowly growing."""
    page = Page(background=None)
    under = page.photo(marble(rng, 2400, 1600), (0, 0), SIZE, scale=1.05, animate={"scale": towards(1.2, 10)})
    fade = {"scale": towards(1.15, 10), "opacity": towards(0.9, 10)}
    return page.add(under, page.photo(painting(rng, 2400, 1600), (0, 0), SIZE, opacity=0.3, animate=fade))


def gauge(rng: Generator, accent: str) -> list[Json]:
    ring = {"size": (130, 130), "start": -135, "stroke_width": 14, "line_cap": "round"}
    hub = gradient("radial", "#ffffff", accent, focus=(0.35, 0.35))
    turn = {"rotation": towards(120, rng.uniform(2, 6))}
    return [
        element("arc", (280, 70), sweep=270, stroke="#38465e", **ring),
        element("arc", (280, 70), sweep=rng.uniform(60, 250), stroke=accent, **ring),
        element(
            "polygon", (345, 135), points=(-5, 0, 0, -50, 5, 0), origin=(0, 0), rotation=-120, animate=turn
        ),
        element("ellipse", (333, 123), size=(24, 24), fill=hub),
    ]


def bars(rng: Generator, accent: str) -> list[Json]:
    fill = gradient("linear", accent, "#2a3850")
    return [
        element("rect", (210 + 19 * i, 215 - height), size=(14, height), radius=(5, 5, 0, 0), fill=fill)
        for i, height in enumerate(rng.uniform(20, 150, 12))
    ]


def area_chart(rng: Generator, accent: str) -> list[Json]:
    points = trend(rng, 40, np.array([220, 110]))
    under = gradient("linear", accent, "#1c2638")
    return [
        element("polygon", (210, 70), points=[*points, 220, 145, 0, 145], fill=under),
        element("polyline", (210, 70), points=points, stroke="#ffffff", stroke_width=2, line_join="round"),
    ]


def dashboard(rng: Generator) -> Page:
    """Sixteen rounded panels with gradients, figures, gauges and charts."""
    page = Page(
        element("rect", size=SIZE, fill=gradient("linear", "#0c1220", "#1c2a48", to=(1, 1))), background=None
    )
    corners, size = cells(4, 4, 24)
    for i, corner in enumerate(corners):
        accent = ACCENTS[i % len(ACCENTS)]
        panel = gradient("linear", "#2a3850", "#1c2638")
        content = [
            text(words(rng, 3), (24, 16), 22, fill=PALE),
            text(f"{rng.uniform(10, 99):.1f}", (24, 70), 60, font_weight="bold"),
            element("rect", (24, 190), size=(160, 16), radius=8, fill=(1, 1, 1, 0.12)),
            element("rect", (24, 190), size=(rng.uniform(30, 160), 16), radius=8, fill=accent),
            *(gauge, bars, area_chart)[i % 3](rng, accent),
        ]
        page.add(
            element("rect", corner, size=size, radius=18, fill=panel, stroke="#44546e"),
            group(*content, position=corner),
        )
    return page


def charts(rng: Generator) -> Page:
    """Six plots, each with three trends of 600 points that slide under a clip, and a dashed grid."""
    page = Page()
    corners, size = cells(2, 3, 30)
    for corner in corners:
        rules = [
            element("line", (0, y), **{"from": (0, 0)}, to=(size[0], 0))
            for y in np.linspace(0, size[1], 7)[1:-1]
        ]
        lines = [
            element("polyline", points=trend(rng, 600, size * (1.2, 1)), stroke=color)
            for color in ACCENTS[:3]
        ]
        slide = {"position": towards((-0.2 * size[0], 0), 10)}
        grid = group(*rules, stroke="#44546e", dash=(6, 4))
        trends = group(*lines, stroke_width=2, line_join="round", animate=slide)
        page.add(element("rect", corner, grid, trends, size=size, fill="#182230", clip=True))
    return page


def icons(rng: Generator) -> Page:
    """1,296 small paths, half of them filled and half stroked."""
    page = Page()
    for i, corner in enumerate(cells(48, 27, 8)[0]):
        color = rng.choice(ACCENTS)
        paint = (
            {"fill": "none", "stroke": color, "stroke_width": 2, "line_join": "round"}
            if i % 2
            else {"fill": color}
        )
        page.add(element("path", corner, d=rng.choice(ICONS), origin=(0, 0), scale=1.3, **paint))
    return page


def turning_text(rng: Generator) -> Page:
    """A wheel of 120 labels at every angle, which turns."""
    spokes = [
        text(words(rng, 4), (reach, 0), 20, origin=(-reach, 0), rotation=angle, fill=rng.choice(ACCENTS))
        for reach, count in ((180, 40), (500, 80))
        for angle in np.arange(count) * 360 / count + 1
    ]
    return Page(
        group(*spokes, position=np.divide(SIZE, 2), origin=(0, 0), animate={"rotation": towards(360, 60)})
    )


def table(rng: Generator, nodes: int = 2000) -> Page:
    """Figures in rounded cells, two nodes to each. One near the middle has the id `label`."""
    columns = round((nodes / 2 * 0.625) ** 0.5)
    rows = nodes // 2 // columns
    corners, size = cells(columns, rows, 100 / columns)
    figures = [
        text(str(rng.integers(1000, 10000)), size * (0.15, 0.05), round(size[1] * 0.65)) for _ in corners
    ]
    figures[rows // 2 * columns + columns // 2]["id"] = "label"
    return Page(
        *(
            element("rect", corner, figure | {"fill": PALE}, size=size, radius=size[1] / 4, fill="#2a3850")
            for corner, figure in zip(corners, figures, strict=True)
        )
    )
