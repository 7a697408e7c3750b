"""Boot scenes: saving them, starting with them, and what a broken one does."""

import collections
import json
import os
import re
import resource
import stat

import pytest

from support.daemon import Daemon, colour, png, textured, wait_until
from support.model_files import Gltf, quadrants_png
from support.programs import BUILD, execute, run
from support.service import control, status

pytest_plugins = ["support.daemon"]
RED, LIME, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
NOTICE = (0x20, 0x30, 0x40)


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def daemon(state):
    with Daemon("--state", state) as daemon:
        yield daemon


def write_scene(folder, fill):
    (folder / f"{fill}.png").write_bytes(png(fill))
    (folder / f"{fill}.json").write_text(json.dumps(textured(f"{fill}.png")))
    return folder / f"{fill}.json"


def boot(state, *arguments, **options):
    with Daemon("--state", state, *arguments, **options) as daemon:
        return daemon.connect().screenshot()


def test_a_scene_is_saved_with_its_files_wherever_they_are(daemon, state, tmp_path):
    (tmp_path / "work/scene").mkdir(parents=True)
    gltf = Gltf()
    gltf.node(gltf.square(gltf.unlit(texture={"index": gltf.texture(uri="../skin.png")})))
    files = {
        "work/scene/thing.glb": gltf.glb(),
        "work/skin.png": quadrants_png(),
        "work/above é.png": png("red"),
        "far.png": png("blue"),
    }
    images = [
        {"type": "image", "src": src, "position": [8 * i, 0], "size": [4, 4]}
        for i, src in enumerate(["../above é.png", str(tmp_path / "far.png")])
    ]
    view = {"type": "view3d", "children": [{"type": "model", "src": "thing.glb"}]}
    files["work/scene/a.json"] = json.dumps({"children": [view, *images]}).encode()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert control(daemon, "show", "--persist", tmp_path / "work/scene/a.json").stderr == ""
    shown = daemon.connect().screenshot()
    assert (tuple(shown[1, 1]), tuple(shown[1, 9])) == (RED, BLUE)
    assert (shown == LIME).all(axis=2).any()
    for name in files:
        (tmp_path / name).unlink()
    assert (boot(state) == shown).all()


def test_a_new_one_replaces_the_old_and_a_refused_one_does_not(daemon, state, tmp_path):
    control(daemon, "show", "--persist", write_scene(tmp_path, "red"))
    control(daemon, "show", "--persist", write_scene(tmp_path, "lime").with_suffix(".png"))
    (tmp_path / "bad.json").write_text('{"backgrund": "blue"}')
    assert "backgrund" in control(daemon, "show", "--persist", tmp_path / "bad.json", check=False).stderr
    control(daemon, "show", write_scene(tmp_path, "blue"))
    assert os.listdir(state) == ["main.scene"]
    assert colour(boot(state, size=(8, 8))) == LIME


def test_a_full_disk_leaves_the_old_one(daemon, state, tmp_path):
    control(daemon, "show", "--persist", write_scene(tmp_path, "red"))
    result = control(
        daemon,
        *("show", "--persist", write_scene(tmp_path, "lime")),
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
    )
    assert (result.returncode, os.listdir(state)) == (1, ["main.scene"])
    assert f"cannot change the boot scene in {state}: File too large" in result.stderr
    assert colour(boot(state)) == RED


def test_a_cut_at_any_step_leaves_the_old_one_or_the_new_one(daemon, state, tmp_path):
    def save(scene, *tracing):
        paths = [f"-P{state / name}" for name in ("", ".draft", "main.scene")]
        command = BUILD / "rasterctl", "--socket", daemon.path, "show", "--persist", scene
        trace = "strace", "-o", tmp_path / "trace", *paths, *tracing
        result = execute(*trace, *command, check=False, env={"ASAN_OPTIONS": "detect_leaks=0"})
        return result.returncode, (state / "main.scene").read_bytes()

    scenes = write_scene(tmp_path, "red"), write_scene(tmp_path, "lime")
    with open(tmp_path / "lime.png", "ab") as image:
        image.write(bytes(10000))  # so that it takes several writes
    (_, old), (_, new) = map(save, scenes)
    steps = re.findall(r"^(\w+)\(", (tmp_path / "trace").read_text(), re.M)
    # What a power cut loses is what has not been synced.
    assert re.search(r"(write )+fsync renameat2? fsync (?!.*write)", " ".join(steps))
    outcomes = []
    counts = collections.Counter()
    for step in steps:
        (state / "main.scene").write_bytes(old)
        counts[step] += 1
        code, content = save(scenes[1], f"-einject={step}:signal=KILL:when={counts[step]}")
        assert code == -9
        outcomes.append([old, new].index(content))
        assert set(os.listdir(state)) <= {"main.scene", ".draft"}
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}
    (state / ".draft").write_bytes(new[:100])
    assert colour(boot(state)) == LIME
    assert (save(scenes[0]), os.listdir(state)) == ((0, old), ["main.scene"])


