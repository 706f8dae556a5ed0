from datetime import timedelta

import pytest

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.platform.jobs import upstream
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.operations.parsing import parse_request
from counterfoil.platform.store.columns import now
from tests.platform.publishing.desk import ANYTHING, DAY
from tests.platform.publishing.layers import layers
from tests.service import LOAD

__all__ = ["layers"]


def start_all(layers):
    for job in "ods", "dwd", "ads":
        layers.do("start", job)


def test_ticks_run_layer_by_layer_and_day_by_day_whichever_came_first(layers):
    start_all(layers)
    first, second = layers.tick("ads", days=2)
    layers.tick("dwd", days=2)
    assert (layers.log(), [run.waiting_for for run in layers.job("ads").runs]) == ([], [("dwd",), ("dwd",)])
    layers.do("run", "ods", from_=second)
    assert (layers.log(), layers.job("dwd").runs[0].waiting_for) == ([(1, second)], ())
    layers.do("run", "ods", from_=first)
    for mark in 2, 3:
        assert [day for each, day in layers.log() if each == mark] == [first, second]
    for day in first, second:
        assert [mark for mark, each in layers.log() if each == day] == [1, 2, 3]


def test_a_failed_upstream_holds_the_chain_until_a_rerun_succeeds(layers):
    start_all(layers)
    day = str(layers.do("run", "ods").terms.bizdate)
    layers.break_on(1, day)
    for job in "ods", "dwd", "ads":
        layers.tick(job)
    assert layers.log() == [(1, day)]  # The earlier success no longer counts.
    layers.mend()
    layers.do("run", "ods")
    assert [mark for mark, _ in layers.log()] == [1, 1, 2, 3]


def test_waiting_ends_in_a_failure_that_names_the_upstream(layers, monkeypatch):
    assert "ods is paused" in " ".join(layers.ask("start", "dwd").review.notes)
    layers.do("start", "dwd")
    (day,) = layers.tick("dwd")
    asked = layers.do("run", "dwd", from_=DAY)
    monkeypatch.setattr(upstream, "now", lambda: now() + timedelta(days=1))
    assert f"nothing was run: ods did not succeed for {DAY} within 86,400 s" == layers.finish(asked).reason
    (tick,) = layers.job("dwd").runs
    assert (tick.status, f"ods did not succeed for {day}" in tick.error, layers.log()) == ("failed", True, [])


def test_a_tick_that_waits_is_dropped_by_a_stop(layers):
    layers.do("start", "dwd")
    layers.tick("dwd")
    layers.do("stop", "dwd")
    layers.do("run", "ods")
    assert ([mark for mark, _ in layers.log()], layers.job("dwd").runs[0].status) == ([1], "failed")


def test_a_manual_run_waits_unless_its_approval_says_otherwise(layers):
    patient = layers.do("run", "dwd", from_=DAY)
    assert (patient.status, patient.waiting_for, layers.log()) == ("running", ("ods",), [])
    assert f"ods has not succeeded for {DAY}" in patient.review.notes[-1]
    hasty = layers.do("run", "dwd", from_=DAY, ignore_upstream=True)
    assert (hasty.status, hasty.digest != patient.digest) == ("succeeded", True)
    layers.do("run", "ods", from_=DAY)
    assert (layers.operation(patient.id).status, layers.log()) == ("succeeded", [(2, DAY), (1, DAY), (2, DAY)])


def test_a_run_that_waits_can_be_cancelled_and_is_void_once_its_job_changes(layers):
    cancelled, outdated = (layers.do("run", "dwd", from_=DAY) for _ in range(2))
    layers.platform.controls.cancel(layers.admin, cancelled.id)
    assert layers.finish(cancelled).status == "cancelled"
    layers.do("overwrite", "dwd", after=[])
    assert (layers.operation(outdated.id).status, layers.log()) == ("void", [])


def test_after_is_approved_kept_when_omitted_and_removed_when_empty(layers):
    run = layers.ask("run", "ads")
    changed = layers.do("overwrite", "ads", after=["ods", "dwd", "ods"])
    assert (changed.review.changes, layers.operation(run.id).status) == (("after: dwd → dwd, ods",), "void")
    assert layers.do("overwrite", "ads", retries=1).terms.settings.after == ("dwd", "ods")
    layers.do("overwrite", "ads", after=[])
    assert layers.job("ads").after == ()


