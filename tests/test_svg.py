"""What SVG files draw."""

import base64
import gzip
import io

import numpy as np
import pytest
from PIL import Image

from support.pictures import assert_alike, render
from support.svg import (
    BLACK,
    BLUE,
    COVER,
    GREEN,
    GREEN_SQUARE,
    NAMESPACES,
    RED,
    SQUARE,
    WHITE,
    boxes,
    document,
    draw,
    draw_file,
)


def data_url(color, size=(2, 2)):
    file = io.BytesIO()
    Image.new("RGB", size, color).save(file, "PNG")
    return "data:image/png;base64," + base64.encodebytes(file.getvalue()).decode()


def styled(sheet, attributes=""):
    return (
        f'<g id="g" class="room"><g><rect id="r" class="a b" data-on="yes-1" {SQUARE} {attributes}/></g>'
        f"</g><style>{sheet}</style>"
    )


GREEN_STOPS = '<stop stop-color="green"/><stop offset="1" stop-color="green"/>'
CLIPPED = f'<rect {COVER} clip-path="url(#c)"/>'
MASKED = f'<rect {COVER} mask="url(#m)"/>'

GREEN_SQUARES = {
    "units": '<rect x="7.5pt" y="25%" width="2em" height="0.208333in" font-size="10" fill="green"/>',
    "polyline is filled": (
        '<polyline points="10,10 30,10 30-0,30" fill="none"/>'
        '<polyline points="10 10 30 10 30 30 10 30 5" fill="green"/>'
    ),
    "line needs a stroke": (
        '<line x2="40" y2="40"/><line x1="10" x2="30" y1="20" y2="20" stroke="green" stroke-width="50%"/>'
    ),
    "path up to a mistake": '<path d="M10 10h20v20h-20L oops 0 0" fill="green"/>',
    "no size, no shape": (
        f'<rect width="-5" height="9"/><circle r="0" stroke="red"/><rect {SQUARE} fill="green"/>'
    ),
    "dashes": (
        '<path d="M0 20h40" stroke="green" stroke-width="20" stroke-dasharray="20" stroke-dashoffset="-10"/>'
    ),
    "transform list": (
        '<rect width="5" height="10" fill="green" transform="translate(30,10) rotate(90)scale(4 2)"/>'
    ),
    "transform origin": (
        '<rect x="15" y="15" width="10" height="10" fill="green" style="transform: scale(2); '
        'transform-origin: center"/>'
    ),
    "transform box": (
        '<rect x="20" y="10" width="10" height="10" fill="green" transform="scale(2)" '
        'style="transform-box: fill-box; transform-origin: top right"/>'
    ),
    "invalid transform": (
        f'<rect {SQUARE} fill="green" transform="scale(2) oops"/><rect {COVER} transform="scale(0)"/>'
    ),
    "nested svg clips": f'<svg {SQUARE}><circle r="99" fill="green"/></svg>',
    "overflow": (
        '<svg x="10" y="10" width="1" height="1" overflow="visible">'
        '<rect width="20" height="20" fill="green"/></svg>'
    ),
    "view box": (
        '<svg x="10" width="20" height="30" viewBox="5 5 2 2" preserveAspectRatio="xMinYMax">'
        '<rect x="5" y="5" width="100%" height="100%" fill="green"/></svg>'
    ),
    "use": (
        '<defs><rect id="r" width="20" height="20"/></defs><use xlink:href="#r" x="10" y="10" fill="green"/>'
    ),
    "href wins": f'<defs><rect id="r" {SQUARE}/></defs><use href="#r" xlink:href="#none" fill="green"/>',
    "symbol": (
        '<symbol id="s" viewBox="0 0 1 1"><rect width="5" height="5" fill="currentColor"/></symbol>'
        f'<use href="#s" {SQUARE} color="green"/>'
    ),
    "use cycles": (
        f'<g id="a"><use href="#b"/><rect {SQUARE} fill="green"/></g><use id="b" href="#a"/>'
        '<use id="c" href="#c"/>'
    ),
    "switch": (
        f'<switch><rect {COVER} requiredExtensions="x"/><rect {COVER} systemLanguage="fr"/>'
        f'<a systemLanguage="de, en-GB"><rect {SQUARE} fill="green"/></a><rect {COVER}/></switch>'
    ),
    "visibility": (
        f'<g visibility="hidden"><rect {COVER}/><rect {SQUARE} fill="green" visibility="visible"/></g>'
        f'<g display="none"><rect {COVER}/></g>'
    ),
    "invalid values inherit": f'<g fill="green"><rect {SQUARE} fill="#12" opacity="1mm"/></g>',
    "inherit": f'<g fill="green"><rect {SQUARE} fill="red" style="fill: inherit"/></g>',
    "current colour": f'<g fill="currentColor" color="red"><rect {SQUARE} color="green"/></g>',
    "fallback": f'<rect {COVER} style="fill: url(#none)"/><rect {SQUARE} fill="url(#none) green"/>',
    "fallback for a flat shape": (
        '<linearGradient id="g"><stop/></linearGradient>'
        '<path d="M10 20h20" stroke="url(#g) green" stroke-width="20"/>'
    ),
    "stops by href": (
        f'<radialGradient id="a">{GREEN_STOPS}</radialGradient><linearGradient id="b" href="#a"/>'
        f"<rect {SQUARE} fill=\"url( '#b' )\"/>"
    ),
    "gradient cycle": (
        f'<linearGradient id="a" href="#a"/><rect {COVER} style="fill: url(#a)"/>'
        f'<rect {SQUARE} fill="green"/>'
    ),
    "no radius": (
        '<radialGradient id="a" r="0" color="green"><stop/><stop stop-color="currentColor"/>'
        f'</radialGradient><rect {SQUARE} fill="url(#a)"/>'
    ),
    "clip": (
        '<clipPath id="c" transform="scale(2)">'
        '<rect x="5" y="5" width="10" height="10" fill="none" stroke="red" opacity="0"/>'
        f"</clipPath>{CLIPPED}"
    ),
    "clip units": (
        '<clipPath id="c" clipPathUnits="objectBoundingBox">'
        f'<rect x=".25" y=".25" width=".5" height=".5"/></clipPath>{CLIPPED}'
    ),
    "clip children": (
        f'<clipPath id="c"><path d="M10 10h20v15H10"/><path d="M10 15v15h20V15"/><g><rect {COVER}/></g>'
        f"</clipPath>{CLIPPED}"
    ),
    "clip rule": (
        '<clipPath id="c" clip-rule="evenodd"><path d="M0 0h40v40H0zM0 0h40v40H0zM10 10h20v20H10z"/>'
        f"</clipPath>{CLIPPED}"
    ),
    "clip on a clip": (
        '<clipPath id="d"><path d="M0 0h30v30H0"/></clipPath><clipPath id="c" clip-path="url(#d)">'
        f'<path d="M10 10h30v30H10" clip-path="url(#c)"/></clipPath>{CLIPPED}'
    ),
    "clip by itself": (
        '<clipPath id="c"><use href="#r"/></clipPath>'
        f'<rect id="r" {SQUARE} fill="green" stroke="green" stroke-width="8" clip-path="url(#c)"/>'
    ),
    "mask": f'<mask id="m"><rect width="40" height="40"/><rect {SQUARE} fill="white"/></mask>{MASKED}',
    "mask region": (
        f'<mask id="m" x="25%" y=".25" width=".5" height=".5" style="mask-type: alpha"><rect {COVER}/>'
        f"</mask>{MASKED}"
    ),
    "Illustrator's mask": (
        f'<filter id="f" filterUnits="userSpaceOnUse" {SQUARE}><feFlood flood-color="white" result="back"/>'
        '<feBlend in="SourceGraphic" in2="back"/>'
        '<feColorMatrix values="1 0 0 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 1 0"/>'
        f'</filter><mask id="m"><circle r="5" fill="white" filter="url(#f)"/></mask>{MASKED}'
    ),
    "image": f'<image x="0" y="10" width="40" height="20" href="{data_url("green")}"/>',
    "SVG image": (
        f"<image {SQUARE} href=\"data:image/svg+xml,%3Csvg viewBox='0 0 1 1'%3E%3Cpath d='M0 0h9v9H0' "
        "fill='green'/%3E%3C/svg%3E\"/>"
    ),
    "Figma's image fill": (
        f'<rect {SQUARE} fill="url(#p)"/><defs>'
        '<pattern id="p" patternContentUnits="objectBoundingBox" width="1" height="1">'
        '<use href="#i" transform="scale(0.25)"/></pattern>'
        f'<image id="i" width="8" height="4" href="{data_url("green", (8, 4))}"/></defs>'
    ),
    "other namespaces": (
        f'<x:rect xmlns:x="urn:x" {COVER}/><rect xmlns="" {COVER}/>'
        f'<s:rect xmlns:s="http://www.w3.org/2000/svg" xmlns:x="urn:x" {SQUARE} fill="green" '
        'x:fill="red"/>'
    ),
    "rule over attribute": styled("rect { fill: green }", 'fill="red"'),
    "style over rule": styled("#r { fill: red }", 'style="fill:green"'),
    "important": styled("* { fill: green ! important } #r { fill: red }", 'style="fill:red"'),
    "specificity": styled("#r { fill: green } g rect.a.b { fill: red }"),
    "later rule": styled(".a { fill: red } circle, .b { fill: green } .b { fill: oops }"),
    "descendant and child": styled(
        ".room rect { fill: green } #g > rect { fill: red } #r rect { fill: red }"
    ),
    "attribute selector": styled('[data-on|="yes"] { fill: green } [data-on=yes] { fill: red }'),
    "CDATA and comments": styled(
        "<![CDATA[ /* } */ @media print { rect { fill: red } } g > :first-child { fill: /**/ green } ]]>"
    ),
}


