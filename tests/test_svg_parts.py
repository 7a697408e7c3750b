"""Updating the parts of an SVG file, and what a client is told about the file."""

import gzip
import random
import re

import pytest

from support.daemon import Daemon
from support.pictures import assert_alike
from support.svg import (
    BLACK,
    BLUE,
    COVER,
    GREEN,
    GREEN_SQUARE,
    RED,
    SIZE,
    SQUARE,
    WHITE,
    boxes,
    document,
    draw,
    scene,
)


@pytest.fixture(scope="module")
def client():
    with Daemon(size=(SIZE, SIZE)) as daemon:
        yield daemon.connect()


def offer(client, content):
    client.put("a.svg", content.encode() if isinstance(content, str) else content)
    return client.exchange("scene.set", scene=scene())


def show(client, body):
    """Returns the features that were named as not drawn."""
    reply = offer(client, document(body))
    assert "result" in reply, reply
    return [warning.split("not drawn: ")[1] for warning in reply["result"].get("warnings", [])]


def update(client, part, **properties):
    client.call("node.update", nodes={f"s/{part}": properties})
    return client.screenshot()


@pytest.mark.parametrize(
    "body",
    [
        f'<rect id="v" {SQUARE} style="fill: red"/>',
        f'<g id="v" fill="red"><g><rect {SQUARE}/></g></g>',
        f'<defs><rect id="r" {SQUARE}/></defs><use id="v" href="#r"/>',
        f'<rect id="v" {SQUARE} fill="red" stroke="red" stroke-width="0" paint-order="stroke"/>',
        (
            '<pattern id="p" width="1" height="1"><circle r="9"/></pattern>'
            f'<rect id="v" {SQUARE} fill="url(#p)"/>'
        ),
        (
            f'<mask id="m"><rect {SQUARE} fill="white"/></mask>'
            '<rect id="v" width="40" height="40" mask="url(#m)"/>'
        ),
        f'<rect id="v" {SQUARE}/><rect id="v" width="1" height="1" fill="none"/>',
    ],
)
def test_a_fill_recolours_a_part(client, body):
    show(client, body)
    assert_alike(update(client, "v", fill="green"), GREEN_SQUARE)


@pytest.mark.parametrize(
    ("body", "plain", "tinted"),
    [
        (f"<rect {SQUARE}/>", BLACK, GREEN),
        (f'<g fill="red"><rect {SQUARE} fill="currentColor"/></g>', BLACK, GREEN),
        ('<g fill="none" stroke="currentColor"><path d="M10 20h20" stroke-width="20"/></g>', BLACK, GREEN),
        (f'<g fill="currentColor"><rect {SQUARE} color="red"/></g>', RED, RED),
        (f'<rect {SQUARE} fill="black"/>', BLACK, BLACK),
    ],
)
def test_the_fill_of_an_image_tints_what_its_file_leaves_open(client, body, plain, tinted):
    show(client, body)
    for fill, color in (("green", tinted), (None, plain)):
        client.call("node.update", nodes={"s": {"fill": fill}})
        assert_alike(client.screenshot(), boxes((10, 10, 20, 20, color)))


def test_a_child_keeps_its_own_fill(client):
    show(client, f'<g id="v"><rect width="40" height="40"/><rect {SQUARE} fill="green"/></g>')
    assert_alike(update(client, "v", fill="red"), boxes((0, 0, 40, 40, RED), (10, 10, 20, 20, GREEN)))


def test_a_part_moves_and_turns_from_where_it_is(client):
    show(
        client, '<rect id="v" x="2" width="10" height="5" fill="blue" transform="translate(0 10) scale(2)"/>'
    )
    assert_alike(update(client, "v", position=[6, 5]), boxes((10, 15, 20, 10, BLUE)))
    assert_alike(update(client, "v", rotation=90), boxes((15, 10, 10, 20, BLUE)))


@pytest.mark.parametrize("hiding", ['display="none"', 'visibility="hidden"'])
def test_a_hidden_part_can_be_shown(client, hiding):
    show(client, f'<g id="v" {hiding}><g><rect {SQUARE} fill="green"/></g><rect {COVER} display="none"/></g>')
    assert_alike(client.screenshot(), WHITE)
    assert_alike(update(client, "v", visible=True), GREEN_SQUARE)


def test_copies_follow_their_original(client):
    show(
        client,
        (
            '<defs><g id="a"><rect id="v" width="5" height="5"/></g></defs><use href="#a"/>'
            '<use href="#a" x="9"/>'
        ),
    )
    assert_alike(update(client, "v", fill="red"), boxes((0, 0, 5, 5, RED), (9, 0, 5, 5, RED)))


def test_a_label_takes_new_words_and_a_new_colour(client):
    label = (
        '<text id="v" x="20" y="20" text-anchor="middle" fill="{0}">'
        '<tspan x="20" y="20" fill="{0}">{1}</tspan></text>'
    )
    show(client, label.format("red", "old"))
    assert_alike(update(client, "v", text="new", fill="blue"), draw(label.format("blue", "new")))


