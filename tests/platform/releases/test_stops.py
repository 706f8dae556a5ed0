"""A release is killed at each of its points, and each of its steps fails in turn.

Its job ticks while it is stopped. Its load only appends, so a run that was repeated would show in the rows.
"""

import itertools
import signal
from datetime import date, timedelta

import pytest

from counterfoil.bootstrap import Platform
from counterfoil.connectors.schedulers.scheduler import SchedulerRefused
from counterfoil.connectors.warehouses.defining import Change
from counterfoil.home import Home
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.folders.models import FolderRelease
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.models import Decision, Resumption
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.scheduling.embedded.runner import JobRunner
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.scheduling.embedded.ticker import Ticker
from tests.forks import processes
from tests.platform.publishing import victim
from tests.service import configure

KINDS = ["pause", "define", "trust", "keys", "examples", "publish", "start", "backfill"]
FIRST_DAY = date(2020, 1, 1)


class Site:
    """Version N of its folder has a column `mark_N`, which it renames from the one before, and a view on that."""

    def __init__(self, home, database):
        self.database, self.version = database, 0
        database.run("CREATE TABLE spare (n INTEGER)")
        configure(home, "sources", "log", {"dialect": database.dialect, "url": database.url, "write_url": database.url})
        self.platform = Platform(home)
        self.platform.definitions.read_new_sources()
        token = self.platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        self.admin = self.platform.authenticator.authenticate(token)
        self.work_by_hand(self.approved())

    def folder(self, **more):
        mark = f"mark_{self.version}"
        files = {
            "table": f"CREATE TABLE marks (\n  {mark} INTEGER NOT NULL, -- renamed from mark_{self.version - 1}\n"
            "  day DATE NOT NULL\n)",
            "view": f"CREATE VIEW seen AS SELECT {mark} AS mark, day FROM marks",
            "load": f"INSERT INTO marks ({mark}, day) VALUES (1, ${{bizdate}})",
        }
        return FolderRelease(
            files=[{"name": name, "sql": sql} for name, sql in files.items()],
            jobs={"marks": {"sql": "load", "cron": "0 0 1 1 *", "started": True}},
            keys={"spare": {"primary_key": ["n"] * (self.version % 2)}},
            examples={"load": [{"name": mark, "expect": {"marks": [{mark: 1}]}}]},
            confirm=["not_rerunnable", "history_differs"],
            **more,
        )

    def approved(self):
        self.version += 1
        day = FIRST_DAY + timedelta(days=self.version)
        operation, _ = self.platform.folders.release(self.admin, "log", self.folder(from_=day, to=day))
        self.platform.approvals.approve(self.admin, operation, Decision())
        return operation

    def operation(self, operation_id):
        return self.platform.operations.get(self.admin, operation_id)

    def work_by_hand(self, operation_id):
        for _ in range(3):
            self.platform.services[Executor].execute(operation_id)
            self.take_runs()
        return self.operation(operation_id)

    def take_runs(self):
        with self.platform.store.read() as db:
            queued = [run.id for run in db.execute(runs.select().filter_by(status="queued"))]
        for run in queued:
            self.platform.services[JobRunner].try_once(run)

    def tick(self):
        """Its schedule comes round, and a worker takes the run, if its scheduler has it started."""
        with self.platform.store.read() as db:
            held = db.execute(embedded_jobs.select()).one()
        if held.next_tick:
            self.platform.services[Ticker].tick("marks", held.next_tick)
        with self.platform.store.read() as db:
            queued = [run.id for run in db.execute(runs.select().filter_by(status="queued")) if run.tick]
        for run in queued:
            self.platform.services[JobRunner].try_once(run)

    def work_in_a_process(self, operation_id, fatal):
        process = processes.Process(target=victim.work, args=(self.platform.home.path, operation_id, fatal))
        process.start()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        return process.exitcode != 0

    def loaded_days(self):
        return sorted(str(day) for (day,) in self.database.run("SELECT day FROM seen WHERE day < '2025-01-01'"))

    def require_all_is_well(self):
        assert self.loaded_days() == [str(FIRST_DAY + timedelta(days=n)) for n in range(1, self.version + 1)]
        assert self.platform.folders.plan(self.admin, "log", self.folder()).steps == ()
        job = self.platform.jobs.get(self.admin, "marks")
        assert (job.paused, job.drift) == (False, ())
        with self.platform.store.read() as db:
            failed = [run.error for run in db.execute(runs.select().filter_by(status="failed")) if run.tick]
            assert [error for error in failed if not error.startswith("nothing was run")] == []
            assert list(audit(db)) == []


