"""A real worker process is killed at each step of an operation, and another takes over."""

import itertools
import signal

import pytest

from counterfoil.home import Home
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.models import Decision, Resumption
from tests.forks import processes
from tests.platform.publishing import victim
from tests.platform.publishing.by_hand import ByHand
from tests.platform.publishing.desk import APPENDS


class Site(ByHand):
    def __init__(self, home):
        super().__init__(home)
        self.load = self.save(APPENDS).artifact

    def approved(self, action, **fields):
        operation = self.request(self.actor("admin"), action, **fields)
        if operation.needs_approval:
            self.platform.approvals.approve(self.actor("admin"), operation.id, Decision())
        return operation.id

    def prepare(self, job, *actions):
        for action in actions:
            fields = {"artifact": self.load, "cron": "0 0 1 1 *"} if action == "create" else {}
            self.platform.services[Executor].execute(self.approved(action, job=job, **fields))

    def survive(self, operation_id, fatal):
        """Whether the first worker was killed, and how the operation ended."""
        first = self._work(operation_id, fatal)
        assert first in (0, -signal.SIGKILL)
        assert first == 0 or self._work(operation_id, None) == 0
        return first != 0, self.operation(operation_id)

    def _work(self, operation_id, fatal):
        process = processes.Process(target=victim.work, args=(self.platform.home.path, operation_id, fatal))
        process.start()
        process.join()
        return process.exitcode


@pytest.fixture
def site(tmp_path):
    site = Site(Home(tmp_path))
    yield site
    with site.platform.store.read() as db:
        assert list(audit(db)) == []


def at_each_point(kill):
    """`kill` is given each point in turn, until there is one that the operation never reaches."""
    statuses = []
    for point in itertools.count():
        killed, operation = kill(point)
        statuses.append(operation.status)
        if not killed:
            print(f"{point} kills: {statuses}")
            assert (point > 3, operation.status) == (True, "succeeded")
            break
    return set(statuses)


def test_a_write_whose_end_is_lost_is_unknown_and_never_repeated(site):
    site.prepare("job", "create")
    killed, operation = site.survive(site.approved("run", job="job"), "after the warehouse commits")
    assert (killed, operation.status, operation.run.status) == (True, "unknown", "unknown")
    assert len(site.rows("SELECT * FROM new_log")) == 1


@pytest.mark.heavy
def test_no_kill_repeats_a_run_or_reports_one_that_did_not_happen(site):
    def kill(point):
        day = f"{2000 + point}-01-01"
        killed, operation = site.survive(site.approved("run", job="job", from_=day), point)
        written = len(site.rows(f"SELECT * FROM new_log WHERE day = '{day}'"))
        assert (operation.status, written) in (("succeeded", 1), ("unknown", 0), ("unknown", 1))
        return killed, operation

    site.prepare("job", "create")
    assert at_each_point(kill) == {"succeeded", "unknown"}


@pytest.mark.heavy
def test_no_kill_repeats_or_skips_a_day_of_a_backfill(site):
    def kill(point):
        days = [f"{2000 + point}-01-01", f"{2000 + point}-01-02"]
        written = f"SELECT day FROM new_log WHERE day LIKE '{2000 + point}%' ORDER BY rowid"
        killed, operation = site.survive(site.approved("backfill", job="job", from_=days[0], to=days[1]), point)
        if operation.status == "unknown":
            choice = "skip" if (str(operation.progress.bizdate),) in site.rows(written) else "repeat"
            site.platform.controls.resume(site.actor("admin"), operation.id, Resumption(unknown=choice))
            assert site.survive(operation.id, None)[1].status == "succeeded"
        assert site.rows(written) == [(day,) for day in days]
        return killed, operation

    site.prepare("job", "create")
    assert at_each_point(kill) == {"succeeded", "unknown"}


@pytest.mark.heavy
def test_no_kill_repeats_a_step_of_a_rollback(site):
    """The load only appends, so a day that ran twice would show."""
    bad = site.save(APPENDS.replace("(1,", "(2,")).artifact

    def kill(point):
        name, day = f"job{point}", f"{2000 + point}-01-01"
        written = f"SELECT mark FROM new_log WHERE day = '{day}' ORDER BY rowid"
        site.prepare(name, "create")
        site.platform.services[Executor].execute(site.approved("overwrite", job=name, artifact=bad, revision=1))
        site.survive(site.approved("run", job=name, from_=day), None)
        killed, operation = site.survive(site.approved("rollback", job=name, repeat=True), point)
        if operation.status == "unknown":
            choice = "skip" if (1,) in site.rows(written) else "repeat"
            site.platform.controls.resume(site.actor("admin"), operation.id, Resumption(unknown=choice))
            assert site.survive(operation.id, None)[1].status == "succeeded"
        job = site.platform.jobs.get(site.actor("admin"), name)
        assert (site.rows(written), job.artifact, job.drift) == ([(2,), (1,)], site.load, ())
        return killed, operation

    assert at_each_point(kill) == {"succeeded", "unknown"}


@pytest.mark.heavy
def test_no_kill_keeps_an_apply_from_creating_and_trusting_its_table(site):
    def kill(point):
        table = f"new_{point}"
        ddl = site.save(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY)").artifact
        killed, operation = site.survive(site.approved("apply", artifact=ddl), point)
        created = bool(site.rows(f"SELECT 1 FROM sqlite_master WHERE name = '{table}'"))
        with site.platform.store.read() as db:
            trusted = bool(site.platform.catalogs.granted(db, site.actor("admin"), "log").find(table))
        assert created and trusted
        return killed, operation

    assert at_each_point(kill) == {"succeeded"}


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("before", "action", "cron", "paused"),
    [
        ([], "create", "0 0 29 2 *", True),
        (["create"], "start", None, False),
        (["create", "start"], "overwrite", "0 0 29 2 *", False),
        (["create", "start"], "stop", None, True),
        (["create", "start"], "hold", None, True),
        (["create", "start"], "retire", None, True),
    ],
)
def test_a_change_to_a_job_is_finished_after_any_kill(site, before, action, cron, paused):
    def kill(point):
        name = f"job{point}"
        site.prepare(name, *before)
        result = site.survive(site.approved(action, job=name, artifact=site.load, cron=cron), point)
        site.platform.watch.read_back(site.actor("admin"), name)
        job = site.platform.jobs.get(site.actor("admin"), name)
        assert (job.paused, job.retired, job.cron, job.drift) == (paused, action == "retire", cron or "0 0 1 1 *", ())
        schedule = site.platform.queues.client.get_schedule(f"ticks:{name}")
        assert (schedule and schedule["schedule"]) == (None if paused else job.cron)
        assert (job.runs, site.rows("SELECT * FROM new_log")) == ([], [])
        return result

    assert at_each_point(kill) == {"succeeded"}
