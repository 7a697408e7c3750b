"""`rasterctl doctor` with a headless daemon. tests/vm has it with cards and devices."""

import json

import pytest

from support.daemon import Daemon
from support.service import control, reload

pytest_plugins = ["support.daemon"]


def examine(daemon):
    """The problems and warnings, but for that of being headless, and the advice."""
    result = control(daemon, "doctor", "--json", check=False)
    report = json.loads(result.stdout)
    notes = {
        level: [note["text"] for note in report["findings"] if note["level"] == level]
        for level in ("problem", "warning")
    }
    assert (result.returncode, report["ok"]) == ((1, False) if notes["problem"] else (0, True))
    assert result.stderr == "".join(f"rasterctl: {text}\n" for text in notes["problem"][:1])
    notes["warning"].remove("headless is only in memory: the daemon drives no screen")
    return notes["problem"], notes["warning"], report["advice"]


@pytest.mark.parametrize(
    ("method", "params", "problem", "remedy"),
    [
        ("layer.remove", {}, "the scene is empty", "rasterctl show"),
        ("layer.set", {"visible": False}, "no layer is shown", "rasterctl layers"),
        ("scene.set", {"scene": {}}, "the scene draws nothing but black", "rasterctl tree"),
        ("output.blank", {}, "the screen is blanked", "rasterctl wake"),
        ("output.backlight", {"brightness": 0}, "the backlight of headless is at 0", "rasterctl backlight"),
    ],
)
def test_each_cause_of_black_is_named_with_its_remedy(daemon, client, method, params, problem, remedy):
    client.call("scene.set", scene={"background": "#000001"})
    assert examine(daemon)[:2] == ([], [])
    client.call(method, **params)
    problems, warnings, advice = examine(daemon)
    assert (problems, warnings) == ([problem], [])
    assert remedy in advice[0]


def test_the_report_ends_in_advice_and_names_stay_text(daemon, client):
    client.call("layer.set", layer="a\u009b2J", visible=False)
    text = control(daemon, "doctor", check=False).stdout
    assert "the layer a??2J is not visible" in text
    assert text.split("\n\nWhat to do:\n")[1].startswith("  1. See `rasterctl layers`")


def test_a_bad_file_and_a_bad_boot_scene_are_warned_of(tmp_path):
    config = tmp_path / "conf"
    config.write_text("[daemon]\nscene = gone.json\n")
    with Daemon("--config", config) as daemon:
        config.write_text("[output]\nrotation = left\n")
        reload(daemon)
        problems, (on_disk, reloaded, booted), _ = examine(daemon)
        assert problems == []
        assert all(f"{config}:2: rotation" in text for text in (on_disk, reloaded))
        assert "gone.json: No such file" in booted
