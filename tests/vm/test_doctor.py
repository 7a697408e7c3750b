"""`rasterctl doctor` on a real kernel."""

import json

import pytest

from vm.guest import SOCKET, Daemon, Device, disconnected
from vm.machine import eventually

pytestmark = pytest.mark.emulated
AS_STRANGER = "setpriv --reuid 1000 --regid 1000 --clear-groups"


def examine(machine, options="", launcher=""):
    """Each finding as "level: text", and the advice."""
    result = machine.attempt(f"{launcher} rasterctl doctor --json {options} 2>/dev/null")
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    lines = [f"{note['level']}: {note['text']}" for note in report["findings"]]
    return "\n".join(lines), "\n".join(report["advice"])


def test_with_no_daemon_it_lists_what_there_is(machine):
    machine.write("bad.conf", "[output]\nmode = big\n")
    with Device(machine, "touchscreen") as device:
        findings, advice = examine(machine, "--config bad.conf")
    assert f"problem: no daemon is listening on {SOCKET}" in findings
    assert "bad.conf:2: mode:" in findings
    assert "ok: Virtual-1 is connected, and gets 1280x720" in findings
    assert f'"{device.title}": touch' in findings
    assert "systemctl enable --now rasterd" in advice


def test_with_a_daemon_it_finds_each_fault_in_turn(machine):
    machine.write("red.json", '{"background": "red"}')
    with Daemon(machine):
        machine.run("rasterctl show red.json")
        assert examine(machine)[1] == ""
        machine.run(f"chgrp input {SOCKET}")
        findings, advice = examine(machine, launcher=AS_STRANGER)
        assert f"problem: you may not use {SOCKET}" in findings
        assert "usermod -aG input" in advice
        findings, _ = examine(machine, "--socket /run/other.sock")
        assert "problem: /dev/dri/card0 is held by" in findings
        with disconnected(machine, "card0", "card1"):
            machine.run("udevadm trigger --subsystem-match=drm")
            eventually(lambda: "no screen connected" in examine(machine)[1])
