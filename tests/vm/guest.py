"""Programs that keep running in a guest: the daemon, a subscribed client, and input devices."""

import contextlib
import itertools
import json

from support.daemon import encode, request
from vm.machine import eventually

SOCKET = "/run/rasterd/rasterd.sock"
serial_numbers = itertools.count()

CAPABILITIES = {
    "touchscreen": "INPUT_PROP_DIRECT BTN_TOUCH ABS_X ABS_Y ABS_MT_SLOT ABS_MT_TRACKING_ID"
    " ABS_MT_POSITION_X ABS_MT_POSITION_Y ABS_MT_TOOL_TYPE",
    "mouse": "REL_X REL_Y REL_WHEEL REL_HWHEEL BTN_LEFT BTN_RIGHT",
    "tablet": "ABS_X ABS_Y BTN_LEFT BTN_RIGHT",
    "keyboard": "KEY_LEFTALT KEY_DELETE KEY_ESC KEY_A KEY_B KEY_C KEY_ENTER KEY_LEFTCTRL KEY_LEFTSHIFT KEY_1"
    " KEY_SYSRQ KEY_H",
    "gamepad": "BTN_SOUTH BTN_EAST BTN_START ABS_X ABS_Y",
    "arcade": "BTN_0 BTN_TRIGGER_HAPPY1",
    "encoder": "REL_X",
    "mouse with a dial": "REL_X REL_Y BTN_LEFT REL_DIAL KEY_ENTER",
    "knob": "REL_DIAL KEY_ENTER",
}
AXIS_RANGE = 4096
SYSRQ_HELP = "KEY_LEFTALT", "KEY_SYSRQ", "KEY_H"


class Process:
    """Leaving a `with` block ends it."""

    def __init__(self, machine, command):
        self.machine = machine
        self.name = f"process-{next(serial_numbers)}"
        machine.run(f"""(
            set +e
            {command} &
            echo $! >{self.name}.pid
            wait $!
            echo $? >{self.name}.status
        ) >{self.name}.log 2>&1 &""")
        eventually(lambda: self.note("pid").endswith("\n"))
        self.pid = int(self.note("pid"))

    def note(self, kind):
        return self.machine.read(f"{self.name}.{kind}")

    def log(self):
        return self.note("log")

    def has_ended(self):
        return self.note("status").endswith("\n")

    def wait(self):
        eventually(self.has_ended)
        return int(self.note("status"))

    def wait_for_log(self, text):
        eventually(lambda: text in self.log() or self.has_ended())
        assert text in self.log()

    def stop(self, signal="TERM"):
        if not self.has_ended():
            self.machine.attempt(f"kill -{signal} {self.pid}")
        return self.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Daemon(Process):
    """Is ready once constructed, and must exit cleanly. `launcher` goes before the command."""

    def __init__(self, machine, launcher="", config=""):
        machine.write("rasterd.conf", config)
        super().__init__(machine, f"{launcher} rasterd --socket {SOCKET} --config rasterd.conf")
        eventually(lambda: self.has_ended() or machine.attempt("rasterctl stats").returncode == 0)
        assert not self.has_ended(), self.log()

    def __exit__(self, *_):
        assert self.stop() == 0, self.log()


def stats(machine):
    return json.loads(machine.run("rasterctl stats --json"))


def count_sysrq_help(machine):
    return machine.run("dmesg").count("sysrq: HELP")


@contextlib.contextmanager
def disconnected(machine, *cards):
    def force(status):
        for card in cards:
            machine.run(f"echo {status} | tee /sys/class/drm/{card}-*/status")

    force("off")
    try:
        yield
    finally:
        force("detect")


@contextlib.contextmanager
def only_virtio(machine):
    """It takes damage clips, and uploads nothing else into its copy of each buffer."""
    machine.run("modprobe virtio-gpu")
    try:
        with disconnected(machine, "card0", "card1"):
            yield
    finally:
        machine.run("rmmod virtio-gpu")


@contextlib.contextmanager
def mended(machine):
    """Suspends the fault."""
    machine.run("touch /run/mended")
    try:
        yield
    finally:
        machine.run("rm /run/mended")


def with_fault(fault):
    """A launcher: see faults.c."""
    return f"FAULT={fault} LD_PRELOAD=/build/tests/vm/faults.so"


class Subscriber(Process):
    def __init__(self, machine, events=("touch", "pointer", "key", "axis")):
        machine.write("subscribe.json", encode(request("subscribe", 1, events=events)).decode())
        super().__init__(machine, f"socat -,ignoreeof UNIX-CONNECT:{SOCKET} <subscribe.json")
        self.lines_read = 0
        assert "result" in self.receive()

    def receive(self):
        eventually(lambda: self.log().count("\n") > self.lines_read)
        self.lines_read += 1
        return json.loads(self.log().splitlines()[self.lines_read - 1])

    def expect(self, kind, action=None, **expected):
        """Checks the next event. Positions are compared as whole pixels."""
        event = self.receive()
        params = event["params"]
        actual = {
            key: int(params[key]) if key in ("x", "y") else params[key] for key in expected if key in params
        }
        assert (event["method"], params.get("action"), actual) == (kind, action, expected)


class Device(Process):
    """Is known to udev once constructed."""

    def __init__(self, machine, kind):
        self.fifo = f"/run/device-{next(serial_numbers)}"
        self.title = f"{kind} at {self.fifo}"
        machine.run(f"mkfifo {self.fifo}")
        super().__init__(machine, f"uinput '{self.title}' {CAPABILITIES[kind]} <>{self.fifo}")
        eventually(lambda: machine.run(f"grep -q '{self.title}\"' /proc/bus/input/devices; udevadm settle"))

    def send(self, **values):
        """Sends one report."""
        events = " ".join(f"{code} {value}" for code, value in values.items())
        self.machine.run(f"echo {events} SYN_REPORT 0 >{self.fifo}")

    def type(self, *keys):
        """Presses the keys in turn and lets them go, all at once, so that none has time to repeat."""
        events = [f"{key} {state} SYN_REPORT 0" for state in (1, 0) for key in keys]
        self.machine.run(f"echo {' '.join(events)} >{self.fifo}")


def axis_value(pixel, size):
    """The value of an absolute axis that is in the middle of a pixel."""
    return round((pixel + 0.5) * AXIS_RANGE / size)
