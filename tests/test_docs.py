"""Runs the tutorial from top to bottom, and the scenes, requests and scripts of the other pages."""

import contextlib
import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

import rasterd
from rasterd.scene_text import COMMENT, TRAILING_COMMA, blank
from support.daemon import Client, Daemon, png, running, wait_until
from support.fingers import rect, tap
from support.fonts import bar_font, font_bytes
from support.model_files import Gltf
from support.programs import BUILD, ROOT, execute

pytest_plugins = ["support.daemon"]

TUTORIAL = ROOT / "docs/tutorial.md"
PAGES = sorted({ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("docs/*.scd")} - {TUTORIAL})
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.S | re.M)
PATH = f"{BUILD}:{Path(sys.executable).parent}:{os.environ['PATH']}"


def blocks(*languages):
    found = [(page, block) for page in PAGES for block in BLOCK.finditer(page.read_text())]
    return [
        pytest.param(block[3], id=f"{page.name}:{block.string.count(chr(10), 0, block.start(3))}")
        for page, block in found
        if block[2] in languages
    ]


def test_the_tutorial(socket_path):
    folder = socket_path.parent
    env = {"PATH": PATH, "PYTHONPATH": ROOT / "src/python", "RASTERD_SOCKET": folder / "kiosk.sock"}
    with contextlib.ExitStack() as stack:

        def start(line):
            return stack.enter_context(running(*shlex.split(line.rstrip("&")), env=env, cwd=folder))

        for name, language, text in BLOCK.findall(TUTORIAL.read_text()):
            if language != "sh":
                (folder / name).write_text(text)
            elif text.startswith("export RASTERD_SOCKET=$PWD/kiosk.sock\n"):
                start(text.splitlines()[1])
                wait_until(env["RASTERD_SOCKET"].exists)
                wait_until(lambda: execute("rasterctl", "info", env=env, check=False).returncode == 0)
                client = stack.enter_context(contextlib.closing(Client(env["RASTERD_SOCKET"])))
            elif text.endswith("&\n"):
                assert client.call("node.get", id="sky", layer="planet")["node"]["orbit_angles"][1] > 0
                assert client.call("node.get", id="total")["node"]["text"] == "Next show at 15:00"
                revision = client.call("stats")["revision"]
                start(text.strip())
                wait_until(lambda: client.call("stats")["revision"] == revision + 3)  # noqa: B023
            else:
                execute("sh", "-ec", text, env=env, cwd=folder)
        wait_until(lambda: client.call("node.get", id="total")["node"]["text"] == "2 for €14")


# What the other pages take for granted.

SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
    <rect id="valve" width="4" height="4"/><text id="flow">0</text><circle id="leak" r="2"/></svg>"""
WORLD = [
    {"type": "mesh", "id": "sail", "mesh": "sail", "material": "cloth"},
    *({"type": "group", "id": id} for id in ("pump", "b0", "b1")),
]
STAGE = {
    "meshes": {"sail": {"positions": [0] * 369}},
    "materials": {"cloth": {}},
    "textures": {"map": {"size": [128, 128]}},
    "children": [
        {"type": "view3d", "children": WORLD},
        {"type": "image", "id": "plant", "src": "plant.svg"},
        {"type": "column", "id": "departures"},
        *({"type": "text", "id": id} for id in ("gate", "title", "caption")),
        *({"type": "image", "id": id} for id in ("photo", "camera", "film")),
        rect("oak", [0, 0], [20, 20]),
    ],
}


def model():
    gltf = Gltf()
    gltf.node(gltf.square(), name="Stand")
    gltf.clip(gltf.node(gltf.square(), name="Head"), "translation", [0, 1], [[0, 0, 0], [0, 1, 0]])
    gltf.document["animations"][0]["name"] = "Walk"
    return gltf.glb()


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """Its asset folder has a stand-in for each file that a page names."""
    folder = tmp_path_factory.mktemp("docs")
    contents = {"glb": model(), "svg": SVG.encode(), "json": json.dumps(STAGE).encode()}
    contents |= {"png": png("red"), "jpg": png("red"), "woff2": font_bytes(bar_font())}
    for page in PAGES:
        for name, suffix in re.findall(rf"""[ "'](\w+\.({"|".join(contents)}))\b""", page.read_text()):
            (folder / name).write_bytes(contents[suffix])
    (folder / "next").write_bytes(bytes(369 * 4))
    (folder / "examples").symlink_to(ROOT / "examples")
    with Daemon("--assets", folder) as daemon:
        daemon.assets = folder
        yield daemon


