"""Text stays in its column."""

import pytest

from support.pictures import render

LONG = "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch via Wolverhampton"
WAYS = {
    "wrap": {"size": [100, 200]},
    "ellipsis": {"size": [100, 20], "overflow": "ellipsis"},
    "shrink": {"size": [100, 20], "overflow": "shrink"},
    "scroll": {"size": [100, 20], "overflow": "marquee"},
}


@pytest.mark.parametrize("way", WAYS)
def test_row_25_a_long_destination_stays_in_its_box(way):
    text = {"type": "text", "position": [20, 10], "font_size": 14, "text": LONG} | WAYS[way]
    ink = render({"children": [text]}, size=(200, 220), time=3).any(axis=-1)
    width, height = text["size"]
    assert ink[10 : 10 + height, 20 : 20 + width].sum() == ink.sum() > 200
