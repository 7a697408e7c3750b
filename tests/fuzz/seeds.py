"""Where the fuzzers start: the examples in the docs, and the words in the parsers' own source."""

import json
import re
import tempfile
from pathlib import Path

from oracle.classic_scenes import random_scene
from support.programs import ROOT

SOURCES = {
    "color": ["base/color*"],
    "path": ["vector/path_parse.c"],
    "svg": ["rasterd-decode/svg/*"],
    "scene": ["scene/**/*.c", "gesture/*.c"],
    "framing": ["protocol/**/*.c", "scene/**/*.c", "gesture/*.c"],
}
NUMBERS = ["0", "-1", "0.5", "1e38", "-1e38", "1e-38", "4194304", "2147483648", "null", "true", "[]", "{}"]


def read(*patterns):
    return "\n".join(path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern)))


def words(target):
    found = set(re.findall(r'"([\w.:-]{1,30})"', read(*(f"src/{pattern}" for pattern in SOURCES[target]))))
    quote = r"\"" if target in ("scene", "framing") else ""
    return [*(f"{quote}{word}{quote}" for word in sorted(found)), *NUMBERS]


def documented():
    """Each block of JSON in the docs, or else each of its lines."""
    for block in re.findall(r"```json\n(.*?)```", read("docs/*.md"), re.DOTALL):
        for text in [block, *block.splitlines()]:
            try:
                yield json.loads(text)
            except ValueError:
                continue


def scenes():
    for value in documented():
        if isinstance(value, dict) and "type" in value:
            yield json.dumps({"children": [value]})
            yield json.dumps({"children": [{"type": "view3d", "children": [value]}]})
        elif isinstance(value, dict) and "children" in value:
            yield json.dumps(value)
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(40):
            text = random_scene(seed, [("flat", "thin")[seed % 2]]).save(Path(folder))[4].read_text()
            yield re.sub(r"(\.\d\d)\d+| ", r"\1", text)
    for nodes in re.findall(r'^\s*(\{ "type".*\}),?$', read("examples/**/*.json"), re.MULTILINE):
        yield f'// one node\n{{"children": [{nodes},]}}'


def conversations():
    def request(method, **params):
        return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

    box = {"type": "rect", "id": "a", "size": [30, 30], "pressed": {"fill": "red"}}
    view = {
        "type": "view3d",
        "id": "v",
        "orbit": True,
        "children": [{"type": "mesh", "id": "m", "mesh": "box"}],
    }
    rows = {"type": "column", "id": "b", "children": [{"type": "text", "id": "t", "text": "x"}]}
    start = request("scene.set", scene={"children": [box, rows, view, {"type": "image", "id": "i"}]})
    lines = [json.dumps(value) for value in documented() if isinstance(value, dict) and "method" in value]
    lines += [
        request(method)
        for method in sorted(set(re.findall(r"\| `([a-z_]+\.?[a-z_]*)` \|", read("docs/protocol.md"))))
    ]
    lines += [
        request("blob.put", name="b", size=4) + "\n1234",
        f"[{request('node.update', nodes={'a': {'opacity': 0.5}})},{request('screenshot')}]",
        request("node.add", parent="b", nodes=[{"type": "use", "node": "a"}]),
        request("node.move", id="a", parent="b"),
        request("node.remove", ids=["t", "m"]),
        request("node.get", id="v"),
        request("pick", x=36, y=20),
        request("input.inject", events=[{"type": "touch", "action": "down", "x": 9, "y": 9}]),
    ]
    return [f"{start}\n{line}\n" for line in lines]


def drawings():
    yield read("examples/page/*.svg")
    for part in re.findall(r"'(<[a-zA-Z].*>)'", read("tests/test_svg*.py")):
        yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{part}</svg>'


SEEDS = {
    "color": lambda: re.findall(r"`(#\w+|[\w-]+\([^`]*\))`", read("docs/scene.md")),
    "path": lambda: [
        "M1 2L3 4h5v6C1 2 3 4 5 6s1 2 3 4Q1 2 3 4t5 6A5 6 30 0 1 7 8z",
        "m1e1-.5.5 1a1 1 0 00.1.1",
    ],
    "svg": drawings,
    "scene": scenes,
    "framing": conversations,
}
