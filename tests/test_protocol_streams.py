"""Video through shared memory, on the raw socket."""

import fcntl
import os
import socket

import numpy as np
import pytest

from support.daemon import brief, colour, encode, png, request, textured, wait_until
from support.pictures import assert_alike

pytest_plugins = ["support.daemon"]
pytestmark = pytest.mark.threaded

FILM = {"children": [{"type": "image", "id": "film", "size": "page", "fit": "fill"}]}
WIDTH, HEIGHT = 5, 3  # odd, so that the chroma planes round up
XRGB_SIZE = WIDTH * HEIGHT * 4


@pytest.fixture
def memory():
    fd = os.memfd_create("test", os.MFD_ALLOW_SEALING)
    os.ftruncate(fd, 4 * XRGB_SIZE)
    yield fd
    os.close(fd)


def open_stream(client, fd, seals=fcntl.F_SEAL_SHRINK, **settings):
    fcntl.fcntl(fd, fcntl.F_ADD_SEALS, seals)
    params = {"name": "s", "format": "xrgb", "width": WIDTH, "height": HEIGHT} | settings
    socket.send_fds(client.socket, [encode(request("stream.open", 0, **params))], [fd])
    return client.reply()


def fill(fd, buffer, red, green, blue):
    os.pwrite(fd, bytes([blue, green, red, 0]) * WIDTH * HEIGHT, buffer * XRGB_SIZE)


def released(client):
    event = client.event()
    assert (event["method"], event["params"]["stream"]) == ("stream.release", "s")
    return event["params"]["buffer"]


@pytest.mark.parametrize(
    ("settings", "pixels", "expected"),
    [
        ({"format": "xrgb"}, [30, 20, 10, 0] * 15, (10, 20, 30)),
        ({"format": "i420"}, [81] * 15 + [90] * 6 + [240] * 6, (255, 0, 0)),
        ({"format": "nv12"}, [81] * 15 + [90, 240] * 6, (255, 0, 0)),
        ({"format": "i420", "matrix": "bt709"}, [63] * 15 + [102] * 6 + [240] * 6, (255, 0, 0)),
        ({"format": "nv12", "range": "full"}, [16] * 15 + [128] * 12, (16, 16, 16)),
    ],
)
def test_each_format_shows_from_its_buffer(client, memory, settings, pixels, expected):
    client.call("scene.set", scene=FILM)
    result = open_stream(client, memory, **settings)["result"]
    assert result == {"name": "s", "buffers": 4, "buffer_size": len(pixels)}
    os.pwrite(memory, bytes(pixels), 3 * len(pixels))
    assert client.call("stream.present", stream="s", buffer=3, node="film", wait=True)["shown"]
    assert np.abs(client.screenshot() - expected).max() <= 2


def test_a_buffer_is_released_only_once_another_has_replaced_it(client, memory):
    client.call("scene.set", scene=FILM)
    open_stream(client, memory)
    client.call("stream.present", stream="s", buffer=0, node="film", wait=True)
    client.screenshot()
    assert not client.events
    fill(memory, 3, 0, 200, 0)
    client.send([request("stream.present", 1, stream="s", buffer=n, node="film") for n in (1, 2, 3)])
    client.reply()
    assert sorted(released(client) for _ in range(3)) == [0, 1, 2]
    assert colour(client.screenshot()) == (0, 200, 0)
    assert not client.events
    client.call("scene.set", scene={})
    assert released(client) == 3


def test_a_blank_screen_takes_in_the_last_of_a_burst_of_frames(client, memory):
    client.call("scene.set", scene=FILM)
    open_stream(client, memory)
    client.call("output.blank")
    for buffer in range(4):
        client.call("stream.present", stream="s", buffer=buffer, node="film")
    assert sorted(released(client) for _ in range(3)) == [0, 1, 2]


def test_a_frame_fails_with_its_batch_and_is_not_released(client, memory):
    client.call("scene.set", scene=FILM)
    open_stream(client, memory)
    fill(memory, 0, 255, 0, 0)
    present = request("stream.present", 1, stream="s", buffer=0, node="film")
    client.send([present, request("node.update", 2, nodes={"caption": {}})])
    assert [reply["error"]["data"]["reason"] for reply in client.reply()] == ["aborted", "not_found"]
    assert colour(client.screenshot()) == (0, 0, 0)
    assert not client.events


def test_a_texture_takes_frames(client, memory):
    client.put("first", png("red"))
    client.call("scene.set", scene=textured("first"))
    open_stream(client, memory)
    fill(memory, 1, 10, 20, 200)
    client.call("stream.present", stream="s", buffer=1, texture="picture")
    assert_alike(client.screenshot(), [10, 20, 200])


def test_the_picture_outlives_its_client_and_whatever_that_does_to_the_memory(daemon, client, memory):
    client.call("scene.set", scene=FILM)
    player = daemon.connect()
    open_stream(player, memory)
    fill(memory, 2, 1, 2, 3)
    player.call("stream.present", stream="s", buffer=2, node="film")
    player.call("stream.close", stream="s")
    player.close()
    wait_until(lambda: client.call("stats")["clients"] == 1)
    assert colour(client.screenshot()) == (1, 2, 3)
    with pytest.raises(PermissionError):
        os.ftruncate(memory, 0)
    fill(memory, 2, 9, 9, 9)
    assert client.screenshot().shape == (48, 64, 3)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"seals": 0}, (-32602, "invalid_value", "fd")),
        ({"buffers": 5}, (-32602, "invalid_value", "fd")),
        ({"buffers": 17}, (-32602, "invalid_value", "buffers")),
        ({"width": 0}, (-32602, "invalid_value", "width")),
        ({"height": 2.5}, (-32602, "invalid_value", "height")),
        ({"format": "rgb"}, (-32602, "invalid_value", "format")),
        ({"name": ""}, (-32602, "invalid_value", "name")),
        ({"width": 16384, "height": 16384}, (2, "limit_exceeded", "buffers")),
    ],
)
def test_a_bad_stream_is_refused(client, memory, settings, expected):
    assert brief(open_stream(client, memory, **settings)["error"]) == expected
    assert brief(client.fail("stream.close", stream="s")) == (-32602, "not_found", "stream")


def test_only_an_image_shows_video(client, memory):
    client.call("scene.set", scene={"children": [{"type": "text", "id": "title"}]})
    open_stream(client, memory)
    error = client.fail("stream.present", stream="s", buffer=0, node="title")
    assert brief(error) == (-32602, "invalid_value", "node")
    assert error["message"] == 'node: "title" is not an image, so it cannot show video'


def test_a_bad_frame_is_refused(client, memory):
    client.call("scene.set", scene=FILM)
    open_stream(client, memory)
    for params, expected in [
        ({"buffer": 4, "node": "film"}, ("invalid_value", "buffer")),
        ({"node": "film"}, ("missing_property", "buffer")),
        ({"buffer": 0}, ("missing_property", "node")),
        ({"buffer": 0, "node": "film", "texture": "t"}, ("invalid_value", "texture")),
        ({"buffer": 0, "node": "flim"}, ("not_found", "nodes.flim")),
    ]:
        assert brief(client.fail("stream.present", stream="s", **params))[1:] == expected
    client.send([request("stream.present", 1, stream="s", buffer=0, node="film")] * 33)
    assert client.reply()[32]["error"]["data"]["reason"] == "limit_exceeded"
