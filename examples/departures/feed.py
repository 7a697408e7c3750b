"""Where the flights come from: a JSON file that another program rewrites, or a made-up timetable."""

import json
import time
from pathlib import Path
from typing import NamedTuple


class Flight(NamedTuple):
    number: str
    time: str
    city: str
    local_name: str
    gate: str
    status: str


CITIES = [
    ("Tokyo", "東京"), ("Athens", "Αθήνα"), ("Dubai", "دبي"), ("Reykjavík", ""), ("Delhi", "दिल्ली"),
    ("Seoul", "서울"), ("Kyiv", "Київ"), ("Bangkok", "กรุงเทพฯ"), ("São Paulo", ""), ("Tel Aviv", "תל אביב"),
    ("Shanghai", "上海"), ("Tbilisi", "თბილისი"), ("Cairo", "القاهرة"), ("Hanoi", "Hà Nội"),
]  # fmt: skip
STAGES = ["Departed", "Gate closed", "Final call", "Boarding", "Boarding", "Go to gate"]
INTERVAL = 60  # seconds between made-up flights


def make_up(serial: int, place: int) -> Flight:
    city, local_name = CITIES[serial % len(CITIES)]
    waiting = {0: "Delayed", 4: "Cancelled"}.get(serial % 9, "On time")
    return Flight(
        number=f"{('RD', 'KQ', 'VX')[serial % 3]} {100 + serial * 37 % 900}",
        time=time.strftime("%H:%M", time.localtime((serial + 10) * INTERVAL)),
        city=city,
        local_name=local_name,
        gate=f"{'ABC'[serial * 5 % 3]}{1 + serial * 7 % 24}",
        status=STAGES[place] if place < len(STAGES) and waiting != "Cancelled" else waiting,
    )


def fetch(file: Path | None) -> list[Flight]:
    """The flights, in order."""
    if file:
        return [Flight(**fields) for fields in json.loads(file.read_bytes())]
    first = int(time.time() / INTERVAL)
    return [make_up(first + place, place) for place in range(24)]