@pytest.mark.parametrize("name", GREEN_SQUARES)
def test_draws_the_green_square(name):
    assert_alike(draw(GREEN_SQUARES[name]), GREEN_SQUARE, levels=1)


PLAIN = document(f'<rect id="é" {SQUARE} fill="green"/>')
ILLUSTRATOR = f"""<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [
<!ENTITY ns_svg "http://www.w3.org/2000/svg"> <!ENTITY st0 "fill:green;"> ]>
<svg xmlns="&ns_svg;" width="40px" height="40px"><rect {SQUARE} style="&st0;"/></svg>"""
FILES = {
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "Latin-1": f'<?xml version="1.0" encoding="ISO-8859-1"?>{PLAIN}'.encode("latin-1"),
    "Windows": f'<?xml version="1.0" encoding="windows-1252"?><!-- € -->{PLAIN}'.encode("cp1252"),
    "blank first line": f'\n<?xml version="1.0"?>{PLAIN}',
    "gzip": gzip.compress(PLAIN.encode()),
    "entities": ILLUSTRATOR,
    "no namespace": PLAIN.replace(NAMESPACES, ""),
    "millimetres": PLAIN.replace("viewBox", 'width="210mm" viewBox'),
    "percentages": PLAIN.replace("viewBox", 'width="100%" height="100%" viewBox'),
    "no size": document(f'<rect width="40" height="40" fill="none"/><rect {SQUARE} fill="green"/>', ""),
}


