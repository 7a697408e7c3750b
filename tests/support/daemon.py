"""A headless daemon for one test, and a raw client of its socket.

    with Daemon(size=(64, 48)) as daemon:
        client = daemon.connect()
        client.call("scene.set", scene={"background": "navy"}, wait=True)
        picture = client.screenshot()

With `pytest_plugins = ["support.daemon"]`, a module has the fixtures `daemon` and `client`.
"""

import contextlib
import fcntl
import io
import json
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.programs import BUILD

TIMEOUT = 120


def request(method, id=None, **params):
    """A request as a dict; without an id it is a notification."""
    return {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})


def encode(message):
    return json.dumps(message).encode() + b"\n"


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)


class Client:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(TIMEOUT)
        self.socket.connect(str(path))
        self.reader = self.socket.makefile("rb")
        self.events = []
        self.last_id = 0

    def close(self):
        self.reader.close()
        self.socket.close()

    def send(self, message, payload=b""):
        """Sends bytes as they are, and anything else as a line of JSON."""
        self.socket.sendall((message if isinstance(message, bytes) else encode(message)) + payload)

    def send_with_memory(self, message, size, seals=0):
        """Attaches a memfd of zeros, which cannot shrink."""
        fd = os.memfd_create("test", os.MFD_ALLOW_SEALING)
        os.ftruncate(fd, size)
        fcntl.fcntl(fd, fcntl.F_ADD_SEALS, seals | fcntl.F_SEAL_SHRINK)
        socket.send_fds(self.socket, [encode(message)], [fd])
        os.close(fd)

    def receive(self):
        """The next message, or None once the daemon has closed the connection."""
        line = self.reader.readline()
        return json.loads(line) if line else None

    def reply(self):
        """The next message that is not an event. Events are kept for event()."""
        while isinstance(message := self.receive(), dict) and "method" in message:
            self.events.append(message)
        return message

    def event(self):
        return self.events.pop(0) if self.events else self.receive()

    def exchange(self, method, payload=b"", **params):
        self.last_id += 1
        self.send(request(method, self.last_id) | {"params": params}, payload)
        reply = self.reply()
        assert reply and reply["id"] == self.last_id, reply
        return reply

    def call(self, method, payload=b"", **params):
        """The result of a request that must succeed."""
        reply = self.exchange(method, payload, **params)
        assert "result" in reply, reply
        return reply["result"]

    def fail(self, method, payload=b"", **params):
        """The error of a request that must fail."""
        reply = self.exchange(method, payload, **params)
        assert "error" in reply, reply
        return reply["error"]

    def put(self, name, content):
        return self.call("blob.put", content, name=name, size=len(content))

    def read_pixels(self, result):
        pixels = np.frombuffer(self.reader.read(result["size"]), np.uint8)
        return pixels.reshape(result["height"], result["width"], 4)[:, :, 2::-1].astype(int)

    def screenshot(self):
        """A picture, as in support.pictures."""
        return self.read_pixels(self.call("screenshot"))


class Daemon:
    """Is ready once constructed. Leaving a `with` block checks that it exits cleanly, so with no leak.

    `path` is the socket. With `size=None` or `pass_socket=False`, that option is left out.
    """

    def __init__(self, *arguments, size=(64, 48), path=None, pass_socket=True, env=None, **options):
        # Not pytest's folder, whose path can be too long for a socket.
        self.temporary = tempfile.TemporaryDirectory(prefix="rasterd-")
        self.folder = Path(self.temporary.name)
        self.path = Path(path or self.folder / "socket")
        self.clients = []
        command = [*options.pop("launcher", []), options.pop("program", BUILD / "rasterd"), *arguments]
        command += ["--socket", self.path] if pass_socket else []
        command += ["--headless", f"{size[0]}x{size[1]}"] if size else []
        self.notifications = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.notifications.bind(str(self.folder / "notify"))
        self.notices = []  # the lines that a service manager would get
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()
        variables = {"NOTIFY_SOCKET": self.folder / "notify"} | (env or {})
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(list(map(str, command)), env=environment, stderr=log, **options)
        try:
            wait_until(self.is_ready)
        except BaseException:
            self.discard()
            raise

    def is_ready(self):
        assert self.process.poll() is None, self.log()
        return "READY=1" in self.notices

    def listen(self):
        """The socket holds only a few messages, and the daemon would wait for room."""
        while message := self.notifications.recv(4096):
            self.notices += message.decode().split("\n")

    def connect(self):
        self.clients.append(Client(self.path))
        return self.clients[-1]

    def log(self):
        return (self.folder / "log").read_text()

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        assert self.process.wait(TIMEOUT) == 0, self.log()

    def discard(self):
        self.process.kill()
        self.process.wait()
        for client in self.clients:
            client.close()
        if self.listener.is_alive():
            self.notifications.shutdown(socket.SHUT_RD)
            self.listener.join()
        self.notifications.close()
        self.temporary.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        try:
            self.stop()
        finally:
            self.discard()


@pytest.fixture
def daemon():
    with Daemon() as daemon:
        yield daemon


@pytest.fixture
def client(daemon):
    return daemon.connect()


@pytest.fixture
def socket_path():
    """For one daemon after another."""
    with tempfile.TemporaryDirectory(prefix="rasterd-") as folder:
        yield Path(folder) / "socket"


@contextlib.contextmanager
def running(*command, env=None, **options):
    """A program that is killed at the end of the block, or after TIMEOUT so that reading from it ends."""
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    with subprocess.Popen(list(map(str, command)), env=environment, **options) as process:
        timer = threading.Timer(TIMEOUT, process.kill)
        timer.start()
        try:
            yield process
        finally:
            timer.cancel()
            process.kill()


def brief(error):
    """The stable parts of an error."""
    return error["code"], error["data"]["reason"], error["data"]["path"]


def colour(picture):
    """The one colour of a plain picture."""
    assert (picture == picture[0, 0]).all()
    return tuple(picture[0, 0].tolist())


def sheet(material, mesh=None, **node):
    """A scene in which the mesh node "sheet" fills the screen, unlit, with the material "paint"."""
    mesh = mesh or {"positions": [-9, -9, 0, 9, -9, 0, 0, 9, 0], "uvs": [0, 0, 1, 0, 0, 1]}
    children = [
        {"type": "camera", "position": [0, 0, 1]},
        {"type": "mesh", "id": "sheet", "mesh": "triangle", "material": "paint"} | node,
    ]
    return {
        "meshes": {"triangle": mesh},
        "materials": {"paint": {"lighting": "none"} | material},
        "children": [{"type": "view3d", "children": children}],
    }


def textured(src):
    return sheet({"texture": "picture"}) | {"textures": {"picture": {"src": src}}}


def png(fill):
    output = io.BytesIO()
    Image.new("RGB", (4, 4), fill).save(output, "PNG")
    return output.getvalue()


# Keeps a scene animating.
SPIN = {"rotation": {"to": [0, 0, 360], "duration": 5, "repeat": "forever"}}
