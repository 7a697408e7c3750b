"""A connection that can outlast the daemon."""

import time
from collections.abc import Callable
from typing import TypeVar

from rasterd.wire import Disconnected, Json, Request, Wire

Result = TypeVar("Result")
PAUSE = 0.1  # seconds between attempts to connect


class Link:
    def __init__(self, path: str) -> None:
        self.path = path
        self.wire = Wire(path)
        self.blobs: set[str] = set()
        self.subscription: Json | None = None
        self.restorers: list[Callable[[], object]] = []
        self.is_restoring = False

    def use(self, job: Callable[[Wire], Result]) -> Result:
        """If there is a way to put the scene back, a job that loses the daemon is done again afterwards."""
        while True:
            try:
                return job(self.wire)
            except Disconnected:
                if self.is_restoring or not self.restorers:
                    raise
            self.reconnect(None)

    def reconnect(self, timeout: float | None) -> None:
        deadline = None if timeout is None else time.monotonic() + timeout
        while True:
            try:
                return self.replace_wire()
            except Disconnected:
                if deadline is not None and time.monotonic() >= deadline:
                    raise
            time.sleep(PAUSE)

    def replace_wire(self) -> None:
        old, self.wire = self.wire, Wire(self.path)
        old.socket.close()
        self.wire.events = old.events
        self.blobs.clear()
        self.wire.exchange([Request("subscribe", self.subscription or {"events": []})])
        self.is_restoring = True
        try:
            for restore in self.restorers:
                restore()
        finally:
            self.is_restoring = False
