from datetime import date, timedelta

import pytest

from counterfoil.connectors.warehouses.scripts import ScriptResult
from counterfoil.errors import Conflict
from counterfoil.platform.jobs.days import days_of
from counterfoil.platform.jobs.schedule import tick_for
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.scheduling.embedded import runner
from counterfoil.platform.scheduling.embedded.waiting import RUNS
from counterfoil.platform.store.columns import now
from tests.clock import clock
from tests.platform.publishing.layers import layers

__all__ = ["clock", "layers"]

DAYS = "2024-02-28", "2024-02-29", "2024-03-01"
RANGE = {"from_": DAYS[0], "to": DAYS[-1]}


def states(layers, job, *span):
    with layers.platform.store.read() as db:
        return [day.state for day in days_of(db, job, *map(date.fromisoformat, span)).values()]


def test_a_day_is_loaded_failed_or_missing(layers):
    layers.break_on(1, DAYS[1])
    layers.do("backfill", "ods", **RANGE)
    assert states(layers, "ods") == ["loaded", "failed"]
    assert states(layers, "ods", DAYS[0], DAYS[-1]) == ["loaded", "failed", "missing"]


def test_loading_a_day_again_makes_it_stale_through_the_whole_chain(layers):
    layers.do("backfill", "ods", downstream=True, **RANGE)
    layers.do("run", "ods", from_=DAYS[1])
    assert states(layers, "ods") == ["loaded"] * 3
    assert states(layers, "dwd") == states(layers, "ads") == ["loaded", "stale", "loaded"]
    layers.do("run", "ads", from_=DAYS[1])
    assert states(layers, "ads")[1] == "stale"
    layers.do("run", "dwd", from_=DAYS[1])
    assert (states(layers, "dwd")[1], states(layers, "ads")[1]) == ("loaded", "stale")


def test_days_are_missing_from_the_first_tick_after_the_job_was_created(layers):
    with layers.platform.store.write() as db:
        db.execute(jobs.update().values(created_at=now() - timedelta(days=3)))
    assert states(layers, "ods") == ["missing"] * 3


def test_a_cron_has_no_tick_for_a_day_that_it_passes_over():
    week = [date(2024, 3, 1) + timedelta(number) for number in range(7)]
    assert [day for day in week if tick_for("0 2 * * 1", "Asia/Shanghai", day)] == [date(2024, 3, 3)]


def test_a_resumed_backfill_passes_over_the_days_that_were_loaded_meanwhile(layers):
    layers.break_on(1, DAYS[1])
    failed = layers.do("backfill", "ods", **RANGE)
    layers.mend()
    layers.do("run", "ods", from_=DAYS[2])
    assert layers.resume(failed).status == "succeeded"
    assert sorted(layers.log()) == [(1, day) for day in DAYS]


def test_a_backfill_leaves_out_the_loaded_days_of_an_unsafe_load_unless_it_says_otherwise(layers):
    layers.do("run", "ods", from_=DAYS[1])
    done = layers.do("backfill", "ods", downstream=True, **RANGE)
    assert f"are left out: {DAYS[1]}" in done.terms.steps[0].description
    assert (done.progress.total, sorted(layers.log())) == (8, [(mark, day) for mark in (1, 2, 3) for day in DAYS])
    with pytest.raises(Conflict, match="give `repeat`"):
        layers.ask("backfill", "ods", **RANGE)
    again = layers.do("backfill", "ods", repeat=True, **RANGE)
    assert (f"loads {DAYS[0]} to {DAYS[2]} again" in " ".join(again.review.notes), len(layers.log())) == (True, 12)


def test_a_backfill_goes_on_below_a_job_that_has_no_day_left_to_run(layers):
    layers.do("backfill", "ods", **RANGE)
    done = layers.do("backfill", "ods", downstream=True, **RANGE)
    assert (done.status, done.progress.total, len(layers.log())) == ("succeeded", 6, 9)


def test_a_backfill_waits_for_another_run_of_its_day_and_does_not_repeat_it(layers):
    backfill = layers.ask("backfill", "ods", **RANGE)
    layers.approve(layers.ask("run", "ods", from_=DAYS[0]))
    layers.work(until=lambda: layers.queue[0][0] == RUNS)
    other_run = layers.queue.pop(0)
    assert layers.finish(layers.approve(backfill)).waiting_for == ("ods",)
    layers.queue.append(other_run)
    assert (layers.finish(backfill).status, layers.log()) == ("succeeded", [(1, day) for day in DAYS])


def test_a_backfill_stops_at_a_day_that_a_lost_run_may_have_loaded(layers, monkeypatch):
    backfill = layers.ask("backfill", "ods", **RANGE)
    with monkeypatch.context() as patch:
        patch.setattr(runner, "run_script", lambda *_: ScriptResult("unknown", error="the connection was lost"))
        layers.do("run", "ods", from_=DAYS[1])
    stopped = layers.finish(layers.approve(backfill))
    assert ("another run may have loaded this day" in stopped.reason, layers.log()) == (True, [(1, DAYS[0])])


def test_a_failed_backfill_can_be_closed(layers):
    layers.break_on(1, DAYS[1])
    failed = layers.do("backfill", "ods", **RANGE)
    layers.platform.controls.cancel(layers.admin, failed.id)
    closed = layers.operation(failed.id)
    assert (closed.status, closed.reason.endswith("after 1 of 3 runs: closed by admin")) == ("cancelled", True)
    with pytest.raises(Conflict, match="no approval that still stands"):
        layers.resume(failed)


def test_a_day_that_was_loaded_before_its_end_is_stale_once_it_has_ended(layers, clock):
    today = str(now().date())
    layers.do("run", "ods", from_=today)
    assert states(layers, "ods") == ["loaded"]
    clock.go_to(now() + timedelta(days=1))
    assert states(layers, "ods") == ["stale"]
