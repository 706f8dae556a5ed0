from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.artifacts.tables import revisions
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.store.columns import now
from tests.platform.publishing.desk import APPENDS, DAY, eventually
from tests.service import LOAD


def test_every_action_but_create_and_preview_waits_for_approval(desk):
    desk.create()
    for action in ("overwrite", "run", "start", "stop", "retire"):
        assert desk.request(action).status == "awaiting_approval"
    assert len(list(desk.approver.operations.list("awaiting_approval"))) == 5
    assert (desk.state().paused, desk.state().runs) == (True, [])


def test_a_setting_makes_create_wait_too_and_of_two_only_one_runs(desk):
    desk.configure(approve_create=True)
    first, second = (desk.request("create", artifact=desk.save()) for _ in range(2))
    assert [first.status, desk.approve(first).status, desk.approve(second).status] == [
        "awaiting_approval",
        "succeeded",
        "void",
    ]


def test_an_approver_sees_the_diff_the_changes_the_tables_and_the_next_runs(desk):
    artifact = desk.create(cron="0 2 * * *")
    desk.revise(artifact, LOAD.replace("SUM(", "MAX("))
    seen = desk.approver.operations.get(desk.request("overwrite", artifact=artifact, cron="15 4 * * *").id)
    changed = [line for line in seen.review.diff.splitlines()[2:] if line[0] in "+-"]
    assert [(line[0], "MAX(" in line) for line in changed] == [("-", False), ("+", True)]
    assert (seen.review.changes, seen.review.writes) == (("cron: 0 2 * * * → 15 4 * * *",), ("daily",))
    assert {f"{tick:%H:%M}" for tick in seen.review.next_runs} == {"04:15"}
    assert seen.report.levels["structure"].status == "passed"


def test_an_approval_is_used_once_however_many_send_it(desk, shop):
    desk.add_log()
    desk.create(APPENDS)
    asked = desk.request("run")
    with ThreadPoolExecutor(6) as pool:
        sent = [pool.submit(desk.approver.http.post, f"/v1/operations/{asked.id}/approve?wait=30") for _ in range(6)]
    assert sorted(answer.result().status_code for answer in sent) == [200, 409, 409, 409, 409, 409]
    desk.platform.services[Executor].execute(asked.id)
    assert len(shop.rows("SELECT * FROM new_log")) == 1


def test_an_operation_that_is_set_running_without_an_approval_is_void(desk):
    desk.create()
    asked = desk.request("run")
    desk.alter(operations, {"id": asked.id}, status="running")
    desk.platform.services[Executor].execute(asked.id)
    assert (desk.author.operations.get(asked.id).status, desk.state().runs) == ("void", [])


def test_authors_and_agents_cannot_approve(desk, shop, service):
    desk.create()
    asked = desk.request("run")
    agent = service.user("approver", name=desk.approver.name, agent=True)
    for user, code in ((shop.user("author"), "role_required"), (agent, "person_required")):
        for decide in (user.operations.approve, user.operations.reject):
            with pytest.raises(Forbidden) as caught:
                decide(asked.id)
            assert caught.value.code == code
    assert desk.author.operations.get(asked.id).status == "awaiting_approval"


def test_nobody_approves_their_own_if_another_could_then_or_can_now(desk, shop):
    desk.create()
    admin, switch = shop.admin, shop.admin.access.change_user
    then = desk.request("run", by=admin)
    switch(desk.approver.name, enabled=False)
    shop.user("approver", tables=["customers"], write=[])  # This one cannot see it, and so does not count.
    alone, later = desk.request("run", by=admin), desk.request("run", by=admin)
    with pytest.raises(Forbidden, match="when you requested it"):
        admin.operations.approve(then.id)
    done = admin.operations.approve(alone.id, wait=30)
    assert (done.status, done.approval.own) == ("succeeded", True)
    switch(desk.approver.name, enabled=True)
    with pytest.raises(Forbidden, match=desk.approver.name):
        admin.operations.approve(later.id)
    assert desk.approve(later).approval.own is False


def test_a_rejected_or_withdrawn_operation_never_runs(desk):
    desk.create()
    rejected = desk.approver.operations.reject(desk.request("run").id, comment="wrong day")
    withdrawn = desk.author.operations.reject(desk.request("run").id)
    assert rejected.reason == f"rejected by {desk.approver.name}: wrong day"
    for operation in (rejected, withdrawn):
        with pytest.raises(Conflict, match="rejected"):
            desk.approve(operation)
    assert desk.state().runs == []


def test_an_operation_expires_whether_or_not_anyone_tries_it(desk):
    desk.create()
    desk.configure(approval_hours=1e-9)
    assert desk.approve(desk.request("run")).status == "expired"
    untouched = desk.request("run")
    eventually(lambda: desk.author.operations.get(untouched.id).status == "expired")
    assert (desk.state().runs, untouched.expires_at < now()) == ([], True)


def test_a_change_to_the_job_voids_what_was_waiting(desk):
    desk.create()
    waiting = [desk.request("run"), desk.request("start"), desk.request("overwrite", retries=1)]
    desk.do("overwrite", cron="0 5 * * *")
    assert [desk.approve(operation).status for operation in waiting] == ["void"] * 3
    assert (desk.state().retries, desk.state().runs) == (0, [])


def test_an_edit_on_the_scheduler_voids_it_and_shows_as_drift_until_overwritten(desk):
    desk.create()
    waiting = [desk.request("run"), desk.request("overwrite", retries=1)]
    with desk.platform.store.read() as db:
        held = db.execute(embedded_jobs.select().filter_by(name=desk.job)).one().definition
    desk.alter(embedded_jobs, {"name": desk.job}, definition=replace(held, sql="DELETE FROM orders"))
    assert [desk.approve(operation).status for operation in waiting] == ["void"] * 2
    assert [finding.code for finding in desk.author.jobs.read_back(desk.job).drift] == ["edited_outside"]
    with pytest.raises(Conflict, match="overwrite the job"):
        desk.request("run")
    assert any("edited by hand" in note for note in desk.do("overwrite").review.notes)
    assert desk.state().drift == ()


def test_a_new_finding_voids_it(desk, shop):
    desk.create()
    asked = desk.request("run", bizdate=DAY)
    shop.admin.sources.import_dump(shop.name, b"CREATE TABLE daily (day DATE PRIMARY KEY, total INTEGER, note TEXT)")
    assert (desk.approve(asked).status, desk.state().runs) == ("void", [])


def test_stored_sql_that_lost_its_hash_never_runs(desk, shop):
    artifact = desk.create()
    asked = desk.request("run", bizdate=DAY)
    desk.alter(revisions, {"artifact": artifact}, text=LOAD.replace("SUM(", "MAX("))
    done = desk.approve(asked)
    desk.alter(revisions, {"artifact": artifact}, text=LOAD)
    assert (done.status, "hash" in done.reason, shop.rows("SELECT * FROM daily")) == ("void", True, [])


def test_it_runs_with_the_requesters_permissions_of_that_moment(desk):
    desk.create()
    asked = desk.request("run")
    desk.revoke(desk.author)
    done = desk.approve(asked)
    assert (done.status, "no grant" in done.reason, desk.state().runs) == ("failed", True, [])
