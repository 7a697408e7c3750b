"""One driver at a time: cards that come and go, and flips as the kernel's own trace records them.

The guest's clock counts its instructions, so nothing here depends on how busy the host is.
"""

import itertools
import json
import re

import pytest

from vm.guest import Daemon, stats, with_fault
from vm.machine import Machine, eventually
from vm.scenes import leave_for_later, write_scene

pytestmark = pytest.mark.emulated

TRACING = "/sys/kernel/tracing"
SPIN = {"rotation": {"to": [0, 0, 360], "duration": 2, "repeat": "forever"}}


@pytest.fixture(scope="module")
def bare_machine(kernel, tmp_path_factory):
    options = {
        "screens": {"first": (640, 480)},
        "boot_options": "video=640x480@60 video=VGA-1:1024x768,panel_orientation=right_side_up",
        "qemu_options": ["-icount", "shift=0,sleep=off", "-device", "cirrus-vga,id=cirrus"],
    }
    with Machine(kernel, tmp_path_factory.mktemp("vkms"), **options) as machine:
        machine.run(f"mkdir /run/rasterd; mount -t tracefs tracing {TRACING}")
        # A page that had to come from the host in mid-frame would let the host's load in after all.
        machine.run(
            "cat /build/raster* $(ldd /build/rasterd /build/*-local | grep -o '/lib[^ ]*') >/dev/null"
        )
        write_scene(machine, scale=[0.3, 0.3, 0.3], animate=SPIN)
        yield machine


@pytest.fixture
def load_driver(bare_machine):
    """Makes one driver's card the only one."""

    def load(driver):
        bare_machine.run(f"""
            for console in /sys/class/vtconsole/*; do
                if grep -q 'frame buffer' $console/name; then echo 0 >$console/bind; fi
            done
            modprobe -r bochs vkms vgem cirrus
            modprobe {driver}
        """)
        return bare_machine

    return load


def trace_one_second(machine):
    """The time and vblank count of each flip, and how many vblanks the daemon says it missed meanwhile."""
    # One script that stays off the share, since the guest's clock races while it waits for the host.
    output = machine.run(f"""
        cp scene.json noise.png /tmp; cd /tmp
        rasterctl show scene.json; rasterctl stats; sleep 0.2
        rasterctl stats --json >before
        echo >{TRACING}/trace
        echo 1 >{TRACING}/events/drm/drm_vblank_event_delivered/enable
        sleep 1
        echo 0 >{TRACING}/events/drm/drm_vblank_event_delivered/enable
        rasterctl stats --json >after
        echo '{{}}' >still.json; rasterctl show still.json
        cp before after /share; cat {TRACING}/trace
    """)
    flips = re.findall(r"([\d.]+): drm_vblank_event_delivered: .* seq=(\d+)", output)
    before, after = (json.loads(machine.read(name))["missed_vblanks"] for name in ("before", "after"))
    return [(float(time), int(count)) for time, count in flips], after - before


NO_CARD = "no usable display: there is no /dev/dri/card*; load the kernel's driver for the graphics card"


def test_bench_says_that_there_is_no_card(load_driver):
    result = load_driver("drm").attempt("rasterctl bench --kms")
    assert (result.returncode, result.stderr) == (1, f"rasterctl: {NO_CARD}\n")


def write_colour(machine, colour):
    machine.write("colour.json", json.dumps({"background": colour}))
    return "colour.json"


def expect_colour(machine, screen, colour):
    eventually(lambda: bool((machine.screendump(screen) == colour).all()))


def test_row_01_the_card_with_connectors_is_found_behind_one_that_only_renders(load_driver):
    machine = load_driver("vgem")
    assert machine.run("modprobe bochs; ls /sys/class/drm | grep Virtual").startswith("card1-")
    with Daemon(machine):
        machine.run(f"rasterctl show {write_colour(machine, 'teal')}")
        expect_colour(machine, "first", (0, 128, 128))


def test_row_07_the_scene_moves_to_the_card_that_replaces_another(load_driver):
    machine = load_driver("drm")
    driver = "/sys/bus/pci/drivers/bochs-drm"
    with Daemon(machine) as daemon:
        daemon.wait_for_log(NO_CARD)
        leave_for_later(machine, write_colour(machine, "olive"))
        machine.run("modprobe bochs")
        expect_colour(machine, "first", (128, 128, 0))
        machine.run(f"cd {driver}; device=$(echo 0000:*); echo $device >unbind; echo $device >bind")
        eventually(lambda: daemon.log().count("drawing on") == 2)
        expect_colour(machine, "first", (128, 128, 0))
        assert "deleted" not in machine.run(f"ls -l /proc/{daemon.pid}/fd | grep dri/card")


def test_row_15_rgb565_is_used_when_memory_is_scarce(load_driver):
    """This panel is also mounted on its side."""
    machine = load_driver("cirrus")
    with Daemon(machine, with_fault("4-MiB")) as daemon:
        daemon.wait_for_log("VGA-1 falls back to 1024x768 in RGB565: cannot allocate 1024x768 in XRGB8888")
        corner = {"type": "rect", "size": [10, 20], "fill": "red"}
        machine.write("corner.json", json.dumps({"children": [corner]}))
        machine.run("rasterctl show corner.json")
        red = machine.screendump("cirrus")[..., 0] > 240
    assert red[:10, -20:].all()
    assert red.sum() == 200


@pytest.mark.parametrize("launcher", ["", "RASTERD_KMS=legacy"])
def test_an_animation_flips_once_per_vblank(load_driver, launcher):
    machine = load_driver("vkms")
    with Daemon(machine, launcher):
        output = stats(machine)["output"]
        flips, missed = trace_one_second(machine)
    assert (output["width"], output["height"]) == (640, 480), "video= did not beat the preferred 1024x768"
    counts = [count for _, count in flips]
    assert len(counts) >= 59
    assert counts == list(range(counts[0], counts[0] + len(counts)))
    assert missed == 0


def test_row_13_a_timer_paces_a_driver_with_no_vblank(load_driver):
    machine = load_driver("bochs")
    with Daemon(machine):
        period = 1 / stats(machine)["output"]["refresh_hz"]
        flips, missed = trace_one_second(machine)
    gaps = [later - earlier for (earlier, _), (later, _) in itertools.pairwise(flips)]
    assert len(gaps) >= 58
    assert sum(gaps) / len(gaps) == pytest.approx(period, rel=0.01)
    assert missed == 0


def bench(machine, arguments):
    return json.loads(machine.run(f"rasterctl bench --kms --json {arguments}"))


def test_bench_keeps_up_with_a_light_scene(load_driver):
    report = bench(load_driver("vkms"), "scene.json --frames 30")
    assert (report["width"], report["height"], report["missed_vblanks"]) == (640, 480, 0)
    assert report["frames_per_second"] == pytest.approx(report["output"]["refresh_hz"], rel=0.001)
    assert 0 < report["frame_ms"]["p50"] <= report["frame_ms"]["p99"] < 1000 / 60


def test_bench_counts_the_vblanks_that_a_built_in_scene_misses(load_driver):
    report = bench(load_driver("vkms"), "--only knot --frames 2")
    vblanks = 2 * report["output"]["refresh_hz"] / report["frames_per_second"]
    assert report["frame_ms"]["mean"] > 1000 / 60
    assert report["missed_vblanks"] == round(vblanks) - 2 > 0
