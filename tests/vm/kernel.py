"""Debian's kernel, with two drivers built here, in the cache. Nothing is installed on the host."""

import fcntl
import re
import shutil
import tempfile
from pathlib import Path

from support.programs import CACHE, execute, make


def dependency(package, prefix):
    return re.search(
        rf"Depends: ({prefix}\S*)", execute("apt-cache", "depends", package, env={"LC_ALL": "C"}).stdout
    )[1]


def unpack_packages(folder, *packages):
    execute("apt-get", "download", *packages, cwd=folder, timeout=900)
    for archive in folder.glob("*.deb"):
        execute("dpkg-deb", "--extract", archive, folder)


def offer_damage_clips(path):
    """The driver obeys them, but it has offered them to programs only since after Linux 6.1."""
    text, last_step = path.read_text(), "drm_plane_helper_add(plane, funcs);"
    if "drm_plane_enable_fb_damage_clips" not in text:
        path.write_text(text.replace(last_step, f"{last_step} drm_plane_enable_fb_damage_clips(plane);"))


def build_drivers(folder, release):
    """In QEMU, only vkms has a real vblank, and none of Debian's drivers offers damage clips."""
    headers = f"linux-headers-{release}"
    version = re.search(r"^Version: (\S+)", execute("apt-cache", "show", headers).stdout, re.MULTILINE)[1]
    kbuild = dependency(headers, "linux-kbuild-")
    source = "linux-source-" + ".".join(release.split(".")[:2])
    packages = [headers, dependency(headers, "linux-headers-"), kbuild, source]
    unpack_packages(folder, *(f"{package}={version}" for package in packages))

    sources = folder / "usr/src"
    drivers = [f"{source}/drivers/gpu/drm/{name}" for name in ("virtio", "vkms")]
    execute(
        "tar", "--extract", "--occurrence", "--file", f"{source}.tar.xz", *drivers, cwd=sources, timeout=900
    )
    offer_damage_clips(sources / drivers[0] / "virtgpu_plane.c")
    makefile = sources / headers / "Makefile"
    makefile.write_text(makefile.read_text().replace("/usr/src/", f"{sources}/"))
    # virtio-gpu looks for its trace points two folders above an include path.
    settings = [
        "CONFIG_DRM_VKMS=m",
        "CONFIG_DEBUG_INFO_BTF_MODULES=",
        f"KCFLAGS=-g0 -I{sources / source}/drivers/gpu",
    ]
    for driver in drivers:
        make(f"M={sources / driver}", *settings, "modules", cwd=sources / headers)
    return [next((sources / driver).glob("*.ko")) for driver in drivers]


def prepare(folder, release):
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        scratch = Path(name)
        unpack_packages(scratch, f"linux-image-{release}")
        result = scratch / "result"
        modules = result / "lib/modules" / release
        modules.parent.mkdir(parents=True)
        next(scratch.glob(f"**/lib/modules/{release}/kernel")).parent.rename(modules)
        (scratch / f"boot/vmlinuz-{release}").rename(result / "vmlinuz")
        next(modules.glob("**/virtio-gpu.ko*")).unlink()
        for driver in build_drivers(scratch, release):
            shutil.copy(driver, modules)
        execute("/sbin/depmod", "--basedir", result, release)
        result.rename(folder)


class Kernel:
    def __init__(self):
        self.release = dependency("linux-image-amd64", "linux-image-").removeprefix("linux-image-")
        self.folder = CACHE / f"linux-{self.release}+vkms+virtio"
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
