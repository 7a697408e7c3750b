"""What `make install` installs, under systemd as the first process."""

import json
import re

import pytest

from support.fonts import bar_font, font_bytes
from support.pictures import assert_alike, read_picture
from support.programs import BUILD, ROOT, execute
from vm.guest import SOCKET, Device, Process, Subscriber
from vm.machine import SCREENS, Machine, eventually
from vm.scenes import assert_returns_to, assert_shows_scene, print_on_console, write_scene

pytestmark = pytest.mark.emulated


def as_user(groups):
    return f"setpriv --reuid=nobody --regid=nogroup --groups={groups}"


@pytest.fixture(scope="module")
def installed(kernel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("systemd")
    settings = [f"BUILD={BUILD}", "PREFIX=/usr/local", f"DESTDIR={folder}/share/installed"]
    execute("make", "-C", ROOT, "install", "--old-file=all", *settings)
    with Machine(kernel, folder, {"first": SCREENS["first"]}, "systemd") as machine:
        write_scene(machine)
        machine.run("""
            cp /build/tests/vm/uinput /usr/local/bin
            umount /build
            install -m 644 scene.json noise.png /tmp
            modprobe -a bochs evdev uinput
            udevadm settle
            systemctl enable --no-reload --now rasterd.socket
        """)
        yield machine


@pytest.fixture
def machine(installed):
    yield installed
    print(installed.run("systemctl stop rasterd.service; journalctl --unit rasterd"))


def service(machine, name):
    return machine.run(f"systemctl show rasterd.service --value --property {name}")


def show(machine):
    machine.run(f"{as_user('rasterd')} rasterctl show /tmp/scene.json")
    assert_shows_scene(machine, "first", SCREENS["first"])


def test_a_client_starts_the_unprivileged_daemon(machine):
    console = print_on_console(machine, "first")
    assert service(machine, "ActiveState") == "inactive"
    show(machine)
    assert service(machine, "ActiveState") == "active"
    process = f"/proc/{service(machine, 'MainPID')}"
    assert (
        machine.run(f"stat -c %U:%G {process}; readlink {process}/exe")
        == "rasterd:rasterd\n/usr/local/bin/rasterd"
    )
    assert machine.run(f"grep CapEff {process}/status").split() == ["CapEff:", "0" * 16]

    with Device(machine, "keyboard") as keyboard, Subscriber(machine) as client:
        eventually(lambda: keyboard.title in machine.run("journalctl --unit rasterd"))
        keyboard.type("KEY_A")
        client.expect("key", "down", name="KEY_A")
    assert machine.run("cat /sys/class/tty/tty0/active") == "tty20"
    assert "cannot" not in machine.run("journalctl --unit rasterd")

    machine.run("systemctl stop rasterd.service")
    assert service(machine, "Result") == "success"
    assert_returns_to(machine, "first", console)


def test_system_fonts_and_font_files_work_in_the_sandbox(machine):
    (machine.share / "bars.ttf").write_bytes(font_bytes(bar_font()))
    text = {
        "type": "text",
        "text": ["II", {"text": "Gate", "font": "Noto Sans"}],
        "font": "own",
        "font_size": 90,
    }
    machine.write("text.json", json.dumps({"fonts": {"own": {"src": "bars.ttf"}}, "children": [text]}))
    machine.write(
        "fonts.conf",
        """<fontconfig><dir>/etc/fonts/files</dir><cachedir>/var/cache/fontconfig</cachedir>
        <cachedir prefix="xdg">fontconfig</cachedir></fontconfig>""",
    )
    machine.run("""
        install -D -m 644 -t /etc/fonts fonts.conf
        install -D -m 644 -t /etc/fonts/files /usr/share/fonts/truetype/noto/NotoSans-Regular.ttf
        rasterctl show text.json
        rasterctl render text.json -o expected.png --size 1280x720
    """)
    expected = read_picture(machine.share / "expected.png")
    assert expected[:, :180].any() and expected[:, 180:].any()
    assert_alike(machine.screendump("first"), expected)
    assert "cache-" in machine.run("ls /var/cache/rasterd/fontconfig")
    assert "Fontconfig" not in machine.run("journalctl --unit rasterd")


def test_the_socket_is_for_the_group_only(machine):
    assert machine.run(f"stat -c '%U:%G %a' {SOCKET}") == "rasterd:rasterd 660"
    result = machine.attempt(f"{as_user('users')} rasterctl stats")
    assert result.returncode == 1
    assert SOCKET in result.stderr
    assert service(machine, "ActiveState") == "inactive"


def test_daemon_and_console_come_back_after_sigkill(machine):
    console = print_on_console(machine, "first")
    machine.run("systemctl start rasterd.service; systemctl kill --signal KILL rasterd.service")
    eventually(lambda: service(machine, "NRestarts") == "1")
    show(machine)

    machine.run("systemctl kill --signal KILL rasterd.service; systemctl stop rasterd.service")
    assert_returns_to(machine, "first", console)
    machine.run("/busybox chvt 20")
    with Device(machine, "keyboard") as keyboard, Process(machine, "cat /dev/tty20") as reader:
        keyboard.type("KEY_B", "KEY_ENTER")
        reader.wait_for_log("b\n")
    machine.run("/busybox chvt 1")


def test_the_group_may_add_assets(machine):
    assert machine.run("stat -c '%U:%G %a' /var/lib/rasterd/assets") == "root:rasterd 2775"


def test_systemd_finds_the_sandbox_tight(machine):
    unit = machine.share / "installed/usr/local/lib/systemd/system/rasterd.service"
    report = execute("systemd-analyze", "security", "--offline=true", unit).stdout
    assert float(re.search(r"exposure level for rasterd.service: ([\d.]+)", report)[1]) <= 2.0
