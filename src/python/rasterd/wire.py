"""Requests, replies and events on the daemon's socket."""

import json
import os
import select
import socket
import time
from array import array
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rasterd.scene_text import find_line

Json = dict[str, Any]
Bytes = bytes | bytearray | memoryview

ABORTED = 1
READ_SIZE = 1 << 16
SEND_FLAGS = int(socket.MSG_DONTWAIT | socket.MSG_NOSIGNAL)


class Error(Exception):
    """The daemon refused a request. `code` and `reason` are stable, and `path` is the place."""

    def __init__(self, error: Json, file: Path | None = None) -> None:
        line = file and find_line(file, error["data"]["path"])
        super().__init__(f"{file}:{line}: {error['message']}" if line else error["message"])
        self.code: int = error["code"]
        self.reason: str = error["data"]["reason"]
        self.path: str = error["data"]["path"]


class Disconnected(ConnectionError):
    """The daemon cannot be reached, or has gone."""


class Request(NamedTuple):
    method: str
    params: Json
    payload: Bytes = b""
    file: Path | None = None  # that its scene came from


def default_path() -> str:
    folder = os.environ.get("XDG_RUNTIME_DIR")
    own = f"{folder}/rasterd.sock"
    fallback = own if folder and os.path.exists(own) else "/run/rasterd/rasterd.sock"
    return os.environ.get("RASTERD_SOCKET") or fallback


def plain(value: Any) -> Any:
    """Lets NumPy's arrays and numbers into JSON."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} cannot be sent as JSON")


encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, default=plain).encode
decode = json.JSONDecoder().raw_decode


class Wire:
    def __init__(self, path: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        try:
            self.socket.connect(path)
        except OSError as error:
            self.socket.close()
            advice = "; is rasterd running?" * isinstance(error, FileNotFoundError | ConnectionRefusedError)
            raise Disconnected(f"cannot connect to {path}: {error.strerror or error}{advice}") from None
        self.events: deque[Json] = deque()
        self.released: list[Json] = []  # buffers of streams
        self.input = bytearray()
        self.scanned = 0  # bytes of the input that hold no newline
        self.unfinished: tuple[Any, Json] | None = None  # a reply, and its result whose bytes are arriving
        self.unanswered = 0  # more than one, if a signal's exception cut a wait short
        self.reply: Any = None

    def exchange(self, requests: Sequence[Request], fd: int | None = None) -> list[Json]:
        """Sends one transaction, and returns its results."""
        messages = [
            {"jsonrpc": "2.0", "id": number, "method": request.method, "params": request.params}
            for number, request in enumerate(requests)
        ]
        line = encode(messages if len(messages) > 1 else messages[0]) + "\n"
        reply = self.converse(line.encode(), [request.payload for request in requests], fd)
        replies = reply if isinstance(reply, list) else [reply]
        if failures := [reply for reply in replies if "error" in reply]:
            cause = min(failures, key=lambda reply: bool(reply["error"]["code"] == ABORTED))
            raise Error(cause["error"], requests[cause["id"] or 0].file)
        return [reply["result"] for reply in replies]

    def ask(self, line: bytes) -> Json:
        """The same for one request that is already encoded."""
        reply = self.converse(line, (), None)
        if "error" in reply:
            raise Error(reply["error"])
        result: Json = reply["result"]
        return result

    def converse(self, line: bytes, payloads: Sequence[Bytes], fd: int | None) -> Any:
        try:
            self.write(line, fd)
            for payload in payloads:
                self.write(payload)
            self.unanswered += 1
        except BaseException:
            self.socket.shutdown(socket.SHUT_RDWR)  # half a request would garble the next
            raise
        while self.unanswered:
            self.read()
        return self.reply

    def write(self, content: Bytes, fd: int | None = None) -> None:
        while content:
            try:
                if fd is None:
                    sent = self.socket.send(content, SEND_FLAGS)
                else:
                    passed = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", [fd]))]
                    sent, fd = self.socket.sendmsg([content], passed, SEND_FLAGS), None
                if sent == len(content):
                    return
                content = memoryview(content)[sent:]
            except BlockingIOError:
                # The daemon stops listening to a client that leaves too much unread.
                if self.poll(select.POLLIN | select.POLLOUT, None) & select.POLLIN:
                    self.read()
            except ConnectionError:
                raise Disconnected("the daemon closed the connection") from None

    def poll(self, events: int, deadline: float | None) -> int:
        poller = select.poll()
        poller.register(self.socket, events)
        ready = poller.poll(None if deadline is None else max(deadline - time.monotonic(), 0) * 1000)
        return ready[0][1] if ready else 0

    def read(self) -> None:
        """Waits for some bytes, and files the messages that they complete."""
        try:
            received = self.socket.recv(READ_SIZE)
        except ConnectionError:
            received = b""
        if not received:
            raise Disconnected("the daemon closed the connection")
        self.input += received
        while self.input and (self.take_payload() if self.unfinished else self.take_line()):
            pass

    def take_line(self) -> bool:
        end = self.input.find(b"\n", self.scanned)
        if end < 0:
            self.scanned = len(self.input)
            return False
        message = decode(self.input[:end].decode())[0]
        del self.input[: end + 1]
        self.scanned = 0
        if "method" not in message:
            self.take_reply(message)
        elif message["method"] == "stream.release":
            self.released.append(message["params"])
        else:
            self.events.append(message)
        return True

    def take_reply(self, message: Any) -> None:
        for reply in message if isinstance(message, list) else [message]:
            result = reply.get("result", ())
            if "size" in result and "width" in result:
                self.unfinished = message, result
                return
        if not self.unanswered:
            raise Disconnected(message["error"]["message"])  # the daemon has too many clients
        self.reply = message
        self.unanswered -= 1

    def take_payload(self) -> bool:
        assert self.unfinished
        message, result = self.unfinished
        if len(self.input) < result["size"]:
            return False
        result["bytes"] = bytes(self.input[: result["size"]])
        del self.input[: result["size"]]
        self.reply, self.unfinished = message, None
        self.unanswered -= 1
        return True