@pytest.mark.parametrize(
    ("body", "phrase"),
    [
        ("<foreignObject/><foreignObject/>", "<foreignObject> elements"),
        ('<g><animate attributeName="x"/><set/></g>', "animation"),
        ("<script>go()</script>", "scripts"),
        ('<image width="9" height="9" href="photo.png"/>', 'the outside reference "photo.png"'),
        ('<use href="icons.svg#a"/>', 'the outside reference "icons.svg#a"'),
        ('<image width="9" height="9" href="data:,hello"/>', "embedded images that are not"),
        ('<filter id="f"><feTurbulence/></filter><g filter="url(#f)"/>', "filters with <feTurbulence>"),
        ('<g style="filter: sepia(1)"/>', "CSS filter functions"),
        ('<g style="mix-blend-mode: multiply"/>', "the property mix-blend-mode"),
        ('<text><textPath href="#p">a</textPath></text>', "<textPath> elements"),
        ('<g vector-effect="non-scaling-stroke"/>', "the property vector-effect"),
        ('<g fill="oklch(60% 0.1 20)"/>', "unknown values of fill"),
        ('<g fill="var(--ink)"/>', "CSS variables"),
        ("<style>@import url(a.css);</style>", "CSS @import rules"),
        ("<style>g:nth-child(2) { fill: red }</style>", 'the CSS selector "g:nth-child(2)"'),
        ('<path d="M0 0 L"/>', "path data after a mistake"),
        (
            f'<pattern id="p" width=".001" height=".001"><g/></pattern><rect {SQUARE} fill="url(#p)"/>',
            "patterns with",
        ),
    ],
)
def test_what_is_not_drawn_is_named_once(client, body, phrase):
    [named] = show(client, f'{body}<rect {SQUARE} fill="green"/>')
    assert phrase in named
    assert_alike(client.screenshot(), GREEN_SQUARE)


def test_an_editors_notes_are_not_features(client):
    assert (
        show(
            client,
            """<title>a</title><metadata><x/></metadata><i:view xmlns:i="urn:i"><grid/></i:view>
        <g style="mix-blend-mode:normal;-inkscape-font-specification:Sans;vector-effect:none"/>""",
        )
        == []
    )


def doubling(levels, level, first):
    return first + "".join(level.format(this=i + 1, last=i) for i in range(levels))


REFUSALS = {
    "truncated": (document("<g/>")[:-4], "is truncated"),
    "truncated gzip": (gzip.compress(document("<g/>").encode())[:-12], "is truncated"),
    "damaged": (document("\n<g></a>"), "damaged at line 2"),
    "other XML": ("<html/>", "not an SVG file"),
    "deep": (document("<g>" * 100 + "</g>" * 100), "nest more than 64 deep"),
    "deep by use": (
        document(doubling(100, '<use id="a{this}" href="#a{last}"/>', '<g id="a0"/>')),
        "nest more than 64 deep",
    ),
    "use bomb": (
        document(
            doubling(25, '<g id="a{this}"><use href="#a{last}"/><use href="#a{last}"/></g>', '<g id="a0"/>')
        ),
        "too complex",
    ),
    "entity bomb": (
        "<!DOCTYPE svg ["
        + doubling(40, '<!ENTITY a{this} "&a{last};&a{last};">', f'<!ENTITY a0 "{"ha" * 500}">')
        + "]>"
        + document("&a40;"),
        "amplification",
    ),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_bad_file_is_refused_and_the_screen_stays(client, name):
    content, cause = REFUSALS[name]
    show(client, f'<rect {SQUARE} fill="green"/>')
    message = offer(client, content)["error"]["message"]
    assert "a.svg" in message and cause in message
    assert_alike(client.screenshot(), GREEN_SQUARE)


def test_thousands_of_rules_are_within_the_budget_of_work(client):
    # Trying each rule on each element would be past it.
    rules = "".join(f"#g{i} .wall {{ fill: green }}" for i in range(10000))
    rooms = "".join(f'<g id="g{i}"><g class="wall"/></g>' for i in range(9999))
    show(client, f'<style>{rules}</style>{rooms}<g id="g9999"><rect class="wall" {SQUARE}/></g>')
    assert_alike(client.screenshot(), GREEN_SQUARE)


MEDLEY = """<linearGradient id="a" x2="1" gradientTransform="scale(1)"><stop offset="0"/>
        <stop offset="1" stop-opacity="1"/></linearGradient>
<radialGradient id="b" href="#a" r="1" fx="1" fr="0"/>
        <pattern id="c" width="1" height="1" viewBox="0 0 9 9"><circle r="4"/></pattern>
<clipPath id="d"><rect width="30" height="30" rx="2"/></clipPath><mask id="e" x="0" width="1">
        <use href="#h" x="1"/></mask>
<filter id="f" width="2"><feDropShadow dx="1" stdDeviation="1"/></filter>
        <marker id="g" markerWidth="3" orient="5"><circle r="1"/></marker>
<svg x="1" width="30" viewBox="0 0 40 40">
        <path id="h" d="M1 1L9 9A5 5 0 0 1 20 20z" fill="url(#b)" stroke="url(#a)" stroke-width="2"
stroke-dasharray="2 1" stroke-miterlimit="4" marker-mid="url(#g)" transform="rotate(5 1 1)"/></svg>
<ellipse rx="9" ry="5" fill="url(#c)" clip-path="url(#d)" mask="url(#e)" filter="url(#f)"
        opacity="1"/>
<text x="1" y="9" font-size="9" letter-spacing="1" font-weight="400">a<tspan dx="1" dy="1"
        rotate="1" fill="url(#a)">b</tspan></text>"""


def test_any_numbers_and_links_make_a_valid_drawing(client):
    dice = random.Random(1)

    def vary(match):
        numbers = ["0", "-1", "1e-30", "3e38", "-3e38", "1e99", "50%", "1e6em", ""]
        choices = [f"#{name}" for name in "abcdefgh"] if match[0].startswith("#") else numbers
        return dice.choice(choices) if dice.random() < 0.08 else match[0]

    for _ in range(60):
        show(client, re.sub(r"#\w|(?<![a-z])\d+", vary, MEDLEY))
        assert client.screenshot().shape == (SIZE, SIZE, 3)