@pytest.mark.parametrize("name", FILES)
def test_reads_files_as_they_are_saved(name):
    assert_alike(draw_file(FILES[name]), GREEN_SQUARE)


def test_the_fill_is_black_and_the_root_clips():
    picture = draw_file(document('<circle r="99"/>', 'width="40" height="20"'))
    assert_alike(picture, boxes((0, 10, 40, 20, BLACK)))


def test_the_background_fills_the_root():
    picture = draw_file(document("", 'width="40" height="20" viewBox="5 5 1 1" style="background: blue"'))
    assert_alike(picture, boxes((0, 10, 40, 20, BLUE)))


def test_a_file_of_no_size_is_blank():
    assert_alike(draw_file(document(f"<rect {COVER}/>", 'width="0" height="0"')), WHITE)


def test_round_shapes_have_their_area():
    for body, area in [
        ('<circle cx="20" cy="20" r="15"/>', np.pi * 15 * 15),
        ('<ellipse cx="20" cy="20" rx="15" ry="5"/>', np.pi * 15 * 5),
        ('<rect width="40" height="20" rx="15"/>', 800 - (4 - np.pi) * 15 * 10),
    ]:
        assert (255 - draw(body)[..., 0]).sum() / 255 == pytest.approx(area, rel=0.01)


