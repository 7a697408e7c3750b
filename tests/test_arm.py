"""The rasterizer on processors other than this one, under qemu-user."""

import io
from dataclasses import dataclass

import pytest

from support.debian import unpacked_packages
from support.pictures import assert_alike, read_picture
from support.programs import BUILD, execute, make, unit_tests

pytestmark = pytest.mark.emulated


@dataclass
class Target:
    architecture: str
    triplet: str
    emulator: str
    cpu: str

    def build(self):
        self.folder = BUILD / self.architecture
        cmocka = unpacked_packages(self.architecture, "libcmocka0", "libcmocka-dev")
        self.libraries = cmocka / "usr/lib" / self.triplet
        make(
            "raster-tests",
            f"BUILD={self.folder}",
            f"CC={self.triplet}-gcc",
            "PACKAGES=",
            f"CPPFLAGS=-isystem {cmocka}/usr/include",
            "CFLAGS=-O2 -Werror",
            f"LDFLAGS=-L{self.libraries}",
        )

    def command(self, program):
        libraries = ["-L", f"/usr/{self.triplet}", "-E", f"LD_LIBRARY_PATH={self.libraries}"]
        return [self.emulator, "-cpu", self.cpu, *libraries, self.folder / program]


TARGETS = [
    Target("arm64", "aarch64-linux-gnu", "qemu-aarch64", "cortex-a53"),
    Target("armhf", "arm-linux-gnueabihf", "qemu-arm", "cortex-a7"),
]


@pytest.fixture(scope="module", params=TARGETS, ids=lambda target: target.architecture)
def target(request):
    request.param.build()
    return request.param


def assert_draws_like_this_machine(command, isa):
    ours = read_picture(io.BytesIO(execute(BUILD / "tests/gallery", text=False).stdout))
    theirs = execute(*command, text=False)
    assert isa in theirs.stderr.decode().splitlines()
    assert ours.std(axis=(0, 1)).min() > 20
    assert_alike(read_picture(io.BytesIO(theirs.stdout)), ours, levels=2)


@pytest.mark.parametrize("program", unit_tests("raster_*") + unit_tests("base_pool"))
def test_program(target, program):
    assert "[  PASSED  ]" in execute(*target.command(program)).stderr


def test_neon_draws_like_this_machine(target):
    assert_draws_like_this_machine(target.command("tests/gallery"), "neon")


@pytest.mark.parametrize(("cpu", "isa"), [("qemu64", "sse2"), ("Penryn", "sse4.1"), ("Haswell", "avx2")])
def test_an_older_x86_gets_the_best_that_it_runs(cpu, isa):
    assert_draws_like_this_machine(["qemu-x86_64", "-cpu", cpu, BUILD / "tests/gallery"], isa)
