"""What only a real Airflow can show. The rules that every scheduler keeps are in the contract suite."""

import time
from dataclasses import replace
from datetime import date
from uuid import uuid4

import pytest
import sqlalchemy

from counterfoil.connectors.schedulers.airflow import dag_file, runtime
from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteRunRequest, SchedulerRefused
from tests.connectors.schedulers.airflow.jobs import job

pytestmark = pytest.mark.heavy


class Published:
    def __init__(self, airflow, url):
        self.airflow, self.name = airflow, f"job_{uuid4().hex[:8]}"
        self.path = airflow.dags / f"{dag_file.slug(self.name)}.py"
        self.scheduler = airflow.scheduler(shop=airflow.connect(url))
        self.engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, isolation_level="AUTOCOMMIT")
        self.sql("CREATE TABLE t (note text)")

    def sql(self, sql="SELECT note FROM t"):
        with self.engine.connect() as connection:
            result = connection.exec_driver_sql(sql)
            return result.scalars().all() if result.returns_rows else None

    def publish(self, *sql, **settings):
        self.job = job(*sql, name=self.name, dialect="postgres", **settings)
        self.scheduler.publish(self.job)

    def trigger(self, definition=None):
        request = RemoteRunRequest(f"run_{uuid4().hex}", date(2024, 3, 1))
        self.scheduler.trigger(definition or self.job, request)
        return request.id

    def ended(self, run_id):
        def read():
            run = self.scheduler.read_run(self.name, run_id)
            return run.status not in ("queued", "running") and run

        return eventually(read)


def eventually(condition, seconds=150):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(1)
    return found


@pytest.fixture
def it(airflow, postgres_url):
    published = Published(airflow, postgres_url)
    yield published
    published.path.unlink(missing_ok=True)


def test_neither_running_starting_nor_rescheduling_fires_a_past_tick(it):
    it.publish(cron="0 0 29 2 *")
    aged = runtime.START_LINE.sub("START = '2015-01-01T00:00:00+00:00'\n", it.path.read_text())
    it.scheduler._place(it.name, aged)  # As if it had been paused for years.
    assert it.airflow.call("GET", f"dags/{it.name}")["next_dagrun_run_after"] < date.today().isoformat()

    assert it.ended(it.trigger()).status == "succeeded"
    before = it.scheduler.read(it.name)
    it.scheduler.set_paused(it.name, False)
    assert (before.paused, it.scheduler.read(it.name)) == (True, replace(before, paused=False))

    time.sleep(3)
    it.scheduler.set_paused(it.name, True)
    it.scheduler._place(it.name, aged)
    it.publish(cron="0 0 1 1 *")
    it.airflow.call("PATCH", f"dags/{it.name}", {"is_paused": False})
    time.sleep(5)
    assert it.airflow.call("GET", f"dags/{it.name}/dagRuns")["dag_runs"] == [] and len(it.sql()) == 1


def test_unpausing_in_airflow_schedules_nothing_before_a_start_or_after_a_stop(it):
    def next_tick_once_unpaused():
        it.airflow.call("PATCH", f"dags/{it.name}", {"is_paused": False})
        return it.airflow.call("GET", f"dags/{it.name}")["next_dagrun_run_after"]

    it.publish(cron="0 0 1 1 *")
    it.publish(cron="0 0 2 1 *")
    assert next_tick_once_unpaused().startswith("2999")
    it.scheduler.set_paused(it.name, False)
    assert next_tick_once_unpaused() < "2999"
    it.scheduler.set_paused(it.name, True)
    assert next_tick_once_unpaused().startswith("2999")


def test_the_task_refuses_another_hash_and_a_hand_edited_file(it):
    it.publish()
    assert "approved hash" in it.ended(it.trigger(replace(it.job, sha256="0" * 64))).error

    before = it.scheduler.read(it.name)
    it.path.write_text(it.path.read_text().replace("INSERT INTO t", "INSERT  INTO t"))
    edited = it.scheduler.read(it.name)
    assert (edited.origin, edited.fingerprint) == ("edited", None) and edited.remote_hash != before.remote_hash
    assert it.ended(it.trigger()).status == "failed"
    with pytest.raises(SchedulerRefused, match="overwrite the job first"):
        it.scheduler.set_paused(it.name, False)
    assert it.sql() == []

    it.publish()
    assert it.scheduler.read(it.name) == before


def test_a_dag_of_someone_elses_is_reported_and_never_touched(it):
    theirs = it.airflow.dags / f"{it.name}.py"
    theirs.write_text(f"from airflow.sdk import DAG\ndag = DAG({it.name!r})\n")
    assert eventually(lambda: it.scheduler.read(it.name)).origin == "foreign"
    for change in it.publish, lambda: it.scheduler.remove(it.name), lambda: it.scheduler.set_paused(it.name, False):
        with pytest.raises(SchedulerRefused, match=theirs.name):
            change()
    assert theirs.exists() and not it.path.exists()
    theirs.unlink()


def test_a_run_that_someone_marks_as_a_success_is_unknown(it):
    it.publish()
    run = {"dag_run_id": "by_hand", "logical_date": None}
    it.airflow.call("POST", f"dags/{it.name}/dagRuns", run)
    it.airflow.call("PATCH", f"dags/{it.name}/dagRuns/by_hand", {"state": "success"})
    assert it.ended("by_hand").status == "unknown"
    assert it.scheduler.read_run(it.name, "never_asked") is None


def test_a_tick_and_a_requested_run_never_overlap(it):
    alone = "INSERT INTO t SELECT pg_try_advisory_xact_lock(1)::text; SELECT pg_sleep(6)"
    it.publish(alone, cron="* * * * *")
    it.scheduler.set_paused(it.name, False)
    [tick] = eventually(lambda: it.airflow.call("GET", f"dags/{it.name}/dagRuns")["dag_runs"])
    assert it.ended(it.trigger()).status == it.ended(tick["dag_run_id"]).status == "succeeded"
    assert tick["dag_run_id"] in [run.id for run in it.scheduler.recent_runs(it.name)]
    it.scheduler.remove(it.name)
    assert set(it.sql()) == {"true"}


def test_a_job_created_again_after_its_removal_starts_paused(it):
    it.publish()
    it.scheduler.set_paused(it.name, False)
    it.scheduler.remove(it.name)
    assert it.scheduler.read(it.name) is None
    it.airflow.call("PATCH", f"dags/{it.name}", {"is_paused": False})
    it.publish("SELECT 1")
    assert it.scheduler.read(it.name).paused


def test_a_missing_connection_is_named_before_anything_is_written(it):
    it.scheduler = it.airflow.scheduler(shop="misspelt")
    with pytest.raises(SchedulerRefused, match="no connection misspelt"):
        it.publish()
    assert not it.path.exists()


def test_a_wrong_address_is_not_an_empty_airflow(it):
    it.airflow = replace(it.airflow, url=f"{it.airflow.url}/typo")
    with pytest.raises(CannotTell):
        it.airflow.scheduler().read(it.name)
