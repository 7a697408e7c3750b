"""Hundreds of random scenes, drawn by rasterd and by llvmpipe's fixed-function pipeline."""

import json
from functools import cache

import numpy as np
import pytest

from bench.classic.painter import Painter
from bench.pictures import Likeness, compare
from bench.scene import SAMPLES
from oracle.classic_scenes import random_scene
from support.pictures import render_file

SIZE = (160, 120)
# In most scenes only rounding differs. In the worst it decides a cutoff, a mip level or the end of a line.
SURFACES = Likeness(psnr=40, off_percent=0.15)
LINES = Likeness(psnr=33, off_percent=0.25)
TYPICAL_PSNR = 58
# what is in the scene: how many scenes, and the limit
KINDS = {
    "round": (50, SURFACES),
    "flat": (50, SURFACES),
    "flat-flat-round": (90, SURFACES),
    "fine": (20, SURFACES),
    "thin-flat": (40, LINES),
    "stippled": (20, LINES),
    "edges-round": (30, LINES),
}
# Leaving any of these out must be noticed, or the comparison proves nothing about it.
OPTIONS = """
    ambient viewer fog fog_color fog_start fog_end fog_density clip_planes samples position rotation scale
    axis angle quaternion matrix look_at up instances projection fov near far window height oblique_angle
    oblique_scale oblique_distance color diffuse specular direction attenuation cone exponent emission
    shininess primitive colors face_colors shading cull two_sided back point_size line_width line_stipple
    line_stipple_factor polygon_mode edge_color polygon_offset blend blend_func alpha_cutoff depth_test
    depth_write texture_mode texture_color texture_matrix texture_coordinates min_filter mag_filter wrap
    wrap_u wrap_v wrap_w mipmaps
"""


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    @cache
    def draw(kind, seed):
        path = random_scene(seed, kind.split("-")).save(tmp_path_factory.mktemp(kind))[SAMPLES[seed % 2]]
        painter = Painter(path, SIZE)
        painter.draw(0)
        return path, painter.picture().astype(int)

    with pytest.MonkeyPatch.context() as patch:
        # Each scene needs shaders of its own, and compiling them is nearly all of llvmpipe's time.
        patch.setenv("GALLIVM_PERF", "nopt")
        yield draw


@pytest.mark.parametrize("kind", KINDS)
def test_random_scenes_match_llvmpipe(kind, drawn):
    count, limit = KINDS[kind]
    scenes = dict(drawn(kind, seed) for seed in range(count))
    results = {path: compare(render_file(path, size=SIZE), expected) for path, expected in scenes.items()}
    assert {
        str(path): str(likeness) for path, likeness in results.items() if not likeness.reaches(limit)
    } == {}
    assert np.median([likeness.psnr for likeness in results.values()]) > TYPICAL_PSNR
    assert np.mean([picture.std(axis=(0, 1)).max() > 1 for picture in scenes.values()]) > 0.8


def without(value, name):
    if isinstance(value, dict):
        return {key: without(member, name) for key, member in value.items() if key != name}
    return [without(member, name) for member in value] if isinstance(value, list) else value


def test_the_comparison_notices_each_option(drawn):
    unnoticed = set(OPTIONS.split())
    for seed in range(max(count for count, _ in KINDS.values())):
        for kind, (count, limit) in KINDS.items():
            if seed >= count or kind == "fine":
                continue
            path, expected = drawn(kind, seed)
            text, changed = path.read_text(), path.with_name("changed.json")
            for name in [name for name in sorted(unnoticed) if f'"{name}"' in text]:
                changed.write_text(json.dumps(without(json.loads(text), name)))
                if not compare(render_file(changed, size=SIZE), expected).reaches(limit):
                    unnoticed.remove(name)
    assert not unnoticed


def test_the_oracle_refuses_what_it_cannot_draw(tmp_path):
    scene = random_scene(0, ["round"])
    scene.view["supersample"] = True
    with pytest.raises(ValueError, match="has nothing for supersample"):
        Painter(scene.save(tmp_path)[1], SIZE).draw(0)
