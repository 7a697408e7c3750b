"""Makes small fonts whose glyphs are rectangles, 1000 units to the em, so that pictures are known exactly."""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection
from fontTools.ttLib.tables.otTables import PaintFormat
from fontTools.ttLib.tables.TupleVariation import TupleVariation

EMOJI = "\N{GRINNING FACE}"


def draw_bar(pen, left, right):
    if left < right:
        pen.moveTo((left, 0))
        for point in [(left, 800), (right, 800), (right, 0)]:
            pen.lineTo(point)
        pen.closePath()
    return pen


def bar_font(width=300, weight=400, cubic=False):
    """ "I" is a bar as high as the ascent, from 100 units on. So is "1", which is narrower unless tabular."""
    bars = {
        ".notdef": (0, 0),
        "I": (100, 100 + width),
        "face": (0, 0),
        "whole": (0, 900),
        "half": (500, 1000),
        "quarter": (0, 250),
    }
    bars |= {"one": bars["I"], "one.tabular": bars["I"]}
    builder = FontBuilder(1000, isTTF=not cubic)
    builder.setupGlyphOrder(list(bars))
    builder.setupCharacterMap({ord("I"): "I", ord("1"): "one", ord(EMOJI): "face", ord("F"): "face"})
    metrics = {name: (500 if name == "one" else 1000, left) for name, (left, _) in bars.items()}
    if cubic:
        pens = {name: draw_bar(T2CharStringPen(metrics[name][0], None), *bar) for name, bar in bars.items()}
        builder.setupCFF("Bars", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    else:
        builder.setupGlyf({name: draw_bar(TTGlyphPen(None), *bar).glyph() for name, bar in bars.items()})
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Bars", "styleName": "Bold" if weight == 700 else "Regular"})
    builder.setupOS2(usWeightClass=weight, yStrikeoutPosition=400, yStrikeoutSize=100)
    builder.setupPost(underlinePosition=-100, underlineThickness=50)
    builder.addOpenTypeFeatures("feature tnum { sub one by one.tabular; } tnum;")
    return builder


def variable_font():
    """From a weight of 400 to one of 900, the bar grows by 500 units."""
    builder = bar_font()
    builder.setupFvar([("wght", 400, 400, 900, "Weight")], [])
    moves = [(0, 0), (0, 0), (500, 0), (500, 0)] + [(0, 0)] * 4
    builder.setupGvar({"I": [TupleVariation({"wght": (0, 1, 1)}, moves)]})
    return builder


def layered_font():
    """The emoji is red, with a blue right half, and a left quarter in the text's colour."""
    builder = bar_font()
    builder.setupCOLR({"face": [("whole", 0), ("half", 1), ("quarter", 0xFFFF)]})
    builder.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    return builder


def painted_font():
    """The emoji, which "F" also shows, is a paint of COLR version 1."""
    builder = bar_font()
    solid = {"Format": PaintFormat.PaintSolid, "PaletteIndex": 0}
    builder.setupCOLR({"face": {"Format": PaintFormat.PaintGlyph, "Glyph": "whole", "Paint": solid}})
    builder.setupCPAL([[(0, 0, 1, 1)]])
    return builder


def font_bytes(*builders, flavor=None):
    """A collection, if there are several."""
    whole = builders[0].font
    whole.flavor = flavor
    if len(builders) > 1:
        whole = TTCollection()
        whole.fonts = [builder.font for builder in builders]
    file = io.BytesIO()
    whole.save(file)
    return file.getvalue()
