"""The commands that change a live scene, ask about it, follow it and play films in it."""

import json
import os
import re
import subprocess
import time

import numpy as np
import pytest

from support.daemon import Daemon, colour, png, running, wait_until
from support.programs import BUILD, run, run_failing

pytest_plugins = ["support.daemon"]

RED, LIME, NAVY = (255, 0, 0), (0, 255, 0), (0, 0, 128)
FILM = {"type": "image", "id": "film", "size": "page", "fit": "fill"}
BOARD = {
    "children": [
        {"type": "rect", "id": "board", "size": [40, 20], "children": [{"type": "text", "id": "gate"}]}
    ]
}


@pytest.fixture
def control(daemon):
    def control(*arguments, runner=run, **options):
        result = runner("rasterctl", "--socket", daemon.path, *arguments, **options)
        return result.stdout if runner is run else result

    return control


def start(path, *arguments, **options):
    return running(BUILD / "rasterctl", "--socket", path, *arguments, **options)


def table(text):
    return [re.split(r"(?<=\S)  +", line) for line in text.splitlines()]


def test_values_are_json_but_text_stays_text(client, control):
    client.call("scene.set", scene=BOARD)
    assert control("set", "gate", "text=12", "position=[1, 2]", "opacity=0.5", "text_align=right") == ""
    node = json.loads(control("get", "gate", "--json"))["node"]
    assert node.items() >= {"text": "12", "position": [1, 2], "opacity": 0.5, "text_align": "right"}.items()
    control("set", "gate", 'text:="a\\u001b[2J\\u009b\\n=é"')
    for command in ("get", "tree"):
        assert "a\\u001b[2J\\u009b\\n=é\n" in control(command, "gate")


def test_columns_line_up_whatever_the_script(client, control):
    names = "東京都", "e\u0301", "a\tb"
    client.call("scene.set", scene={"children": [{"type": "text", "id": id, "text": "x "} for id in names]})
    assert control("tree", env={"LC_ALL": "C"}).splitlines() == [
        "type    id      content",
        "page",
        "  text  東京都  x",
        "  text  e\u0301       x",
        "  text  a\\tb    x",
    ]


def test_editing_a_tree(client, control):
    client.call("scene.set", scene=BOARD, layer="7")
    control(
        "add",
        "-",
        "before=gate",
        "--layer",
        "7",
        input='[{"type": "rect", "id": "1"}, {"type": "row", "id": "2"}]',
    )
    control("move", "gate", "parent=2", "--layer", "7")
    control("remove", "1", "--layer", "7", "--wait")
    rows = table(control("tree", "--layer", "7"))
    assert rows == [["type", "id"], ["page"], ["  rect", "board"], ["    row", "2"], ["      text", "gate"]]
    assert ["id", "board"] in table(control("pick", "30,10"))
    assert json.loads(control("measure", "12", "font_size=40", "--json"))["height"] >= 40


def test_layers(client, control, tmp_path):
    (tmp_path / "red.json").write_text('{"background": "red"}')
    control("show", tmp_path / "red.json", "--layer", "警報", "--order", "5", "--expires", "900")
    client.call("scene.set", scene={"background": "navy"})
    assert colour(client.screenshot()) == RED
    lines = control("layers").splitlines()
    assert [line.split()[0] for line in lines] == ["name", "main", "警報"]
    assert [re.match(r"\S+ +", line).end() for line in lines] == [6, 6, 4]
    control("layer", "警報", "order=-1")
    assert colour(client.screenshot()) == NAVY
    control("clear")
    assert colour(client.screenshot()) == RED
    (tmp_path / "lime.json").write_text('{"background": "lime"}')
    control("show", tmp_path / "lime.json", "--layer", "警報", "--crossfade", "100000")
    assert client.screenshot()[0, 0, 0] > 200


