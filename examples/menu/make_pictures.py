"""Makes pizza.svg, fire.mp4 and fire.jpg again. It needs NumPy and ffmpeg."""

# ruff: noqa: E501

import math
import random
import subprocess
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
TOPPINGS = {  # how many, and the drawing of one
    "mozzarella": (9, '<path d="M-15-3q0-13 14-11t16 8-6 17-18 0-6-14" fill="#fdf1d3"/><circle cx="4" cy="-3" r="3" fill="#edc887"/>'),
    "salami": (10, '<circle r="13" fill="#8f1d1d"/><circle r="11" fill="#b52c26"/><path d="M-5-4h1M4-6h1M6 2h1M-2 5h1M0-1h1M-7 2h1" stroke="#f0a58e" stroke-width="2.2" stroke-linecap="round"/>'),
    "mushrooms": (13, '<path d="M-12 2q0-13 12-13T12 2q-3 2-8 0l1 10H-5l1-10q-5 2-8 0" fill="#dcc3a1" stroke="#6f4a30" stroke-width="1.6"/><path d="M-8-1l4-2M8-1L4-3" stroke="#6f4a30" stroke-width="2"/>'),
    "peppers": (11, '<path d="M-12 4q2-12 12-9 9-4 12 8" fill="none" stroke="#f7bd24" stroke-width="5" stroke-linecap="round"/>'),
    "olives": (12, '<circle r="4.2" fill="none" stroke="#2b2024" stroke-width="3.6"/>'),
    "basil": (6, '<path d="M-14 0Q-4-14 15 0-4 14-14 0" fill="#3c8a36"/><path d="M-14 0Q-4-14 15 0z" fill="#57a646"/>'),
}  # fmt: skip


def scatter(name: str, count: int, turn: float) -> str:
    """Spreads copies as evenly as a sunflower does its seeds."""
    copies = ""
    for i in range(count):
        radius, angle = 68 * math.sqrt((i + 0.4) / count), turn + i * 2.4
        place = f"translate({radius * math.cos(angle):.0f} {radius * math.sin(angle):.0f})"
        copies += f'<use href="#a-{name}" transform="{place} rotate({random.randrange(360)})"/>'
    return copies


def ring(radius: float, wobble: float) -> str:
    points = [
        (radius + wobble * (math.sin(i * 0.7) + math.sin(i * 1.22)), i * math.tau / 72) for i in range(72)
    ]
    return "M" + " ".join(f"{r * math.cos(a):.1f} {r * math.sin(a):.1f}" for r, a in points) + "z"


def pizza() -> str:
    spots = (
        f'<ellipse cx="{random.uniform(90, 96):.0f}" rx="{random.uniform(1, 3):.1f}" ry="{random.uniform(2, 7):.1f}" transform="rotate({random.randrange(360)})"/>'
        for _ in range(26)
    )
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-112 -112 224 224">',
        '<radialGradient id="crust"><stop offset=".8" stop-color="#c9853c"/><stop offset=".9" stop-color="#f0c681"/><stop offset="1" stop-color="#c5803a"/></radialGradient>',
        *(f'<defs><g id="a-{name}">{drawing}</g></defs>' for name, (_, drawing) in TOPPINGS.items()),
        f'<circle r="111" fill="#3a2c25"/><path d="{ring(102, 0.8)}" fill="url(#crust)"/>',
        f'<g fill="#5e3317" fill-opacity=".6">{"".join(spots)}</g>',
        f'<path id="sauce" d="{ring(84, 1.2)}" fill="#d2432a"/>',
    ]
    for turn, (name, (count, _)) in enumerate(TOPPINGS.items()):
        display = "inline" if name == "mozzarella" else "none"
        lines.append(f'<g id="{name}" display="{display}">{scatter(name, count, turn * 1.1)}</g>')
    return "\n".join([*lines, "</svg>\n"])


def fire(width: int, height: int, frames: int) -> bytes:
    """Two sheets of noise rise at different speeds, and are back at their start after the last frame."""
    down, across = np.meshgrid(np.fft.fftfreq(2 * height, 1), np.fft.fftfreq(width, 1), indexing="ij")
    spectrum = 1 / (0.012 + np.hypot(2.4 * down, across)) ** 2.6
    sheets = np.fft.ifft2(np.fft.fft2(np.random.default_rng(3).normal(size=(2, *down.shape))) * spectrum).real
    sheets /= sheets.std()
    y, x = np.mgrid[0 : 1 : height * 1j, -1 : 1 : width * 1j]  # type: ignore[misc]
    pictures = []
    for frame in range(frames):
        rise = 2 * height * frame // frames
        noise = (np.roll(sheets[0], -2 * rise, 0) + np.roll(sheets[1], -3 * rise, 0))[:height]
        heat = np.clip(1.45 * y - 0.4 - 0.6 * x * x + noise * (0.07 + 0.1 * y), 0, 1)
        glow = 0.3 * y * (1 - 0.7 * x * x)
        pictures.append(np.dstack([0.05 + glow + 2.6 * heat, 0.3 * glow + 1.05 * heat**1.3, 0.7 * heat**4]))
    return bytes((np.clip(pictures, 0, 1) * 255).astype(np.uint8))


random.seed(4)
(HERE / "pizza.svg").write_text(pizza())
encode = "ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s 320x200 -r 30 -i -"
encode += " -pix_fmt yuv420p -crf 27 fire.mp4 -frames:v 1 -q:v 6 fire.jpg"
subprocess.run(encode.split(), input=fire(320, 200, 120), cwd=HERE, check=True)
