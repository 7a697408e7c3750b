"""`make install` and `make uninstall`, and that what is installed works."""

import os
import re
import site
import sys

import pytest

from bench import startup
from support.daemon import Daemon, running, wait_until
from support.pictures import assert_alike, read_picture
from support.programs import BUILD_NAME, ROOT, execute, make, run
from support.sampler import SAMPLER_SIZE, assert_is_sampler, write_sampler

pytest_plugins = ["support.daemon"]
pytestmark = pytest.mark.installs

CLIENT = r"""
#include <rasterd.h>

int main(int argc, char **argv) {
    struct rasterd *daemon = rasterd_connect(argv[argc - 1], NULL);
    const char *params = "{\"scene\": {\"background\": \"navy\"}}";
    return !daemon || !rasterd_call(daemon, "scene.set", params, NULL, NULL);
}
"""


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged and then moved into place, as a package is."""
    folder = tmp_path_factory.mktemp("install")
    prefix, stage = folder / "prefix", folder / "stage"
    make("install", f"BUILD={BUILD_NAME}", f"PREFIX={prefix}", f"DESTDIR={stage}", umask=0o077)
    assert not prefix.exists()
    (stage / prefix.relative_to("/")).rename(prefix)
    assert not files_under(stage)
    return prefix


def test_everything_is_installed_for_everyone(prefix):
    version = run("rasterctl", "--version").stdout.split()[-1]
    package = "lib/python{}.{}/site-packages/rasterd".format(*sys.version_info)
    modules = [path.name for path in (ROOT / "src/python/rasterd").iterdir() if path.is_file()]
    manual = [
        ROOT / "README.md",
        ROOT / "CHANGELOG.md",
        *ROOT.glob("docs/**/*.*"),
        *ROOT.glob("examples/**/*"),
    ]
    manual = [path for path in manual if path.is_file() and path.suffix not in (".scd", ".pyc")]
    assert files_under(prefix) == {
        *(f"share/doc/rasterd/{path.relative_to(ROOT)}" for path in manual),
        *(
            f"share/bash-completion/completions/{name}"
            for name in ("rasterctl", "rasterd", "rasterd-preview")
        ),
        *(f"share/man/man{page.stem[-1]}/{page.stem}" for page in ROOT.glob("docs/*.scd")),
        "share/zsh/site-functions/_rasterd",
        *(f"{package}/{name}" for name in modules),
        "bin/rasterctl",
        "bin/rasterctl-local",
        "bin/rasterd",
        "bin/rasterd-decode",
        "bin/rasterd-decode-model",
        "bin/rasterd-preview",
        "etc/rasterd/rasterd.conf",
        "include/rasterd.h",
        "lib/librasterd.so",
        "lib/librasterd.so.0",
        f"lib/librasterd.so.{version}",
        "lib/pkgconfig/rasterd.pc",
        "lib/systemd/system/rasterd.service",
        "lib/systemd/system/rasterd.socket",
        "lib/sysusers.d/rasterd.conf",
        "lib/tmpfiles.d/rasterd.conf",
        "lib/udev/rules.d/70-rasterd.rules",
        "share/man/man1/rasterctl-local.1",
        "share/man/man1/rasterd-decode-model.1",
    }
    for path in prefix.rglob("*"):
        is_script = "examples" in path.parts and os.access(
            ROOT.joinpath(*path.relative_to(prefix).parts[3:]), os.X_OK
        )
        runs = path.is_dir() or path.parent.name == "bin" or is_script
        assert path.stat().st_mode & 0o777 == (0o755 if runs else 0o644), path


def test_the_service_starts_the_installed_daemon(prefix):
    unit = (prefix / "lib/systemd/system/rasterd.service").read_text()
    assert f"\nExecStart={prefix}/bin/rasterd --lenient --config {prefix}/etc/rasterd/rasterd.conf\n" in unit


def test_the_installed_programs_show_shapes_text_images_and_models(prefix, tmp_path):
    scene = write_sampler(tmp_path)
    with Daemon(program=prefix / "bin/rasterd", size=SAMPLER_SIZE) as daemon:
        rasterctl = [prefix / "bin/rasterctl", "--socket", daemon.path]
        execute(*rasterctl, "show", scene, cwd=tmp_path)
        execute(*rasterctl, "screenshot", "-o", "screen.png", cwd=tmp_path)
    assert_is_sampler(read_picture(tmp_path / "screen.png"))


def test_a_changed_config_outlasts_installing_and_uninstalling(tmp_path):
    config = tmp_path / "etc/rasterd/rasterd.conf"
    config.parent.mkdir(parents=True)
    config.write_text("[display]\n")
    for target in ("install", "uninstall"):
        make(target, f"BUILD={BUILD_NAME}", f"DESTDIR={tmp_path}")
        assert config.read_text() == "[display]\n"


def test_a_client_builds_with_pkg_config(prefix, tmp_path):
    search = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}
    flags = execute("pkg-config", "--cflags", "--libs", "rasterd", env=search).stdout.split()
    client = tmp_path / "client"
    execute("cc", "-std=c99", "-Wpedantic", "-Werror", "-xc", "-", "-o", client, *flags, input=CLIENT)
    assert "[librasterd.so.0]" in execute("readelf", "--dynamic", client).stdout
    with Daemon() as daemon:
        execute(client, daemon.path, env=search)
        assert_alike(daemon.connect().screenshot(), [0, 0, 128])


def test_the_c_example_moves_its_bars_through_a_restart(prefix, tmp_path, socket_path):
    search = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}
    flags = execute("pkg-config", "--cflags", "--libs", "rasterd", env=search).stdout.split()
    execute("cc", ROOT / "examples/c/bars.c", "-o", tmp_path / "bars", *flags, "-lm")
    with (
        Daemon(path=socket_path) as first,
        running(tmp_path / "bars", env=search | {"RASTERD_SOCKET": socket_path}),
    ):
        client = first.connect()
        wait_until(lambda: client.call("stats")["revision"] > 3)
        first.stop()
        with Daemon(path=socket_path) as second:
            client = second.connect()
            wait_until(lambda: client.screenshot()[24, 1].tolist() == [255, 215, 0])


def test_python_finds_the_package_under_the_usual_prefixes(tmp_path):
    for prefix in ("/usr", "/usr/local"):
        stage = tmp_path / prefix.replace("/", "-")
        make("install", f"BUILD={BUILD_NAME}", f"PREFIX={prefix}", f"DESTDIR={stage}")
        (marker,) = stage.rglob("py.typed")
        assert f"/{marker.parents[1].relative_to(stage)}" in site.getsitepackages()


def test_the_library_exports_its_header_and_no_more(prefix):
    symbols = execute("nm", "--dynamic", "--defined-only", "--just-symbols", prefix / "lib/librasterd.so")
    declared = re.findall(r"^\w.*?\b(rasterd_\w+)\(", (ROOT / "include/rasterd.h").read_text(), re.MULTILINE)
    versions = dict.fromkeys(declared, "RASTERD_0.1") | {"rasterd_load_scene": "RASTERD_0.2"}
    assert set(symbols.stdout.split()) == {*versions.values(), *map("@@".join, versions.items())}


def test_uninstall_removes_only_what_was_installed(tmp_path):
    stage = tmp_path / "a stage"
    settings = [f"BUILD={BUILD_NAME}", "PREFIX=/usr", "LIBDIR=/usr/lib64", f"DESTDIR={stage}"]
    make("install", *settings)
    assert {"usr/lib64/librasterd.so", "usr/lib/systemd/system/rasterd.socket"} <= files_under(stage)
    (stage / "usr/bin/other").touch()
    make("uninstall", *settings)
    assert files_under(stage) == {"usr/bin/other"}


def test_the_daemon_idles_in_under_20_mb(socket_path):
    """Here, because this file is not run with sanitizers."""
    assert 1 < startup.start(startup.write_scene(socket_path.parent), idle_seconds=0).rss_mb < 20
