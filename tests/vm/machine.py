"""A guest under QEMU's software emulation, which runs shell commands and shows its screens."""

import json
import shutil
import socket
import struct
import subprocess
import time
from pathlib import Path

from support.pictures import read_picture
from support.programs import BUILD, execute

HERE = Path(__file__).parent
PATIENCE_SECONDS = 120  # only a failing test waits this long
BOOT_PATIENCE_SECONDS = 600  # a guest may install packages first
SCREENS = {"first": (1280, 720), "second": (1366, 768)}  # card0 and card1


def eventually(check):
    """Calls `check` until it neither fails an assertion nor returns False."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            assert check() is not False
            return
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.1)


def build_initrd(kernel, folder):
    tree = folder / "initrd"
    (tree / "bin").mkdir(parents=True)
    (tree / "modules").mkdir()
    shutil.copy("/bin/busybox", tree / "bin")
    shutil.copy(HERE / "init.sh", tree / "init")
    shutil.copy(HERE / "agent.sh", tree)
    modules = kernel.module_files("virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay")
    for order, module in enumerate(modules):
        shutil.copy(module, tree / "modules" / f"{order:02}-{module.name}")
    execute("sh", "-c", "find . | busybox cpio -o -H newc >../initrd.cpio", cwd=tree)
    return folder / "initrd.cpio"


def export(tag, path, access="readonly=on"):
    path = str(path).replace(",", ",,")
    return ["-virtfs", f"local,security_model=none,multidevs=remap,mount_tag={tag},path={path},{access}"]


class Channel:
    """Lines of text to and from one of QEMU's character devices."""

    def __init__(self):
        self.ours, self.theirs = socket.socketpair()
        self.ours.settimeout(PATIENCE_SECONDS)
        self.lines = self.ours.makefile()

    def options(self, name):
        return ["-chardev", f"socket,id={name},fd={self.theirs.fileno()}"]

    def send(self, line):
        self.ours.sendall(f"{line}\n".encode())

    def close(self):
        self.lines.close()
        self.ours.close()


class Machine:
    """`screens` maps a name to the size of a bochs card. `share` is the guest's working folder, /share."""

    def __init__(self, kernel, folder, screens=None, boot_options="", qemu_options=()):
        self.share = folder / "share"
        self.share.mkdir(exist_ok=True)
        self.log = folder / "console.log"
        self.log.touch()
        self.agent, self.monitor = Channel(), Channel()
        command = [
            *["qemu-system-x86_64", "-accel", "tcg", "-cpu", "max", "-m", "1024"],
            *["-nodefaults", "-display", "none", "-no-reboot"],
            *["-kernel", kernel.image, "-initrd", build_initrd(kernel, folder), "-serial", "stdio"],
            *[
                "-append",
                f"console=ttyS0 quiet panic=-1 mitigations=off vt.global_cursor_default=0 {boot_options}",
            ],
            *export("usr", "/usr"),
            *export("modules", kernel.folder / "lib/modules"),
            *export("build", BUILD),
            *export("share", self.share, "readonly=off"),
            *self.agent.options("agent"),
            *["-device", "virtio-serial-pci", "-device", "virtserialport,chardev=agent,nr=1"],
            *self.monitor.options("monitor"),
            *["-mon", "chardev=monitor,mode=control"],
            *qemu_options,
        ]
        for name, (width, height) in (screens or {}).items():
            command += ["-device", f"bochs-display,id={name},xres={width},yres={height}"]
        with self.log.open("w") as log, self.agent.theirs as agent, self.monitor.theirs as monitor:
            self.qemu = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[agent.fileno(), monitor.fileno()],
            )

    def __enter__(self):
        try:
            self.agent.ours.settimeout(BOOT_PATIENCE_SECONDS)
            self.receive(self.agent)
            self.agent.ours.settimeout(PATIENCE_SECONDS)
            self.control("qmp_capabilities")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.qemu.kill()
        self.qemu.wait()
        self.agent.close()
        self.monitor.close()

    def receive(self, channel):
        try:
            line = channel.lines.readline()
        except OSError:
            line = ""
        assert line, f"the guest did not answer; its console:\n{self.log.read_text(errors='replace')}"
        return line

    def control(self, command, **arguments):
        self.monitor.send(json.dumps({"execute": command, "arguments": arguments}))
        while "return" not in (reply := json.loads(self.receive(self.monitor))):
            assert "error" not in reply, reply

    def attempt(self, script):
        """Runs a shell script as root, up to the first command that fails."""
        self.write("job.sh", script)
        self.agent.send("run")
        status = int(self.receive(self.agent))
        return subprocess.CompletedProcess(script, status, self.read("job.out"), self.read("job.err"))

    def run(self, script):
        """Returns the output of a script that must succeed."""
        result = self.attempt(script)
        assert result.returncode == 0, f"{script}\ngave {result.returncode}\n{result.stdout}{result.stderr}"
        return result.stdout.strip()

    def write(self, name, text):
        (self.share / name).write_text(text)

    def read(self, name):
        path = self.share / name
        return path.read_text() if path.exists() else ""

    def plug_virtio(self, width, height):
        """Gives the virtio card a screen of this size, or none for 0x0, by resizing it over VNC."""
        with socket.socket(socket.AF_UNIX) as viewer, viewer.makefile("rb") as replies:
            viewer.settimeout(PATIENCE_SECONDS)
            viewer.connect(str(self.share.parent / "vnc"))
            # The version, no authentication and a shared desktop, each after the server's turn.
            for length, answer in (12, b"RFB 003.008\n"), (2, b"\1"), (4, b"\1"):
                replies.read(length)
                viewer.sendall(answer)
            replies.read(struct.unpack(">20xI", replies.read(24))[0])
            viewer.sendall(struct.pack(">BxHi", 2, 1, -308))  # SetEncodings: ExtendedDesktopSize
            viewer.sendall(struct.pack(">BxHHBx8xHH4x", 251, width, height, 1, width, height))
            while struct.unpack(">4xH30x", replies.read(36))[0] != 1:  # until the answer to SetDesktopSize
                pass

    def screendump(self, screen):
        path = self.share / "screen.png"  # QEMU 7.2 writes a sheared PPM unless the width is a multiple of 4
        self.control("screendump", filename=str(path), device=screen, format="png")
        return read_picture(path)
