import hashlib
import sqlite3
from contextlib import closing
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa

from counterfoil.errors import Conflict, Forbidden, NotFound
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.scheduling.embedded import runner
from tests.platform.publishing.desk import ANYTHING, DAY, LOG
from tests.service import LOAD

DOUBLED = LOAD.replace("SUM(amount)", "2 * SUM(amount)")
BY_CUSTOMER = LOAD.replace("GROUP BY", "AND customer_id = ${customer} GROUP BY")


def refusal(kind, desk, action, **fields):
    with pytest.raises(kind) as caught:
        desk.request(action, **fields)
    return caught.value


def test_a_new_job_is_paused_and_has_run_nothing(desk, shop):
    created = desk.request("create", artifact=desk.save(), cron="* * * * *")
    assert (created.status, created.approval, created.read_back.job.paused) == ("succeeded", None, True)
    job = desk.author.http.get(f"/v1/jobs/{desk.job}").json()
    assert (job["paused"], job["revision"], job["drift"], job["runs"]) == (True, 1, [], [])
    assert job["sha256"] == hashlib.sha256(LOAD.encode()).hexdigest()
    assert shop.rows("SELECT * FROM daily") == []


@pytest.mark.parametrize("day", [{"from": DAY}, {"parameters": {"bizdate": DAY}}])
def test_a_run_waits_for_approval_and_leaves_the_job_paused(desk, shop, day):
    desk.create()
    asked = desk.author.http.post("/v1/operations?wait=5", json={"action": "run", "job": desk.job, **day}).json()
    assert (asked["status"], shop.rows("SELECT * FROM daily")) == ("awaiting_approval", [])
    done = desk.approver.operations.approve(asked["id"], wait=30)
    assert (done.status, done.run.rows, shop.rows("SELECT * FROM daily")) == ("succeeded", 1, [(DAY, 30)])
    job = desk.state()
    assert (job.paused, [(run.status, str(run.bizdate), run.sha256) for run in job.runs]) == (
        True,
        [("succeeded", DAY, job.sha256)],
    )


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_run_is_for_yesterday_in_the_jobs_time_zone(desk, zone):
    desk.create(timezone=zone)
    asked = desk.request("run")
    assert asked.terms.bizdate == asked.created_at.astimezone(ZoneInfo(zone)).date() - timedelta(days=1)


def test_the_engine_gets_the_statements_and_steps_that_the_preview_showed(desk, monkeypatch):
    sent, real = [], runner.run_script
    monkeypatch.setattr(runner, "run_script", lambda *call: sent.append(call[2]) or real(*call))
    desk.create(BY_CUSTOMER, parameters={"customer": 7}, confirm=[*ANYTHING, "empty_result"])
    preview = desk.do("preview", of="run", bizdate=DAY, parameters={"customer": 1})
    assert (sent, preview.review.changes) == ([], ("${customer}: 7 → 1",))
    done = desk.do("run", bizdate=DAY, parameters={"customer": 1})
    assert (sent, done.digest, done.run.rows) == ([preview.review.statements], preview.digest, 1)
    assert desk.state().parameters == {"customer": 7}


def test_a_preview_creates_nothing(desk):
    preview = desk.do("preview", artifact=desk.save(), cron="30 2 * * *", timezone="Asia/Shanghai", confirm=())
    assert preview.terms.action == "create"
    assert [f"{tick:%H:%M%z}" for tick in preview.review.next_runs] == ["02:30+0800"] * 3
    with pytest.raises(NotFound):
        desk.state()


def test_an_overwrite_keeps_what_it_omits_and_an_earlier_revision_rolls_back(desk, shop):
    artifact = desk.create(cron="0 2 1 1 *", timezone="Europe/Paris", retries=2)
    desk.do("start")
    desk.revise(artifact, DOUBLED)
    assert desk.do("overwrite", cron="0 3 1 1 *").revision == 1
    desk.do("overwrite", artifact=artifact)
    job = desk.state()
    assert (job.revision, job.cron, job.timezone, job.retries, job.paused) == (2, "0 3 1 1 *", "Europe/Paris", 2, False)
    desk.do("overwrite", revision=1, cron="")
    desk.do("run", bizdate=DAY)
    assert (desk.state().cron, shop.rows("SELECT total FROM daily")) == (None, [(30,)])


