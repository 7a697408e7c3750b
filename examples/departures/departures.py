#!/usr/bin/python3
"""An airport's departure board: `departures.py [FLIGHTS.json]`.

Drag the list, or tap a flight. Stop the script, and a notice soon takes the place of the flights.
"""

import sys
from pathlib import Path

from feed import Flight, fetch

import rasterd
from rasterd import Json

INK, GREY, YELLOW, GREEN, RED = "#0b1220", "#8fa3c0", "#ffc933", "#3ddc97", "#ff6b6b"
BADGES = {"Boarding": GREEN, "Final call": YELLOW, "Cancelled": RED}
WORDS = {"Go to gate": GREEN, "Delayed": YELLOW, "Gate closed": RED}
BLINK = {"from": 1, "to": 0.6, "duration": 0.7, "repeat": "forever", "direction": "alternate"}

screen = rasterd.connect()
feed = Path(sys.argv[1]) if sys.argv[1:] else None
shown: dict[str, Flight] = {}
chosen: str | None = None


def label(x: int, text: str | list[Json], y: int = 34, **look: object) -> Json:
    return {"type": "text", "position": [x, y], "vertical_align": "baseline", "text": text} | look


def cells(flight: Flight) -> list[Json]:
    names: list[Json] = [
        {"text": flight.city, "font_weight": "bold"},
        {"text": f"   {flight.local_name}", "font_size": 22, "fill": GREY},
    ]
    way = f"Follow the signs to pier {flight.gate[:1]}. Gate {flight.gate} is past the shops, on level 2."
    ink = INK if flight.status in BADGES else WORDS.get(flight.status, GREY)
    status = label(98, flight.status, y=25, text_align="center", font_size=20, font_weight="bold", fill=ink)
    badge: Json = {"type": "rect", "position": [980, 7], "size": [196, 36], "radius": 18}
    badge |= {"fill": BADGES.get(flight.status, "#ffffff0d"), "children": [status]}
    return [
        label(24, flight.time, fill=YELLOW),
        label(150, names),
        label(680, flight.number, fill=GREY),
        label(850, flight.gate, font_weight="bold"),
        badge | {"animate": {"opacity": BLINK} if flight.status == "Final call" else None},
        label(150, way, y=82, font_size=21),
    ]


def shape(flight: Flight) -> Json:
    """A row opens when it is chosen, and folds away when its flight has left. The daemon does the moving."""
    if flight.status == "Departed":
        return {"size": [1200, 0], "opacity": 0}
    is_open = flight.number == chosen
    return {"size": [1200, 106 if is_open else 50], "opacity": 1, "fill": "#24406e" if is_open else "#142036"}


def row(flight: Flight) -> Json:
    look: Json = {"clip": True, "radius": 10, "pressed": {"fill": "#2f5490"}}
    look["transition"] = {"duration": 0.35, "easing": "ease-out"}
    return {"type": "rect", "id": flight.number, "children": cells(flight)} | look | shape(flight)


def show_changes(latest: dict[str, Flight]) -> None:
    """Sends only what differs from `shown`, for one frame to show all of it."""
    order = [number for number in shown if number in latest]
    with screen.batch() as batch:
        batch.update("live", visible=True)  # which also puts off its expiry
        batch.remove(*(shown.keys() - latest.keys()))
        for index, (number, flight) in enumerate(latest.items()):
            if number not in shown:
                batch.add(row(flight), parent="flights", index=index)
                order.insert(index, number)
            elif order[index] != number:
                batch.move(number, index=index)
                order.insert(index, order.pop(order.index(number)))
            if shown.get(number, flight) != flight:
                batch.set_children(number, cells(flight))
                batch.update(number, **shape(flight))


def read_feed() -> None:
    global shown
    try:
        latest = {flight.number: flight for flight in fetch(feed)}
    except (OSError, TypeError, ValueError) as error:
        print(f"no news: {error}", file=sys.stderr)
        return
    show_changes(latest)
    shown = latest


def choose(number: str | None) -> None:
    global chosen
    before, chosen = chosen, number
    screen.update_nodes({each: shape(shown[each]) for each in shown.keys() & {before, chosen}})


@screen.keep  # now, and after each restart of the daemon
def show_board() -> None:
    with screen.batch() as batch:
        batch.show(Path(__file__).with_name("board.json"))
        batch.set_children("flights", map(row, shown.values()))


screen.subscribe("tap", "idle", idle_after=30)
read_feed()
for event in screen.events(every=1):
    if event.name == "timer":
        read_feed()
    elif event.name == "tap":
        choose(None if event.id == chosen else event.id)
    else:
        choose(None)
        screen.update("flights", animate={"scroll_offset": {"to": [0, 0], "duration": 1, "easing": "ease"}})
