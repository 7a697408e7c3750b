"""rasterd's pictures beside those of llvmpipe, which tests/oracle drives from the same scene files."""

import json
import re
import sys

import numpy as np
import pytest

from bench import reports
from bench.pictures import Likeness, compare
from bench.scene import SAMPLES
from bench.scenes import Case
from oracle.scenes import FEATURES, mix
from support.pictures import read_picture, render_file
from support.programs import ROOT, execute, run, run_failing

SIZE = (250, 190)  # several tiles, the last ones partial
TIME = 0.7

# Limits by the start of a feature's name, each a little under what rounding alone leaves.
LIMITS = {
    "cutoff-vertex": Likeness(psnr=35, off_percent=0.15),  # alpha in 8 bits moves the edge
    "cutoff": Likeness(psnr=50, off_percent=0.02),  # one level of filtered alpha decides a few pixels
    "lines": Likeness(psnr=39, off_percent=0.1),  # GL leaves a line's end pixels open
    "mix": Likeness(psnr=47, off_percent=0.15),  # cutoffs again, and surfaces that cross
    "trilinear": Likeness(psnr=52, off_percent=0),  # llvmpipe picks one mip level for four pixels
    "": Likeness(psnr=54, off_percent=0.02),
}


def limit_of(feature):
    return next(limit for start, limit in LIMITS.items() if feature.startswith(start))


def save(build, folder, samples, seed=0):
    return build(np.random.default_rng(seed)).save(folder)[samples]


def draw_with_oracle(path):
    run("bench/oracle", "render", path, *SIZE, TIME, path.with_suffix(".png"))
    picture = read_picture(path.with_suffix(".png"))
    _, counts = np.unique(picture @ (1 << 16, 1 << 8, 1), return_counts=True)
    assert counts.max() < 0.98 * counts.sum(), "the scene shows next to nothing"
    return picture


def assert_matches_oracle(path, limit):
    likeness = compare(render_file(path, size=SIZE, time=TIME), draw_with_oracle(path))
    assert likeness.reaches(limit), f"{path}: {likeness}; the limit is {limit}"


@pytest.mark.parametrize("samples", SAMPLES)
@pytest.mark.parametrize("feature", FEATURES)
def test_feature_matches_llvmpipe(feature, samples, tmp_path):
    assert_matches_oracle(save(FEATURES[feature], tmp_path, samples), limit_of(feature))


@pytest.mark.parametrize("seed", range(8))
def test_mix_of_features_matches_llvmpipe(seed, tmp_path):
    assert_matches_oracle(save(mix, tmp_path, SAMPLES[seed % 2], seed), limit_of("mix"))


# Each imitates a small fault by changing the scene that rasterd draws, but not the oracle's.
@pytest.mark.parametrize(
    ("feature", "samples", "right", "wrong"),
    [
        ("lit-per-pixel", 4, '"samples": 4', '"samples": 1'),
        ("lit-per-pixel", 1, '"shininess": 20', '"shininess": 24'),
        ("lit-per-pixel", 4, "[0.8, 0.55, 0.3]", "[0.8, 0.55, 0.34]"),
        ("lit-per-vertex", 1, '"vertex"', '"pixel"'),
        ("unlit", 4, "[0, 0.4, 4]", "[0.004, 0.4, 4]"),  # a quarter of a pixel
        ("blend-auto", 1, "0.55]", "0.57]"),
        ("cutoff-texture", 1, '"alpha_cutoff": 0.5', '"alpha_cutoff": 0.6'),
        ("linear-repeat", 1, '"linear"', '"nearest"'),
        ("trilinear-repeat", 1, '.png"', '.png", "filter": "linear"'),
        ("trilinear-odd-size", 1, '.png"', '.png", "filter": "linear"'),
        ("lines-long", 1, "[0, 0.4, 4]", "[0.008, 0.4, 4]"),
        ("lines-short", 4, "[0, 0.4, 4]", "[0.008, 0.4, 4]"),
        ("points-large", 1, '"point_size": 7', '"point_size": 6.5'),
    ],
)
def test_comparison_catches_a_wrong_picture(feature, samples, right, wrong, tmp_path):
    path = save(FEATURES[feature], tmp_path, samples)
    expected = draw_with_oracle(path)
    assert right in path.read_text()
    path.write_text(path.read_text().replace(right, wrong))
    likeness = compare(render_file(path, size=SIZE, time=TIME), expected)
    assert not likeness.reaches(limit_of(feature)), likeness


def test_benchmark_checks_pictures_and_prints_a_table():
    options = ["--size", "320x180", "--frames", 2, "--rounds", 1]
    command = [sys.executable, "-m", "bench", "product", "hierarchy", *options]
    table = execute(*command, cwd=ROOT).stdout
    rows = [line.strip("| ").split(" | ") for line in table.splitlines() if line.startswith("|")]
    assert [row[0] for row in rows[2:]] == ["product", "hierarchy", "**geometric mean**"]
    assert all(re.fullmatch(r"[\d.]+ dB, [\d.]+% off", row[column]) for row in rows[2:4] for column in (4, 8))


def test_benchmark_reports_a_wrong_picture(tmp_path, capsys):
    unreachable = Case(FEATURES["trilinear-repeat"], Likeness(psnr=99, off_percent=0), SIZE)
    benchmark = reports.Run(
        {"floor": unreachable}, seed=1, size=None, samples=[1], frames=1, rounds=1, folder=tmp_path
    )
    reports.compare(benchmark)
    assert "**wrong**" in capsys.readouterr().out
    assert [line.split(" (")[0] for line in benchmark.wrong] == ["floor at 1x"]


def test_oracle_refuses_what_it_cannot_draw(tmp_path):
    path = save(FEATURES["unlit"], tmp_path, 1)
    scene = json.loads(path.read_text())
    scene["children"][0]["opacity"] = 0.5
    path.write_text(json.dumps(scene))
    error = run_failing("bench/oracle", "render", path, *SIZE, 0, tmp_path / "out.png")
    assert error == "oracle: unsupported scene: 1 object item(s) left unpacked: opacity"
