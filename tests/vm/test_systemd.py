"""The installed packages, under systemd as the first process."""

import json
import re

import pytest

from support.fonts import bar_font, font_bytes
from support.pictures import assert_alike
from support.programs import execute
from support.sampler import assert_is_sampler
from vm.guest import SOCKET, Device, Process, Subscriber
from vm.machine import eventually
from vm.scenes import assert_returns_to, print_on_console
from vm.service import AS_MEMBER, service

pytestmark = pytest.mark.emulated

CONFIG = "/etc/rasterd/rasterd.conf"


@pytest.fixture
def machine(kiosk):
    yield kiosk
    print(kiosk.run("journalctl --unit rasterd --lines 20; systemctl start rasterd.service"))


def assert_shows_boot_scene(machine):
    eventually(lambda: assert_is_sampler(machine.screendump("first")))


def test_it_boots_to_its_scene_with_no_client(machine):
    assert_shows_boot_scene(machine)
    assert service(machine, "NRestarts") == "0"
    assert not re.search("cannot|Fontconfig", machine.run("journalctl --unit rasterd"))


def test_the_daemon_is_unprivileged_and_may_write_only_its_own_folders_and_sysfs(machine):
    process = f"/proc/{service(machine, 'MainPID')}"
    assert (
        machine.run(f"stat -c %U:%G {process}; readlink {process}/exe") == "rasterd:rasterd\n/usr/bin/rasterd"
    )
    assert machine.run(f"grep CapEff {process}/status").split() == ["CapEff:", "0" * 16]
    mounts = [line.split() for line in machine.run(f"cat {process}/mountinfo").splitlines()]
    access = {mount[4]: mount[5][:2] for mount in mounts}
    assert [access[path] for path in ("/", "/usr", "/sys", "/sys/devices")] == ["ro", "ro", "ro", "rw"]


def test_systemd_finds_the_sandbox_tight_and_without_network(packages, tmp_path):
    execute("dpkg-deb", "--extract", packages["rasterd"], tmp_path)
    analyze = [
        "systemd-analyze",
        "security",
        "--offline=true",
        tmp_path / "lib/systemd/system/rasterd.service",
    ]
    checks = json.loads(execute(*analyze, "--threshold=20", "--json=short").stdout)
    passed = {check["name"] for check in checks if check["set"]}
    assert {"RestrictAddressFamilies=~AF_(INET|INET6)", "RestrictAddressFamilies=~AF_PACKET"} <= passed


def test_the_socket_and_the_folders_are_for_the_group_only(machine):
    owners = machine.run(f"stat -c '%U:%G %a' {SOCKET} /var/lib/rasterd/assets /var/lib/rasterd/boot")
    assert owners.splitlines() == ["rasterd:rasterd 660", "root:rasterd 2775", "root:rasterd 2775"]
    result = machine.attempt("setpriv --reuid=nobody --regid=nogroup --clear-groups rasterctl stats")
    assert result.returncode == 1
    assert SOCKET in result.stderr


def test_a_client_starts_the_daemon_and_hears_keys(machine):
    machine.run(f"systemctl stop rasterd.service; {AS_MEMBER} rasterctl wait")
    assert_is_sampler(machine.screendump("first"))
    with Device(machine, "keyboard") as keyboard, Subscriber(machine) as client:
        eventually(lambda: keyboard.title in machine.run("journalctl --unit rasterd"))
        keyboard.type("KEY_A")
        client.expect("key", "down", name="KEY_A")


