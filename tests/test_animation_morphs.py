"""Animations of gradients, dashes, points and the numbers of text, and reading animations back."""

import struct

import pytest

from support.daemon import wait_until
from support.pictures import assert_alike, render

pytest_plugins = ["support.daemon"]

RECT = {"type": "rect", "position": [4, 4], "size": [56, 40]}
LINE = {"type": "polyline", "points": [4, 4, 60, 4, 60, 40], "stroke_width": 3}
TEXT = {"type": "text", "text": "Gate B12 closes", "size": [64, 0]}
GREY = [0.4, 0.4, 0.4]


def linear(end, *stops):
    return {"type": "linear", "to": end, "stops": stops}


def radial(radius):
    return {"type": "radial", "radius": radius, "stops": ["red", "blue"]}


# A node, a property, where that goes, and what it is half way there.
CASES = [
    (RECT | {"fill": linear([0, 1], "black", [0.5, "red"])}, "fill", linear([1, 1], "#ccc", "red"),
     linear([0.5, 1], GREY, [0.75, "red"])),
    (RECT | {"stroke": radial(0.5), "stroke_width": 6}, "stroke", radial(1), radial(0.75)),
    (RECT | {"fill": "black"}, "fill", linear([1, 0], "#ccc", "black"), linear([1, 0], GREY, "black")),
    (LINE | {"dash": [2, 2]}, "dash", [10, 4], [6, 3]),
    (LINE, "dash", [6, 4], [6, 2]),
    (LINE, "points", [4, 40, 20, 4, 60, 20], [4, 22, 40, 4, 60, 30]),
    (LINE | {"points": [4, 4, 40, 4]}, "points", [4, 4, 40, 4, 60, 44], [4, 4, 40, 4, 50, 24]),
    (TEXT, "font_size", 24, 20),
    (TEXT | {"clock": {"format": "Noon"}}, "font_size", 24, 20),
    (TEXT | {"size": [30, 0]}, "size", [90, 0], [60, 0]),
    (TEXT | {"size": [64, 44], "vertical_align": "bottom"}, "size", [64, 64], [64, 54]),
    (TEXT, "letter_spacing", 4, 2),
    (TEXT, "font_weight", 1000, 700),
    (TEXT | {"line_height": 1}, "line_height", 2, 1.5),
]  # fmt: skip


def show(client, *nodes):
    client.call("scene.set", scene={"children": nodes}, wait=True)
    return client.screenshot()


def update(client, **properties):
    client.call("node.update", nodes={"it": properties}, wait=True)
    return client.screenshot()


def get(client):
    return client.call("node.get", id="it")["node"]


# It is half way from the start, and stays there.
HALF_WAY = {"duration": 1e4, "easing": "steps(2, start)"}


@pytest.mark.parametrize(("node", "name", "end", "middle"), CASES)
def test_it_goes_through_the_values_between(client, node, name, end, middle):
    expected, final = (show(client, node | {name: value}) for value in (middle, end))
    assert (expected != final).any() or name == "font_weight"
    node = node | {"id": "it"}
    assert_alike(show(client, node | {"animate": {name: {"to": end} | HALF_WAY}}), expected, 1)
    assert_alike(show(client, get(client)), expected, 1)
    assert_alike(update(client, animate=None), expected, 1)
    assert_alike(show(client, get(client)), expected, 1)
    assert_alike(update(client, **{name: end}), final)

    show(client, node | {"transition": HALF_WAY})
    assert_alike(update(client, **{name: end}), expected, 1)
    assert_alike(update(client, **{name: end}), expected, 1)


def test_a_side_that_follows_the_text_never_passes_through_small_sizes():
    def drawn(size, to=None):
        animate = {"size": {"to": to, "duration": 1}} if to else {}
        return render({"children": [TEXT | {"size": size, "animate": animate}]}, time=0.01)

    unwrapped = drawn([0, 0])
    assert_alike(drawn([0, 0], to=[300, 0]), unwrapped)
    assert_alike(drawn([30, 0], to=[0, 0]), unwrapped)


