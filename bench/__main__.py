"""Times rasterd on generated scenes, and checks each picture against llvmpipe's."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import reports
from bench.model import model_scene
from bench.scene import SAMPLES
from bench.scenes import CASES, FINE_DETAIL, Case

# name: (report, frames, rounds, scenes)
COMMANDS: dict[str, tuple[Callable[[reports.Run], None], int, int, list[str]]] = {
    "compare": (reports.compare, 8, 2, list(CASES)),
    "threads": (reports.threads, 30, 5, ["product", "scan", "warehouse", "swarm", "hierarchy", "smoke"]),
    "floor": (reports.floor, 300, 5, []),
    "growth": (reports.growth, 10, 2, []),
}


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)x(\d+)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT")
    return count(match[1]), count(match[2])


def named_case(text: str) -> tuple[str, Case]:
    if text in CASES:
        return text, CASES[text]
    path = Path(text)
    if not path.is_file():
        raise argparse.ArgumentTypeError(f"{text!r} is neither a file nor one of {', '.join(CASES)}")
    return path.name, Case(lambda _: model_scene(path), FINE_DETAIL)


def parse(words: list[str]) -> argparse.Namespace:
    command = words.pop(0) if words and words[0] in COMMANDS else "compare"
    report, frames, rounds, scenes = COMMANDS[command]
    epilog = f"Commands: {', '.join(COMMANDS)}. Scenes: {', '.join(CASES)}."
    parser = argparse.ArgumentParser(f"python3 -m bench {command}", description=__doc__, epilog=epilog)
    parser.set_defaults(report=report)
    if scenes:
        parser.add_argument(
            "cases", nargs="*", type=named_case, metavar="SCENE", help="a name or a model file"
        )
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
    options.cases = dict(cases)
    if len(options.cases) < len(cases):
        parser.error("two scenes have the same name")
    return options


def main() -> None:
    options = parse(sys.argv[1:])
    samples = [options.samples] if options.samples else list(SAMPLES)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        run = reports.Run(
            options.cases, options.seed, options.size, samples, options.frames, options.rounds, folder
        )
        try:
            options.report(run)
        except OSError as error:
            sys.exit(f"bench: {error}")
    if run.wrong:
        sys.exit(f"bench: wrong pictures: {'; '.join(run.wrong)}")


main()
