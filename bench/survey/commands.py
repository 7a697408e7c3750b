"""Each command of rasterctl, as a whole process, on a small and a large scene."""

import json
import shlex
import statistics
import subprocess
import sys
from dataclasses import dataclass

from bench import programs
from bench.survey.methods import set_stage, stage
from bench.survey.table import Survey, wall_ms

FILM_FRAMES = 10


@dataclass(frozen=True)
class Command:
    line: str
    before: str = ""  # untimed, to make the command possible again


ADDITION = """add '{"type": "rect", "id": "new"}' parent=list"""
COMMANDS = [
    Command("show scene.json"),
    Command("show scene.json --persist"),
    Command("forget --state state", before="show scene.json --persist"),
    Command("screenshot -o out.png"),
    Command("stream film film.y4m"),
    Command("set n7 text=B12"),
    Command(ADDITION, before="remove new"),
    Command("move n7 index=99"),
    Command("remove new", before=ADDITION),
    Command("get n7"),
    Command("tree"),
    Command("layers"),
    Command("layer main expires=999"),
    Command("clear --layer spare", before="layer spare"),
    Command("measure 'Gate B12'"),
    Command("pick 110,9"),
    Command("tap button --time 0"),
    Command("drag button 300,300 --time 0"),
    Command("flick button 300,300 --time 0"),
    Command("pinch button 2 --time 0"),
    Command("key enter"),
    Command("type 4006381333931"),
    Command(
        "events frame --count 1", before="""set button 'animate={"rotation": {"to": 90, "duration": 9}}'"""
    ),
    Command("wait"),
    Command("outputs"),
    Command("blank", before="wake"),
    Command("wake", before="blank"),
    Command("backlight 50"),
    Command("info"),
    Command("stats --prometheus"),
    Command("doctor"),
    Command("call layer.list"),
    Command("check scene.json"),
    Command("schema"),
    Command("render scene.json -o out.png --size 640x360"),
    Command("bench scene.json --frames 1 --size 640x360"),
]


def title(command: Command) -> str:
    return command.line.split()[0] + " --persist" * ("--persist" in command.line)


def execute(survey: Survey, line: str) -> subprocess.CompletedProcess[bytes]:
    words = [f"{programs.BUILD}/rasterctl", f"--socket={survey.daemon.path}", *shlex.split(line)]
    return subprocess.run(words, cwd=survey.run.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def time_once(survey: Survey, command: Command) -> float:
    def work() -> None:
        if (result := execute(survey, command.line)).returncode:
            sys.exit(f"bench: rasterctl {command.line}: status {result.returncode}: {result.stderr.decode()}")

    if command.before:
        execute(survey, command.before)
    survey.daemon.client.wait()
    return wall_ms(work)


def time_command(survey: Survey, command: Command, count: int) -> float:
    set_stage(survey, count)
    (survey.run.folder / "scene.json").write_text(json.dumps(stage(count)))
    width = count // 10
    frame = b"FRAME\n" + bytes(width * 1080 * 3 // 2)
    (survey.run.folder / "film.y4m").write_bytes(
        b"YUV4MPEG2 W%d H1080 F1000:1 C420\n" % width + frame * FILM_FRAMES
    )
    return statistics.median(time_once(survey, command) for _ in range(survey.run.frames))


def report(survey: Survey) -> None:
    counts = survey.sizes(200)
    chosen = survey.chosen({title(command): command for command in COMMANDS})
    rows: list[list[object]] = [
        [name, *(time_command(survey, command, count) for count in counts)]
        for name, command in chosen.items()
    ]
    least = min(wall_ms(lambda: subprocess.run("true", check=True)) for _ in range(20))
    caption = f"Commands, on the same scenes. Milliseconds for the whole process; `true` takes {least:.2f}."
    survey.print(caption, ("command", "small", "large"), rows, rank=2)