def test_keyframes_may_mix_colours_and_gradients():
    fill = {"keyframes": ["red", "black", linear([1, 0], "#ccc", "black")], "duration": 2}
    drawn = render({"children": [RECT | {"animate": {"fill": fill}}]}, time=1.5)
    assert_alike(drawn, render({"children": [RECT | {"fill": linear([1, 0], GREY, "black")}]}), 1)


def test_each_frame_shows_the_move_and_children_inherit_it(client):
    final = show(client, {"type": "group", "fill": radial(1), "children": [RECT]})
    show(client, {"type": "group", "id": "it", "fill": radial(0.1), "children": [RECT]})
    update(client, animate={"fill": {"to": radial(1), "duration": 0.05}})
    wait_until(lambda: "animate" not in get(client))
    assert_alike(client.screenshot(), final)


def test_other_words_keep_the_size_that_an_animation_left(client):
    expected = show(client, TEXT | {"text": "Open", "font_size": 20})
    show(client, TEXT | {"id": "it", "animate": {"font_size": {"to": 24} | HALF_WAY}})
    update(client, animate=None)
    assert_alike(update(client, text="Open"), expected)
    assert get(client)["font_size"] == 20


def test_an_animation_reads_back_with_its_start_until_it_ends(client):
    spin = {"to": 360, "duration": 8, "repeat": "forever"}
    animate = {"rotation": spin, "opacity": {"to": 0.5, "duration": 0}}
    show(client, RECT | {"id": "it", "rotation": 10, "animate": animate})
    assert get(client)["animate"] == {"rotation": spin | {"from": 10}}


def test_a_size_and_a_fill_can_be_packed(client):
    bars = [
        {"type": "rect", "id": id, "position": [0, y], "fill": radial(1)} for id, y in (("a", 0), ("b", 20))
    ]
    sized = [bar | {"size": [width, 10]} for bar, width in zip(bars, (30, 50), strict=True)]
    pictures = show(client, *sized), show(client, *(bar | {"fill": "red"} for bar in sized))
    show(client, *bars)
    for name, numbers, expected in zip(
        ("size", "fill"), ([30, 10, 50, 10], [1, 0, 0, 1] * 2), pictures, strict=True
    ):
        client.call("node.bind", name="bars", ids=["a", "b"], properties=[name])
        client.put("numbers", struct.pack(f"<{len(numbers)}f", *numbers))
        client.call("node.update_packed", binding="bars", src="numbers")
        assert_alike(client.screenshot(), expected)


def test_mistakes_are_named(client):
    for node, name, animation, message in [
        (
            LINE,
            "points",
            {"from": [0, 0], "to": [0, 0, 1, 1]},
            "points.from: must have 4 numbers, as the others do",
        ),
        (
            LINE,
            "points",
            {"to": None},
            "points.to: must be a flat array with an x and a y for each point, not null",
        ),
        (LINE, "dash", {"to": []}, "dash.to: must not be empty"),
        (LINE, "dash", {}, 'dash: needs "to", or an array of "keyframes"'),
        (
            LINE,
            "dash",
            {"keyframes": [[1], [1], [1]], "interpolation": "cubic"},
            "dash.keyframes: of a gradient or a list cannot be cubic",
        ),
        (
            RECT,
            "fill",
            {"from": radial(1), "to": linear([1, 0], "red", "blue")},
            "fill.from: must be a colour, or a gradient with the others' type",
        ),
        (TEXT, "font_size", {"to": 0}, "font_size.to: must be above 0"),
        ({"type": "group"}, "font_size", {"to": 9}, 'font_size: "font_size" can be animated only on a text'),
    ]:
        scene = {"children": [node | {"animate": {name: animation | {"duration": 1}}}]}
        assert client.fail("scene.set", scene=scene)["message"].startswith(f"children[0].animate.{message}")
