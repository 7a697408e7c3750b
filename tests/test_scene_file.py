"""Scene files as people save them."""

import pytest

from support.pictures import assert_alike, render_file
from support.programs import run_failing

SCENE = """// Café
{ "background": "navy", /* a "comment", [
     over two lines */
  "materials": { "a.b [c]": { "shininess": 1 } },
  "children": [
    { "type": "rect", "id": "}]\\"", "size": [0, 0], },
    { "type": "view3d",
      "children": [{ "type": "group", "position": [0,
                                                   1, 2] }] },
  ],
}
"""
SAVINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_savings_draw_alike_and_keep_their_lines(tmp_path, saving):
    path = tmp_path / "ma scène.json"
    path.write_bytes(SAVINGS[saving](SCENE))
    assert_alike(render_file(path), (0, 0, 128))
    path.write_bytes(SAVINGS[saving](SCENE.replace("1, 2]", "1, []]")))
    message = run_failing("rasterctl", "render", path, "-o", tmp_path / "out.png")
    assert message.startswith(f"rasterctl: {path}:9: children[1].children[0].position[2]: ")


@pytest.mark.parametrize("command", [["render", "-o", "out.png"], ["check"]])
@pytest.mark.parametrize(
    ("old", "new", "start"),
    [
        ("navy", "nvay", "2: background: "),
        ("shininess", "shine", '4: materials["a.b [c]"].shine: '),
        ('"group"', '"mesh"', "8: children[1].children[0]"),
        ('"rect"', '"image", "src": "gone.png"', '6: children[0].src: cannot read "gone.png"'),
        ('"type": "view3d",', '"type": "view3d",\n"samples": 3,', "8: children[1].samples: "),
    ],
)
def test_a_mistake_has_its_line(tmp_path, command, old, new, start):
    (tmp_path / "a.json").write_text(SCENE.replace(old, new), encoding="utf-8")
    assert run_failing("rasterctl", *command, "a.json", cwd=tmp_path).startswith(f"rasterctl: a.json:{start}")


def test_another_encoding_says_what_to_do(tmp_path):
    (tmp_path / "a.json").write_bytes('{\n"background": "é"}'.encode("latin-1"))
    message = run_failing("rasterctl", "check", "a.json", cwd=tmp_path)
    assert message.startswith("rasterctl: a.json:2:") and message.endswith("; save the file as UTF-8")
