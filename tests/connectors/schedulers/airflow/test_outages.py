"""Outages and upgrades, on a real Airflow with rows in PostgreSQL."""

import json
import time
from datetime import UTC, date, datetime, timedelta

import pytest

from counterfoil.connectors.schedulers.airflow import dag_file, runtime
from tests.connectors.schedulers import format_1
from tests.connectors.schedulers.airflow.test_traps import eventually, it

__all__ = ["it"]
pytestmark = pytest.mark.heavy


def test_a_task_that_committed_while_airflow_was_down_is_unknown_and_is_not_repeated(it):
    it.publish("INSERT INTO t SELECT 'loaded' FROM pg_sleep(5)")
    run_id = it.trigger()
    sleeping = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
    eventually(lambda: it.sql(sleeping))
    it.airflow.kill("api-server")
    try:
        eventually(it.sql)
    finally:
        it.airflow.kill("scheduler")
        it.airflow.start("scheduler")
        it.airflow.start("api-server")
    run = it.ended(run_id)
    assert (run.status, run.bizdate, it.sql()) == ("unknown", date(2024, 3, 1), ["loaded"])
    assert "began this task a second time" in run.error


def test_the_first_tick_after_an_outage_runs_each_missed_day_in_order(it):
    now = datetime.now(UTC)
    zone, today = ("UTC", now.date()) if now.hour < 23 else ("Etc/GMT-2", now.date() + timedelta(1))
    it.publish(cron="0 0 * * *", timezone=zone)
    # As if it had been started four days ago, and Airflow had been down since.
    began = f"{today - timedelta(4)}T12:00:00+00:00"
    key = dag_file.slug(it.name) + runtime.PROGRESS
    it.airflow.call("PATCH", f"variables/{key}", {"key": key, "value": json.dumps({"until": began})})
    it.scheduler._place(it.name, runtime.START_LINE.sub(f"START = '{began}'\n", it.path.read_text()))
    it.airflow.call("PATCH", f"dags/{it.name}", {"is_paused": False})

    days = [today - timedelta(back) for back in (4, 3, 2, 1)]
    eventually(lambda: any(run.ended_at for run in it.scheduler.recent_runs(it.name)))
    runs = it.scheduler.recent_runs(it.name)[::-1]
    assert [(run.bizdate, run.status, run.rows, run.tries) for run in runs] == [
        (day, "succeeded", 1, 1) for day in days
    ]
    assert it.sql() == list(map(str, days))


def test_a_change_right_after_another_does_not_wait_for_the_next_regular_parse(it):
    """This Airflow parses each file every 60 s, and discards a parse within 4 s of a change."""
    it.publish()
    began = time.monotonic()
    it.publish("SELECT 1")
    assert time.monotonic() - began < 40


def test_a_file_of_format_1_is_still_ours_and_keeps_its_day_until_it_is_overwritten(it):
    it.name, it.job = "released", format_1.JOB
    it.path = it.airflow.dags / f"{dag_file.slug(it.name)}.py"
    url = it.engine.url.render_as_string()
    it.sql(f"ALTER DATABASE {it.engine.url.database} SET timezone = 'UTC'")
    it.scheduler = it.airflow.scheduler(shop=it.airflow.connect(url, "released"))
    it.airflow.call("POST", "pools", {"name": dag_file.slug(it.name), "slots": 1})
    it.scheduler._place(it.name, (format_1.FOLDER / "airflow_dag.txt").read_text())

    found = it.scheduler.read(it.name)
    assert (found.origin, found.fingerprint) == ("outdated", it.job.fingerprint)
    it.scheduler.set_paused(it.name, False)
    assert not it.scheduler.read(it.name).paused
    assert (it.ended(it.trigger()).status, it.sql()) == ("succeeded", ["2024-03-01 2024-03-01"])
    it.scheduler.set_paused(it.name, True)
    assert it.scheduler.read(it.name) == found

    it.scheduler.publish(it.job)
    assert it.scheduler.read(it.name).origin == "ours"
    assert (it.ended(it.trigger()).status, it.sql()[-1]) == ("succeeded", "2024-03-01 2024-03-02")
