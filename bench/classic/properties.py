"""The objects of a scene file, read strictly: an oracle must never ignore a part of a scene."""

from typing import Any

from PIL import ImageColor

from bench.classic.gl import floats
from bench.geometry import Array
from bench.scene import Json


class Properties:
    """`with Properties(json) as get:` fails if a member was never asked for."""

    def __init__(self, members: Json) -> None:
        self.members = members
        self.unread = set(members)

    def __enter__(self) -> "Properties":
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        if self.unread and not failure:
            raise ValueError(f"OpenGL 1.1 has nothing for {', '.join(sorted(self.unread))}")

    def __call__(self, name: str, default: Any = None) -> Any:
        self.unread.discard(name)
        return self.members.get(name, default)

    def number(self, name: str, default: float) -> float:
        return float(self(name, default))

    def color(self, name: str, default: Any = "black") -> Array:
        value = self(name, default)
        channels = [level / 255 for level in ImageColor.getrgb(value)] if isinstance(value, str) else value
        return floats([*channels, 1][:4])