def test_a_later_revision_does_not_change_what_a_job_runs(desk, shop):
    artifact = desk.create()
    asked = desk.request("run", bizdate=DAY)
    desk.revise(artifact, DOUBLED)
    assert (desk.approve(asked).status, shop.rows("SELECT total FROM daily")) == ("succeeded", [(30,)])
    assert refusal(Conflict, desk, "run", artifact=artifact, revision=2).code == "other_revision"


def test_retiring_keeps_the_history_and_frees_the_name(desk):
    artifact = desk.create(cron="0 2 1 1 *")
    desk.do("run", bizdate=DAY)
    desk.do("start")
    assert desk.do("retire").read_back.job is None
    job = desk.state()
    assert (job.retired, job.paused, len(job.runs), list(desk.author.jobs.list())) == (True, True, 1, [])
    assert desk.platform.queues.client.get_schedule(f"ticks:{desk.job}") is None
    assert refusal(Conflict, desk, "run").code == "job_retired"
    desk.do("create", artifact=artifact)
    job = desk.state()
    assert (job.retired, job.paused, job.cron, job.drift, len(job.runs)) == (False, True, None, (), 0)


def test_a_job_whose_checks_now_fail_cannot_run_and_can_be_stopped(desk, shop):
    desk.create(cron="0 2 1 1 *")
    desk.do("start")
    shop.admin.sources.import_dump(shop.name, b"CREATE TABLE daily (day DATE PRIMARY KEY, revenue INTEGER)")
    assert refusal(Conflict, desk, "run").code == "checks_failed"
    desk.do("stop")
    assert desk.state().paused


def test_apply_runs_only_the_defining_statements_and_then_trusts_the_table(desk, shop):
    ddl = desk.save(f"{LOG};\nDELETE FROM daily;\nINSERT INTO new_log (mark, day) VALUES (1, 'x')")
    load = desk.save("INSERT INTO new_log (mark, day) VALUES (2, 'y')")
    assert desk.author.artifacts.revision(load).report.levels["structure"].status == "unchecked"
    asked = desk.author.operations.request("apply", artifact=ddl, confirm=[*ANYTHING, "structure"])
    assert asked.review.statements == (LOG,)
    assert (desk.approve(asked).status, shop.rows("SELECT * FROM new_log")) == ("succeeded", [])
    assert desk.author.artifacts.revision(load).report.levels["structure"].status == "passed"


@pytest.mark.parametrize("clause", ["", "IF NOT EXISTS "])
def test_a_table_that_the_warehouse_already_has_otherwise_is_not_trusted(desk, shop, clause):
    with closing(sqlite3.connect(shop.warehouse)) as warehouse:
        warehouse.execute("CREATE TABLE new_log (mark INTEGER, day TEXT, extra TEXT)")
    artifact = desk.save(LOG.replace("new_log", f"{clause}new_log"))
    assert refusal(Conflict, desk, "apply", by=shop.admin, artifact=artifact).code == "table_exists"
    assert "new_log" not in [table.name for table in shop.admin.sources.tables(shop.name)]


def test_a_missing_role_or_grant_is_refused_before_any_conflict(desk, shop):
    artifact = desk.create()
    assert refusal(Conflict, desk, "create", artifact=artifact).code == "job_exists"
    reader = shop.user(tables=["*"], write=[])
    for action in ("create", "overwrite", "run", "start", "stop", "retire"):
        assert refusal(Forbidden, desk, action, by=reader, artifact=artifact).code == "write_grant_required"
    assert refusal(Forbidden, desk, "run", by=shop.user("viewer")).code == "role_required"
    secret = desk.save("INSERT INTO daily (day, total) SELECT employee, salary FROM salaries")
    assert refusal(Forbidden, desk, "create", artifact=secret).code == "read_grant_required"


def test_replacing_a_job_takes_the_grant_to_write_what_it_writes_now(desk, shop):
    desk.create()
    other = shop.user(tables=["*"], write=["new_*"])
    harmless = other.artifacts.create(shop.name, "nothing", "SELECT 1 AS one").artifact
    assert "daily" in refusal(Forbidden, desk, "overwrite", by=other, artifact=harmless).message


