"""The program: its options, socket file and exit."""

import json
import os
import signal
import socket
import stat
import tempfile
from pathlib import Path

import pytest

from support.daemon import Daemon, colour, png, textured, wait_until
from support.programs import run, run_failing

pytest_plugins = ["support.daemon"]


@pytest.fixture
def folder():
    """Its path is short enough for a socket."""
    with tempfile.TemporaryDirectory(prefix="rasterd-") as name:
        yield Path(name)


def fail_to_start(folder, *arguments, **options):
    return run_failing("rasterd", "--socket", folder / "s", "--headless", "8x8", *arguments, **options)


def test_help_and_version():
    text = run("rasterd", "--help").stdout
    assert all(
        f"--{name} " in text for name in ("socket", "headless", "scene", "assets", "state", "config", "check")
    )
    assert run("rasterd", "--version").stdout.split() == [
        "rasterd",
        run("rasterctl", "--version").stdout.split()[1],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--colour"], "unknown option --colour; see rasterd --help"),
        (["scene\n.json"], "unknown argument scene?.json; see rasterd --help"),
        (["--scene"], "--scene needs a value; see rasterd --help"),
        (["--headless", "0x8"], "--headless 0x8: expected WIDTHxHEIGHT, each from 1 to 8192"),
        (["--assets", "none"], "cannot use the asset folder none: No such file or directory"),
        (["--config", "none"], "cannot read none: No such file or directory"),
        (["--config", "."], "cannot read .: Is a directory"),
        (["--socket", "none/s"], "cannot listen on none/s: No such file or directory"),
        (["--socket", "s" * 108], f'cannot listen on "{"s" * 108}": a socket\'s path has 1 to 107 bytes'),
    ],
)
def test_a_bad_option_gets_one_line(folder, arguments, message):
    assert fail_to_start(folder, *arguments, cwd=folder) == f"rasterd: {message}"
    assert os.listdir(folder) == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly(daemon, number):
    client = daemon.connect()
    client.put("unused", b"bytes")
    daemon.stop(number)
    assert client.reply() is None
    assert not daemon.path.exists()
    wait_until(lambda: "STOPPING=1" in daemon.notices)
    assert daemon.log() == f"rasterd: info: listening on {daemon.path}\n"


@pytest.mark.parametrize("mask", [0, 0o077])
def test_the_socket_is_for_its_owner_and_group(mask):
    with Daemon(umask=mask) as daemon:
        assert stat.filemode(daemon.path.stat().st_mode) == "srw-rw----"


def test_a_live_socket_is_kept_and_a_stale_one_replaced(folder):
    first = Daemon(path=folder / "s")
    try:
        assert (
            fail_to_start(folder)
            == f"rasterd: cannot listen on {folder}/s: another daemon is listening there"
        )
        assert first.connect().call("stats")["revision"] == 0
    finally:
        first.discard()
    assert (folder / "s").exists()
    with Daemon(path=folder / "s") as second:
        assert second.connect().call("stats")["revision"] == 0


def test_a_file_in_the_sockets_place_is_kept(folder):
    (folder / "s").write_text("precious")
    assert fail_to_start(folder) == f"rasterd: cannot listen on {folder}/s: it exists and is not a socket"
    assert (folder / "s").read_text() == "precious"


def test_exit_leaves_a_successors_socket_alone(daemon):
    daemon.path.unlink()
    with Daemon(path=daemon.path) as successor:
        daemon.stop()
        assert successor.connect().call("stats")["clients"] == 1


@pytest.mark.parametrize(("variable", "name"), [("{}/chosen", "chosen"), ("", "rasterd.sock")])
def test_both_ends_agree_on_the_default_socket(folder, variable, name):
    env = {"XDG_RUNTIME_DIR": folder, "RASTERD_SOCKET": variable.format(folder)}
    with Daemon(path=folder / name, pass_socket=False, env=env) as daemon:
        assert os.listdir(folder) == [name]
        daemon.connect().call("scene.set", scene={})
        run("rasterctl", "screenshot", "-o", folder / "out.png", env=env)


def test_socket_activation(folder):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "passed"))
        listener.listen()
        launcher = ["sh", "-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&0 </dev/null', "sh"]
        with Daemon(
            "--socket",
            folder / "own",
            path=folder / "passed",
            pass_socket=False,
            launcher=launcher,
            stdin=listener,
        ) as daemon:
            assert daemon.connect().call("stats")["clients"] == 1
    assert os.listdir(folder) == ["passed"]


def test_headless_opens_no_devices(daemon):
    opened = [
        os.readlink(link) for link in Path(f"/proc/{daemon.process.pid}/fd").iterdir() if int(link.name) > 2
    ]
    assert [name for name in opened if name.startswith("/dev/")] == []
    assert "input" not in daemon.log()


def test_the_boot_scenes_folder_is_the_asset_folder_unless_one_is_given(folder):
    (folder / "other").mkdir()
    (folder / "a.png").write_bytes(png("red"))
    (folder / "other/a.png").write_bytes(png("blue"))
    (folder / "boot.json").write_text("// shown at boot\n" + json.dumps(textured("a.png")))
    for arguments, expected in ([], (255, 0, 0)), (["--assets", "other"], (0, 0, 255)):
        with Daemon("--scene", "boot.json", *arguments, cwd=folder) as daemon:
            client = daemon.connect()
            assert colour(client.screenshot()) == expected
            client.call("scene.set", scene=textured("a.png"))
            assert colour(client.screenshot()) == expected


def test_a_bad_boot_scene_is_named(folder):
    (folder / "boot.json").write_text('{"backgrund": "red"}')
    message = fail_to_start(folder, "--scene", folder / "boot.json")
    assert message.startswith(f"rasterd: {folder}/boot.json:1: backgrund: ")
    assert os.listdir(folder) == ["boot.json"]
