"""Input devices that a seat manager lends."""

import pytest

from vm.guest import Daemon, Device, Process, Subscriber
from vm.machine import eventually

pytestmark = pytest.mark.emulated


def test_devices_are_let_go_while_another_terminal_has_the_seat(machine):
    with Process(machine, "seatd -l info") as manager, Device(machine, "knob") as knob:
        manager.wait_for_log("seatd started")
        with Daemon(machine) as daemon, Subscriber(machine) as client:
            added = f"input device added: {knob.title}\n"
            daemon.wait_for_log(added)
            assert "through seatd" in daemon.log()
            knob.send(KEY_ENTER=1)
            client.expect("key", "down", name="KEY_ENTER")
            try:
                machine.run("/busybox chvt 2")
                client.expect("key", "up", name="KEY_ENTER")
                assert "/dev/input" not in machine.run(f"ls -l /proc/{daemon.pid}/fd")
                knob.send(KEY_ENTER=0, REL_DIAL=1)
            finally:
                machine.run("/busybox chvt 1")
            eventually(lambda: daemon.log().count(added) == 2)
            knob.send(REL_DIAL=2)
            client.expect("axis", name="REL_DIAL", value=2)
