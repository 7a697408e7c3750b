"""Churns a daemon's scene for a long time, and watches what it holds on to."""

import os
from dataclasses import dataclass
from pathlib import Path

from soak.tenant import Tenant, main_scene
from support.daemon import Daemon, wait_until
from support.pictures import assert_alike

SIZE = (160, 120)
TENANTS = 4
BURST = 125


@dataclass
class Sample:
    transactions: int
    connections: int
    kibibytes: int
    descriptors: int


def settled_sample(daemon, watcher, tenants):
    for tenant in tenants:
        tenant.leave()
    wait_until(lambda: watcher.call("stats")["clients"] == 1)
    # A frame later, what the last of them used has been let go.
    for _ in range(2):
        watcher.call("layer.set", wait=True)
    process = Path(f"/proc/{daemon.process.pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    return Sample(
        sum(tenant.transactions for tenant in tenants),
        sum(tenant.connections for tenant in tenants),
        sum(int(status[name].split()[0]) for name in ("RssAnon", "RssShmem")),
        len(os.listdir(process / "fd")),
    )


def fresh_picture(tenants):
    with Daemon(size=SIZE) as daemon:
        client = daemon.connect()
        for name, content in Tenant.FILES.items():
            client.put(name, content)
        client.call("scene.set", scene=main_scene(tenants))
        for tenant in tenants:
            client.call("scene.set", **tenant.layer)
        return client.screenshot()


def soak(transactions, samples, env=None):
    """Yields so many samples, evenly spaced, and then checks the picture."""
    with Daemon(size=SIZE, env=env) as daemon:
        tenants = [Tenant(daemon.path, number) for number in range(TENANTS)]
        watcher = daemon.connect()
        watcher.call("scene.set", scene=main_scene(tenants))
        for _ in range(samples):
            for _ in range(transactions // (samples * TENANTS * BURST)):
                for tenant in tenants:
                    tenant.send(BURST)
                for tenant in tenants:
                    tenant.collect()
            yield settled_sample(daemon, watcher, tenants)
        for tenant in tenants:
            watcher.call("node.update", nodes=tenant.stillness())
        picture = watcher.screenshot()
    assert len({tuple(pixel) for row in picture for pixel in row}) > 100, "the picture is blank"
    assert_alike(picture, fresh_picture(tenants))


def assert_level(samples, slack_kibibytes):
    """The last quarter holds no more than the second did. The first fills the caches."""
    quarter = len(samples) // 4
    early, late = samples[quarter : 2 * quarter], samples[-quarter:]
    assert min(each.descriptors for each in late) <= max(each.descriptors for each in early), samples
    growth = min(each.kibibytes for each in late) - max(each.kibibytes for each in early)
    assert growth <= slack_kibibytes, samples