def test_only_those_granted_all_its_tables_see_a_job_or_its_operations(desk, shop):
    desk.create()
    asked, outsider = desk.request("run"), shop.user("approver", tables=["customers"])
    for path in (f"jobs/{desk.job}", f"jobs/{desk.job}/runs", f"operations/{asked.id}"):
        assert outsider.http.get(f"/v1/{path}").status_code == 404
    assert outsider.http.post(f"/v1/operations/{asked.id}/approve").status_code == 404
    assert (list(outsider.jobs.list()), list(outsider.operations.list())) == ([], [])
    refusal(NotFound, desk, "run", by=outsider)


def test_a_repeated_request_under_one_key_is_one_operation(desk):
    fields = {"artifact": desk.save(), "idempotency_key": "once"}
    assert desk.do("create", **fields).id == desk.do("create", **fields).id
    assert refusal(Conflict, desk, "create", **fields, cron="0 1 * * *").code == "idempotency_key_reused"


def test_a_request_may_restate_the_settings_that_its_job_has(desk):
    desk.create(cron="0 1 * * *", timezone="Asia/Shanghai")
    started = desk.approve(desk.request("start", cron="0  1 * * *", timezone="Asia/Shanghai", after=[]))
    assert started.status == "succeeded"


def test_the_store_refuses_a_status_that_no_operation_has(desk):
    created = desk.request("create", artifact=desk.save())
    with pytest.raises(sa.exc.IntegrityError), desk.platform.store.write() as db:
        db.execute(operations.update().filter_by(id=created.id).values(status="done"))


def test_a_request_that_cannot_be_honoured_says_why(desk):
    artifact = desk.create(BY_CUSTOMER, parameters={"customer": 1})
    cases = [
        ({"action": "backfill", "from": DAY}, "needs `from` and `to`"),
        ({"action": "backfill", "from": DAY, "to": "2024-02-01"}, "is before `from`"),
        ({"action": "backfill", "from": DAY, "to": "2204-03-05"}, "at most 3,660 days"),
        ({"action": "run", "from": DAY, "to": "2024-03-05"}, "go with the action backfill"),
        ({"action": "run", "after": ["other"]}, "overwrite the job"),
        ({"action": "start", "ignore_upstream": True}, "goes with run or backfill"),
        ({"action": "overwrite", "cron": "0 0 2 * * ?"}, "five fields"),
        ({"action": "overwrite", "cron": "R 2 * * *"}, "five fields"),
        ({"action": "overwrite", "cron": "0 0 31 2 *"}, "never comes"),
        ({"action": "overwrite", "timezone": "Mars/Olympus"}, "not a time zone"),
        ({"action": "overwrite", "from": DAY}, "takes no bizdate"),
        ({"action": "start", "parameters": {"bizdate": DAY}}, "takes no bizdate"),
        ({"action": "overwrite", "cron": False}, "cron: Input should be a valid string"),
        ({"action": "run", "cron": "0 1 * * *"}, "overwrite the job"),
        ({"action": "start", "parameters": {"customer": 2}}, "overwrite the job"),
        ({"action": "run", "parameters": {"custmer": 2}}, "has no ${custmer}"),
        ({"action": "run", "parameters": {"bizdate": "March"}}, "YYYY-MM-DD"),
        ({"action": "run", "parameters": {"customer": "\0"}}, "no literal"),
        ({"action": "run", "job": None}, "needs `job`"),
        ({"action": "create", "job": "other"}, "needs `artifact`"),
        ({"action": "create", "job": "other", "artifact": artifact}, "needs a value for customer"),
        ({"action": "create", "job": "other", "artifact": artifact, "scheduler": "cron"}, 'no scheduler "cron"'),
    ]
    for body, cause in cases:
        answer = desk.author.http.post("/v1/operations", json={"job": desk.job, **body})
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), (body, answer.text)
    assert refusal(Conflict, desk, "apply", artifact=artifact, parameters={"customer": 1}).code == "nothing_to_apply"
    assert [operation.action for operation in desk.author.operations.list()] == ["create"]
