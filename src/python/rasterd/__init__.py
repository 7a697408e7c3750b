"""The Python client of the rasterd display daemon.

    import rasterd

    with rasterd.connect() as screen:
        screen.keep(lambda: screen.show("kiosk.json"))
        for event in screen.events("tap"):
            screen.update("title", text=f"You chose {event.id}")

One thread at a time may use a client. Give each thread its own.
"""

from rasterd.changes import Batch
from rasterd.client import Client, Event, Screenshot, connect
from rasterd.files import load
from rasterd.stream import Stream
from rasterd.wire import Disconnected, Error, Json

__all__ = [
    "Batch",
    "Client",
    "Disconnected",
    "Error",
    "Event",
    "Json",
    "Screenshot",
    "Stream",
    "connect",
    "load",
]
__version__ = "0.1.0"
