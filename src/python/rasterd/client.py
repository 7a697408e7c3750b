"""The client: changes, questions and events."""

import os
import select
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from rasterd.changes import Batch, Changes
from rasterd.files import Uploads
from rasterd.link import Link
from rasterd.stream import Format, Stream
from rasterd.wire import Bytes, Json, Request, Wire, default_path, encode

UPDATE = '{"jsonrpc":"2.0","id":0,"method":"node.update","params":{"layer":%s,"nodes":{%s:%s}}}\n'

Restorer = TypeVar("Restorer", bound=Callable[[], object])


@dataclass(frozen=True)
class Event:
    """`id` is the node's, if it has one, so that `case Event("tap", "ok")` matches. event["x"] is a param."""

    name: str
    id: str | None
    params: Json

    def __getitem__(self, key: str) -> Any:
        return self.params[key]


class Screenshot(NamedTuple):
    width: int
    height: int
    pixels: bytes  # rows from the top, each pixel as blue, green, red and 255


class Client(Changes[Json]):
    """Each method waits for its reply, and raises Error if the daemon refuses."""

    def __init__(self, path: str, layer: str) -> None:
        self._link = Link(path)
        super().__init__(layer, self._link.blobs)

    def close(self) -> None:
        """What it has shown stays, but for transient layers."""
        self._link.wire.socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Requests

    def _transact(self, requests: Sequence[Request], uploads: Uploads) -> list[Json]:
        puts, drops = uploads.requests()
        results = self._link.use(lambda wire: wire.exchange([*puts, *requests, *drops]))
        return results[len(puts) : len(puts) + len(requests)]

    def _submit(self, request: Request, uploads: Uploads) -> Json:
        return self._transact([request], uploads)[0]

    def update(self, id: str, /, **properties: Any) -> Json:
        # Most updates name no file, and it is quicker to see that in their text than to look through them.
        try:
            line = (
                "" if "src" in properties else UPDATE % (encode(self.layer), encode(id), encode(properties))
            )
        except TypeError:  # bytes or a Path, deeper down
            line = ""
        if not line or '"src"' in line:
            return super().update(id, **properties)
        return self._link.use(lambda wire: wire.ask(line.encode()))

    def call(self, method: str, /, **params: Any) -> Json:
        """Any method, with just these params."""
        return self._link.use(lambda wire: wire.exchange([Request(method, params)]))[0]

    @contextmanager
    def batch(self, *, wait: bool = False) -> Iterator[Batch]:
        """Sends the block's changes as one transaction at its end, unless it raises."""
        batch = Batch(self.layer, self._blobs)
        yield batch
        requests = batch.requests + [Request("wait", {})] * wait
        if requests:
            batch.results = self._transact(requests, batch.uploads)[: len(batch.requests)]

    def put_blob(self, name: str, content: Bytes) -> None:
        """Uploads bytes once, for any number of `src` to name until the connection ends."""
        view = memoryview(content).cast("B")
        request = Request("blob.put", {"name": name, "size": len(view)}, view)
        self._link.use(lambda wire: wire.exchange([request]))
        self._blobs.add(name)

    def stream(
        self, target: str, width: int, height: int, format: Format, *, texture: bool = False, **params: Any
    ) -> Stream:
        """Video for the image node, or the texture, named `target`. Takes `layer`, `matrix` and `range`."""
        place = {"texture" if texture else "node": target, "layer": params.pop("layer", self.layer)}
        return Stream(self._link, {"width": width, "height": height, "format": format} | params, place)

    # Questions

    def get(self, id: str | None = None, **params: Any) -> Json:
        """The `node` as it is now, or the whole page, and its `box`."""
        return self.call("node.get", **{"layer": self.layer} | ({} if id is None else {"id": id}) | params)

    def measure(self, text: str, **properties: Any) -> Json:
        return self.call("text.measure", text=text, **properties)

    def pick(self, x: float, y: float, **params: Any) -> Json:
        return self.call("pick", x=x, y=y, **params)

    def layers(self) -> list[Json]:
        return list(self.call("layer.list")["layers"])

    def outputs(self) -> list[Json]:
        return list(self.call("output.list")["outputs"])

    def info(self) -> Json:
        return self.call("info")

    def wait(self) -> Json:
        """Returns once all that has been committed is on screen, with the `time` of that flip."""
        return self.call("wait")

    def screenshot(self) -> Screenshot:
        result = self.call("screenshot")
        return Screenshot(result["width"], result["height"], result["bytes"])

    # Events

    def subscribe(self, *names: str, **params: Any) -> None:
        """Replaces the subscription. Takes `idle_after`."""
        subscription = {"events": names} | params
        self.call("subscribe", **subscription)
        self._link.subscription = subscription

    def next_event(self, timeout: float | None = None) -> Event | None:
        """Returns None after `timeout` seconds."""
        deadline = None if timeout is None else time.monotonic() + timeout

        def take(wire: Wire) -> Event | None:
            while not wire.events:
                if not wire.poll(select.POLLIN, deadline):
                    return None
                wire.read()
            message = wire.events.popleft()
            return Event(message["method"], message["params"].get("id"), message["params"])

        return self._link.use(take)

    def events(self, *names: str, every: float | None = None, **params: Any) -> Iterator[Event]:
        """Subscribes to any names, then yields events for ever, with a "timer" `every` so many seconds."""
        if names:
            self.subscribe(*names, **params)
        return self._follow(every)

    def _follow(self, period: float | None) -> Iterator[Event]:
        due = time.monotonic() + (period or 0)
        while True:
            if event := self.next_event(None if period is None else due - time.monotonic()):
                yield event
            if period is not None and (now := time.monotonic()) >= due:
                due = max(due + period, now)
                yield Event("timer", None, {})

    def fileno(self) -> int:
        """For a loop of your own. Before each wait in it, call next_event(0) until that returns None."""
        return self._link.wire.socket.fileno()

    # Restarts

    def keep(self, restore: Restorer) -> Restorer:
        """Calls `restore` now, and again whenever the daemon has restarted. It may be a decorator.

        From now on, a call that loses the daemon waits for it, restores, and is then sent again.
        """
        restore()
        self._link.restorers.append(restore)
        return restore

    def reconnect(self, timeout: float | None = None) -> None:
        """After Disconnected, tries to connect for that long. The subscription and streams carry on."""
        self._link.reconnect(timeout)


def connect(path: str | os.PathLike[str] | None = None, *, layer: str = "main") -> Client:
    """`layer` is where the client's changes go unless they name another."""
    return Client(os.fspath(path) if path else default_path(), layer)
