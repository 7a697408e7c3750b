"""What a service manager, a journal and a monitoring system get from the daemon."""

import json
import re

from support.daemon import Daemon, encode, png, request, textured, wait_until
from support.service import control, reload, status

pytest_plugins = ["support.daemon"]


def test_the_status_line_follows_what_is_shown(daemon, client):
    wait_until(lambda: status(daemon) == "waiting for a scene on headless 64x48@60")
    client.call("scene.set", scene={"background": "red"})
    wait_until(lambda: status(daemon) == "showing 1 layer on headless 64x48@60")
    client.call("output.blank")
    wait_until(lambda: status(daemon) == "blanked on headless 64x48@60")
    assert client.call("stats")["status"] == status(daemon)
    assert len(daemon.notices) == len(set(daemon.notices))


def test_a_name_cannot_speak_to_the_service_manager(tmp_path):
    config = tmp_path / "a\nWATCHDOG=trigger\n"
    config.write_text("")
    with Daemon("--config", config) as daemon:
        config.write_text("nonsense")
        assert "a?WATCHDOG=trigger?:1: " in reload(daemon)
        assert "WATCHDOG=trigger" not in daemon.notices


def test_the_watchdog_is_fed_while_idle_and_only_if_there_is_one(daemon):
    with Daemon(env={"WATCHDOG_USEC": 200000}) as watched:
        wait_until(lambda: watched.notices.count("WATCHDOG=1") > 10)
    assert "WATCHDOG=1" not in daemon.notices


def test_the_journal_gets_priorities_that_no_client_can_forge():
    launcher = ["sh", "-c", 'JOURNAL_STREAM=$(stat -Lc %d:%i /proc/$$/fd/2) exec "$@"', "sh"]
    with Daemon(launcher=launcher) as daemon:
        client = daemon.connect()
        client.send(request("x\n<0>the sky falls"))
        client.call("stats")
        lines = daemon.log().splitlines()
        assert [line[:3] for line in lines] == ["<6>"] * (len(lines) - 1) + ["<4>"]
        assert "the sky falls" in lines[-1]


def test_no_route_floods_the_log_or_silences_another(tmp_path):
    config = tmp_path / "conf"
    config.write_text("")
    with Daemon("--config", config) as daemon:
        before = len(daemon.log().splitlines())
        client = daemon.connect()
        for _ in range(300):
            stranger = daemon.connect()
            stranger.send(b"\xff{]\n" + encode(request("nothing")))
            stranger.close()
        client.put("cut.png", png("red")[:50])
        client.send(encode(request("scene.set", scene=textured("cut.png"))) * 20)
        for i in range(150):
            text = {"type": "text", "text": "\uffff\x01", "font": f"missing {i}"}
            client.send(request("scene.set", scene={"children": [text]}))
        client.call("stats")
        log = daemon.log()
        assert log.count("too many like this") >= 2
        assert len(log.splitlines()) - before < 220
        assert all(line.startswith("rasterd: ") for line in log.splitlines())
        reload(daemon)
        assert daemon.log().endswith(f"reloaded {config}\n")


def test_stats_for_prometheus(daemon, client):
    client.call("scene.set", scene={"children": [{"type": "rect"}]}, wait=True)
    text = control(daemon, "stats", "--prometheus").stdout
    stats = json.loads(control(daemon, "stats", "--json").stdout)
    family = r'# HELP (rasterd_\w+) .+\n# TYPE \1 (counter|gauge)\n(?:\1(?:\{\w+="\w+"\})? [-+.e\d]+\n)+'
    assert re.fullmatch(f"(?:{family})+", text)
    families = re.findall(family, text)
    assert len(dict(families)) == len(families)
    assert all(name.endswith("_total") == (kind == "counter") for name, kind in families)
    values = {name: float(value) for name, value in re.findall(r"^rasterd_(\S+) (\S+)$", text, re.M)}
    assert abs(values['frame_seconds{statistic="p99"}'] * 1000 - stats["frame_ms"]["p99"]) < 1e-9
    assert 1 << 20 < values["resident_memory_bytes"] < values["memory_limit_bytes"]
    expected = {
        "frames_total": stats["frames"],
        "missed_vblanks_total": stats["missed_vblanks"],
        "clients": 2,
        "nodes": 1,
        "outputs": 1,
        "blanked": 0,
        'fault{of="display"}': 0,
    }
    assert {name: values[name] for name in expected} == expected
