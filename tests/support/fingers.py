"""Injected input, and the events that come of it."""

import pytest

from support.daemon import Daemon

NODE_EVENTS = ["press", "drag", "release", "tap", "cancel"]


def touch(action, x=None, y=None, **more):
    return {"type": "touch", "action": action} | ({} if x is None else {"x": x, "y": y}) | more


def pointer(action, x=None, y=None, **more):
    return touch(action, x, y, **more) | {"type": "pointer"}


def tap(x, y):
    return [touch("down", x, y), touch("up")]


def drag(start, end):
    """The finger rests before it lifts, so nothing glides."""
    return [touch("down", *start, time=1), touch("move", *end, time=2), touch("up", time=3)]


def flick(start, end, seconds=0.05):
    return [
        touch("down", *start, time=1),
        touch("move", *end, time=1 + seconds),
        touch("up", time=1 + seconds),
    ]


def pinch(middle, before, after):
    """Two fingers, side by side, go from one distance from the middle to another."""
    x, y = middle
    steps = [("down", before), ("move", after), ("up", after)]
    return [
        touch(action, x + side * reach, y, slot=slot, time=time)
        for time, (action, reach) in enumerate(steps)
        for slot, side in enumerate((-1, 1))
    ]


def rect(id, position, size, **more):
    return {"type": "rect", "position": position, "size": size} | ({"id": id} if id else {}) | more


class Kiosk:
    """A daemon of 200x200 pixels, and a client that hears of nodes and gestures."""

    def __init__(self, daemon):
        self.daemon = daemon
        self.client = daemon.connect()
        self.call = self.client.call
        self.call("subscribe", events=[*NODE_EVENTS, "gesture"])

    def show(self, *children, layer="main", **scene):
        self.call("scene.set", layer=layer, scene={"children": children} | scene)

    def update(self, id, **properties):
        self.call("node.update", nodes={id: properties})

    def send(self, *events):
        """The events since the last call, each with its name as `event`."""
        self.call("input.inject", events=events)
        heard, self.client.events = self.client.events, []
        return [event["params"] | {"event": event["method"]} for event in heard]

    def story(self, *events):
        return [f"{event.get('phase', event['event'])} {event['id']}" for event in self.send(*events)]

    def settle(self, *events):
        """The event that ends a gesture."""
        heard = self.send(*events)
        while not heard or heard[-1].get("phase") != "end":
            heard = [self.client.event()["params"]]
        return heard[-1]

    def at(self, x, y):
        return self.call("pick", x=x, y=y)["id"]

    def colour(self, x, y):
        return tuple(self.client.screenshot()[y, x].tolist())


@pytest.fixture
def kiosk():
    with Daemon(size=(200, 200)) as daemon:
        yield Kiosk(daemon)
