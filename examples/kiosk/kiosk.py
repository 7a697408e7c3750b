"""A café's kiosk. Try it with `rasterctl tap Espresso`, or with a finger."""

from collections import Counter
from pathlib import Path

import rasterd

PRICES = {"Espresso": 2.2, "Flat white": 3.4, "Hot chocolate": 3.6, "Tea": 2.5, "Croissant": 2.8, "Cake": 4.1}

screen = rasterd.connect()
order: Counter[str] = Counter()


def button(item: str) -> rasterd.Json:
    label = {"type": "text", "font_size": 36, "vertical_align": "middle"}
    name = label | {"text": item, "position": [32, 48]}
    price = label | {"text": f"{PRICES[item]:.2f}", "position": [608, 48], "text_align": "right"}
    look = {"size": [640, 96], "radius": 16, "fill": "#24476b", "pressed": {"fill": "#3d74ab"}}
    return {"type": "rect", "id": item, "children": [name, price]} | look


def write_order(batch: rasterd.Batch) -> None:
    lines = [f"{count} {item}" for item, count in order.items()]
    batch.update("order", text="\n".join(lines) or "Tap to order")
    batch.update("total", text=f"€{sum(PRICES[item] for item in order.elements()):.2f}")


def show_everything() -> None:
    with screen.batch() as batch:
        batch.show(Path(__file__).with_name("scene.json"), crossfade=0.3)
        batch.set_children("menu", map(button, PRICES))
        write_order(batch)


screen.subscribe("tap", "idle", idle_after=60)
screen.keep(show_everything)  # now, and after each restart of the daemon
for event in screen.events():
    if event.name == "idle":
        order.clear()
        show_everything()
    elif event.id in PRICES:
        order[event.id] += 1
        with screen.batch() as batch:
            write_order(batch)
