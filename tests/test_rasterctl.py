"""The command line, `render`, and how pictures are saved."""

import io
import re
import resource
import shutil
import subprocess
import sys

import numpy as np
import pytest

from support.pictures import assert_alike, read_picture, render, render_file
from support.programs import BUILD, ROOT, execute, run, run_failing

PYRAMID = ROOT / "examples/pyramid.json"
SIZES = "--size takes WIDTHxHEIGHT, each from 1 to 8192, not"
TIMES = "--time takes seconds from 0 to 1000000000, not"
FRAMES = "--frames takes a whole number from 1 to 10000000, not"


def test_version():
    assert re.fullmatch(r"rasterctl \d+\.\d+\.\d+\n", run("rasterctl", "--version").stdout)


def test_help_lists_every_command_or_one():
    def commands(*arguments):
        return re.findall(r"^  (\w+)", run("rasterctl", *arguments).stdout, re.MULTILINE)

    manual = (ROOT / "docs/rasterctl.1.scd").read_text().split("# COMMANDS")[1].split("# OPTIONS")[0]
    headings = re.findall(r"^\*\w+\*(?:, \*\w+\*)*", manual, re.MULTILINE)
    documented = re.findall(r"\w+", " ".join(headings))
    assert sorted(commands("--help")) == sorted(documented)
    assert commands("render", "-h") == ["render"]


def test_the_manual_has_every_option():
    manual = (ROOT / "docs/rasterctl.1.scd").read_text()
    assert set(re.findall(r"--\w+", run("rasterctl", "--help").stdout)) <= set(re.findall(r"--\w+", manual))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no command given; see rasterctl --help"),
        ("draw", 'unknown command "draw"; see rasterctl --help'),
        ("render a --fast", 'unknown option "--fast"; see rasterctl --help'),
        ("render a -xy", 'unknown option "-xy"; see rasterctl --help'),
        ("render a b", 'unexpected argument "b"'),
        ("render a -o", "-o needs a value"),
        ("render a", "render needs -o OUT.png"),
        ("render -o a.png", "render needs a scene file"),
        ("show", "show needs a scene file"),
        ("show a --size 4x4", "show does not take --size"),
        ("screenshot a.png", "screenshot needs -o OUT.png"),
        ("bench --kms --size 4x4", "bench --kms does not take --size"),
        ("bench a --only knot", 'bench --only does not take a file ("a")'),
        *[(f"render --size {size}", f'{SIZES} "{size}"') for size in ("4", "0x4", "4x8193", "4x4x", "4x-4")],
        *[(f"render --time {time}", f'{TIMES} "{time}"') for time in ("-1", "nan", "1,5", "1e10")],
        *[(f"bench --frames {count}", f'{FRAMES} "{count}"') for count in ("0", "1.5", "many")],
        ("render --background x", '--background takes a CSS colour, such as white or #102030, not "x"'),
    ],
)
def test_usage_error(arguments, message):
    result = run("rasterctl", *arguments.split(), check=False)
    assert (result.returncode, result.stdout, result.stderr) == (2, "", f"rasterctl: {message}\n")


def test_an_error_is_one_line_whatever_it_quotes():
    assert 'unknown command "a?b?%s"' in run_failing("rasterctl", "a\nb\033%s")