@pytest.fixture
def client(daemon):
    with contextlib.closing(daemon.connect()) as client:
        for layer in client.call("layer.list")["layers"]:
            client.call("layer.remove", layer=layer["name"])
        client.call("scene.set", scene=STAGE)
        yield client


def values_in(text):
    text = blank(TRAILING_COMMA, blank(COMMENT, text))
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        text = text[end:]
        yield value


def send_message(client, message):
    members = message if isinstance(message, list) else [message]
    if any("id" in member and "method" in member for member in members):
        sizes = [member["params"].get("size", 0) for member in members if member["method"] == "blob.put"]
        client.send(message, bytes(sum(sizes)))
        reply = client.reply()
        assert all("result" in member for member in (reply if isinstance(reply, list) else [reply])), reply
    elif "method" in message:
        assert message["method"] in [*client.call("info")["events"], "stream.release"]
    else:
        assert set(message) in ({"jsonrpc", "id", "result"}, {"jsonrpc", "id", "error"})


def send(client, value):
    if isinstance(value, list) or "jsonrpc" in value:
        send_message(client, value)
    elif value.get("type") in ("model", "mesh", "camera", "light"):
        client.call("node.add", node={"type": "view3d", "children": [value]})
    elif "type" in value:
        client.exchange("node.remove", id=value.get("id", ""))
        client.call("node.add", node=value)
    elif "children" in value:
        client.call("scene.set", scene=value)
    else:
        method = "node.add" if "node" in value else "node.update" if "nodes" in value else "resource.update"
        client.call(method, **value)


@pytest.mark.parametrize("text", blocks("json", "jsonc"))
def test_json(client, text):
    # Not every machine has the locale.
    for value in values_in(re.sub(r'"locale": "\w+"', '"locale": "C"', text)):
        send(client, value)
    assert client.call("wait")["shown"]


class Finished(Exception):
    pass


class Camera:
    def __init__(self):
        self.frames = 0

    def readinto(self, pixels):
        self.frames += 1
        if self.frames > 2:
            raise Finished


@pytest.mark.parametrize("text", blocks("python"))
def test_python(daemon, client, text, monkeypatch):
    """A loop over events gets one tap, and a loop over frames gets two."""
    events = rasterd.Client.events

    def one_tap(screen, *names, **params):
        heard = events(screen, *names, **params)
        client.call("input.inject", events=tap(5, 5))
        yield next(heard)

    monkeypatch.setattr(rasterd.Client, "events", one_tap)
    monkeypatch.setenv("RASTERD_SOCKET", str(daemon.path))
    monkeypatch.chdir(daemon.assets)
    revision = client.call("stats")["revision"]
    with rasterd.connect() as screen, contextlib.suppress(Finished):
        names = {"rasterd": rasterd, "screen": screen, "Path": Path, "source": Camera()}
        names |= {"ids": ["b0", "b1"], "positions": [0] * 6, "client": client.socket, "png": png("red")}
        exec(text, names)
    if "client.sendall" in text:
        assert "result" in client.reply()
    else:
        assert client.call("stats")["revision"] > revision


# The rest install or save things, or need a display, a film or a person; tests/vm has those.
COMMAND = re.compile(
    r"^(?:build/)?(rasterctl (?:show|set|get|render|screenshot|tap|drag|pinch|key|type) [^#\n]*)", re.M
)
REQUEST = re.compile(r"^echo '(\{.*\})'", re.M)
NEEDS_MORE = re.compile(r" /|--watch|--persist|--output|HDMI|[|>$;&]")


@pytest.mark.parametrize(
    "text",
    [
        block
        for block in blocks("sh", "")
        if COMMAND.search(block.values[0]) or REQUEST.search(block.values[0])
    ],
)
def test_commands(daemon, client, text):
    for request in REQUEST.findall(text):
        send_message(client, json.loads(request))
    for command in COMMAND.findall(text):
        if not NEEDS_MORE.search(command):
            execute(
                *shlex.split(command), cwd=daemon.assets, env={"PATH": PATH, "RASTERD_SOCKET": daemon.path}
            )
