"""What changes between a request and its end must not widen it, or lose its result."""

import pytest
import sqlalchemy as sa

from counterfoil.errors import Conflict, Forbidden
from counterfoil.home import Home
from counterfoil.platform.access.models import UserChange
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.ledger import Ledger
from counterfoil.platform.operations.models import Decision
from tests.platform.publishing.by_hand import ByHand
from tests.platform.publishing.desk import ANYTHING, APPENDS, DAY

FANS_OUT = "SELECT SUM(o.amount) FROM orders o JOIN items i ON i.order_id = o.order_id"
OUTAGES = sa.exc.OperationalError("COMMIT", None, OSError()), sa.exc.TimeoutError()


def test_an_overwrite_of_a_paused_job_is_void_once_the_job_is_started(desk):
    desk.create(cron="0 0 1 1 *")
    overwrite = desk.request("overwrite", cron="0 0 2 1 *")
    desk.do("start")
    assert (desk.approve(overwrite).status, desk.state().cron) == ("void", "0 0 1 1 *")


def test_an_overwrite_of_a_started_job_outlasts_a_stop(desk):
    desk.create(cron="0 0 1 1 *")
    desk.do("start")
    overwrite = desk.request("overwrite", cron="0 0 2 1 *")
    desk.do("stop")
    assert (desk.approve(overwrite).status, desk.state().paused) == ("succeeded", True)


def test_a_waiting_create_does_not_escape_an_approval_that_is_required_since(desk):
    desk.add_log()
    agent = desk.shop.service.user("author", name=desk.author.name, agent=True)
    create = desk.request("create", by=agent, confirm=(), artifact=desk.save(APPENDS))
    desk.configure(approve_create=True)
    answer = desk.author.http.post(f"/v1/operations/{create.id}/confirm?wait=30", json={"confirm": ANYTHING})
    assert (create.status, answer.json()["status"]) == ("awaiting_confirmation", "void")


def test_a_risk_confirmed_in_a_query_is_not_confirmed_in_a_delete(desk):
    artifact = desk.save(f"SELECT day FROM daily WHERE total < ({FANS_OUT})")
    desk.do("create", artifact=artifact, confirm=("fan_out", *ANYTHING))
    desk.revise(artifact, f"DELETE FROM daily WHERE total < ({FANS_OUT})")
    with pytest.raises(Conflict, match="fan_out"):
        desk.request("overwrite", artifact=artifact)


def test_a_missing_write_grant_is_refused_before_the_jobs_state(desk):
    artifact = desk.create()
    desk.revise(artifact, "DELETE FROM daily")
    reader = desk.shop.user(tables=("orders", "daily"), write=())
    with pytest.raises(Forbidden):
        desk.request("run", by=reader, revision=2)
    desk.do("retire")
    with pytest.raises(Forbidden):
        desk.request("run", by=reader)


@pytest.mark.parametrize("outage", OUTAGES, ids=["away", "busy"])
@pytest.mark.parametrize("step", ["open_run", "record_run"])
def test_a_run_keeps_its_end_and_its_rows_through_an_outage_of_the_store(desk, monkeypatch, step, outage):
    desk.create()
    failures, real = [outage], getattr(Ledger, step)

    def fails_once(*arguments):
        if failures:
            raise failures.pop()
        return real(*arguments)

    monkeypatch.setattr(Ledger, step, fails_once)
    assert (desk.do("run", bizdate=DAY).run.rows, failures) == (1, [])


def test_an_approval_does_not_outlast_its_approvers_role(tmp_path):
    site = ByHand(Home(tmp_path))
    site.add_user("approver", "approver")
    site.grant("approver")
    ddl = site.save("CREATE TABLE new_notes (id INTEGER)").artifact
    operation = site.request(site.actor("admin"), "apply", artifact=ddl)
    site.platform.approvals.approve(site.actor("approver"), operation.id, Decision())

    site.platform.accounts.change_user(site.actor("admin"), "approver", UserChange(role="author"))
    site.platform.services[Executor].execute(operation.id)

    assert site.operation(operation.id).status == "void"
