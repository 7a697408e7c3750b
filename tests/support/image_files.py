"""Small image files and colour profiles, as bytes."""

import io
import itertools
import struct

import numpy as np
from PIL import Image


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def save(image, kind, **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def flip_book(kind, colours, **options):
    """An animation of 4x4 pixels, with one colour in each frame."""
    first, *rest = (Image.new("RGB", (4, 4), colour) for colour in colours)
    return save(first, kind, save_all=True, append_images=rest, lossless=True, **options)


GIF_PALETTE = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
GIF_CLEAR = 3  # the index that is transparent


def gif_frame(rows, at=(0, 0), disposal=1, delay=100):
    """With a reset before each pixel, every code is one byte."""
    codes = b"".join(bytes([128, index]) for row in rows for index in row) + bytes([129])
    control = struct.pack("<3sBHBx", b"\x21\xf9\x04", disposal << 2 | 1, delay, GIF_CLEAR)
    place = struct.pack("<c4Hx", b",", *at, len(rows[0]), len(rows))
    return control + place + bytes([7, len(codes)]) + codes + b"\0"


def gif(size, *frames):
    palette = bytes(itertools.chain(*GIF_PALETTE))
    return b"GIF89a" + struct.pack("<2HBxx", *size, 0x81) + palette + b"".join(frames) + b";"


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def profile(kind, space, connection, tags):
    start = 132 + 12 * len(tags)
    table, body = b"", b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name.encode(), start + len(body), len(content))
        body += content + bytes(-len(content) % 4)
    header = struct.pack(
        ">I4xI4s4s4s12x4s28x", start + len(body), 0x2100000, kind, space, connection, b"acsp"
    )
    return (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def gamma_curve(gamma):
    return struct.pack(">4s4xIH", b"curv", 1, round(gamma * 256))


def wide_gamut_profile():
    primaries = {"r": (0.515, 0.241, -0.001), "g": (0.292, 0.692, 0.042), "b": (0.157, 0.067, 0.784)}
    tags = {f"{name}XYZ": b"XYZ \0\0\0\0" + fixed(*xyz) for name, xyz in primaries.items()}
    return profile(b"mntr", b"RGB ", b"XYZ ", tags | {f"{name}TRC": gamma_curve(2.2) for name in primaries})


def linear_grey_profile():
    notice = b"text\0\0\0\0libpng passes over a profile that compresses to less than 92 bytes\0"
    return profile(b"mntr", b"GRAY", b"XYZ ", {"kTRC": gamma_curve(1), "cprt": notice})


def ink_profile():
    corners = [
        (230 - 30 * (c + m + y) - 120 * k, 128 + 30 * (m - c), 128 + 30 * (y - c))
        for c, m, y, k in itertools.product((0, 1), repeat=4)
    ]
    ramp = bytes(range(256))
    head = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat)
    table = head + ramp * 4 + bytes(itertools.chain(*corners)) + ramp * 3
    return profile(b"prtr", b"CMYK", b"Lab ", {"A2B0": table})
