"""What `rasterctl bench` draws and reports. tests/vm has the runs on a display."""

import json

import numpy as np
import pytest

from support.pictures import assert_alike, read_picture, render_file
from support.programs import ROOT, run, run_failing

PYRAMID = ROOT / "examples/pyramid.json"
SUITE = ["knot", "island", "swarm", "lights", "glass", "strands"]


def bench(*arguments, frames=2, size="160x90", **options):
    return run("rasterctl", "bench", *arguments, "--frames", frames, "--size", size, **options).stdout


@pytest.mark.parametrize("frames", [1, 2, 45])
def test_the_last_frame_is_saved(tmp_path, frames):
    bench(PYRAMID, "-o", tmp_path / "last.png", frames=frames, size="161x90")
    expected = render_file(PYRAMID, size=(161, 90), time=(frames - 1) / 60)
    assert_alike(read_picture(tmp_path / "last.png"), expected)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_frames_are_stored_rotated(tmp_path, turns):
    bench(PYRAMID, "--rotation", 90 * turns, "-o", tmp_path / "last.png", frames=1, size="161x90")
    expected = np.rot90(render_file(PYRAMID, size=(161, 90), time=0), -turns)
    assert_alike(read_picture(tmp_path / "last.png"), expected)


def test_formats():
    assert json.loads(bench(PYRAMID, "--json", "--format", "rgb565", size="161x90"))["frames"] == 2
    assert "xrgb8888 or rgb565" in run_failing("rasterctl", "bench", "--format", "grey")


def test_json():
    report = json.loads(bench(PYRAMID, "--json", frames=5, env={"RASTERD_THREADS": 3}))
    assert [report[key] for key in ("frames", "width", "height", "threads")] == [5, 160, 90, 3]
    assert report["isa"] in ("avx512", "avx2", "sse4.1", "sse2", "neon")
    times = report["frame_ms"]
    assert 0 < times["p50"] <= times["p99"] <= 5 * times["mean"]
    assert report["frames_per_second"] == pytest.approx(1000 / times["mean"], rel=1e-4)
    assert list(report["stage_ms"]) == ["animate", "bin", "cover", "shade", "store"]
    assert report["peak_memory_mb"] > 0
    assert "missed_vblanks" not in report


def test_counts_are_for_one_frame(tmp_path):
    cover = {"positions": [-9, -9, -1, 9, -9, -1, 0, 9, -1]}
    view = {
        "type": "view3d",
        "samples": 1,
        "children": [{"type": "camera"}, {"type": "mesh", "mesh": "cover"}],
    }
    scene = tmp_path / "scene.json"
    scene.write_text(json.dumps({"meshes": {"cover": cover}, "children": [view]}))
    report = json.loads(bench(scene, "--json", frames=7))
    counts = report["counts"]
    assert (counts["clusters"], counts["clusters_culled"], counts["fragments_shaded"]) == (1, 0, 160 * 90)
    assert report["lane_use_percent"] == pytest.approx(100 * 160 * 90 / counts["lanes_shaded"], rel=1e-4)


def test_table():
    lines = bench(PYRAMID, env={"RASTERD_THREADS": 1}).splitlines()
    assert lines[0].startswith("2 frames at 160x90, ")
    assert lines[0].endswith(", 1 thread")
    figures = {line[:24].strip(): line[24:] for line in lines}
    for label in (
        "mean",
        "median",
        "99th percentile",
        "primitives set up",
        "fragments shaded",
        "lane use, %",
    ):
        assert float(figures[label]) > 0


def test_the_suite_runs_with_no_file():
    scenes = json.loads(bench("--json", frames=1))["scenes"]
    assert list(scenes) == SUITE
    for figures in scenes.values():
        assert figures["frame_ms"]["mean"] > 0
        assert figures["counts"]["fragments_shaded"] > 160 * 90 / 4


def test_one_scene_of_the_suite(tmp_path):
    assert bench("--only", "glass", "-o", tmp_path / "last.png").splitlines()[2].split() == ["glass"]
    assert len(np.unique(read_picture(tmp_path / "last.png").reshape(-1, 3), axis=0)) > 1000


def test_unknown_scene():
    message = run_failing("rasterctl", "bench", "--only", "teapot")
    assert message == f'rasterctl: no built-in scene "teapot"; choose from {", ".join(SUITE)}'


@pytest.mark.parametrize("mode", [[], ["--kms"]])
def test_a_bad_file_is_reported_before_anything_runs(tmp_path, mode):
    (tmp_path / "bad.json").write_text("{\n  oops")
    assert run_failing("rasterctl", "bench", "bad.json", *mode, cwd=tmp_path).startswith(
        "rasterctl: bad.json:2:"
    )
