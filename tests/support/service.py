"""Standing where the service manager does."""

import signal

from support.daemon import wait_until
from support.programs import run


def status(daemon):
    """The last status line that it sent."""
    lines = [line.removeprefix("STATUS=") for line in daemon.notices if line.startswith("STATUS=")]
    return lines[-1] if lines else ""


def reload(daemon):
    """Returns the status line once the reload is over."""
    count = daemon.notices.count("READY=1")
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: daemon.notices.count("READY=1") > count)
    return status(daemon)


def control(daemon, *arguments, **options):
    return run("rasterctl", "--socket", daemon.path, *arguments, **options)
