from datetime import date, timedelta

import pytest

from counterfoil.connectors.warehouses.scripts import ScriptResult
from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.audit.record import verify_record
from counterfoil.platform.operations import controls
from counterfoil.platform.operations.models import Resumption
from counterfoil.platform.operations.tables import approvals
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.scheduling.embedded import runner
from counterfoil.platform.scheduling.embedded.waiting import RUNS
from counterfoil.platform.store.columns import now
from tests.platform.publishing.layers import layers

__all__ = ["layers"]

DAYS = "2024-02-28", "2024-02-29", "2024-03-01"
RANGE = {"from_": DAYS[0], "to": DAYS[-1]}
WHOLE_CHAIN = [(mark, day) for day in DAYS for mark in (1, 2, 3)]


def test_each_day_runs_once_in_order_and_the_job_stays_paused(layers):
    done = layers.do("backfill", "ods", **RANGE)
    assert (done.status, done.progress.done, done.progress.total) == ("succeeded", 3, 3)
    assert (layers.log(), layers.job("ods").paused) == ([(1, day) for day in DAYS], True)


def test_downstream_jobs_are_listed_with_their_hashes_and_follow_day_by_day(layers):
    asked = layers.ask("backfill", "ods", downstream=True, **RANGE)
    listed = [(name, layers.job(name).sha256) for name in ("dwd", "ads")]
    assert [(each.job, each.sha256) for each in asked.terms.downstream] == listed
    assert all(sha256 in asked.terms.steps[0].description for _, sha256 in listed)
    done = layers.finish(layers.approve(asked))
    assert (done.status, layers.log()) == ("succeeded", WHOLE_CHAIN)
    records = layers.platform.records
    for record in records.of_job(layers.admin, "ads"), records.of_run(layers.admin, done.run.id):
        assert (verify_record(record)[1], done.id.encode() in record, b"VALUES (3" in record) == ([], True, True)


def test_a_backfill_waits_for_upstream_jobs_that_are_not_in_it(layers):
    below = layers.do("backfill", "dwd", downstream=True, **RANGE)
    assert (below.waiting_for, layers.log()) == (("ods",), [])
    layers.do("backfill", "ods", **RANGE)
    assert (layers.operation(below.id).status, sorted(layers.log())) == ("succeeded", sorted(WHOLE_CHAIN))


def test_a_change_downstream_voids_it_before_or_during_its_runs(layers):
    waiting = layers.ask("backfill", "ods", downstream=True, **RANGE)
    layers.do("overwrite", "ads", retries=1)
    assert layers.operation(waiting.id).status == "void"

    outgrown = layers.ask("backfill", "ods", downstream=True, **RANGE)
    layers.add("report", 4, "ods")
    assert "downstream jobs changed" in layers.finish(layers.approve(outgrown)).reason
    layers.do("retire", "report")

    begun = layers.approve(layers.ask("backfill", "ods", downstream=True, **RANGE))
    layers.work(until=lambda: len(layers.log()) == 3)
    layers.do("overwrite", "ads", artifact=layers.job("ods").artifact)
    assert (layers.operation(begun.id).status, layers.log()) == ("void", WHOLE_CHAIN[:5])


def test_it_stops_at_the_first_failure_and_resumes_there(layers):
    layers.break_on(2, DAYS[1])
    failed = layers.do("backfill", "ods", downstream=True, **RANGE)
    assert failed.reason.startswith(f"stopped at dwd for {DAYS[1]}, after 4 of 9 runs")
    with pytest.raises(Conflict, match="only an unknown one can be skipped"):
        layers.resume(failed, "skip")
    assert (layers.resume(failed).status, layers.log()) == ("failed", WHOLE_CHAIN[:4])
    layers.mend()
    assert (layers.resume(failed).status, layers.log()) == ("succeeded", WHOLE_CHAIN)
    with pytest.raises(Conflict, match="nothing stopped it"):
        layers.resume(failed)


@pytest.mark.parametrize(("choice", "written"), [("repeat", DAYS), ("skip", DAYS[1:])])
def test_an_unknown_run_is_repeated_only_when_a_person_says_so(layers, monkeypatch, choice, written):
    with monkeypatch.context() as patch:
        patch.setattr(runner, "run_script", lambda *_: ScriptResult("unknown", error="the connection was lost"))
        lost = layers.do("backfill", "ods", **RANGE)
    with pytest.raises(Conflict, match="may have written its tables"):
        layers.resume(lost)
    assert (lost.status, layers.resume(lost, choice).status) == ("unknown", "succeeded")
    assert layers.log() == [(1, day) for day in written]


def test_resuming_needs_the_right_person_and_an_approval_that_still_stands(layers, monkeypatch):
    layers.break_on(1, DAYS[1])
    failed = layers.do("backfill", "ods", **RANGE)
    layers.add_user("other", "author")
    layers.add_user("admin", "admin", agent=True)
    layers.grant("other")
    for actor in layers.actor("other"), layers.actor("admin", agent=True):
        with pytest.raises(Forbidden):
            layers.platform.controls.resume(actor, failed.id, Resumption())
    with monkeypatch.context() as patch:
        patch.setattr(controls, "now", lambda: now() + timedelta(days=4))
        with pytest.raises(Conflict, match="expired"):
            layers.resume(failed)
    with layers.platform.store.write() as db:
        db.execute(approvals.update().filter_by(operation=failed.id).values(approver="other"))
    with pytest.raises(Conflict, match="whoever approved it may no longer"):
        layers.resume(failed)
    with layers.platform.store.write() as db:
        db.execute(approvals.update().filter_by(operation=failed.id).values(approver="admin"))
    layers.do("overwrite", "ods", retries=1)
    with pytest.raises(Conflict, match=f"request a new backfill from {DAYS[1]} to {DAYS[2]}"):
        layers.resume(failed)


@pytest.mark.parametrize("next_is_queued", [False, True])
def test_a_cancelled_backfill_starts_no_further_run(layers, next_is_queued):
    asked = layers.approve(layers.ask("backfill", "ods", **RANGE))
    layers.work(until=lambda: layers.log() and (not next_is_queued or layers.queue[0][0] == RUNS))
    layers.platform.controls.cancel(layers.admin, asked.id)
    ended = layers.finish(asked)
    assert (ended.status, ended.progress.bizdate, layers.log()) == ("cancelled", date(2024, 2, 29), [(1, DAYS[0])])
    with pytest.raises(Conflict, match="no approval that still stands"):
        layers.resume(asked)


def test_the_audit_finds_a_run_that_was_not_approved_repeated_or_left_out(layers):
    def faults_if_last_run_were_for(day):
        with layers.platform.store.write() as db:
            db.execute(runs.update().filter_by(id=last.id).values(bizdate=date.fromisoformat(day)))
        return " ".join(layers.faults())

    last = layers.do("backfill", "ods", downstream=True, **RANGE).run
    assert "does not list its job, hash and bizdate" in faults_if_last_run_were_for("2024-03-02")
    assert "nobody asked for that" in faults_if_last_run_were_for(DAYS[0])
    assert f"went past ads for {DAYS[-1]}" in faults_if_last_run_were_for(DAYS[0])
    assert faults_if_last_run_were_for(DAYS[-1]) == ""