def test_a_cycle_is_refused_with_its_path(layers):
    with pytest.raises(Conflict, match="ods → ads → dwd → ods;"):
        layers.ask("overwrite", "ods", after=["ads"])
    with pytest.raises(Conflict, match="itself: new → new;"):
        layers.add("new", 4, "new")
    layers.add("other", 4)
    pending = layers.ask("overwrite", "other", after=["ads"])
    with pytest.raises(Conflict, match="ods → other → ads → dwd → ods, once an operation"):
        layers.ask("overwrite", "ods", after=["other"])
    assert layers.finish(layers.approve(pending)).status == "succeeded"


def test_two_requests_that_race_cannot_close_a_cycle(layers):
    layers.add("other", 4)
    plans = [
        layers.platform.operations.plan(
            layers.admin, parse_request({"action": "overwrite", "job": job, "after": [after]})
        )
        for job, after in (("other", "ads"), ("ods", "other"))
    ]
    with layers.platform.store.write() as db:
        racing = [layers.platform.operations.record(db, layers.admin, plan) for plan in plans]
    assert [layers.finish(layers.approve(each)).status for each in racing] == ["void", "succeeded"]


def test_a_job_that_another_waits_for_cannot_be_retired(layers):
    with pytest.raises(Conflict, match="dwd is waited for by ads"):
        layers.ask("retire", "dwd")
    late = layers.ask("retire", "ads")
    layers.add("report", 4, "ads")
    assert layers.finish(layers.approve(late)).status == "void"
    layers.do("retire", "report")
    with pytest.raises(Conflict, match="report is retired"):
        layers.add("new", 5, "report")


def test_a_success_outlasts_an_overwrite_and_not_a_retired_jobs_name(layers):
    layers.do("run", "ads", from_=DAY, ignore_upstream=True)
    layers.do("overwrite", "ads", retries=1)
    layers.add("report", 4, "ads")
    assert layers.do("run", "report", from_=DAY).status == "succeeded"
    for job in "report", "ads":
        layers.do("retire", job)
    layers.add("ads", 5)
    layers.add("report", 4, "ads")
    assert layers.do("run", "report", from_=DAY).waiting_for == ("ads",)


def test_a_chain_stays_on_one_scheduler(layers):
    def move(scheduler):
        with layers.platform.store.write() as db:
            db.execute(jobs.update().filter_by(name="ods").values(scheduler=scheduler))

    move("airflow")
    with pytest.raises(Invalid, match="new on embedded cannot wait for ods on airflow"):
        layers.add("new", 4, "ods")
    move("embedded")


def test_advice_and_refusals_name_only_jobs_that_the_reader_may_see(desk, shop):
    def place(user, action, job, sql, **fields):
        artifact = user.artifacts.create(shop.name, job, sql).artifact
        return user.operations.request(action, job, artifact=artifact, confirm=ANYTHING, wait=30, **fields)

    desk.create()
    secret, reader = f"secret_{shop.name}", "SELECT total FROM daily"
    pays = "INSERT OR REPLACE INTO daily (day, total) SELECT '${bizdate}', SUM(salary) FROM salaries"
    assert place(shop.admin, "create", secret, pays, after=[desk.job]).status == "succeeded"

    assert place(desk.author, "preview", "report", reader).review.suggested_after == (desk.job,)
    assert place(desk.author, "preview", "report", reader, after=[desk.job]).review.suggested_after == ()
    twin = place(shop.admin, "preview", "twin", LOAD)
    assert [note.split()[0] for note in twin.review.notes if "also writes daily" in note] == [desk.job, secret]
    seen = desk.approver.http.get(f"/v1/operations/{twin.id}").text
    assert (f"{desk.job} also writes" in seen, secret in seen) == (True, False)

    with pytest.raises(NotFound):
        desk.request("overwrite", after=[secret])
    for refusal, action, fields in (
        (Conflict, "retire", {}),
        (Forbidden, "backfill", {"bizdate": DAY, "to": DAY, "downstream": True}),
    ):
        with pytest.raises(refusal) as refused:
            desk.request(action, **fields)
        assert secret not in refused.value.message
