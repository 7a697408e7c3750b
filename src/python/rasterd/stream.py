"""Video, through a ring of buffers that is shared with the daemon."""

import fcntl
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Literal, Self

from rasterd.link import Link
from rasterd.wire import Bytes, Disconnected, Json, Request, Wire

Format = Literal["xrgb", "i420", "nv12"]
BUFFERS = 4

numbers = count(1)


class Stream:
    """Client.stream() makes one. A frame is `frame_size` bytes: its planes in turn, with packed rows."""

    def __init__(self, link: Link, settings: Json, target: Json) -> None:
        width, height = settings["width"], settings["height"]
        chroma = 2 * ((width + 1) // 2) * ((height + 1) // 2)
        self.frame_size: int = 4 * width * height if settings["format"] == "xrgb" else width * height + chroma
        self._link = link
        self._name = f"python {next(numbers)}"
        self._settings = settings | {"name": self._name, "buffers": BUFFERS}
        self._target = target | {"stream": self._name}
        self._wire: Wire | None = None  # on which it is open
        self._free: list[int] = []
        self._fd = os.memfd_create("rasterd stream", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
        try:
            os.ftruncate(self._fd, max(self.frame_size * BUFFERS, 1))
            fcntl.fcntl(self._fd, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
            self._memory = memoryview(mmap.mmap(self._fd, 0))
            link.use(self._open)
        except BaseException:
            os.close(self._fd)
            raise

    def _open(self, wire: Wire) -> None:
        if wire is not self._wire:
            wire.exchange([Request("stream.open", self._settings)], self._fd)
            self._wire, self._free = wire, list(range(BUFFERS))

    def _find_buffer(self, wire: Wire) -> int:
        self._open(wire)
        while True:
            self._free += [release["buffer"] for release in wire.released if release["stream"] == self._name]
            wire.released = [release for release in wire.released if release["stream"] != self._name]
            if self._free:
                return self._free[0]
            wire.read()

    @contextmanager
    def frame(self, *, wait: bool = False) -> Iterator[memoryview]:
        """Lends a buffer to fill, and then shows it."""
        buffer = self._link.use(self._find_buffer)
        yield self._memory[buffer * self.frame_size : (buffer + 1) * self.frame_size]

        def present(wire: Wire) -> None:
            self._open(wire)
            wire.exchange([Request("stream.present", self._target | {"buffer": buffer, "wait": wait})])
            self._free.remove(buffer)

        self._link.use(present)

    def show(self, pixels: Bytes, *, wait: bool = False) -> None:
        view = memoryview(pixels).cast("B")
        if len(view) != self.frame_size:
            raise ValueError(f"a frame has {self.frame_size} bytes, not {len(view)}")
        with self.frame(wait=wait) as buffer:
            buffer[:] = view

    def close(self) -> None:
        """The last frame stays on screen."""
        if not self._wire:
            return
        wire, self._wire = self._wire, None
        os.close(self._fd)
        self._memory.release()
        if wire.socket.fileno() >= 0:
            with suppress(Disconnected):
                wire.exchange([Request("stream.close", {"stream": self._name})])
        wire.released = [release for release in wire.released if release["stream"] != self._name]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
