"""A rollback restores the SQL and the rows, and a start offers the days that were missed."""

from datetime import timedelta

import pytest

from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.models import NewRevision
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.columns import now
from tests.platform.publishing.desk import ANYTHING
from tests.platform.publishing.layers import DAILY, layers
from tests.platform.publishing.test_outside import create, outside
from tests.service import LOAD

__all__ = ["layers", "outside"]
REPLACES = "DELETE FROM new_log WHERE day = '${bizdate}'; INSERT INTO new_log (mark, day) VALUES (%d, '${bizdate}')"
APPENDS = "INSERT INTO new_log (mark, day) VALUES (%d, '${bizdate}')"


def publish(layers, job, sql, **fields):
    artifact = layers.platform.artifacts.get(layers.admin, layers.job(job).artifact)
    layers.platform.artifacts.revise(layers.admin, artifact.id, NewRevision(base=artifact.revision, sql=sql))
    layers.do("overwrite", job, artifact=artifact.id, **fields)


def load(layers, job, first, last):
    assert layers.do("backfill", job, from_=f"2024-03-{first:02}", to=f"2024-03-{last:02}").status == "succeeded"


def marks(layers):
    return [mark for mark, _ in sorted(layers.log(), key=lambda row: row[1])]


@pytest.fixture
def spoilt(layers):
    """Revision 1 of `sales` has loaded four days. Revision 2 has then loaded the second again, and two more."""
    layers.do("create", "sales", artifact=layers.save(REPLACES % 1).artifact, cron=DAILY)
    load(layers, "sales", 1, 4)
    publish(layers, "sales", REPLACES % 2)
    load(layers, "sales", 2, 2)
    load(layers, "sales", 5, 6)
    assert marks(layers) == [1, 2, 1, 1, 2, 2]
    return layers


def test_one_approval_restores_the_sql_and_reloads_only_the_bad_days(spoilt):
    spoilt.do("overwrite", "sales", retries=2)
    spoilt.do("start", "sales")
    rollback = spoilt.finish(spoilt.ask("rollback", "sales"))
    assert (rollback.status, rollback.terms.run_count, spoilt.job("sales").revision) == ("awaiting_approval", 3, 2)
    assert "+" + REPLACES % 1 in rollback.review.diff

    assert spoilt.finish(spoilt.approve(rollback)).status == "succeeded"
    spoilt.tick("sales")
    job = spoilt.job("sales")
    assert (marks(spoilt), job.revision, job.retries, job.paused, job.drift) == ([1] * 7, 1, 2, False, ())
    assert spoilt.ask("overwrite", "sales", artifact=job.artifact).revision == 1
    with pytest.raises(Conflict, match="no earlier revision"):
        spoilt.ask("rollback", "sales")


def test_each_rollback_goes_further_back_and_never_to_one_that_was_rolled_back(spoilt):
    for mark in 3, 4:
        publish(spoilt, "sales", REPLACES % mark)
        load(spoilt, "sales", 1, 1)
        assert (spoilt.do("rollback", "sales").revision, marks(spoilt)[0]) == (2, 2)
    assert (spoilt.do("rollback", "sales").revision, marks(spoilt)) == (1, [1] * 6)


def test_a_named_revision_undoes_all_that_came_after_it(spoilt):
    publish(spoilt, "sales", REPLACES % 3)
    load(spoilt, "sales", 7, 7)
    with pytest.raises(Conflict, match="revision 3 is no earlier"):
        spoilt.ask("rollback", "sales", revision=3)
    assert (spoilt.do("rollback", "sales", revision=1).status, marks(spoilt)) == ("succeeded", [1] * 7)


def test_it_goes_back_to_another_artifact(spoilt):
    first = spoilt.job("sales").artifact
    spoilt.do("overwrite", "sales", artifact=spoilt.save(REPLACES % 9).artifact)
    load(spoilt, "sales", 1, 1)
    assert (spoilt.do("rollback", "sales").artifact, marks(spoilt)) == (first, [2, 2, 1, 1, 2, 2])


def test_it_is_void_if_the_bad_revision_has_written_another_day_since(spoilt):
    rollback = spoilt.ask("rollback", "sales")
    load(spoilt, "sales", 9, 9)
    rollback = spoilt.finish(spoilt.approve(rollback))
    assert (rollback.status, "2024-03-09" in rollback.reason, spoilt.job("sales").revision) == ("void", True, 2)


def test_a_failed_day_says_what_stands_and_is_resumed_under_the_same_approval(spoilt):
    spoilt.break_on(1, "2024-03-05")
    rollback = spoilt.do("rollback", "sales")
    assert (rollback.status, "stands: Restore load revision 1" in rollback.reason) == ("failed", True)
    spoilt.mend()
    assert (spoilt.resume(rollback).status, marks(spoilt)) == ("succeeded", [1] * 6)