def test_fonts_that_were_just_installed_and_a_scenes_own_work_in_the_sandbox(machine):
    for name in "bars.ttf", "own.ttf":
        (machine.share / name).write_bytes(font_bytes(bar_font()))
    family = execute("fc-scan", "--format", "%{family[0]}", machine.share / "bars.ttf").stdout
    bars = {"type": "text", "text": "II", "font_size": 90, "fill": "white"}
    nodes = [bars | {"font": "own"}, bars | {"font": family, "position": [320, 0]}]
    machine.write("text.json", json.dumps({"fonts": {"own": {"src": "own.ttf"}}, "children": nodes}))
    machine.run("""
        install -D -m 644 -t /usr/local/share/fonts bars.ttf
        systemctl restart rasterd.service
        rasterctl show text.json --layer text --order 1
        rasterctl clear --wait
    """)
    picture = machine.screendump("first")
    machine.run("systemctl stop rasterd.service")
    assert picture.any()
    assert_alike(picture[:, :320], picture[:, 320:])
    assert "cache-" in machine.run("ls /var/cache/rasterd/fontconfig")


def test_a_member_saves_a_boot_scene_that_the_daemon_may_read(machine):
    machine.run(f"""
        echo '{{"background": "lime"}}' >/tmp/lime.json
        (umask 077; {AS_MEMBER} rasterctl show /tmp/lime.json --layer over --order 1 --persist)
        systemctl restart rasterd.service
        rasterctl wait
    """)
    assert_alike(machine.screendump("first"), [0, 255, 0])
    machine.run("rasterctl forget --layer over; rasterctl clear --layer over")


def test_reload_takes_a_good_config_and_refuses_a_bad_one(machine):
    pid = service(machine, "MainPID")
    machine.run(
        f"cp {CONFIG} /tmp; printf '[output]\\nrotation = 180\\n' >>{CONFIG}; systemctl reload rasterd"
    )
    eventually(lambda: assert_is_sampler(machine.screendump("first")[::-1, ::-1]))
    assert machine.attempt(f"echo 'rotaton = 0' >>{CONFIG}; systemctl reload rasterd").returncode == 1
    eventually(lambda: "rotaton" in machine.run("journalctl --unit rasterd"))
    machine.run(f"cp /tmp/rasterd.conf {CONFIG}; systemctl reload rasterd")
    assert_shows_boot_scene(machine)
    assert service(machine, "MainPID") == pid


def test_the_picture_is_back_within_two_seconds_of_sigkill(machine):
    pid = service(machine, "MainPID")
    machine.run("rasterctl clear --wait")
    times = machine.run(f"""
        cut -d' ' -f1 /proc/uptime
        kill -KILL {pid}
        while [ -e /proc/{pid} ]; do sleep 0.02; done
        rasterctl wait >/dev/null
        cut -d' ' -f1 /proc/uptime
    """)
    assert_is_sampler(machine.screendump("first"))
    killed, shown = map(float, times.split())
    print(f"back after {shown - killed:.2f} s")
    assert shown - killed < 2


def test_sigstop_ends_in_a_watchdog_restart(machine):
    machine.run("rasterctl clear --wait")
    pid = service(machine, "MainPID")
    machine.run(f"kill -STOP {pid}; while [ -e /proc/{pid} ]; do sleep 0.5; done")
    assert_shows_boot_scene(machine)
    assert "Watchdog timeout" in machine.run("journalctl --unit rasterd")


def test_row_20_the_console_is_back_after_exit_crash_or_sigkill(machine):
    machine.run("systemctl stop rasterd.service")
    console = print_on_console(machine, "first")
    for name in "TERM", "SEGV", "KILL":
        machine.run("rasterctl wait")
        assert_is_sampler(machine.screendump("first"))
        assert machine.run("cat /sys/class/tty/tty0/active") == "tty20"
        machine.run(f"kill -{name} {service(machine, 'MainPID')}; systemctl stop rasterd.service")
        assert_returns_to(machine, "first", console)
    machine.run("/busybox chvt 20")
    with Device(machine, "keyboard") as keyboard, Process(machine, "cat /dev/tty20") as reader:
        keyboard.type("KEY_B", "KEY_ENTER")
        reader.wait_for_log("b\n")
    machine.run("/busybox chvt 1")