def test_opacity_fades_a_group_as_one():
    picture = draw(f'<g opacity="50%"><rect {SQUARE} fill="red"/><rect {SQUARE}/></g>')
    assert_alike(picture, boxes((10, 10, 20, 20, 128)), levels=1)


@pytest.mark.parametrize(("order", "inside"), [("normal", 16), ("stroke", 20), ("markers stroke fill", 20)])
def test_paint_order(order, inside):
    picture = draw(f'<rect {SQUARE} fill="green" stroke="blue" stroke-width="4" paint-order="{order}"/>')
    corner = 20 - inside // 2
    assert_alike(picture, boxes((8, 8, 24, 24, BLUE), (corner, corner, inside, inside, GREEN)))


X, Y = np.meshgrid(np.arange(40) + 0.5, np.arange(40) + 0.5)


@pytest.mark.parametrize(
    ("kind", "attributes", "share"),
    [
        ("linear", "", X / 40),
        ("linear", 'gradientTransform="rotate(90)"', Y / 40),
        ("linear", 'gradientUnits="userSpaceOnUse" x1="10" x2="75%"', np.clip((X - 10) / 20, 0, 1)),
        ("linear", 'x2=".5" spreadMethod="reflect"', 1 - abs(X - 20) / 20),
        ("linear", 'x2=".5" spreadMethod="repeat"', X % 20 / 20),
        ("radial", "", np.clip(np.hypot(X - 20, Y - 20) / 20, 0, 1)),
        ("radial", 'fr="25%"', np.clip(np.hypot(X - 20, Y - 20) / 10 - 1, 0, 1)),
    ],
)
def test_gradients_take_attributes_from_their_template(kind, attributes, share):
    picture = draw(f"""<{kind}Gradient id="a" {attributes}><stop/><stop offset="100%" stop-color="white"/>
        </{kind}Gradient><{kind}Gradient id="b" href="#a"/><rect width="40" height="40" fill="url(#b)"/>""")
    assert_alike(picture, 255 * share[..., None], levels=2)


def test_a_radial_gradient_starts_at_its_focus():
    picture = draw("""<radialGradient id="a" fx="10.5" fy="20.5" gradientUnits="userSpaceOnUse">
        <stop/>
        <stop offset="1" stop-color="white"/></radialGradient>
        <rect width="40" height="40" fill="url(#a)"/>""")
    assert np.unravel_index(picture[..., 0].argmin(), (40, 40)) == (20, 10)


def test_a_pattern_repeats():
    picture = draw(f"""<pattern id="p" width="10" height="10" patternUnits="userSpaceOnUse" fill="red"
        patternTransform="translate(2)"><rect width="5" height="99"/></pattern>
        <rect {SQUARE} fill="url(#p)"/>""")
    assert_alike(picture, boxes((12, 10, 5, 20, RED), (22, 10, 5, 20, RED)))


def test_markers_turn_with_the_path_and_take_its_colour():
    picture = draw("""<marker id="m" orient="auto-start-reverse" refY="1" overflow="visible">
        <rect width="3" height="2" fill="context-stroke"/></marker>
        <path d="M10 10H30V30" fill="none" stroke="blue" stroke-width="2" stroke-opacity="0"
        marker-start="url(#m)" marker-end="url(#m)"/>""")
    assert_alike(picture, boxes((4, 8, 6, 4, BLUE), (28, 30, 4, 6, BLUE)))


def test_an_arc_has_markers_only_at_its_ends():
    picture = draw("""<marker id="m" refX="1" refY="1"><rect width="2" height="2"/></marker>
        <path d="M5 20A10 10 0 0 1 25 20H35" fill="none" marker-mid="url(#m)"/>""")
    assert_alike(picture, boxes((24, 19, 2, 2, BLACK)))


