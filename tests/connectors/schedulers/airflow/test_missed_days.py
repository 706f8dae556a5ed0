"""After an outage Airflow fires only the last tick, whose task then runs the days before it."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

import pytest

from counterfoil.connectors.schedulers.airflow.dag_file import slug
from tests.connectors.schedulers.airflow.jobs import job
from tests.connectors.schedulers.airflow.task import Task


@pytest.fixture
def start(tmp_path):
    connect = partial(sqlite3.connect, tmp_path / "shop.db")
    with closing(connect()) as connection:
        connection.execute("CREATE TABLE t (note TEXT)")
    return lambda cron, **settings: Task.started(job(cron=cron, **settings), connect, "2024-03-28T12:00:00+00:00")


def at(month, day, hour=2, minute=0):
    return datetime(2024, month, day, hour, minute, tzinfo=UTC)


def loaded(task):
    with closing(task.connect()) as connection:
        return [note[len("2024-") :] for (note,) in connection.execute("SELECT note FROM t ORDER BY rowid")]


def test_each_missed_day_runs_once_and_in_order_across_a_change_of_the_clocks(start):
    task = start("30 2 * * *", timezone="Europe/Berlin")
    task.run(at(3, 29, 1, 30))
    xcoms = task.run(at(4, 1, 0, 30))
    task.run(at(4, 2, 0, 30))
    assert loaded(task) == ["03-28", "03-29", "03-30", "03-31", "04-01"]
    assert (xcoms["days"], xcoms["result_2024-03-30"]["rows"]) == (["2024-03-29", "2024-03-30", "2024-03-31"], 1)


def test_only_days_with_a_tick_since_the_start_are_made_up(start):
    task = start("0 2,3,4 * * MON-FRI")
    task.run(at(4, 2))
    task.run(at(4, 2, 3))
    assert loaded(task) == ["03-28", "03-31", "04-01", "04-01"]


def test_a_day_that_was_loaded_on_request_meanwhile_is_not_loaded_again(start):
    task = start("0 2 * * *")
    task.run(conf={"sha256": job().sha256, "bizdate": "2024-03-29", "parameters": {}})
    task.run(at(3, 31))
    assert loaded(task) == ["03-29", "03-28", "03-30"]


def test_days_that_were_missed_long_ago_are_named_and_not_run(start):
    task = start("0 2 * * *")
    refused = task.run(at(5, 1))["result_2024-03-28"]
    assert refused["status"] == "failed" and "2024-03-28 to 2024-03-30 were missed" in refused["error"]
    assert (len(loaded(task)), loaded(task)[0]) == (31, "03-31")


def test_a_second_try_repeats_no_day_and_neither_does_the_next_tick(start):
    task = start("0 2 * * *")
    task.run(at(3, 30))
    again = task.run(at(3, 30), try_number=2)
    assert [again[key]["status"] for key in ("result_2024-03-28", "result")] == ["unknown", "unknown"]
    task.run(at(3, 31))
    task.run(at(3, 30), try_number=3)
    task.run(at(4, 1))
    assert loaded(task) == ["03-28", "03-29", "03-30", "03-31"]


def test_a_missed_day_waits_for_its_upstream_too(start):
    task = start("0 2 * * *", after=("above",))
    task.variables[slug("above")] = "2024-03-29"
    assert "above did not succeed for 2024-03-28" in task.run(at(3, 30))["result_2024-03-28"]["error"]
    assert loaded(task) == ["03-29"]
