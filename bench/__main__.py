"""Times rasterd on generated scenes, and checks each picture against llvmpipe's or Cairo's."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import interfaces, kiosks, page_reports, reports, survey
from bench.model import model_scene
from bench.scene import SAMPLES
from bench.scenes import CASES, COASTS, FEATURES, FINE_DETAIL, PAGES, Case, PageCase
from bench.scenes.maps import svg_map

SCENES: dict[str, Case | PageCase] = {**CASES, **FEATURES, **PAGES}


def compare(run: reports.Run) -> None:
    if run.cases:
        reports.compare(run)
    if run.cases and run.pages:
        print()
    if run.pages:
        page_reports.compare(run)


# name: (report, frames, rounds, scenes)
COMMANDS: dict[str, tuple[Callable[[reports.Run], None], int, int, list[str]]] = {
    "compare": (compare, 8, 2, list(SCENES)),
    "pages": (compare, 60, 3, list(PAGES)),
    "features": (compare, 8, 2, list(FEATURES)),
    "extras": (reports.extras, 8, 2, []),
    "picks": (reports.picks, 20, 2, ["scan", "swarm", "instances"]),
    "label": (page_reports.label, 200, 5, []),
    "interfaces": (interfaces.report, 200, 1, []),
    "kiosks": (kiosks.report, 600, 1, []),
    "video": (reports.video, 200, 3, []),
    "threads": (reports.threads, 30, 5, ["product", "scan", "warehouse", "swarm", "hierarchy", "smoke"]),
    "floor": (reports.floor, 300, 5, []),
    "growth": (reports.growth, 10, 2, []),
    "survey": (survey.report, 5, 2, []),
}


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)x(\d+)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT")
    return count(match[1]), count(match[2])


def named_case(text: str) -> tuple[str, Case | PageCase]:
    if text in SCENES:
        return text, SCENES[text]
    path = Path(text)
    if not path.is_file():
        raise argparse.ArgumentTypeError(f"{text!r} is neither a file nor one of {', '.join(SCENES)}")
    if path.suffix.lower() == ".svg":
        return path.name, PageCase(lambda _: svg_map(path), COASTS)
    return path.name, Case(lambda _: model_scene(path), FINE_DETAIL)


def parse(words: list[str]) -> argparse.Namespace:
    command = words.pop(0) if words and words[0] in COMMANDS else "compare"
    report, frames, rounds, scenes = COMMANDS[command]
    epilog = f"Commands: {', '.join(COMMANDS)}. Scenes: {', '.join(SCENES)}."
    parser = argparse.ArgumentParser(f"python3 -m bench {command}", description=__doc__, epilog=epilog)
    parser.set_defaults(report=report)
    if scenes:
        parser.add_argument(
            "cases", nargs="*", type=named_case, metavar="SCENE", help="a name, a model file or an SVG map"
        )
    if command == "survey":
        parser.add_argument("only", nargs="?", metavar="TABLE/ROW", help="two patterns, as in files/JPEG")
    parser.add_argument("--seed", type=count, default=1)
    parser.add_argument(
        "--size", type=size, metavar="WxH", help="default: each scene's own, mostly 1920x1080"
    )
    parser.add_argument("--samples", type=int, choices=SAMPLES, help="default: both")
    parser.add_argument("--frames", type=count, default=frames, help="default: %(default)s")
    parser.add_argument("--rounds", type=count, default=rounds, help="default: %(default)s")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the scene files and pictures")
    options = parser.parse_intermixed_args(words)
    cases = vars(options).get("cases") or [named_case(name) for name in scenes]
    if len(dict(cases)) < len(cases):
        parser.error("two scenes have the same name")
    options.cases = {name: case for name, case in cases if isinstance(case, Case)}
    options.pages = {name: case for name, case in cases if isinstance(case, PageCase)}
    if options.pages and report is not compare:
        parser.error("this command takes only 3D scenes")
    return options


def main() -> None:
    options = parse(sys.argv[1:])
    samples = [options.samples] if options.samples else list(SAMPLES)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        run = reports.Run(
            options.cases,
            options.seed,
            options.size,
            samples,
            options.frames,
            options.rounds,
            folder,
            options.pages,
            vars(options).get("only") or "",
        )
        try:
            options.report(run)
        except OSError as error:
            sys.exit(f"bench: {error}")
    if run.wrong:
        sys.exit(f"bench: wrong pictures: {'; '.join(run.wrong)}")


main()
