import json
import os
import subprocess

import structlog

from counterfoil.home import START_SECONDS, Home
from counterfoil.platform.logs import configure_logs
from tests.processes import COMMAND, environment, run


def test_a_command_sent_at_once_after_the_first_serve_waits_for_it(tmp_path):
    home = tmp_path / "home"
    with subprocess.Popen([COMMAND, "serve", "--port", "0"], env=environment(home)) as server:
        try:
            me = run(home, "user", "me")
        finally:
            server.terminate()

    assert me.stdout == "admin, admin\n", me.stderr


def test_nothing_waits_for_a_server_that_failed_to_start(tmp_path):
    (tmp_path / "counterfoil.yaml").write_text("modles: {}")

    assert "modles" in run(tmp_path, "serve", "--port", "0").stderr
    assert not Home(tmp_path).is_starting()


def test_the_mark_of_a_server_that_was_killed_while_starting_lapses(tmp_path):
    with (home := Home(tmp_path)).starting():
        assert home.is_starting()
        [mark] = tmp_path.iterdir()
        os.utime(mark, (0, mark.stat().st_mtime - START_SECONDS))

        assert not home.is_starting()


def test_a_terminal_that_serve_shares_gets_only_faults(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    before = structlog.get_config()
    try:
        configure_logs()
        structlog.get_logger().info("routine")
        structlog.get_logger().warning("fault")
    finally:
        structlog.configure(**before)

    assert [json.loads(line)["event"] for line in capsys.readouterr().err.splitlines()] == ["fault"]
