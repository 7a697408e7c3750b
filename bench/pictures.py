"""How alike two pictures are."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from bench.geometry import Array

VISIBLE_LEVELS = 16


@dataclass(frozen=True)
class Likeness:
    psnr: float  # in dB; it notices a small error everywhere
    off_percent: float  # of pixels with a channel more than VISIBLE_LEVELS off; it notices a local one

    def reaches(self, least: "Likeness") -> bool:
        return self.psnr >= least.psnr and self.off_percent <= least.off_percent

    def __str__(self) -> str:
        return f"{self.psnr:.1f} dB, {self.off_percent:.2f}% off"


def read_picture(path: Path) -> Array:
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"), dtype=np.int32)


def compare(first: Array, second: Array) -> Likeness:
    difference = np.abs(first - second)
    error = np.mean(difference**2)
    psnr = 10 * np.log10(255**2 / error) if error else np.inf
    return Likeness(float(psnr), 100 * float(np.mean(difference.max(axis=-1) > VISIBLE_LEVELS)))
