"""Ticks as users see them on a real Airflow, with rows in PostgreSQL."""

from copy import copy
from datetime import timedelta

import pytest

from counterfoil.connectors.schedulers.airflow.dag_file import slug
from counterfoil.platform.audit.record import verify_record
from counterfoil.platform.store.columns import now
from tests.connectors.schedulers.test_contract import DAY, LOAD, team
from tests.platform.publishing.desk import eventually

__all__ = ["team"]
pytestmark = [pytest.mark.heavy, pytest.mark.parametrize("team", ["airflow"], indirect=True)]

COPIES = "INSERT INTO copied (note) SELECT '${bizdate} saw ' || COUNT(*) FROM t WHERE note = '${bizdate}'"


def test_a_tick_that_refuses_an_edited_file_says_why_and_for_which_day(team, airflow):
    team.create(LOAD, cron="* * * * *")
    assert team.do("start").reason is None
    path = airflow.dags / f"{slug(team.job)}.py"
    path.write_text(path.read_text().replace("INSERT INTO t", "INSERT  INTO t"))
    [*_, refused] = eventually(lambda: [run for run in team.state().runs if run.status == "failed"], 400, pause=3)
    assert "does not have the approved hash" in refused.error
    assert refused.started_at.date() - refused.bizdate in (timedelta(1), timedelta(2))


def test_a_tick_waits_for_its_upstream_and_a_backfill_runs_both_in_order(team, airflow):
    def ticks():
        return airflow.call("GET", f"dags/{below.job}/dagRuns?order_by=run_after")["dag_runs"]

    def has_waited():
        path = f"dags/{below.job}/dagRuns/~/taskInstances?task_id=wait_for_upstream&state=up_for_reschedule"
        return airflow.call("GET", path)["task_instances"]

    def ended(status):
        return [run for run in below.state().runs if run.status == status]

    def copied():
        return [note for (note,) in team.sql("SELECT note FROM copied ORDER BY note")]

    team.define("CREATE TABLE copied (note text)")
    team.create(LOAD)
    below = copy(team)
    below.job += ".below"
    soon = now() + timedelta(hours=1)  # A zone in which the day does not turn during the test.
    zone = "UTC" if soon.date() == now().date() else "Asia/Shanghai"
    below.create(COPIES, after=[team.job], after_timeout_seconds=1, cron="* * * * *", timezone=zone)
    assert below.do("start").reason is None
    refused = eventually(lambda: ended("failed"), 400, pause=3)[0]
    assert f"{team.job} did not succeed for {refused.bizdate}" in refused.error

    assert below.do("overwrite", after_timeout_seconds=3_600).reason is None
    eventually(has_waited, 400, pause=3)
    assert below.do("stop").reason is None
    assert "as by a stop while it waited" in " ".join(run.error for run in ended("failed"))

    assert below.do("start").reason is None
    eventually(has_waited, 400, pause=3)
    assert (copied(), ticks()[-1]["state"]) == ([], "running")
    assert team.do("run", bizdate=refused.bizdate).reason is None
    assert eventually(lambda: ended("succeeded"), 400, pause=3)[0].operation
    assert below.do("stop").reason is None
    assert set(copied()) == {f"{refused.bizdate} saw 1"}

    backfill = team.do("backfill", bizdate=DAY, to=DAY + timedelta(1), downstream=True)
    backfill = team.author.operations.get(backfill.id, wait=600)
    assert (backfill.status, copied()[:2]) == ("succeeded", ["2024-03-15 saw 1", "2024-03-16 saw 1"])
    assert (team.state().paused, below.state().paused) == (True, True)
    assert [run.operation for run in below.state().runs].count(backfill.id) == 2
    assert team.do("run", bizdate=DAY).reason is None
    days = team.author.jobs.days(below.job, first=DAY, last=DAY + timedelta(1)).days
    assert [(day.state, day.revision) for day in days] == [("stale", 1), ("loaded", 1)]
    waited = team.author.jobs.days(below.job, first=refused.bizdate, last=refused.bizdate).days[0]
    assert (waited.revision, waited.stale_after) == (1, ())
    assert verify_record(team.approver.records.job(below.job))[1] == []
    assert below.do("retire").reason is None
