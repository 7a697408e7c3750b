"""The configuration file: its spellings, its mistakes, the shipped one, and reloading."""

import os
import pty
import re
import signal

import pytest

from support.daemon import TIMEOUT, Daemon, colour, png, running, textured, wait_until
from support.programs import BUILD, ROOT, run, run_failing
from support.service import control, reload

pytest_plugins = ["support.daemon"]
SHIPPED = (ROOT / "systemd/rasterd.conf").read_text()
KEYS = re.findall(r'^\t\{ "(\w+)", "(\w+)",', (ROOT / "src/rasterd/config/keys.c").read_text(), re.M)
PLAIN = """\
[daemon]
scene = boot #1.json
max_clients = 7
[input]
devices = touch control
[output headless]
rotation = 90
"""
SPELLINGS = {
    "plain": PLAIN,
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n").rstrip(),
    "old mac": "# note\r" + PLAIN.replace("\n", "\r"),
    "spaces": PLAIN.replace("\n", " \t\n\n\t  ").replace("[", "[ ").replace("]", " ]").replace("=", "\t=  "),
    "comments": "# " + "long " * 999 + "\n" + PLAIN.replace("\n", " ; why\n", 3).replace("90", "90 # on end"),
    "long": PLAIN.replace("boot", "./" * 600 + "boot").replace("touch", "touch" + " " * 999),
    "pasted": PLAIN.replace(" ", "\xa0"),
    "quotes": re.sub("= (.*)", r'= "\1"', PLAIN).replace("output headless", 'output "headless"'),
    "colons": PLAIN.replace(" = ", ": ").replace("output ", "output:").replace("touch ", "touch, "),
    "capitals": PLAIN.upper().replace("BOOT #1.JSON", "boot #1.json"),
    "for all outputs": PLAIN.replace("rotation", "[output]\nrotation"),
    "not for this output": "[output]\nrotation = 180\n" + PLAIN,
    "nor afterwards": PLAIN + "[output]\nrotation = 180\n",
}


@pytest.fixture
def config(tmp_path):
    return tmp_path / "rasterd.conf"


def accepted(client):
    return [kind for kind, is_accepted in client.call("info")["devices"].items() if is_accepted]


def size(client):
    output = client.call("stats")["output"]
    return output["width"], output["height"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_file_as_people_save_it(config, spelling):
    config.with_name("boot #1.json").write_text('{"background": "lime"}')
    config.write_bytes(SPELLINGS[spelling].encode())
    with Daemon("--config", config, size=(30, 20)) as daemon:
        client = daemon.connect()
        assert colour(client.screenshot()) == (0, 255, 0)
        assert client.call("info")["limits"]["clients"] == 7
        assert accepted(client) == ["touch", "control"]
        assert size(client) == (20, 30)


def test_the_command_line_wins(config, socket_path):
    config.write_text(f"[daemon]\nsocket = {socket_path}\n[display]\nheadless = 30x20\n")
    for given, expected in (None, (30, 20)), ((8, 6), (8, 6)):
        with Daemon("--config", config, size=given, path=socket_path, pass_socket=False) as daemon:
            assert size(daemon.connect()) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[daemon]\n\n; note\ncolour = red\n", "4: colour: unknown key"),
        ("[daemon]\r\n\r\ncolour = red\r\n", "3: colour: unknown key"),
        ("[deamon]\nsocket = s\n", "2: socket: belongs under [daemon]"),
        ("[daemon]\nsocket = a\nsocket = b\n", "3: socket: already set"),
        ("[daemon]\nsocket =\n", "2: socket: expected a path"),
        ("[daemon]\nmax_clients = many\n", "2: max_clients: expected a number from 1 to 65536"),
        ("[daemon]\nmax_memory = 512\n", "2: max_memory: expected a size with its unit"),
        ("[daemon]\nnonsense\ncolour = red\n", "2: expected [section] or key = value"),
        ("[daemon\n", "1: expected [section] or key = value"),
        ("[daemon]\n[]\nmax_clients = 3\n", "3: max_clients: belongs under [daemon]"),
        ("[display]\nheadless = big\n", "2: headless: expected WIDTHxHEIGHT, each from 1 to 8192"),
        ("[display]\nblank_after = nan\n", "2: blank_after: expected never, or a time"),
        ("[display]\nrotation = 90\n", "2: rotation: belongs under [output NAME]"),
        ("[display DP-1]\n", "1: only an [output] section takes a name"),
        ("[input]\ndevices = touch mouse\n", "2: devices: expected all, none, or some of touch, pointer"),
        ("[input]\ndevices =\n", "2: devices: expected all"),
        ("[input]\ncursor = maybe\n", "2: cursor: expected true or false"),
        ("[input]\n\nkeyboard_layout = elvish\n", '3: no keyboard layout "elvish"'),
        ("[output]\nrotation = 45\n", "2: rotation: expected auto, 0, 90, 180 or 270"),
        ("[output]\nposition = 0,0\n", "2: position: belongs under [output NAME]"),
        ("[output A]\nposition = -1,0\n", "2: position: expected X,Y"),
        ("[output A]\nbrightness = 0.5\n", "2: brightness: expected a whole percentage"),
        ("[output A]\ncalibration = 1,0 0 0 0 1,0 0\n", "2: calibration: expected six numbers"),
        ("[output A]\ncalibration = 0 0 0 0 0 0\n", "2: calibration: this matrix would put every touch"),
        ("[output A]\nmode = 8x8\n[output a]\nmode = 9x9\n", "4: mode: already set"),
        (
            "[output A]\nmode = 8x8\nmodeline = 1 8 8 8 8 8 8 8 8\n",
            "3: modeline: give this or mode, not both",
        ),
        ("[output A B]\n", "1: a section is for one output"),
        ("[output " + "A" * 32 + "]\n", "1: an output's name has at most 31 bytes"),
        ("".join(f"[output {i}]\n" for i in range(16)), "16: at most 15 outputs may have a section"),
        ("[daemon]\n".encode("utf-16").decode("latin-1"), " not UTF-8 text"),
    ],
)
def test_a_mistake_is_refused_with_its_line(config, text, message):
    config.write_bytes(text.encode("latin-1"))
    assert run_failing("rasterd", "--check", "--config", config).startswith(f"rasterd: {config}:{message}")


