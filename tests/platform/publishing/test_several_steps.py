"""Any list of steps is carried out in order: each expects what the earlier ones left, and nobody else's change."""

from dataclasses import replace
from datetime import date

import pytest

from counterfoil.platform.operations.actions import ACTIONS, overwrite
from counterfoil.platform.operations.actions.stop import pause
from counterfoil.platform.operations.backfills import run_days
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.planning import Draft
from counterfoil.platform.operations.steps import Start
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs, held_job
from tests.platform.publishing.layers import layers

__all__ = ["layers"]
DAYS = [date(2024, 3, 1), date(2024, 3, 2)]


@pytest.fixture
def site(layers, monkeypatch):
    """Here an overwrite pauses the job, replaces it, loads two days and starts it."""

    def plan(planning, request):
        draft = overwrite.plan(planning, request)
        (job,) = draft.examined
        days = run_days(planning, [job], {job.subject.name: DAYS})
        return Draft(
            [pause(job.subject), *draft.steps, days, Start(description="Start it", subject=job.subject)], [job]
        )

    monkeypatch.setitem(ACTIONS, "overwrite", replace(overwrite.ACTION, plan=plan))
    layers.new_sql = layers.save("INSERT INTO new_log (mark, day) VALUES (9, '${bizdate}')").artifact
    return layers


def test_each_step_is_taken_once_however_often_the_work_is_delivered(site):
    site.do("start", "ods")
    operation = site.approve(site.ask("overwrite", "ods", artifact=site.new_sql))

    def deliver_again():
        site.platform.services[Executor].execute(operation.id)
        site.platform.watch.read_back(site.admin, "ods")

    site.work(until=deliver_again)
    job = site.job("ods")
    assert (site.operation(operation.id).status, site.log()) == ("succeeded", [(9, str(day)) for day in DAYS])
    assert (job.artifact, job.paused, job.drift) == (site.new_sql, False, ())


def test_its_own_change_does_not_void_it_while_it_waits_for_an_upstream_job(site):
    operation = site.do("overwrite", "dwd", artifact=site.new_sql)
    site.platform.watch.read_back(site.admin, "dwd")
    assert site.finish(operation).waiting_for == ("ods",)
    site.do("backfill", "ods", from_=DAYS[0], to=DAYS[1])
    assert (site.finish(operation).status, site.job("dwd").paused) == ("succeeded", False)


def test_someone_elses_change_between_two_steps_voids_the_rest(site):
    operation = site.approve(site.ask("overwrite", "ods", artifact=site.new_sql))
    site.work(until=lambda: len(site.log()) == 2)
    with site.platform.store.write() as db:
        edited = replace(held_job(db, "ods").definition, cron="* * * * *")
        db.execute(
            embedded_jobs.update().filter_by(name="ods").values(definition=edited, fingerprint=edited.fingerprint)
        )

    operation = site.finish(operation)
    assert (operation.status, "stands: Pause ods" in operation.reason, site.job("ods").paused) == ("void", True, True)
