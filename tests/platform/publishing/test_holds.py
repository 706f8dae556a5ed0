"""One person on call can stop a job, and nothing that was approved earlier undoes that."""

from dataclasses import replace

import pytest

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.operations.tables import operations
from tests.platform.publishing.desk import eventually
from tests.platform.publishing.layers import layers
from tests.platform.publishing.test_outside import create, outside
from tests.receiver import receiving
from tests.service import configure

__all__ = ["layers", "outside"]

WEEK = {"from_": "2024-03-01", "to": "2024-03-07"}


def test_its_owner_holds_a_job_at_once_and_the_approvers_are_told(desk):
    desk.create(cron="0 2 * * *")
    desk.do("start")
    with receiving() as receiver:
        configure(desk.platform.home, "notifications", None, {"chat": {"url": receiver.url, "secret": "s3cret"}})
        hold = desk.request("hold", reason="revenue is doubled")
        told = next(item.notice for item in desk.shop.admin.notifications.list())
        configure(desk.platform.home, "notifications", None, {})

    job = desk.state()
    assert (hold.status, hold.approval, job.paused, job.drift) == ("succeeded", None, True, ())
    assert (job.held.by, job.held.reason) == (desk.author.name, "revenue is doubled")
    assert (told.data["operation"], "on hold" in told.text, "doubled" in told.text) == (hold.id, True, False)

    start = desk.request("start")
    assert (start.status, desk.state().paused) == ("awaiting_approval", True)
    assert any("on hold: revenue is doubled" in note for note in start.review.notes)
    assert (desk.approve(start).status, desk.state().held, desk.state().paused) == ("succeeded", None, False)


def test_only_its_owner_or_an_approver_holds_it_and_only_in_person(desk):
    desk.create()
    agent = desk.shop.service.user("author", name=desk.author.name, agent=True)
    for user, code in (desk.shop.user(), "owner_required"), (agent, "person_required"):
        with pytest.raises(Forbidden) as refusal:
            desk.request("hold", by=user)
        assert refusal.value.code == code

    reader = desk.shop.user("approver", tables=["*"], write=())
    assert desk.request("hold", by=reader).status == "succeeded"


def test_a_tick_that_was_already_queued_does_not_run(layers):
    layers.do("start", "ods")
    layers.ask("hold", "ods")
    layers.tick("ods")
    assert (layers.log(), [run.status for run in layers.job("ods").runs]) == ([], ["failed"])


def test_a_hold_cancels_a_backfill_of_a_chain_that_includes_the_job(layers):
    backfill = layers.approve(layers.ask("backfill", "ods", downstream=True, **WEEK))
    layers.work(until=lambda: len(layers.log()) == 4)
    layers.ask("hold", "dwd")
    assert (layers.finish(backfill).status, [mark for mark, _ in layers.log()].count(2)) == ("cancelled", 1)


def test_a_hold_voids_a_waiting_start_and_leaves_a_request_that_may_be_the_mend(layers):
    start, run = layers.ask("start", "ods"), layers.ask("run", "ods")
    layers.do("hold", "ods")
    assert layers.operation(start.id).status == "void"
    assert (layers.finish(layers.approve(run)).status, layers.job("ods").held.by) == ("succeeded", "admin")


def test_a_backfill_that_stopped_before_the_hold_is_not_resumed_under_its_old_approval(layers):
    layers.break_on(1, "2024-03-02")
    backfill = layers.do("backfill", "ods", **WEEK)
    layers.mend()
    layers.do("hold", "ods")
    with pytest.raises(Conflict, match="admin has put ods on hold"):
        layers.resume(backfill)


def test_a_hold_pauses_whatever_an_earlier_operation_has_put_there(layers):
    layers.do("start", "ods")
    layers.approve(layers.ask("overwrite", "ods", cron="5 5 * * *"))
    hold = layers.finish(layers.ask("hold", "ods"))
    assert (hold.status, layers.job("ods").cron, layers.job("ods").paused) == ("succeeded", "5 5 * * *", True)


def test_a_hold_keeps_trying_while_an_outside_scheduler_is_down(desk, outside):
    create(desk)
    desk.do("start")
    outside.down = True
    hold = desk.author.operations.request("hold", desk.job)
    assert "not held yet" in eventually(lambda: desk.author.operations.get(hold.id).reason)
    assert (outside.job.paused, desk.state().held) == (False, None)

    outside.down = False
    desk.alter(operations, {"id": hold.id}, retry_at=hold.created_at)
    assert (desk.author.operations.get(hold.id, wait=30).status, outside.job.paused) == ("succeeded", True)


def test_nobody_holds_someone_elses_job_that_has_taken_the_name(desk, outside):
    create(desk)
    outside.job = replace(outside.job, origin="foreign", fingerprint=None, paused=False)
    with pytest.raises(Conflict, match="request a stop"):
        desk.request("hold")
    assert not outside.job.paused