def test_a_bad_file_at_the_start_has_an_exit_status_of_its_own(config, socket_path):
    config.write_text("[input]\ndevices = tuoch\n")
    result = run("rasterd", "--config", config, "--socket", socket_path, "--headless", "8x8", check=False)
    assert (result.returncode, socket_path.exists()) == (os.EX_CONFIG, False)


@pytest.mark.parametrize(
    "mistake",
    [
        "[input]\ndevcies = touch",
        "[input]\ndevices = all\nkeyboard_layout = elvish",
        "[output]\nmode = 16x16\n[output headless]\nmode = 8x8@",
        "[output headless]\n[output headless-2\nmode = 8x8",
        "[output headless]\noutput headless-2]\nmode = 8x8",
    ],
)
def test_a_lenient_start_keeps_the_picture_and_takes_no_input_until_mended(config, mistake):
    valid = "[daemon]\nscene = boot.json\n[output headless]\nrotation = 90\n"
    config.with_name("boot.json").write_text('{"background": "lime"}')
    config.write_text(f"{mistake}\n{valid}")
    cause = run_failing("rasterd", "--lenient", "--check", "--config", config).removeprefix("rasterd: ")
    warning = f"taking no input until the settings are mended: {cause.strip()}"
    with Daemon("--lenient", "--config", config, size=(30, 20)) as daemon:
        client = daemon.connect()
        assert colour(client.screenshot()) == (0, 255, 0)
        assert (size(client), accepted(client)) == ((16, 16) if "16x16" in mistake else (20, 30), [])
        assert warning in client.call("stats")["status"]
        assert warning in daemon.log()
        assert warning in control(daemon, "doctor", check=False).stdout
        assert "kept the old settings" in reload(daemon)
        config.write_text(f"{valid}[input]\ndevices = touch\n")
        assert ";" not in reload(daemon)
        assert accepted(client) == ["touch"]


def test_a_screen_that_no_input_could_wake_does_not_blank(config):
    config.write_text("[display]\nblank_after = 1\nnonsense\n")
    with Daemon("--lenient", "--config", config) as daemon:
        client = daemon.connect()
        client.call("subscribe", events=["idle"], idle_after=1.1)
        assert client.event()["method"] == "idle"
        assert not client.call("stats")["blanked"]


def test_a_lenient_start_needs_no_file(config):
    with Daemon("--lenient", "--config", config) as daemon:
        client = daemon.connect()
        assert f"cannot read {config}" in client.call("stats")["faults"]["config"]
        assert accepted(client) == []


