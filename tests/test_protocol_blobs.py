"""Blobs, and what else a `src` may name."""

import fcntl
import os
import socket

import numpy as np
import pytest

from support.daemon import Daemon, brief, colour, encode, png, request, sheet, textured, wait_until

pytest_plugins = ["support.daemon"]

RED, LIME, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BAD_SOURCE = (-32602, "bad_source", "textures.picture.src")
# Would show if it were taken for a request.
TRAP = encode(request("scene.set", "trap", scene={"background": "red"}))


def show(client, src):
    client.call("scene.set", scene=textured(src))
    return colour(client.screenshot())


def send_with_memfd(client, message, content, seals=fcntl.F_SEAL_WRITE | fcntl.F_SEAL_SHRINK):
    fd = os.memfd_create("blob", os.MFD_ALLOW_SEALING)
    os.write(fd, content)
    fcntl.fcntl(fd, fcntl.F_ADD_SEALS, seals)
    socket.send_fds(client.socket, [encode(message)], [fd])
    os.close(fd)
    return client.reply()


def test_a_blob_is_its_connections_alone_and_its_scene_stays(daemon, client):
    owner = daemon.connect()
    assert owner.put("é.png", png("red")) == {"name": "é.png", "size": len(png("red"))}
    assert show(owner, "é.png") == RED
    assert brief(client.fail("scene.set", scene=textured("é.png"))) == BAD_SOURCE
    owner.close()
    wait_until(lambda: client.call("stats")["clients"] == 1)
    assert colour(client.screenshot()) == RED


def test_putting_a_name_again_leaves_the_scene_alone(client):
    client.put("a", png("red"))
    show(client, "a")
    client.put("a", png("blue"))
    assert colour(client.screenshot()) == RED
    assert show(client, "a") == BLUE
    assert client.put("a", b"")["size"] == 0


def test_a_blob_as_large_as_a_mesh_of_ten_million_triangles(client):
    size = 10_000_000 * 3 * 12
    triangle = np.array([-9, -9, 0, 9, -9, 0, 0, 9, 0], "<f4").tobytes()
    client.send(request("blob.put", 1, name="mesh", size=size + len(triangle)))
    for _ in range(100):
        client.send(bytes(size // 100))
    client.send(triangle)
    assert client.reply()["result"]["size"] == size + len(triangle)
    mesh = {"positions": {"src": "mesh", "offset": size, "length": len(triangle)}}
    client.call("scene.set", scene=sheet({"diffuse": "lime"}, mesh))
    assert colour(client.screenshot()) == LIME


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (b'"params":{"size":%d}', (-32602, "missing_property", "name")),
        (b'"params":{"size":%d,"name":""}', (-32602, "invalid_value", "name")),
        (b'"params":{"size":%d,"name":NaN}', (-32602, "invalid_value", "name")),
        (rb'"params":{"size":%d,"name":"\\\u0000"}', (-32602, "invalid_value", "name")),
        (b'"params":{"size":%d,"name":"a","name":"b"}', (-32602, "duplicate_key", "name")),
        (b'"params":{"size":%d,"name":"a","type":1}', (-32602, "unknown_property", "type")),
        (b'"params":{"size":%d,"name":"a","fd":true}', (-32602, "invalid_value", "size")),
        (b'"params":{"size":%d,"name":"a"},"extra":1', (-32600, "invalid_request", "extra")),
    ],
)
def test_the_bytes_are_consumed_even_on_error(client, head, expected):
    payload = TRAP * 3000
    client.send(b'{"jsonrpc":"2.0","id":1,"method":"blob.put",%s}\n' % (head % len(payload)), payload)
    assert brief(client.reply()["error"]) == expected
    assert client.call("stats")["revision"] == 0


@pytest.mark.parametrize("size", [-1, 1.5, "4", None])
def test_nothing_follows_a_size_that_is_not_one(client, size):
    assert brief(client.fail("blob.put", name="a", size=size)) == (-32602, "invalid_value", "size")
    assert client.call("stats")["clients"] == 1


@pytest.mark.parametrize("size", [2**31 + 1, 1e300])
def test_an_oversized_blob_is_refused_before_its_bytes(daemon, client, size):
    assert brief(client.fail("blob.put", name="a", size=size)) == (2, "limit_exceeded", "size")
    client.send(TRAP)
    client.socket.shutdown(socket.SHUT_WR)
    assert client.reply() is None
    assert daemon.connect().call("stats")["revision"] == 0


def test_a_connections_blobs_have_a_limit_in_all(client):
    # A memfd of holes takes no memory.
    fd = os.memfd_create("holes", os.MFD_ALLOW_SEALING)
    os.ftruncate(fd, 2**31)
    fcntl.fcntl(fd, fcntl.F_ADD_SEALS, fcntl.F_SEAL_WRITE | fcntl.F_SEAL_SHRINK)
    for name in "abbc":
        socket.send_fds(client.socket, [encode(request("blob.put", name, name=name, fd=True))], [fd])
    os.close(fd)
    assert [client.reply()["result"]["size"] for _ in "abb"] == [2**31] * 3
    assert client.reply()["error"]["message"] == "size: a connection's blobs hold at most 4 GiB"