def test_it_is_not_resumed_once_someone_else_has_changed_the_job(spoilt):
    spoilt.break_on(1, "2024-03-05")
    rollback = spoilt.do("rollback", "sales")
    spoilt.do("overwrite", "sales", retries=1)
    with pytest.raises(Conflict, match="sales or its findings changed"):
        spoilt.resume(rollback)


def test_ticks_go_on_after_its_reloading_is_cancelled(spoilt):
    spoilt.do("start", "sales")
    rollback = spoilt.approve(spoilt.ask("rollback", "sales"))
    spoilt.work(until=lambda: marks(spoilt)[1] == 1)
    spoilt.platform.controls.cancel(spoilt.admin, rollback.id)
    assert spoilt.finish(rollback).status == "cancelled"
    spoilt.tick("sales")
    assert marks(spoilt) == [1, 1, 1, 1, 2, 2, 1]


def test_the_guard_against_shrinking_can_be_waived_when_the_bad_revision_multiplied_rows(spoilt):
    publish(spoilt, "sales", (REPLACES % 3) + ", (3, '${bizdate}')" * 29, confirm=[*ANYTHING, "history_differs"])
    load(spoilt, "sales", 1, 1)
    assert (spoilt.do("rollback", "sales", waive=["shrink"]).status, marks(spoilt)) == ("succeeded", [2, 2, 1, 1, 2, 2])


def test_days_can_be_kept_as_they_are(spoilt):
    rollback = spoilt.do("rollback", "sales", keep_days=True)
    assert (rollback.status, marks(spoilt), spoilt.job("sales").revision) == ("succeeded", [1, 2, 1, 1, 2, 2], 1)
    assert "for 2024-03-02, 2024-03-05 to 2024-03-06 stays" in rollback.review.notes[0]


@pytest.mark.parametrize(("repeat", "expected"), [(False, [7, 7]), (True, [7, 1, 7, 1])])
def test_a_load_that_only_appends_is_not_doubled_unasked(layers, repeat, expected):
    publish(layers, "ods", APPENDS % 7)
    load(layers, "ods", 1, 2)
    rollback = layers.do("rollback", "ods", repeat=repeat)
    assert (rollback.status, marks(layers)) == ("succeeded", expected)
    assert any("Delete those rows" in note for note in rollback.review.notes) != repeat


def test_it_works_on_an_outside_scheduler_whose_hash_it_cannot_foresee(desk, outside):
    artifact = create(desk).artifact
    desk.do("start")
    desk.do("overwrite", revision=desk.revise(artifact, LOAD.replace("SUM(", "MAX(")))
    desk.do("backfill", bizdate="2024-03-01", to="2024-03-02")

    rollback = desk.do("rollback")
    assert [run.sha256 for run in outside.runs.values()][2:] == [rollback.sha256] * 2
    assert (rollback.read_back.job, rollback.read_back.run.status) == (outside.job, "succeeded")


@pytest.fixture
def held(layers):
    """`ods` is ten days old, and was put on hold two days ago."""
    layers.do("start", "ods")
    hold = layers.do("hold", "ods")
    with layers.platform.store.write() as db:
        db.execute(jobs.update().values(created_at=now() - timedelta(days=10)))
        db.execute(operations.update().values(began_at=now() - timedelta(days=9)))
        db.execute(operations.update().filter_by(id=hold.id).values(began_at=now() - timedelta(days=2)))
    layers.missed = [str(now().date() - timedelta(days=back)) for back in (3, 2, 1)]
    return layers


def test_a_start_offers_the_missed_days_and_loads_them_only_if_asked(held):
    offer = held.ask("start", "ods")
    assert f"has missed 3 days ({held.missed[0]} to {held.missed[2]})" in offer.review.notes[0]
    assert offer.terms.run_count == 0

    held.do("run", "ods", from_=held.missed[1])
    start = held.do("start", "ods", missed=True)
    assert (start.status, sorted(held.log())) == ("succeeded", [(1, day) for day in held.missed])
    assert (held.job("ods").paused, held.job("ods").held) == (False, None)


def test_the_job_stays_held_until_its_missed_days_are_loaded(held):
    held.break_on(1, held.missed[1])
    start = held.do("start", "ods", missed=True)
    assert (start.status, held.job("ods").paused) == ("failed", True)
    held.mend()
    assert (held.resume(start).status, held.job("ods").paused) == ("succeeded", False)
    assert held.log() == [(1, day) for day in held.missed]


@pytest.mark.parametrize("action", ["hold", "stop"])
def test_a_start_that_is_catching_up_does_not_undo_a_later_hold_or_stop(held, action):
    start = held.approve(held.ask("start", "ods", missed=True))
    held.work(until=lambda: len(held.log()) == 3)
    waiting, held.queue[:] = held.queue[:], []
    held.do(action, "ods")
    held.queue += waiting
    assert (held.finish(start).status, held.job("ods").paused) == ("cancelled", True)
