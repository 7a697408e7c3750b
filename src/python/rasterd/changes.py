"""The methods that change the scene, which a client and a batch share. docs/scene.md has their params."""

import os
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from rasterd.files import Uploads, load
from rasterd.wire import Bytes, Json, Request

Result = TypeVar("Result")


def as_float32(values: Iterable[float] | Bytes) -> memoryview:
    """Copies only what is not already packed."""
    try:
        view = memoryview(values)  # type: ignore[arg-type]
    except TypeError:
        return memoryview(array("f", values)).cast("B")
    if not view.c_contiguous or not view.nbytes:
        view = memoryview(view.tobytes()).cast(view.format)
    if view.format not in ("f", "<f", "B"):
        view = memoryview(array("f", view.cast("B").cast(view.format)))
    return view.cast("B")


class Changes(ABC, Generic[Result]):
    """Each method also takes `layer` and `wait`, but for update(), whose keywords are properties.

    A `src` may be bytes, a Path, or a string. A string that names a blob of yours is that blob; one that
    names a file here is uploaded; any other is left to the daemon's asset folder.
    """

    def __init__(self, layer: str, blobs: set[str]) -> None:
        self.layer = layer
        self._blobs = blobs

    @abstractmethod
    def _submit(self, request: Request, uploads: Uploads) -> Result: ...

    def _change(self, method: str, params: Json, file: Path | None = None) -> Result:
        uploads = Uploads(self._blobs, file.parent if file else None)
        params = {"layer": self.layer} | uploads.gather(params)
        return self._submit(Request(method, params, file=file), uploads)

    def show(self, scene: Json | str | os.PathLike[str], **params: Any) -> Result:
        """Replaces the layer's scene with a dict, or with a file: a scene, an image or a model."""
        if isinstance(scene, dict):
            return self._change("scene.set", {"scene": scene} | params)
        return self._change("scene.set", {"scene": load(scene)} | params, Path(scene))

    def update(self, id: str, /, **properties: Any) -> Result:
        return self._change("node.update", {"nodes": {id: properties}})

    def update_nodes(self, nodes: Mapping[str, Json], **params: Any) -> Result:
        return self._change("node.update", {"nodes": dict(nodes)} | params)

    def add(self, *nodes: Json, **params: Any) -> Result:
        """Takes `parent`, and `before`, `after` or `index`, as move() does."""
        return self._change("node.add", {"nodes": nodes} | params)

    def move(self, id: str, **params: Any) -> Result:
        return self._change("node.move", {"id": id} | params)

    def remove(self, *ids: str, **params: Any) -> Result:
        return self._change("node.remove", {"ids": ids} | params)

    def set_children(self, parent: str | None, nodes: Iterable[Json], **params: Any) -> Result:
        return self._change("node.set_children", {"parent": parent, "nodes": list(nodes)} | params)

    def set_resources(self, **params: Any) -> Result:
        return self._change("resource.set", params)

    def update_resources(self, **params: Any) -> Result:
        return self._change("resource.update", params)

    def drop_resources(self, **params: Any) -> Result:
        return self._change("resource.drop", params)

    def set_layer(self, **params: Any) -> Result:
        """Takes `order`, `visible`, `transient` and `expires`. With none, it only refreshes the layer."""
        return self._change("layer.set", params)

    def remove_layer(self, **params: Any) -> Result:
        return self._change("layer.remove", params)

    def bind(self, name: str, ids: Iterable[str], properties: Iterable[str], **params: Any) -> Result:
        """Names nodes, and the numeric properties of theirs that update_packed() will set."""
        return self._change("node.bind", {"name": name, "ids": [*ids], "properties": [*properties]} | params)

    def update_packed(self, binding: str, values: Iterable[float] | Bytes, **params: Any) -> Result:
        """Takes numbers, node after node. An array("f") or a NumPy float32 array is sent with no copy."""
        return self._change("node.update_packed", {"binding": binding, "src": as_float32(values)} | params)


class Batch(Changes[None]):
    """Changes that appear in the same frame, or fail together. Client.batch() makes one."""

    def __init__(self, layer: str, blobs: set[str]) -> None:
        super().__init__(layer, blobs)
        self.requests: list[Request] = []
        self.uploads = Uploads(blobs)
        self.results: list[Json] = []  # one for each change, once it has been sent

    def _submit(self, request: Request, uploads: Uploads) -> None:
        self.uploads.merge(uploads)
        self.requests.append(request)
