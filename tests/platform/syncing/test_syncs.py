"""A sync goes through the same gate, revisions and approvals as any SQL, with both its sources."""

import sqlite3
from contextlib import closing

import pytest

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.platform.audit.record import verify_record
from counterfoil.platform.jobs.schedulers import Schedulers
from tests.platform.publishing.desk import DAY, Desk
from tests.scripted_model import call, finish, save
from tests.service import configure

MART = "CREATE TABLE sales (order_id INTEGER PRIMARY KEY, day DATE NOT NULL, revenue INTEGER);"
SYNC = """/* sync
into: {mart}::sales
mode: replace
window: day
columns: {{revenue: amount}}
*/
SELECT order_id, day, amount FROM orders WHERE day = '${{bizdate}}'
"""


class Mart(Desk):
    """A second source, which can only be written, beside a shop that can only be read."""

    def __init__(self, shop):
        super().__init__(shop, shop.author, shop.user("approver"), f"sync_{shop.name}")
        self.name, self.path = f"mart_{shop.name}", shop.warehouse.with_name("mart.db")
        self.sync = SYNC.format(mart=self.name)
        self.rows(MART)
        home = self.platform.home
        configure(home, "sources", shop.name, {"dialect": "sqlite", "url": f"sqlite:///{shop.warehouse}"})
        configure(home, "sources", self.name, {"dialect": "sqlite", "write_url": f"sqlite:///{self.path}"})
        shop.admin.sources.create(self.name, "sqlite")
        self.define(MART)
        self.write_grant = shop.admin.access.grant(self.author.name, self.name, ["sales"], write=["sales"])
        self.let_read(self.approver)

    def define(self, ddl):
        self.shop.admin.sources.import_dump(self.name, ddl.encode())

    def let_read(self, user):
        self.shop.admin.access.grant(user.name, self.name, ["sales"])

    def rows(self, sql="SELECT * FROM sales"):
        with closing(sqlite3.connect(self.path)) as warehouse:
            return warehouse.execute(sql).fetchall()


@pytest.fixture
def mart(shop):
    return Mart(shop)


def test_a_delivered_sync_runs_once_approved_and_leaves_a_whole_record(shop, mart):
    command = shop.ask([call("read_table", name=f"{mart.name}::sales")], [save("sales", mart.sync), finish()])
    assert command.outcome == "delivered" and "revenue INTEGER" in shop.heard(command)
    revision = shop.author.artifacts.revision(command.artifacts[0].id)
    assert (revision.kind, revision.evidence.table_versions) == ("sync", {"orders": 1, f"{mart.name}::sales": 1})

    created = mart.do("create", artifact=revision.artifact, confirm=())
    assert f"replaces the rows of {mart.name}::sales whose day falls on the bizdate" in created.review.notes[0]
    waiting = mart.request("run", bizdate=DAY)
    assert (waiting.status, mart.rows()) == ("awaiting_approval", [])
    assert mart.approve(waiting).run.rows == 2
    mart.do("run", bizdate="2024-03-02")
    mart.do("run", bizdate=DAY)
    assert mart.rows() == [(1, DAY, 10), (2, DAY, 20), (3, "2024-03-02", 5)]
    assert verify_record(shop.author.records.job(mart.job))[1] == []


def test_a_mentioned_target_is_read_for_the_model_only_if_it_is_granted(shop, mart):
    turn, text = [save("sales", mart.sync), finish()], f"Copy the orders to @{mart.name}::sales."
    granted, ungranted = (shop.ask(turn, text=text, user=user) for user in (shop.author, shop.user()))
    assert (granted.outcome, granted.attempts[0].usage.model_calls) == ("delivered", 1)
    assert "revenue INTEGER" in shop.heard(granted)
    assert ungranted.status == "failed" and "revenue INTEGER" not in shop.heard(ungranted)


def test_the_gate_sends_back_a_sync_whose_target_changed_after_its_check(shop, mart):
    def widen():
        mart.define(MART.replace(");", ", region TEXT NOT NULL);"))
        return [finish()]

    command = shop.ask([save("sales", mart.sync)], widen, [finish()])
    assert command.status == "failed"
    assert f"the definition of {mart.name}::sales has changed" in shop.heard(command)