def test_the_folders_group_can_read_it_whatever_the_umask(daemon, state, tmp_path):
    state.mkdir()
    state.chmod(0o2775)
    control(daemon, "show", "--persist", write_scene(tmp_path, "red"), umask=0o077)
    assert stat.filemode((state / "main.scene").stat().st_mode) == "-rw-r-----"


def test_layers_are_saved_and_forgotten_one_by_one(daemon, state, tmp_path):
    configured = "--scene", write_scene(tmp_path, "blue")
    control(daemon, "show", "--persist", "--layer", "../a b", write_scene(tmp_path, "lime"))
    assert colour(boot(state, *configured)) == LIME
    control(daemon, "show", "--persist", write_scene(tmp_path, "red"))
    assert colour(boot(state, *configured)) == LIME
    control(daemon, "forget", "--layer", "../a b")
    assert colour(boot(state, *configured)) == RED
    for _ in range(2):
        run("rasterctl", "forget", "--state", state)
    assert (colour(boot(state, *configured)), os.listdir(state)) == (BLUE, [])


def test_outputs_start_with_scenes_of_their_own(state, tmp_path):
    config = tmp_path / "conf"
    config.write_text(
        f"[output headless]\nscene = {write_scene(tmp_path, 'red')}\n[output headless-2]\nposition = 64,0\n"
    )
    with Daemon("--config", config, "--state", state) as daemon:
        control(daemon, "show", "--persist", "--output", "headless-2", write_scene(tmp_path, "lime"))
    picture = boot(state, "--config", config)
    assert (colour(picture[:, :64]), colour(picture[:, 64:])) == (RED, LIME)


def test_a_daemon_with_no_state_folder_says_so(tmp_path):
    with Daemon() as daemon:
        result = control(daemon, "show", "--persist", write_scene(tmp_path, "red"), check=False)
        assert result.stderr == "rasterctl: this daemon keeps no boot scene; start it with --state DIR\n"
        assert colour(daemon.connect().screenshot()) == BLACK


@pytest.mark.parametrize("damage", ["empty", "cut", "size", "link", "pipe"])
def test_a_damaged_one_gives_way_to_the_configured_scene(daemon, state, tmp_path, damage):
    control(daemon, "show", "--persist", write_scene(tmp_path, "red"))
    saved = state / "main.scene"
    content = saved.rename(tmp_path / "whole").read_bytes()
    if damage == "link":
        saved.symlink_to(tmp_path / "whole")
    elif damage == "pipe":
        os.mkfifo(saved)
    else:
        spoilt = {"empty": b"", "cut": content[:-1], "size": content.replace(b'"size":', b'"size":9999999')}
        saved.write_bytes(spoilt[damage])
    with Daemon("--state", state, "--scene", write_scene(tmp_path, "blue")) as again:
        client = again.connect()
        assert colour(client.screenshot()) == BLUE
        assert f"{saved}: it is " in client.call("stats")["faults"]["boot_scene"]


def test_a_service_shows_what_is_wrong_with_its_only_scene_and_carries_on(tmp_path):
    (tmp_path / "boot.json").write_text('{"backgrund": "red"}')
    with Daemon("--scene", tmp_path / "boot.json", size=(200, 100)) as daemon:
        picture = daemon.connect().screenshot()
        assert (tuple(picture[0, 0]), picture.max()) == (NOTICE, 255)
        wait_until(lambda: "boot.json:1: backgrund" in status(daemon))
        control(daemon, "show", write_scene(tmp_path, "red"))
        assert colour(daemon.connect().screenshot()) == RED


def test_a_scene_that_kills_the_daemon_is_given_up_for_one_start(tmp_path, socket_path):
    env = {"RUNTIME_DIRECTORY": tmp_path}
    scene = write_scene(tmp_path, "red")
    killer = "strace", f"-P{tmp_path / 'red.png'}", "-einject=read:signal=KILL"
    for _ in range(3):
        command = BUILD / "rasterd", "--socket", socket_path, "--headless", "8x8", "--scene", scene
        assert execute(*killer, *command, env=env, check=False).returncode == -9
    with Daemon("--scene", scene, env=env) as daemon:
        assert tuple(daemon.connect().screenshot()[0, 0]) == NOTICE
        assert "died 3 times in a row" in daemon.log()
    with Daemon("--scene", scene, env=env) as daemon:
        assert colour(daemon.connect().screenshot()) == RED
        wait_until(lambda: not (tmp_path / "boot-attempts").exists())