def test_call_reaches_any_method_and_uploads_its_files(client, control, tmp_path):
    (tmp_path / "a.png").write_bytes(png("lime"))
    scene = json.dumps({"scene": {"children": [FILM | {"src": "a.png"}]}})
    assert table(control("call", "scene.set", scene, "layer=x", cwd=tmp_path)) == [["revision", "1"]]
    assert colour(client.screenshot()) == LIME
    assert "no such blob" in control("call", "scene.set", scene, "--assets", cwd=tmp_path, runner=run_failing)
    assert json.loads(control("wait", "--json"))["shown"]
    assert ["protocol", "1"] in table(control("info"))
    assert dict(zip(*table(control("outputs")), strict=True))["width"] == "64"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("set", "set needs an argument"),
        ("set a b", 'expected NAME=VALUE, not "b"'),
        ("set a position=[1,", "position: not JSON at 1:3"),
        ("set a x=1 x=2", "x is given twice"),
        ("set a text=\udcff", "is not UTF-8"),
        ("set a src=gone.png", 'set: nodes.a.src: cannot read "gone.png": No such file'),
        ("add {", "not JSON at 1:1"),
        ("pick 1", "pick takes one point"),
        ("call stat", 'did you mean "stats"?'),
        ("events tpa", "events[0]: expected one of"),
        ("show gone.json --watch", "gone.json: No such file"),
        ("stream film gone.y4m", "gone.y4m: No such file"),
    ],
)
def test_a_mistake_is_one_line(control, arguments, message):
    assert message in control(*arguments.split(), runner=run_failing)


def test_check_reports_each_file_with_its_line(tmp_path):
    (tmp_path / "good.json").write_text("{}")
    (tmp_path / "bad.json").write_text('{\n"children": [\n{"type": "rcet"}]}')
    assert run("rasterctl", "check", "good.json", cwd=tmp_path).stderr == ""
    result = run("rasterctl", "check", "bad.json", "good.json", "gone", "--json", cwd=tmp_path, check=False)
    assert result.returncode == 1
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["bad.json:3", "gone"]
    assert [json.loads(line)["valid"] for line in result.stdout.splitlines()] == [False, True, False]


def test_events_are_followed_through_a_restart(socket_path):
    spin = {
        "children": [{"type": "rect", "size": [9, 9], "animate": {"rotation": {"to": 90, "duration": 1000}}}]
    }
    with Daemon(path=socket_path) as first:
        first.connect().call("scene.set", scene=spin, wait=True)
        counted = run("rasterctl", "--socket", socket_path, "events", "frame", "--count", "2").stdout
        assert re.fullmatch(r"(frame  frame=\d+ time=[\d.]+ revision=1 animating=yes\n){2}", counted)
        with start(socket_path, "events", "frame", "--json", stdout=subprocess.PIPE) as follower:
            names = (json.loads(line)["event"] for line in follower.stdout)
            assert next(names) == "frame"
            first.stop()
            with Daemon(path=socket_path) as second:
                assert "restart" in names
                second.connect().call("scene.set", scene={})
                assert next(names) == "frame"


def test_watch_follows_saves_and_restarts(socket_path, tmp_path):
    scene = tmp_path / "scene.json"

    def save_by_renaming(text):
        (tmp_path / "new").write_text(text)
        os.replace(tmp_path / "new", scene)

    def shows(client, expected):
        wait_until(lambda: colour(client.screenshot()) == expected)

    scene.write_text('{"background": "red"}')
    with (
        Daemon(path=socket_path) as first,
        start(socket_path, "show", scene, "--watch", stderr=subprocess.PIPE) as watcher,
    ):
        client = first.connect()
        shows(client, RED)
        save_by_renaming('{\n"background": "rde"}')
        assert any(b"scene.json:2: background" in line for line in watcher.stderr)
        save_by_renaming(json.dumps({"children": [FILM | {"src": "later.png"}]}))
        assert any(b'cannot read "later.png"' in line for line in watcher.stderr)
        assert colour(client.screenshot()) == RED
        (tmp_path / "later.png").write_bytes(png("lime"))
        shows(client, LIME)
        (tmp_path / "later.png").write_bytes(png("navy"))
        shows(client, NAVY)
        first.stop()
        with Daemon(path=socket_path) as second:
            shows(second.connect(), NAVY)


def y4m(fields, *frames):
    return f"YUV4MPEG2 W5 H3 {fields}\n".encode() + b"".join(b"FRAME\n" + bytes(frame) for frame in frames)


def grey(level):
    return [level] * 15 + [128] * 12