def test_a_sync_and_its_job_are_seen_only_with_grants_on_both_sides(shop, mart):
    artifact, colleague = mart.create(mart.sync), shop.user(write=["*"])
    for read in (lambda: colleague.artifacts.revision(artifact)), (lambda: colleague.jobs.get(mart.job)):
        with pytest.raises(NotFound):
            read()
    theirs = colleague.artifacts.create(shop.name, "probe", mart.sync)
    assert theirs.report.failed and [finding.code for finding in theirs.report.findings] == ["unknown_source"]

    mart.let_read(colleague)
    assert colleague.jobs.get(mart.job).artifact == colleague.artifacts.revision(artifact).artifact
    with pytest.raises(Forbidden, match=f"no write grant on {mart.name}::sales"):
        mart.request("run", by=colleague)


def test_a_run_needs_the_write_grant_when_it_starts(shop, mart):
    mart.create(mart.sync)
    waiting = mart.request("run", bizdate=DAY)
    mart.let_read(mart.author)
    shop.admin.access.revoke_grant(mart.write_grant.id)
    ended = mart.approve(waiting)
    assert ended.status != "succeeded" and "no write grant" in ended.reason
    assert mart.rows() == []


def test_a_mask_on_either_side_bars_a_sync(shop, mart):
    mart.create(mart.sync)
    for source, column in (shop.name, "orders.amount"), (mart.name, "sales.revenue"):
        grant = shop.admin.access.grant(mart.author.name, source, [], mask={column: "redact"})
        with pytest.raises(Forbidden, match="masks or row filters hide part of"):
            mart.request("run", bizdate=DAY)
        shop.admin.access.revoke_grant(grant.id)


def test_a_table_cannot_borrow_another_sources_grants_by_its_name(shop, mart):
    artifact = mart.save(f'CREATE TABLE "{mart.name}::sales" (id INTEGER PRIMARY KEY)')
    with pytest.raises(Conflict, match="cannot be told which tables"):
        mart.request("apply", artifact=artifact)
    with pytest.raises(Conflict, match="marks another source"):
        shop.author.artifacts.accept(artifact, 1)


def test_a_confirmation_does_not_outlive_a_change_to_the_header(mart):
    unproved = mart.sync.replace("day = '", "day || '' = '")
    artifact = mart.create(unproved, confirm=["window_unproved"])
    mart.revise(artifact, f"-- For finance.\n{unproved}")
    mart.do("overwrite", artifact=artifact, confirm=())
    mart.revise(artifact, unproved.replace("window: day", "window: {column: day, days: 30}"))
    with pytest.raises(Conflict, match="window_unproved"):
        mart.request("overwrite", artifact=artifact, confirm=())


def test_an_outside_scheduler_refuses_a_sync_by_name(mart, monkeypatch):
    embedded = mart.platform.services[Schedulers].get("embedded")
    monkeypatch.setattr(mart.platform.services[Schedulers], "get", lambda _: embedded)
    with pytest.raises(Invalid, match="airflow cannot run a sync"):
        mart.request("create", artifact=mart.save(mart.sync), scheduler="airflow")


def test_a_missing_connection_is_told_in_the_preview_and_fails_the_run(mart):
    configure(mart.platform.home, "sources", mart.name, {"dialect": "sqlite", "url": f"sqlite:///{mart.path}"})
    created = mart.do("create", artifact=mart.save(mart.sync))
    assert f"{mart.name} has no write_url" in created.review.notes[1]
    assert f"{mart.name} has no write_url" in mart.approve(mart.request("run", bizdate=DAY)).reason
    assert mart.rows() == []


def test_a_backfill_syncs_each_day_into_its_own_window(mart):
    mart.create(mart.sync)
    mart.do("backfill", bizdate=DAY, to="2024-03-03")
    assert mart.rows() == [(1, DAY, 10), (2, DAY, 20), (3, "2024-03-02", 5)]


def test_a_day_whose_source_rows_are_late_shows_as_empty(shop, mart):
    mart.create(mart.sync.replace("mode: replace", "mode: upsert\nkey: [order_id]"))
    mart.do("backfill", bizdate="2024-03-02", to="2024-03-03")
    assert [day.state for day in shop.author.jobs.days(mart.job).days] == ["loaded", "empty"]
