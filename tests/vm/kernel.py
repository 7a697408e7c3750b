"""Debian's kernel, with vkms added, unpacked into the cache. Nothing is installed on the host."""

import fcntl
import re
import shutil
import tempfile
from pathlib import Path

from support.programs import CACHE, execute


def dependency(package, prefix):
    return re.search(
        rf"Depends: ({prefix}\S*)", execute("apt-cache", "depends", package, env={"LC_ALL": "C"}).stdout
    )[1]


def unpack_packages(folder, *packages):
    execute("apt-get", "download", *packages, cwd=folder, timeout=900)
    for archive in folder.glob("*.deb"):
        execute("dpkg-deb", "--extract", archive, folder)


def build_vkms(folder, release):
    """Debian leaves vkms out, and no other driver that runs in QEMU has a real vblank."""
    headers = f"linux-headers-{release}"
    version = re.search(r"^Version: (\S+)", execute("apt-cache", "show", headers).stdout, re.MULTILINE)[1]
    kbuild = dependency(headers, "linux-kbuild-")
    source = "linux-source-" + ".".join(release.split(".")[:2])
    packages = [headers, dependency(headers, "linux-headers-"), kbuild, source]
    unpack_packages(folder, *(f"{package}={version}" for package in packages))

    sources = folder / "usr/src"
    driver = f"{source}/drivers/gpu/drm/vkms"
    execute(
        "tar", "--extract", "--occurrence", "--file", f"{source}.tar.xz", driver, cwd=sources, timeout=900
    )
    makefile = sources / headers / "Makefile"
    makefile.write_text(makefile.read_text().replace("/usr/src/", f"{sources}/"))
    settings = [f"M={sources / driver}", "CONFIG_DRM_VKMS=m", "CONFIG_DEBUG_INFO_BTF_MODULES="]
    execute("make", "-C", sources / headers, *settings, "modules", timeout=900)
    return sources / driver / "vkms.ko"


def prepare(folder, release):
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        scratch = Path(name)
        unpack_packages(scratch, f"linux-image-{release}")
        result = scratch / "result"
        modules = result / "lib/modules" / release
        modules.parent.mkdir(parents=True)
        next(scratch.glob(f"**/lib/modules/{release}/kernel")).parent.rename(modules)
        (scratch / f"boot/vmlinuz-{release}").rename(result / "vmlinuz")
        shutil.copy(build_vkms(scratch, release), modules)
        execute("/sbin/depmod", "--basedir", result, release)
        result.rename(folder)


class Kernel:
    def __init__(self):
        self.release = dependency("linux-image-amd64", "linux-image-").removeprefix("linux-image-")
        self.folder = CACHE / f"linux-{self.release}"
        self.image = self.folder / "vmlinuz"
        CACHE.mkdir(parents=True, exist_ok=True)
        with open(CACHE / "linux.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.folder.exists():
                prepare(self.folder, self.release)

    def module_files(self, *names):
        """The files of these modules and of those that they need, in the order to load them."""
        options = ["--dirname", self.folder, "--set-version", self.release, "--config", "/dev/null"]
        plan = execute("/sbin/modprobe", *options, "--show-depends", "--all", *names).stdout
        return [Path(path) for path in dict.fromkeys(re.findall(r"^insmod (.*\S)", plan, re.MULTILINE))]