@pytest.mark.parametrize(
    ("fields", "frame", "expected"),
    [
        ("Ip A1:1", [81] * 15 + [90] * 6 + [240] * 6, RED),
        ("C420mpeg2 XCOLORRANGE=FULL", grey(16), (16, 16, 16)),
        ("C422", [81] * 15 + [90] * 9 + [240] * 9, RED),
        ("C411", [81] * 15 + [90] * 6 + [240] * 6, RED),
        ("C444alpha", [81] * 15 + [90] * 15 + [240] * 15 + [0] * 15, RED),
        ("C420p10", np.array([81] * 15 + [90] * 6 + [240] * 6, "<u2") * 4, RED),
        ("Cmono", [235] * 15, (255, 255, 255)),
    ],
)
def test_stream_takes_any_layout(client, control, fields, frame, expected):
    client.call("scene.set", scene={"children": [FILM]})
    control("stream", "film", input=y4m(f"F1000:1 {fields}", frame, frame), text=False)
    assert np.abs(client.screenshot() - expected).max() <= 2


@pytest.mark.parametrize(("layout", "depth"), [("420", 10), ("422", 8), ("422", 12), ("444", 16)])
def test_stream_puts_each_sample_in_its_place(client, control, layout, depth):
    width, height = 201, 99
    random = np.random.default_rng(1)
    luma, *chroma = random.integers(16, 236, (height, width)), *random.integers(16, 240, (2, 50, 101))

    def shown(name, planes, sample):
        header = f"YUV4MPEG2 W{width} H{height} F1000:1 C{name}\nFRAME\n".encode()
        control(
            "stream", "film", input=header + b"".join(p.astype(sample).tobytes() for p in planes), text=False
        )
        return client.screenshot()

    client.call("scene.set", scene={"children": [FILM]})
    expected = shown("420", [luma, *chroma], "u1")
    if layout != "420":
        chroma = [plane.repeat(2, axis=0)[:height] for plane in chroma]
    if layout == "444":
        chroma = [plane.repeat(2, axis=1)[:, :width] for plane in chroma]
    planes = [plane << (depth - 8) for plane in (luma, *chroma)]
    assert np.array_equal(shown(f"{layout}p{depth}", planes, "u1" if depth == 8 else "<u2"), expected)


def test_stream_keeps_the_films_rate(client, control, tmp_path):
    client.call("scene.set", scene={"children": [FILM]})
    (tmp_path / "a.y4m").write_bytes(y4m("F100:4 XCOLORRANGE=FULL", *map(grey, range(10))))
    began = time.monotonic()
    control("stream", "film", tmp_path / "a.y4m")
    assert time.monotonic() - began >= 0.4
    assert (client.call("stats")["revision"], colour(client.screenshot())) == (11, (9, 9, 9))


def test_stream_carries_on_after_a_restart(socket_path):
    with (
        Daemon(path=socket_path) as first,
        start(socket_path, "stream", "film", stdin=subprocess.PIPE, bufsize=0) as player,
    ):
        client = first.connect()
        client.call("scene.set", scene={"children": [FILM]})
        player.stdin.write(y4m("F1000:1", grey(235)))
        wait_until(lambda: colour(client.screenshot()) == (255, 255, 255))
        first.stop()
        with Daemon(path=socket_path) as second:
            player.stdin.write((b"FRAME\n" + bytes(grey(16))) * 2)
            client = second.connect()
            client.call("scene.set", scene={"children": [FILM]})
            player.stdin.write(b"FRAME\n" + bytes(grey(235)))
            player.stdin.close()
            assert player.wait() == 0
            assert colour(client.screenshot()) == (255, 255, 255)


def test_stream_names_what_is_wrong(client, control):
    client.call("scene.set", scene={"children": [FILM]})
    for node, film, message in [
        ("film", b"", "standard input: there is no video in it"),
        ("film", b"RIFF", "not YUV4MPEG2 video"),
        ("film", y4m("W99999"), '"W99999" in its header'),
        ("film", y4m("C420p32"), '"C420p32" in its header'),
        ("film", y4m("", grey(0)[:-1]), "ends in the middle of a frame"),
        ("film", y4m("") + b"JUNK\n", "does not start with FRAME"),
        ("flim", y4m("", grey(0)), 'did you mean "film"?'),
    ]:
        assert message in control(
            "stream", node, input=film.decode("latin-1"), encoding="latin-1", runner=run_failing
        )
