"""The JSON Schema that rasterctl prints agrees with what rasterd takes."""

import json
import re

import jsonschema
import pytest

from support.programs import ROOT, run

SCENE_KEYS = {"$schema", "background", "size", "children", "meshes", "textures", "materials", "fonts"}


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(run("rasterctl", "schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def parse(text):
    """Returns None for what is not one JSON value, even with its comments and trailing commas gone."""
    text = re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda found: found[1] or "", text, flags=re.S)
    try:
        return json.loads(re.sub(r",(\s*[]}])", r"\1", text))
    except json.JSONDecodeError:
        return None


def in_view(*nodes):
    return {"children": [{"type": "view3d", "children": list(nodes)}]}


def mistakes(validator, scene):
    return [jsonschema.exceptions.best_match([error]).message for error in validator.iter_errors(scene)]


def test_the_examples_are_valid(validator):
    scenes = [parse(path.read_text()) for path in ROOT.glob("examples/**/*.json")]
    scenes = [scene for scene in scenes if "children" in scene]
    assert len(scenes) >= 2
    assert [mistakes(validator, scene) for scene in scenes] == [[]] * len(scenes)


def test_the_scenes_and_nodes_in_the_docs_are_valid(validator):
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    blocks = [
        parse(block)
        for page in pages
        for block in re.findall(r"```json\w?\n(.*?)```", page.read_text(), re.S)
    ]
    blocks = [block for block in blocks if isinstance(block, dict)]
    scenes = [block for block in blocks if "children" in block and set(block) <= SCENE_KEYS]
    nodes = [block for block in blocks if "type" in block and "stops" not in block]
    assert len(scenes) >= 3 and nodes
    for scene in scenes:
        assert mistakes(validator, scene) == []
    for node in nodes:
        assert validator.is_valid(in_view(node)) or mistakes(validator, {"children": [node]}) == []


def page(**node):
    return {"children": [{"type": "rect", **node}]}


BAD_SCENES = [
    {"backgrond": "red"},
    {"size": [0, 10]},
    {"children": [{}]},
    {"children": [{"type": "camera"}]},
    {"materials": {"m": {"cull": "sideways"}}},
    {"meshes": {"m": {"positions": {"offset": 4}}}},
    {"fonts": {"f": {}}},
    in_view({"type": "rect"}),
    in_view({"type": "mesh"}),
    in_view({"type": "camera", "fov": 180}),
    in_view({"type": "group", "position": [1, 2]}),
    page(opacity=2),
    page(visible=1),
    page(d="M0 0"),
    page(id=""),
    page(size="all"),
    page(fill=[1, 0]),
    page(fill={"type": "linear"}),
    page(fill={"type": "linear", "stops": ["red"], "radius": 1}),
    page(shadow={"blurr": 1}),
    page(animate={"visible": {"to": False, "duration": 1}}),
    page(animate={"opacity": {"to": "red", "duration": 1}}),
    page(animate={"opacity": {"to": 0, "duration": 1, "repeat": 0}}),
    page(type="text", text=[{"text": "a", "colour": "red"}]),
    page(type="text", font_weight="heavy"),
    page(type="polygon", sides=3.5),
    page(children=[{"type": "path"}]),
]


def test_what_the_schema_refuses_rasterd_does_too(validator, tmp_path):
    paths = [tmp_path / f"{number}.json" for number in range(len(BAD_SCENES))]
    for path, scene in zip(paths, BAD_SCENES, strict=True):
        assert not validator.is_valid(scene), scene
        path.write_text(json.dumps(scene))
    errors = run("rasterctl", "check", *paths, check=False).stderr
    assert [path for path in paths if f"{path}:" not in errors] == []


def test_a_scene_may_name_its_schema(validator, tmp_path):
    scene = {"$schema": "rasterd.schema.json", **page(opacity=None, size="page")}
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    assert mistakes(validator, scene) == []
    assert run("rasterctl", "check", tmp_path / "scene.json").returncode == 0
