"""`make install` and `make uninstall`, and that what is installed works."""

import json
import re
import site
import sys

import pytest
from PIL import Image

from support.daemon import Daemon, running, wait_until
from support.pictures import assert_alike, read_picture
from support.programs import BUILD_NAME, ROOT, execute, make, run

pytest_plugins = ["support.daemon"]

CLIENT = r"""
#include <rasterd.h>

int main(int argc, char **argv) {
    struct rasterd *daemon = rasterd_connect(argv[argc - 1], NULL);
    const char *params = "{\"scene\": {\"background\": \"navy\"}}";
    return !daemon || !rasterd_call(daemon, "scene.set", params, NULL, NULL);
}
"""

TEXTURED_WALL = {
    "textures": {"paint": {"src": "paint.png"}},
    "materials": {"wall": {"texture": "paint", "lighting": "none"}},
    "meshes": {"wall": {"positions": [-9, -9, -1, 9, -9, -1, 0, 9, -1], "uvs": [0, 0, 1, 0, 0, 1]}},
    "children": [
        {
            "type": "view3d",
            "children": [{"type": "camera"}, {"type": "mesh", "mesh": "wall", "material": "wall"}],
        }
    ],
}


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
    assert files_under(prefix) == {
        *(f"{package}/{name}" for name in modules),
        "bin/rasterctl",
        "bin/rasterd",
        "bin/rasterd-decode",
        "bin/rasterd-decode-model",
        "bin/rasterd-preview",
        "include/rasterd.h",
        "lib/librasterd.so",
        "lib/librasterd.so.0",
        f"lib/librasterd.so.{version}",
        "lib/pkgconfig/rasterd.pc",
        "lib/systemd/system/rasterd.service",
        "lib/systemd/system/rasterd.socket",
        "lib/sysusers.d/rasterd.conf",
        "lib/tmpfiles.d/rasterd.conf",
        "share/man/man1/rasterctl.1",
        "share/man/man1/rasterd.1",
        "share/man/man1/rasterd-preview.1",
    }
    for path in prefix.rglob("*"):
        assert path.stat().st_mode & 0o777 == (0o755 if path.is_dir() or path.parent.name == "bin" else 0o644)


def test_the_service_starts_the_installed_daemon(prefix):
    assert (
        f"\nExecStart={prefix}/bin/rasterd\n" in (prefix / "lib/systemd/system/rasterd.service").read_text()
    )


def test_the_installed_programs_show_a_textured_scene(prefix, tmp_path):
    Image.new("RGB", (2, 2), (10, 120, 230)).save(tmp_path / "paint.png")
    (tmp_path / "scene.json").write_text(json.dumps(TEXTURED_WALL))
    # The launcher drops the path of the daemon in the build folder.
    with Daemon(launcher=["sh", "-c", 'shift && exec "$0" "$@"', prefix / "bin/rasterd"]) as daemon:
        rasterctl = [prefix / "bin/rasterctl", "--socket", daemon.path]
        execute(*rasterctl, "show", "scene.json", cwd=tmp_path)
        execute(*rasterctl, "screenshot", "-o", "screen.png", cwd=tmp_path)
    assert_alike(read_picture(tmp_path / "screen.png"), [10, 120, 230])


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
    assert set(symbols.stdout.split()) == {"RASTERD_0.1", *(f"{name}@@RASTERD_0.1" for name in declared)}


def test_uninstall_removes_only_what_was_installed(tmp_path):
    stage = tmp_path / "a stage"
    settings = [f"BUILD={BUILD_NAME}", "PREFIX=/usr", "LIBDIR=/usr/lib64", f"DESTDIR={stage}"]
    make("install", *settings)
    assert {"usr/lib64/librasterd.so", "usr/lib/systemd/system/rasterd.socket"} <= files_under(stage)
    (stage / "usr/bin/other").touch()
    make("uninstall", *settings)
    assert files_under(stage) == {"usr/bin/other"}
