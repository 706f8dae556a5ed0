"""Damage, failures and outages leave an operation in a state that people can see and get out of."""

import pytest

from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.tables import revisions
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.columns import now
from tests import servers
from tests.platform.publishing.desk import DAY, LOG, Desk, eventually
from tests.receiver import receiving
from tests.service import LOAD, ROWS, SHOP, configure


def test_a_job_whose_stored_sql_was_changed_refuses_to_run_and_can_be_stopped_and_retired(desk):
    artifact = desk.create(cron="0 0 29 2 *")
    desk.do("start")
    desk.alter(revisions, {"artifact": artifact}, text="DELETE FROM daily")
    try:
        with pytest.raises(Conflict, match="no longer has its hash"):
            desk.request("run", bizdate=DAY)
        desk.do("stop")
        assert desk.state().paused
        desk.do("retire")
        assert desk.state().retired
    finally:
        desk.alter(revisions, {"artifact": artifact}, text=LOAD)


def test_a_failed_apply_sends_a_notice_without_the_engines_error(desk):
    desk.shop.rows("CREATE INDEX new_log ON orders (amount)")  # SQLite refuses a table with the name of an index.
    with receiving() as receiver:
        hook = {"url": receiver.url, "secret": "secret", "sources": [desk.shop.name], "events": ["operation.failed"]}
        configure(desk.platform.home, "notifications", desk.job, hook)
        try:
            failed = desk.approve(desk.request("apply", artifact=desk.save(LOG)))
            eventually(lambda: receiver.heard)
        finally:
            configure(desk.platform.home, "notifications", None, {})
    [sent] = (each for each in desk.shop.admin.notifications.list() if each.webhook == desk.job)
    assert failed.status == "failed" and "already an index" in failed.reason
    assert (sent.notice.data["operation"], sent.notice.data["status"]) == (failed.id, "failed")
    assert "already an index" not in sent.model_dump_json()


@pytest.fixture
def outage(shop):
    """A job on a PostgreSQL warehouse that has gone down, the function that serves it again, and two requests."""
    with servers.reserved_port() as port, servers.postgres_cluster(port) as (url, serving):
        shop.name = f"{shop.name}_postgres"
        configure(
            shop.service.platform.home, "sources", shop.name, {"dialect": "postgres", "url": url, "write_url": url}
        )
        shop.admin.sources.create(shop.name, "postgres")
        shop.admin.sources.import_dump(shop.name, SHOP.encode())
        desk = Desk(shop, shop.user(), shop.user("approver"), f"daily_{shop.name}")
        with serving():
            servers._execute(url, SHOP + ROWS)
            desk.create(cron="0 0 29 2 *")
            asked = desk.request("run", bizdate=DAY, confirm=()), desk.request("start", confirm=())
        yield desk, serving, *asked


def test_an_approval_that_lands_while_the_warehouse_is_down_waits_for_it_or_is_cancelled(outage):
    desk, serving, run, start = outage
    client = desk.approver.operations
    for operation in run, start:
        client.approve(operation.id)
        assert "does not answer" in eventually(lambda operation=operation: client.get(operation.id).reason)
        assert client.get(operation.id).status == "running"

    assert client.cancel(start.id, wait=30).status == "cancelled"
    with serving():
        desk.alter(operations, {"id": run.id}, retry_at=now())
        done = client.get(run.id, wait=60)
    assert (done.status, done.reason, done.run.rows) == ("succeeded", None, 1)
    assert desk.state().paused


def test_a_start_that_waits_for_its_warehouse_does_not_undo_a_later_stop(outage):
    desk, _, run, start = outage
    client = desk.approver.operations
    for operation in run, start:
        client.approve(operation.id)
        eventually(lambda operation=operation: client.get(operation.id).reason)

    desk.do("stop")
    overtaken = client.get(start.id)
    assert overtaken.status == "void" and "was stopped after this was approved" in overtaken.reason

    # While a worker tries the warehouse again, no next try is set. It can be cancelled all the same.
    desk.alter(operations, {"id": run.id}, retry_at=None)
    assert client.cancel(run.id, wait=30).status == "cancelled"
