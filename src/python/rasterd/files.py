"""Scene files, and the files that scenes name."""

import json
import os
import posixpath
import re
from itertools import count
from pathlib import Path
from typing import Any

from rasterd.models import MODEL_SUFFIXES, companions, showcase
from rasterd.scene_text import as_json
from rasterd.wire import Bytes, Json, Request

IMAGE_START = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|RIFF|GIF8|BM|\x1f\x8b|[\s\0\xef\xbb\xbf\xfe\xff]*<"
    rb"|.[\0\1][\1-\3\x09-\x0b]"  # TGA
)
PLAIN = frozenset((str, int, float, bool))

numbers = count(1)


def without_duplicates(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"duplicate key {json.dumps(key)}")
        members[key] = value
    return members


def load(file: str | os.PathLike[str]) -> Json:
    """Reads a scene that may have comments and trailing commas, or makes one for an image or a model.

    Each `src` in it is still relative to the file.
    """
    path = Path(file)
    if path.suffix.lower() in MODEL_SUFFIXES:
        return showcase(path)
    content = path.read_bytes()
    if IMAGE_START.match(content):
        return {"children": [{"type": "image", "id": "image", "src": path.name, "size": "page"}]}
    try:
        scene = json.loads(as_json(content), object_pairs_hook=without_duplicates)
    except json.JSONDecodeError as error:
        raise ValueError(f"{path}:{error.lineno}:{error.colno}: {error.msg}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not isinstance(scene, dict):
        raise ValueError(f"{path}: a scene is a JSON object")
    return scene


class Uploads:
    """The blobs that one transaction brings, and drops again at its end.

    With a `folder`, every `src` is a file, and is relative to that.
    """

    def __init__(self, known_blobs: set[str], folder: Path | None = None) -> None:
        self.known_blobs = known_blobs
        self.folder = folder
        self.blobs: dict[str, Bytes] = {}

    def gather(self, value: Any) -> Any:
        """Returns a copy in which each `src` is a string."""
        if isinstance(value, dict):
            return {
                key: self.name(member)
                if key == "src"
                else member
                if type(member) in PLAIN
                else self.gather(member)
                for key, member in value.items()
            }
        if isinstance(value, list | tuple) and value and type(value[0]) not in PLAIN:
            return [self.gather(item) for item in value]
        return value

    def name(self, src: Any) -> Any:
        if isinstance(src, bytes | bytearray | memoryview):
            name = f"bytes {next(numbers)}"
            self.blobs[name] = memoryview(src).cast("B")
            return name
        if isinstance(src, os.PathLike) or (isinstance(src, str) and self.is_file(src)):
            return self.add_file(os.fspath(src))
        return self.gather(src)

    def is_file(self, src: str) -> bool:
        return self.folder is not None or (src not in self.known_blobs and os.path.isfile(src))

    def add_file(self, name: str) -> str:
        if name in self.blobs:
            return name
        folder = self.folder or Path()
        self.blobs[name] = content = (folder / name).read_bytes()
        for written, found in companions(folder / name, content):
            self.blobs[posixpath.join(posixpath.dirname(name), written)] = found
        return name

    def merge(self, other: "Uploads") -> None:
        for name, content in other.blobs.items():
            if self.blobs.setdefault(name, content) is not content and self.blobs[name] != content:
                raise ValueError(f"the batch has two different files named {name!r}")

    def requests(self) -> tuple[list[Request], list[Request]]:
        """Those that go before the changes, and those that go after."""
        self.known_blobs.difference_update(self.blobs)
        puts = [
            Request("blob.put", {"name": name, "size": len(blob)}, blob) for name, blob in self.blobs.items()
        ]
        return puts, [Request("blob.drop", {"name": name}) for name in self.blobs]