def test_a_blob_that_is_cut_short(client):
    client.send(request("blob.put", 1, name="a", size=10), b"1234")
    client.socket.shutdown(socket.SHUT_WR)
    assert client.reply()["error"]["message"] == "size: the stream ended after 4 of 10 bytes"
    assert client.reply() is None


def test_blobs_in_a_batch_are_part_of_its_transaction(client):
    red, blue = png("red"), png("blue")
    puts = [request("blob.put", 1, name="a", size=len(red)), request("blob.put", 2, name="b", size=len(blue))]
    client.put("a", png("lime"))
    for culprit in request("nothing", 3), request("scene.set", 3), request("blob.put", 3, name="a", size=0):
        client.send([*puts, culprit], red + blue)
        assert [reply["error"]["code"] == 1 for reply in client.reply()] == [True, True, False]
        assert show(client, "a") == LIME
        assert brief(client.fail("scene.set", scene=textured("b"))) == BAD_SOURCE
    client.send([*puts, request("scene.set", 3, scene=textured("b"))], red + blue)
    assert all("result" in reply for reply in client.reply())
    assert colour(client.screenshot()) == BLUE
    assert show(client, "a") == RED


def test_a_sealed_memfd(client):
    reply = send_with_memfd(client, request("blob.put", 1, name="a", fd=True), png("blue"))
    assert reply["result"] == {"name": "a", "size": len(png("blue"))}
    assert show(client, "a") == BLUE


@pytest.mark.parametrize("seals", [0, fcntl.F_SEAL_WRITE, fcntl.F_SEAL_SHRINK])
def test_a_memfd_that_could_change_is_refused(client, seals):
    reply = send_with_memfd(client, request("blob.put", 1, name="a", fd=True), b"bytes", seals)
    assert reply["error"]["message"] == "fd: expected a memfd sealed with F_SEAL_WRITE and F_SEAL_SHRINK"


def test_a_stray_descriptor_is_closed_and_not_taken_for_a_later_one(daemon, client):
    client.call("stats")
    descriptors = os.listdir(f"/proc/{daemon.process.pid}/fd")
    for _ in range(40):
        send_with_memfd(client, request("stats", 1), png("red"))
    assert client.fail("blob.put", name="a", fd=True)["message"] == "fd: no descriptor came with the request"
    assert os.listdir(f"/proc/{daemon.process.pid}/fd") == descriptors
    send_with_memfd(client, request("nothing", 1), png("red"))
    send_with_memfd(client, request("blob.put", 1, name="a", fd=True), png("lime"))
    assert show(client, "a") == LIME


@pytest.fixture
def assets_client(tmp_path):
    assets = tmp_path / "assets"
    (assets / "sub folder").mkdir(parents=True)
    (tmp_path / "assets-private").mkdir()
    (assets / "sub folder/lime.png").write_bytes(png("lime"))
    (assets / "broken.png").write_bytes(png("lime")[:40])
    for secret in "secret.png", "assets-private/secret.png":
        (tmp_path / secret).write_bytes(png("red"))
    links = {
        "relative": "sub folder/lime.png",
        "absolute": assets / "sub folder/lime.png",
        "out": "../secret.png",
        "out-absolute": tmp_path / "secret.png",
        "out-folder": "..",
        "sibling": "../assets-private/secret.png",
        "loop": "loop",
    }
    for name, target in links.items():
        (assets / name).symlink_to(target)
    os.mkfifo(assets / "fifo")
    with open(assets / "huge", "wb") as huge:
        huge.truncate(2**31 + 1)
    (tmp_path / "link").symlink_to(assets)
    with Daemon("--assets", tmp_path / "link") as daemon:
        yield daemon.connect()


def test_files_under_the_asset_folder(assets_client):
    for src in "sub folder/lime.png", "./sub folder//../sub folder/lime.png", "relative", "absolute":
        assert show(assets_client, src) == LIME
    assets_client.put("relative", png("blue"))
    assert show(assets_client, "relative") == BLUE


def test_nothing_else_can_be_read(assets_client, tmp_path):
    outside = ["../secret.png", "../none", "sub folder/../../secret.png", str(tmp_path / "secret.png")]
    outside += ["out", "out-absolute", "out-folder/secret.png", "sibling"]
    causes = dict.fromkeys(outside, "it is outside the asset folder")
    causes |= dict.fromkeys(["fifo", "sub folder", "."], "it is not a regular file")
    causes |= {
        "none.png": "no such blob, and no such file in",
        "loop": "or a broken link",
        "huge": "it is larger than the limit of 2 GiB",
        "broken.png": '"broken.png"',
    }
    show(assets_client, "relative")
    for src, cause in causes.items():
        error = assets_client.fail("scene.set", scene=textured(src))
        assert brief(error) == BAD_SOURCE
        assert cause in error["message"], src
    assert colour(assets_client.screenshot()) == LIME
