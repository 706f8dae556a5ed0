import json
import re
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from counterfoil.errors import Conflict
from counterfoil.home import Home
from counterfoil.interfaces.cli.main import app
from counterfoil.interfaces.doctor import model_probe
from counterfoil.platform.config import Config, ConfigFile
from tests.processes import run
from tests.scripted_model import ScriptedModel, call
from tests.service import MODEL_KEY, configure, model_entry


def test_init_writes_a_private_file_that_changes_nothing_until_its_lines_are_uncommented(tmp_path):
    def init():
        return CliRunner().invoke(app, ["init"], env={"COUNTERFOIL_HOME": str(tmp_path)}, catch_exceptions=False)

    home = Home(tmp_path)
    assert "counterfoil doctor" in init().output
    assert home.config.stat().st_mode & 0o777 == 0o600
    assert ConfigFile(home)().model_dump() == Config().model_dump()
    home.config.write_text(uncommented := re.sub(r"(?m)^# ", "", home.config.read_text()))
    assert ConfigFile(home)().schedulers["airflow"].connections == {"shop": "shop_conn"}
    with pytest.raises(Conflict, match="exists"):
        init()
    assert home.config.read_text() == uncommented


def test_the_doctor_tries_every_part_and_says_how_to_mend_each_failure(tmp_path):
    home = Home(tmp_path)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as warehouse:
        warehouse.execute("CREATE TABLE orders (order_id INTEGER)")
    configure(home, "sources", "shop", {"dialect": "sqlite", "url": "sqlite:///shop.db"})
    configure(home, "sources", "unset", {"dialect": "postgres", "url": "${NO_SUCH_VARIABLE}"})
    (tmp_path / "contracts/agents").mkdir(parents=True)
    (tmp_path / "contracts/agents/odd.yaml").write_text("{description: Odd., prompt: Go., tools: [teleport]}")
    with ScriptedModel().serving() as good, ScriptedModel().serving() as bad:
        for name, model, reply in ("default", good, [call("read_status", part="store")]), ("spare", bad, 401):
            model.plays(model_probe.REQUEST, reply, model_probe.STATUS)
            configure(home, "models", name, model_entry(model))
        airflow = {"kind": "airflow", "url": bad.url, "dags_folder": "missing", "username": "a", "password": "b"}
        configure(home, "schedulers", "airflow", airflow)
        result = run(tmp_path, "doctor", "--format", "json")

    found = {each["part"]: (each["status"], each["message"]) for each in map(json.loads, result.stdout.splitlines())}
    assert result.returncode == 1
    assert MODEL_KEY not in result.stdout + result.stderr
    for part, status, words in [
        ("store", "ok", "sqlite"),
        ("agents", "failed", 'odd: there is no tool "teleport"'),
        ("models.default", "ok", "called a tool"),
        ("models.spare", "failed", "models.spare in counterfoil.yaml"),
        ("sources.shop", "ok", "tables: 1"),
        ("sources.unset", "failed", "NO_SUCH_VARIABLE is not set"),
        ("schedulers.airflow", "failed", "mend dags_folder"),
        ("sandbox", "ok", "Python runs"),
    ]:
        assert found[part][0] == status, found[part]
        assert words in found[part][1]


def test_a_broken_configuration_is_all_that_the_doctor_reports(tmp_path):
    Home(tmp_path).config.write_text("modles: {}")
    result = run(tmp_path, "doctor")
    assert (result.returncode, result.stdout.count("✗"), "✓" in result.stdout) == (1, 1, False)
    assert "modles" in result.stdout