SHADOWS = {
    "standard": '<feDropShadow dx="3" dy="4" stdDeviation="2" flood-color="blue" flood-opacity=".5"/>',
    "Inkscape": """<feFlood flood-color="blue" flood-opacity=".5" result="flood"/>
        <feGaussianBlur in="SourceGraphic" stdDeviation="2" result="blur"/>
        <feOffset dx="3" dy="4" result="offset"/>
        <feComposite in="flood" in2="offset" operator="in" result="comp1"/>
        <feComposite in="SourceGraphic" in2="comp1"/>""",
    "Illustrator": """<feOffset dx="3" dy="4" input="SourceAlpha"/>
        <feGaussianBlur stdDeviation="2" result="blur"/>
        <feFlood flood-color="blue" flood-opacity=".5"/><feComposite in2="blur" operator="in"/>
        <feMerge><feMergeNode/><feMergeNode in="SourceGraphic"/></feMerge>""",
    "Figma": """<feFlood flood-opacity="0" result="BackgroundImageFix"/>
        <feColorMatrix in="SourceAlpha" values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 127 0"
        result="hardAlpha"/>
        <feOffset dx="3" dy="4"/><feGaussianBlur stdDeviation="2"/>
        <feComposite in2="hardAlpha" operator="out"/>
        <feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0 0.5 0"/>
        <feBlend mode="normal" in2="BackgroundImageFix" result="effect1"/>
        <feBlend in="SourceGraphic" in2="effect1"/>""",
}


def assert_filter_draws(primitives, **effect):
    picture = draw(f"""<filter id="f" x="-1" y="-1" width="3" height="3">{primitives}</filter>
        <rect {SQUARE} fill="green" filter="url(#f)"/>""")
    path = {"type": "path", "d": "M10 10h20v20H10z", "fill": "green"} | effect
    assert_alike(picture, render({"background": "white", "children": [path]}, size=(40, 40)), levels=1)
    assert (picture != GREEN_SQUARE).any()


@pytest.mark.parametrize("program", SHADOWS)
def test_drop_shadows(program):
    assert_filter_draws(SHADOWS[program], shadow={"offset": [3, 4], "blur": 2, "color": [0, 0, 1, 0.5]})


def test_blur():
    assert_filter_draws('<feGaussianBlur stdDeviation="2"/>', blur=2)


def line(x, y, text, **properties):
    return {
        "type": "text",
        "position": [x, y],
        "text": text,
        "vertical_align": "baseline",
        "fill": "black",
    } | properties


TEXTS = {
    "white space": ('<text x="5" y="20">\n  a \t<tspan> b</tspan> &amp;\n</text>', [line(5, 20, "a b &")]),
    "kept space": ('<text y="20" xml:space="preserve"> a\n b</text>', [line(0, 20, " a  b")]),
    "anchor": (
        '<text x="50%" y="1em" text-anchor="middle">mid</text>',
        [line(40, 16, "mid", text_align="center")],
    ),
    "lines": (
        '<text y="15"><tspan x="5">one</tspan><tspan x="9" dy="18">two</tspan></text>',
        [line(5, 15, "one"), line(9, 33, "two")],
    ),
    "lists": (
        '<text x="5 40" y="20" dy="0 0 4">abc</text>',
        [line(5, 20, "a"), line(40, 20, ["b", {"text": "c", "offset": [0, 4]}])],
    ),
    "font": (
        '<text y="30" style="font: italic bold 150%/2 \'Noto Serif\', serif">Hi</text>',
        [line(0, 30, "Hi", font="Noto Serif", font_size=24, font_weight="bold", font_style="italic")],
    ),
    "span": (
        '<text y="20">a<tspan fill="red" font-size="2em" rotate="10">b</tspan></text>',
        [line(0, 20, ["a", {"text": "b", "fill": "red", "font_size": 32, "rotation": 10}])],
    ),
    "span with a gradient": (
        (
            f'<linearGradient id="g">{GREEN_STOPS}</linearGradient>'
            '<text y="20">a <tspan fill="url(#g)">b</tspan></text>'
        ),
        [line(0, 20, ["a ", {"text": "b", "fill": "green"}])],
    ),
    "clip": (
        (
            '<clipPath id="c"><text y="20">cut</text></clipPath>'
            '<rect width="80" height="40" clip-path="url(#c)"/>'
        ),
        [line(0, 20, "cut")],
    ),
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_is_that_of_text_nodes(name):
    body, nodes = TEXTS[name]
    picture = draw_file(document(body, 'viewBox="0 0 80 40"'), size=(80, 40))
    assert picture.min() < 64
    assert_alike(picture, render({"background": "white", "children": nodes}, size=(80, 40)), levels=2)
