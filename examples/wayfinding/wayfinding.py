#!/usr/bin/python3
"""A museum's map. The daemon pans, zooms and scrolls; this finds the way to the room that is tapped.

An argument gives the seconds after which it resets itself when nobody touches it.
"""

import sys
from heapq import heappop, heappush
from itertools import pairwise
from math import dist
from pathlib import Path
from typing import NamedTuple

import rasterd

Point = tuple[int, int]  # in the units of plan.svg


class Room(NamedTuple):
    name: str
    about: str
    color: str
    outside: Point  # in a corridor
    inside: Point


GALLERY, SHOW, SHOP, SERVICE, GARDEN = "#7cc3d6", "#b49be0", "#f7b860", "#b3bfbd", "#9bcb88"
ROOMS = {  # by their ids in plan.svg
    "birds": Room("Birds", "From wren to albatross", GALLERY, (250, 400), (208, 400)),
    "cafe": Room("Café", "Lunch until three", SHOP, (220, 450), (220, 520)),
    "dinosaurs": Room("Dinosaurs", "Meet the Diplodocus", GALLERY, (272, 230), (272, 184)),
    "garden": Room("Garden", "Pond life and picnics", GARDEN, (450, 450), (450, 400)),
    "insects": Room("Insects", "A living ant colony", GALLERY, (250, 310), (208, 310)),
    "library": Room("Library", "Quiet, and open to all", SERVICE, (650, 400), (694, 400)),
    "lockers": Room("Lockers", "Free for coats and bags", SERVICE, (641, 450), (641, 514)),
    "minerals": Room("Minerals", "Gems and meteorites", GALLERY, (688, 230), (688, 184)),
    "oceans": Room("Oceans", "Walk under a blue whale", GALLERY, (330, 230), (330, 184)),
    "planetarium": Room("Planetarium", "A show every half hour", SHOW, (642, 230), (642, 190)),
    "shop": Room("Shop", "Books, toys and fossils", SHOP, (376, 450), (376, 520)),
    "theatre": Room("Theatre", "Talks and films", SHOW, (714, 450), (714, 520)),
    "toilets": Room("Toilets", "Step-free, baby change", SERVICE, (545, 450), (545, 514)),
    "workshop": Room("Workshop", "Hands on, from age five", SHOW, (650, 310), (694, 310)),
}
HERE = (450, 570)
JUNCTIONS = [(450, 450), (250, 450), (650, 450), (250, 230), (650, 230)]
CORRIDORS = [
    (HERE, (450, 450)),
    ((64, 450), (836, 450)),
    ((64, 230), (836, 230)),
    ((250, 230), (250, 450)),
    ((650, 230), (650, 450)),
]
METRES_PER_UNIT = 0.15
UNITS_PER_SECOND = 600  # at which a route is drawn
IDLE_SECONDS = float(sys.argv[1]) if len(sys.argv) > 1 else 45


def in_one_corridor(*points: Point) -> bool:
    return any(all(dist(a, p) + dist(p, b) == dist(a, b) for p in points) for a, b in CORRIDORS)


def way_to(room: Room) -> list[Point]:
    """The shortest, by trying the shortest so far first."""
    ways = [(0.0, [HERE])]
    while True:
        length, way = heappop(ways)
        if way[-1] == room.outside:
            return [*way, room.inside]
        for point in {*JUNCTIONS, room.outside} - {*way}:
            if in_one_corridor(way[-1], point):
                heappush(ways, (length + dist(way[-1], point), [*way, point]))


def row(id: str, room: Room) -> rasterd.Json:
    dot = {"type": "ellipse", "position": [16, 25], "size": [18, 18], "fill": room.color}
    name = {"type": "text", "position": [50, 8], "text": room.name, "font_size": 22}
    about = {"type": "text", "position": [50, 37], "text": room.about, "font_size": 15, "fill": "#9db6ba"}
    look = {"size": [340, 68], "radius": 14, "fill": "transparent", "pressed": {"fill": "#3a626d"}}
    return {"type": "rect", "id": f"list/{id}", "children": [dot, name, about]} | look


def glide(**properties: object) -> rasterd.Json:
    return {name: {"to": to, "duration": 0.6, "easing": "ease-in-out"} for name, to in properties.items()}


def draw_way(batch: rasterd.Batch, room: Room) -> None:
    way = way_to(room)
    points = [number for point in way for number in point]
    length = sum(dist(a, b) for a, b in pairwise(way))
    seconds = length / UNITS_PER_SECOND
    # The route is one long dash that slides in. Then the pin and the marching dots appear.
    grow = {"from": length, "to": 0, "duration": seconds}
    appear = {"from": 0, "to": 1, "delay": seconds, "duration": 0.2}
    march = {"from": 16, "to": 0, "duration": 0.5, "repeat": "forever"}
    batch.update("route", points=points, dash=[length, 2 * length], animate={"dash_offset": grow})
    batch.update("steps", points=points, animate={"dash_offset": march, "stroke_opacity": appear})
    batch.update("pin", transform=[1, 0, 0, 1, *room.inside], animate={"opacity": appear})
    batch.update("about", text=[{"text": room.name, "font_weight": "bold"}, f"   {room.about}"])
    batch.update("distance", text=f"{length * METRES_PER_UNIT:.0f} m from here")


def choose(chosen: str | None) -> None:
    with screen.batch() as batch:
        for id in ROOMS:
            batch.update(f"plan/{id}", stroke="#e8452c" if id == chosen else "none", stroke_width=3)
            batch.update(f"list/{id}", fill="#2b505a" if id == chosen else "transparent")
        batch.update("map", animate=glide(position=[0, 0], scale=1))
        batch.update("card", position=[52, 650 if chosen else 730])
        batch.update("way", visible=bool(chosen))
        if chosen:
            draw_way(batch, ROOMS[chosen])
        else:
            batch.update("list", animate=glide(scroll_offset=[0, 0]))


def show_everything() -> None:
    with screen.batch() as batch:
        batch.show(Path(__file__).with_name("scene.json"))
        batch.set_children("list", [row(id, room) for id, room in ROOMS.items()])


screen = rasterd.connect()
screen.subscribe("tap", "idle", idle_after=IDLE_SECONDS)
screen.keep(show_everything)  # now, and after each restart of the daemon
for event in screen.events():
    tapped = (event.id or "").rpartition("/")[2]
    if event.name == "idle":
        choose(None)
    elif tapped in ROOMS:
        choose(tapped)
