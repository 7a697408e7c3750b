"""The files that a model names. The daemon reports one that is missing, so they are simply left out."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from rasterd.wire import Json

MODEL_SUFFIXES = (".gltf", ".glb", ".obj", ".stl", ".ply")
MAP_OPTIONS = rb"(?:-(?:type|imfchan)[ \t]+\S+[ \t]+|-\w+[ \t]+(?:(?:on|off|[-+.\d]+)[ \t]+)+)*"
KEYWORDS = {
    ".obj": rb"mtllib[ \t]+",
    ".mtl": rb"(?:map_\w+|norm)[ \t]+" + MAP_OPTIONS,
    ".ply": rb"comment TextureFile[ \t]+",
}


def showcase(path: Path) -> Json:
    """A scene that shows the model as rasterctl does. STL files have z upwards."""
    rotation = [-90 if path.suffix.lower() == ".stl" else 0, -30, 0]
    model = {"type": "model", "id": "model", "src": path.name, "rotation": rotation}
    view = {"type": "view3d", "id": "view", "orbit": True, "children": [model]}
    return {"background": "#55585c", "children": [view]}


def gltf_names(content: bytes) -> list[str]:
    if content.startswith(b"glTF"):
        content = content[20 : 20 + int.from_bytes(content[12:16], "little")]
    try:
        model = json.loads(content)
        uris = [item["uri"] for key in ("buffers", "images") for item in model.get(key, []) if "uri" in item]
        return [unquote(uri) for uri in uris if not uri.startswith("data:")]
    except (ValueError, TypeError, AttributeError):
        return []


def names_in(content: bytes, suffix: str) -> list[str]:
    if suffix in (".gltf", ".glb"):
        return gltf_names(content)
    if suffix not in KEYWORDS:
        return []
    line = rb"(?im)^(?:\xef\xbb\xbf)?[ \t]*" + KEYWORDS[suffix] + rb"([^\r\n]+)"
    return [name.strip().decode(errors="replace") for name in re.findall(line, content)]


def companions(model: Path, content: bytes) -> Iterator[tuple[str, bytes]]:
    """Yields the name by which the daemon will ask for each, from the model's folder, and its bytes."""
    pending = [(name, model.parent) for name in names_in(content, model.suffix.lower())]
    seen = set()
    for written, folder in pending:
        name = written.replace("\\", "/")
        last = name.rpartition("/")[2]
        name = last if re.match(r"/|\w:/", name) else name
        places = (model.parent / name, folder / name, model.parent / last)
        path = next((place for place in places if place.is_file()), None)
        if path and name not in seen:
            seen.add(name)
            found = path.read_bytes()
            yield name, found
            if path.suffix.lower() == ".mtl":
                pending += [(texture, path.parent) for texture in names_in(found, ".mtl")]