def test_a_full_standard_output_is_a_failure():
    with open("/dev/full", "w") as full:
        result = subprocess.run([BUILD / "rasterctl", "--help"], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1
    assert result.stderr == b"rasterctl: cannot write to standard output: No space left on device\n"


def test_it_loads_no_large_library():
    needed = re.findall(
        r"NEEDED.*\[lib(.+?)\.so", execute("readelf", "--dynamic", BUILD / "rasterctl").stdout
    )
    for_sanitizers = {"gcc_s", "resolv"}
    assert set(needed) - for_sanitizers == {"c", "m", "jansson"}


def test_a_missing_second_program_is_named(tmp_path):
    message = run_failing(shutil.copy(BUILD / "rasterctl", tmp_path), "schema")
    assert message == f"rasterctl: cannot run {tmp_path}/rasterctl-local: No such file or directory"


@pytest.mark.parametrize("command", ["get", "show"])
def test_the_second_program_refuses_the_commands_of_the_first(command):
    assert run_failing("rasterctl-local", command, "a").endswith(f": {command} is run by rasterctl itself")


def test_options_go_anywhere(tmp_path):
    (tmp_path / "-é 1.json").write_bytes(PYRAMID.read_bytes())
    run("rasterctl", "--size=33x17", "render", "-o", "out.png", "--", "-é 1.json", cwd=tmp_path)
    assert_alike(read_picture(tmp_path / "out.png"), render_file(PYRAMID, size=(33, 17)))


def test_default_size_and_background(tmp_path):
    (tmp_path / "empty.json").write_text("{}")
    run("rasterctl", "render", "empty.json", "-o", "out.png", cwd=tmp_path)
    picture = read_picture(tmp_path / "out.png")
    assert picture.shape == (1080, 1920, 3)
    assert_alike(picture, [0, 0, 0])


def test_background_goes_under_the_scene():
    assert_alike(render({}, "--background", "#102030"), [16, 32, 48])
    assert_alike(render({"background": [1, 0, 0, 0.2]}, "--background", "blue"), [51, 0, 204], levels=1)


def test_time_moves_the_animation():
    start = render_file(PYRAMID)
    assert (render_file(PYRAMID, time=0.5) != start).any()
    assert_alike(render_file(PYRAMID, time=8), start)


def test_the_demo_draws_and_moves(tmp_path):
    execute(sys.executable, ROOT / "examples/demo/generate.py", tmp_path)
    first, later = (render_file(tmp_path / "scene.json", size=(320, 180), time=time) for time in (0, 3))
    assert len(np.unique(first.reshape(-1, 3), axis=0)) > 2000
    assert (first != later).any(axis=-1).mean() > 0.1


def save(path, runner=run, scene=PYRAMID, **options):
    return runner("rasterctl", "render", scene, "--size", "64x64", "-o", path, **options)


def test_a_missing_scene_leaves_the_old_picture(tmp_path):
    (tmp_path / "out.png").write_text("old")
    message = save(tmp_path / "out.png", run_failing, tmp_path / "gone.json")
    assert "gone.json" in message
    assert message.endswith("No such file or directory")
    assert (tmp_path / "out.png").read_text() == "old"


def test_a_failed_write_leaves_the_old_picture_and_nothing_else(tmp_path):
    output = tmp_path / "out.png"
    output.write_text("old")
    message = save(
        output, run_failing, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert message == f"rasterctl: cannot write {output}: File too large"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.png": "old"}


@pytest.mark.parametrize(
    ("path", "cause"), [("gone/out.png", "No such file or directory"), (".", "Is a directory")]
)
def test_unwritable_output(tmp_path, path, cause):
    assert save(path, run_failing, cwd=tmp_path) == f"rasterctl: cannot write {path}: {cause}"


def test_the_scene_file_is_not_overwritten(tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_text("{}")
    message = save("scene.json", run_failing, scene, cwd=tmp_path)
    assert message == "rasterctl: -o would overwrite the scene file scene.json"
    assert scene.read_text() == "{}"


def test_a_new_file_follows_the_umask(tmp_path):
    save(tmp_path / "out.png", umask=0o027)
    assert (tmp_path / "out.png").stat().st_mode & 0o777 == 0o640


def test_replacing_keeps_the_link_and_the_mode(tmp_path):
    target, link = tmp_path / "target.png", tmp_path / "link.png"
    target.touch(0o600)
    link.symlink_to(target)
    save(link)
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o600
    assert_alike(read_picture(target), render_file(PYRAMID))


def test_output_to_a_pipe():
    assert_alike(read_picture(io.BytesIO(save("/dev/stdout", text=False).stdout)), render_file(PYRAMID))