def test_a_lenient_start_uses_an_asset_folder_that_comes_later(config):
    config.write_text("[daemon]\nassets = late\n[input]\ndevices = touch\n")
    with Daemon("--lenient", "--config", config) as daemon:
        client = daemon.connect()
        assert "cannot use the asset folder" in client.call("stats")["faults"]["config"]
        assert accepted(client) == ["touch"]
        config.with_name("late").mkdir()
        (config.with_name("late") / "red.png").write_bytes(png("red"))
        client.call("scene.set", scene=textured("red.png"))
        assert colour(client.screenshot()) == (255, 0, 0)


@pytest.mark.parametrize("name", ["headless", "HDMI-1"])
def test_the_log_hints_at_a_misnamed_output(config, name):
    config.write_text(f"[output {name}]\nrotation = 90\n")
    with Daemon("--config", config) as daemon:
        daemon.connect().call("wait")
        assert ("no [output NAME] section is for headless" in daemon.log()) == (name != "headless")


def test_the_shipped_file_has_every_key_and_each_is_valid(config, socket_path):
    run("rasterd", "--check", "--socket", socket_path, "--config", ROOT / "systemd/rasterd.conf")
    assert re.findall(r"^[^#\[\n].*", SHIPPED, re.M) == []
    config.write_text(re.sub(r"^#(?=\S)", "", SHIPPED, flags=re.M))
    run("rasterd", "--check", "--socket", socket_path, "--config", config)
    sections = re.findall(r"^\[(\w+)([^\[]*)", config.read_text(), re.M)
    listed = [(section, key) for section, text in sections for key in re.findall(r"^(\w+) =", text, re.M)]
    assert sorted(listed) == sorted(KEYS)


@pytest.mark.parametrize(("page", "mark"), [("configuration.md", "`"), ("rasterd.conf.5.scd", "*")])
def test_the_manual_has_every_key(page, mark):
    text = (ROOT / "docs" / page).read_text()
    assert [key for _, key in KEYS if f"{mark}{key}{mark}" not in text] == []


def test_a_reload_changes_the_settings_and_keeps_the_scene_and_the_clients(config):
    config.write_text("")
    with Daemon("--config", config, size=(30, 20)) as daemon:
        client = daemon.connect()
        client.call("scene.set", scene={"background": "red"})
        config.write_text("[daemon]\nmax_memory = 1.5G\n[input]\ndevices = none\n[output]\nrotation = 270\n")
        reload(daemon)
        assert "RELOADING=1" in daemon.notices
        wait_until(lambda: client.call("wait")["shown"])
        assert (size(client), accepted(client)) == ((20, 30), [])
        assert client.call("stats")["memory"]["limit"] == 1536 << 20
        assert colour(client.screenshot()) == (255, 0, 0)


@pytest.mark.parametrize("text", ["[input]\ndevices = all\ncursor = 7\n", None])
def test_a_bad_reload_leaves_the_old_settings(config, text):
    config.write_text("[input]\ndevices = touch\n")
    with Daemon("--config", config) as daemon:
        config.write_text(text) if text else config.unlink()
        cause = f"{config}:3: cursor: expected true or false" if text else f"cannot read {config}: No such"
        assert f"kept the old settings: {cause}" in reload(daemon)
        assert cause in daemon.log()
        assert accepted(daemon.connect()) == ["touch"]
        config.write_text("[input]\ndevices = pointer\n")
        assert "kept" not in reload(daemon)
        assert accepted(daemon.connect()) == ["pointer"]


def test_a_key_that_needs_a_restart_says_so_and_the_others_apply(config):
    config.write_text("[daemon]\nmax_clients = 5\nstate = first\n")
    with Daemon("--config", config) as daemon:
        config.write_text("[daemon]\nmax_clients = 6\nstate = second\n[input]\ndevices = touch\n")
        for _ in range(2):
            assert reload(daemon).endswith("a restart is needed to change state, max_clients")
        client = daemon.connect()
        info = client.call("info")
        assert (info["limits"]["clients"], info["state"]) == (5, str(config.with_name("first")))
        assert accepted(client) == ["touch"]


def test_with_no_file_a_reload_does_no_harm(daemon):
    reload(daemon)
    assert "nothing to reload" in daemon.log()


def test_it_ends_when_its_terminal_closes(socket_path):
    terminal, device = pty.openpty()
    with running(BUILD / "rasterd", "--socket", socket_path, "--headless", "8x8", stderr=device) as daemon:
        os.close(device)
        wait_until(socket_path.exists)
        os.close(terminal)
        daemon.send_signal(signal.SIGHUP)
        assert daemon.wait(TIMEOUT) == 0