@pytest.fixture
def site_on(empty_database, tmp_path):
    return lambda engine: Site(Home(tmp_path / "home"), empty_database(engine))


@pytest.mark.parametrize("engine", ["postgres", pytest.param("mysql", marks=pytest.mark.heavy)])
def test_each_step_fails_in_turn_and_the_release_says_what_stands_and_resumes(site_on, engine, monkeypatch):
    site, perform = site_on(engine), Executor._perform
    for failing in itertools.count():
        operation_id = site.approved()
        steps = site.operation(operation_id).terms.steps
        assert list(dict.fromkeys(step.kind for step in steps)) == KINDS

        def refusing(executor, operation, step, failing=failing):
            if operation.steps_done == failing:
                raise SchedulerRefused("it is refused")
            return perform(executor, operation, step)

        with monkeypatch.context() as patch:
            patch.setattr(Executor, "_perform", refusing)
            stopped = site.work_by_hand(operation_id)
        assert (stopped.status, stopped.steps_done) == ("failed", 0 if failing <= 1 else failing)
        assert all(step.description in stopped.reason for step in steps[: stopped.steps_done])
        is_paused = site.platform.jobs.get(site.admin, "marks").paused
        assert is_paused == ("These stay paused" in stopped.reason) == (1 < failing < len(steps) - 1)
        site.tick()
        site.platform.controls.resume(site.admin, operation_id, Resumption())
        assert site.work_by_hand(operation_id).status == "succeeded"
        site.require_all_is_well()
        if failing == len(steps) - 1:
            break


def test_a_commit_whose_answer_is_lost_is_found_and_not_sent_again(site_on, monkeypatch):
    site, commit = site_on("postgres"), Change.commit

    def losing_the_answer(change):
        commit(change)
        change._session.connection.close()
        commit(change)

    operation_id = site.approved()
    with monkeypatch.context() as patch:
        patch.setattr(Change, "commit", losing_the_answer)
        assert site.work_by_hand(operation_id).status == "unknown"
    site.tick()
    site.platform.controls.resume(site.admin, operation_id, Resumption())
    assert site.work_by_hand(operation_id).status == "succeeded"
    site.require_all_is_well()


def test_a_tick_that_comes_while_the_job_is_paused_runs_afterwards(site_on, monkeypatch):
    site = site_on("sqlite")
    operation_id = site.approved()
    began = site.operation(operation_id).created_at - timedelta(days=366)
    with monkeypatch.context() as patch:
        patch.setattr("counterfoil.platform.operations.approvals.now", lambda: began)
        assert site.work_by_hand(operation_id).status == "succeeded"
    site.platform.services[Ticker].catch_up()
    site.take_runs()
    assert len(site.database.run("SELECT * FROM seen WHERE day > '2025-01-01'")) in (1, 2)


@pytest.mark.heavy
@pytest.mark.parametrize("engine", ["postgres", "mysql", "sqlite", "duckdb"])
def test_no_kill_repeats_a_step_or_lets_a_tick_meet_a_table_that_it_does_not_fit(site_on, engine):
    site, statuses = site_on(engine), []
    for point in itertools.count():
        operation_id = site.approved()
        if was_killed := site.work_in_a_process(operation_id, point):
            site.tick()
            site.work_in_a_process(operation_id, None)
        ended = site.operation(operation_id)
        statuses.append(ended.status)
        if ended.status == "unknown":
            assert ended.run.status == "unknown", "only a load's end can be lost"
            choice = "skip" if str(ended.run.bizdate) in site.loaded_days() else "repeat"
            site.platform.controls.resume(site.admin, operation_id, Resumption(unknown=choice))
            site.work_in_a_process(operation_id, None)
        assert site.operation(operation_id).status == "succeeded", (point, ended.reason)
        site.require_all_is_well()
        if not was_killed:
            break
    print(f"{engine}: {point} kills, of which {statuses.count('unknown')} left a load's end unknown")
    assert point > 2 * len(KINDS)
