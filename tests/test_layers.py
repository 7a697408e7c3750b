"""The order and life of layers, through the socket."""

from support.daemon import brief, colour, request, wait_until

pytest_plugins = ["support.daemon"]

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def fill(client, layer, background, **settings):
    client.call("scene.set", layer=layer, scene={"background": background}, **settings)


def names(client):
    return [layer["name"] for layer in client.call("layer.list")["layers"]]


def test_layers_are_ordered_hidden_and_removed(client):
    client.call("layer.set", layer="alarm", order=1.5)
    fill(client, "main", "blue")
    fill(client, "news", "lime")
    assert (names(client), colour(client.screenshot())) == (["main", "news", "alarm"], GREEN)
    fill(client, "alarm", "red")
    assert colour(client.screenshot()) == RED
    client.call("layer.set", layer="alarm", visible=False)
    client.call("layer.set", layer="news", order=-1)
    fill(client, "alarm", "red")
    assert (names(client), colour(client.screenshot())) == (["news", "main", "alarm"], BLUE)
    assert client.call("layer.list")["layers"][2] == {
        "name": "alarm",
        "order": 1.5,
        "visible": False,
        "transient": False,
        "expires": None,
        "expired": False,
        "nodes": 0,
    }
    client.call("layer.set", layer="news", order=None)
    client.call("layer.remove", layer="main")
    assert (names(client), colour(client.screenshot())) == (["news", "alarm"], GREEN)
    assert brief(client.fail("layer.remove")) == (-32602, "not_found", "layer")
    assert brief(client.fail("layer.set", order="top")) == (-32602, "invalid_value", "order")


def test_a_layer_that_is_made_again_in_one_batch_starts_afresh(client):
    fill(client, "main", "red", visible=False)
    fill(client, "other", "blue")
    client.send([request("layer.remove", 1), request("scene.set", 2, scene={"background": "lime"})])
    assert all("result" in reply for reply in client.reply())
    assert (names(client), colour(client.screenshot())) == (["other", "main"], GREEN)


def test_only_a_transient_layer_goes_with_its_connection(daemon, client):
    guest = daemon.connect()
    fill(guest, "stays", "blue")
    fill(guest, "taken", "transparent", transient=True)
    fill(guest, "goes", "red", transient=True, wait=True)
    client.call("layer.set", layer="taken", transient=True)
    client.call("layer.set", layer="goes", order=1)
    frames = client.call("stats")["frames"]
    guest.close()
    wait_until(lambda: names(client) == ["stays", "taken"] and client.call("stats")["frames"] > frames)
    assert colour(client.screenshot()) == BLUE


def test_an_expired_layer_shows_what_is_under_it_until_it_is_refreshed(client):
    client.call("subscribe", events=["expiry"])
    fill(client, "notice", "red")
    fill(client, "feed", "lime", expires=0.05)
    assert client.event()["params"] == {"layer": "feed", "id": None, "expired": True}
    assert (client.call("layer.list")["layers"][1]["expired"], colour(client.screenshot())) == (True, RED)
    client.call("layer.set", layer="feed", expires=1000)
    assert client.event()["params"] == {"layer": "feed", "id": None, "expired": False}
    assert (client.call("layer.list")["layers"][1]["expired"], colour(client.screenshot())) == (False, GREEN)


def test_an_edit_below_an_expired_node_refreshes_it(client):
    client.call("subscribe", events=["expiry"])
    board = {"type": "group", "id": "board", "expires": 0.05, "children": [{"type": "group", "id": "rows"}]}
    client.call("scene.set", scene={"children": [board]})
    assert client.event()["params"] == {"layer": "main", "id": "board", "expired": True}
    assert client.call("node.get", id="board") == {"node": board, "box": None, "expired": True}
    client.call("node.add", parent="rows", node={"type": "group"})
    assert [client.event()["params"]["expired"] for _ in range(2)] == [False, True]


def test_a_crossfade_starts_from_the_old_scene_and_ends_at_the_new(client):
    fill(client, "main", "red", wait=True)
    fill(client, "main", "blue", crossfade=1e5, wait=True)
    assert colour(client.screenshot()) == RED
    for _ in range(5):
        fill(client, "main", "lime", crossfade=0.05, wait=True)
    wait_until(lambda: colour(client.screenshot()) == GREEN)
    client.call("layer.remove")
    assert colour(client.screenshot()) == BLACK
