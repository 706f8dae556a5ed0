"""Loads of each kind of dependence on other days, on SQLite, and the operation that brings a chain up to date."""

from datetime import date

import pytest
import sqlalchemy as sa

from counterfoil.errors import Conflict, Invalid
from counterfoil.home import Home
from counterfoil.platform.drift.day_orders import derive_day_orders
from counterfoil.platform.jobs.reading import stored_job
from counterfoil.platform.scheduling.embedded.waiting import RUNS
from tests.platform.publishing.layers import DAILY, Layers

TABLES = """
CREATE TABLE raw (day DATE NOT NULL, amount INTEGER NOT NULL);
CREATE TABLE ods (day DATE PRIMARY KEY, total INTEGER NOT NULL);
CREATE TABLE dwd (day DATE PRIMARY KEY, total INTEGER NOT NULL);
CREATE TABLE ads (day DATE PRIMARY KEY, total INTEGER NOT NULL);
CREATE TABLE levels (total INTEGER NOT NULL, valid_from DATE NOT NULL, valid_to DATE)
"""
TODAY = "day = '${bizdate}'"
SCD2 = f"""UPDATE levels SET valid_to = '${{bizdate}}'
WHERE valid_to IS NULL AND total <> (SELECT total FROM ods WHERE {TODAY});
INSERT INTO levels SELECT total, day, NULL FROM ods
WHERE {TODAY} AND NOT EXISTS (SELECT 1 FROM levels WHERE valid_to IS NULL)"""
DAYS = [f"2024-03-0{number}" for number in range(1, 6)]
ALL = {"from_": DAYS[0], "to": DAYS[-1]}


def load(target, total, source, where=TODAY):
    select = f"SELECT '${{bizdate}}', {total} FROM {source} WHERE {where} HAVING COUNT(*) > 0"
    return f"DELETE FROM {target} WHERE {TODAY};\nINSERT INTO {target} {select}"


class Mart(Layers):
    def __init__(self, home):
        super().__init__(home)
        for statement in TABLES.split(";"):
            self.rows(statement)
        self.platform.definitions.refresh(self.admin, "log")
        for day in DAYS:
            self.arrive(day, 1)

    def arrive(self, day, amount):
        self.rows(f"INSERT INTO raw VALUES ('{day}', {amount})")

    def place(self, job, sql, *after, **settings):
        revision = self.save(sql)
        confirm = [*revision.report.levels, *(risk.code for risk in revision.report.risks)]
        self.do("create", job, artifact=revision.artifact, after=after, confirm=confirm, **settings)

    def days(self, job, **span):
        return self.platform.calendar.of_job(self.admin, job, **span).days

    def states(self, job):
        return [day.state for day in self.days(job)]

    def totals(self, table):
        return [total for (total,) in self.rows(f"SELECT total FROM {table} ORDER BY day")]


@pytest.fixture
def mart(tmp_path):
    mart = Mart(Home(tmp_path))
    mart.place("ods", load("ods", "SUM(amount)", "raw"), cron=DAILY)
    yield mart
    assert mart.faults() == []


@pytest.fixture
def chain(mart):
    mart.place("dwd", load("dwd", "SUM(total) * 10", "ods"), "ods", cron=DAILY)
    mart.place("ads", load("ads", "SUM(total) + 1", "dwd"), "dwd", cron=DAILY)
    return mart


def late_row(mart, day):
    mart.arrive(day, 1)
    mart.do("run", "ods", from_=day)


@pytest.mark.parametrize("named", ["ods", "ads"])
def test_a_reload_runs_only_the_stale_days_upstream_first(chain, named):
    chain.do("backfill", "ods", downstream=True, **ALL)
    for day in DAYS[1], DAYS[3]:
        late_row(chain, day)
    assert [(day.state, day.stale_after, day.revision) for day in chain.days("ads")][:2] == [
        ("loaded", (), 1),
        ("stale", ("dwd",), 1),
    ]
    done = chain.do("reload", named)
    assert (done.status, done.progress.total, chain.totals("ads")) == ("succeeded", 4, [11, 21, 11, 21, 11])
    assert chain.states("ads") == ["loaded"] * 5
    with pytest.raises(Conflict, match="no day of ods or its chain is stale"):
        chain.ask("reload", "ods")


def test_a_reload_takes_failed_and_missing_days_and_can_be_resumed(chain):
    chain.rows(
        f"CREATE TRIGGER fault BEFORE INSERT ON dwd WHEN new.day = '{DAYS[2]}' BEGIN SELECT RAISE(ABORT, 'no'); END"
    )
    chain.do("backfill", "ods", downstream=True, **ALL)
    stopped = chain.do("reload", "ods", **ALL)
    assert (stopped.status, stopped.progress.total) == ("failed", 8)
    chain.mend()
    assert (chain.resume(stopped).status, chain.totals("ads")) == ("succeeded", [11] * 5)


def test_a_day_with_no_rows_is_empty_and_is_reloaded_only_when_asked(chain):
    chain.rows(f"DELETE FROM raw WHERE day = '{DAYS[0]}'")
    chain.do("backfill", "ods", downstream=True, **ALL)
    assert chain.states("ods")[:2] == ["empty", "loaded"]
    chain.arrive(DAYS[0], 2)
    with pytest.raises(Conflict, match="nothing to reload"):
        chain.ask("reload", "ods")
    assert (chain.do("reload", "ods", empty=True).progress.total, chain.totals("ads")[0]) == (3, 21)


def test_a_day_whose_input_will_not_be_loaded_is_left_out(chain):
    chain.do("backfill", "ods", from_=DAYS[2], to=DAYS[-1])
    done = chain.do("reload", "dwd", alone=True, **ALL)
    assert f"ods has not loaded are left out: {DAYS[0]} to {DAYS[1]}" in done.terms.steps[0].description
    assert (done.status, chain.totals("dwd"), chain.totals("ads")) == ("succeeded", [10] * 3, [])


def test_a_reload_leaves_out_a_job_that_is_held_or_that_the_requester_may_not_run(chain):
    chain.do("backfill", "ods", downstream=True, **ALL)
    late_row(chain, DAYS[0])
    chain.add_user("other", "author")
    chain.grant("other", write=["ods", "dwd"])
    assert chain.request(chain.actor("other"), "reload", job="ods").progress.total == 1
    assert chain.ask("reload", "ods").progress.total == 2
    chain.do("hold", "ads")
    assert chain.ask("reload", "ods").progress.total == 1


def test_a_reload_repeats_no_day_of_an_unsafe_load_unasked(mart):
    mart.add("log", 1, "ods")
    mart.do("backfill", "ods", downstream=True, **ALL)
    late_row(mart, DAYS[0])
    with pytest.raises(Conflict, match="log is not safe to run twice"):
        mart.ask("reload", "ods")
    assert f"loads {DAYS[0]} again" in " ".join(mart.ask("reload", "ods", repeat=True).review.notes)
    assert f"loads {DAYS[1]} again" in " ".join(mart.ask("run", "log", from_=DAYS[1]).review.notes)


def test_a_window_goes_stale_with_each_day_that_it_reads(mart):
    mart.place("dwd", load("dwd", "SUM(total)", "ods", "day BETWEEN '${bizdate-2}' AND '${bizdate}'"), "ods")
    mart.do("backfill", "ods", downstream=True, **ALL)
    late_row(mart, DAYS[1])
    assert mart.states("dwd") == ["loaded", "stale", "stale", "stale", "loaded"]
    assert [day.state for day in mart.days("dwd", first=date(2024, 3, 4), last=date(2024, 3, 5))] == ["stale", "loaded"]
    mart.do("reload", "ods")
    assert mart.totals("dwd") == [1, 3, 4, 4, 3]


def test_a_running_total_goes_stale_from_the_day_that_changed(mart):
    before = "COALESCE((SELECT b.total FROM dwd b WHERE b.day = '${bizdate-1}'), 0)"
    mart.place("dwd", load("dwd", f"SUM(total) + {before}", "ods"), "ods")
    mart.do("backfill", "ods", downstream=True, **ALL)
    late_row(mart, DAYS[2])
    assert mart.states("dwd") == ["loaded", "loaded", "stale", "stale", "stale"]
    alone = mart.do("run", "dwd", from_=DAYS[2])
    assert f"leaves {DAYS[3]} to {DAYS[4]} stale" in " ".join(alone.review.notes)
    assert mart.states("dwd") == ["loaded", "loaded", "loaded", "stale", "stale"]
    mart.do("reload", "ods")
    assert (mart.totals("dwd"), set(mart.states("dwd"))) == ([1, 2, 4, 5, 6], {"loaded"})


def test_a_table_of_one_days_state_ends_on_its_newest_day(mart):
    mart.place(
        "dwd", "DELETE FROM dwd; INSERT INTO dwd SELECT MAX(day), SUM(total) FROM ods WHERE day <= '${bizdate}'", "ods"
    )
    mart.do("backfill", "ods", downstream=True, **ALL)
    late_row(mart, DAYS[1])
    assert (mart.do("reload", "ods").progress.total, mart.totals("dwd"), set(mart.states("dwd"))) == (
        2,
        [6],
        {"loaded"},
    )


@pytest.fixture
def history(mart):
    mart.place("levels", SCD2, "ods")
    mart.arrive(DAYS[2], 1)
    mart.do("backfill", "ods", **ALL)
    return mart


def test_a_history_refuses_an_old_day_until_it_is_rewound(history):
    history.do("backfill", "levels", **ALL)
    whole = history.rows("SELECT * FROM levels")
    for action, days in ("run", {"from_": DAYS[2]}), ("backfill", ALL):
        with pytest.raises(Conflict, match=f"has reached {DAYS[-1]}"):
            history.ask(action, "levels", **days)
    assert history.do("run", "levels", from_=DAYS[-1]).status == "succeeded"
    below = history.do("backfill", "ods", downstream=True, **ALL)
    assert f"earlier days are left out: {DAYS[0]} to {DAYS[3]}" in below.terms.steps[0].description
    assert (len(whole), history.rows("SELECT * FROM levels")) == (3, whole)
    history.rows("DELETE FROM levels")
    assert history.do("backfill", "levels", rewind=True, **ALL).status == "succeeded"
    assert (history.rows("SELECT * FROM levels"), set(history.states("levels"))) == (whole, {"loaded", "empty"})


@pytest.mark.parametrize("is_queued", [False, True])
def test_an_old_day_is_refused_when_a_later_one_overtakes_its_approval(history, is_queued):
    old, queued = history.ask("run", "levels", from_=DAYS[2]), []
    if is_queued:
        history.approve(old)
        history.work(until=lambda: history.queue[0][0] == RUNS)
        queued.append(history.queue.pop(0))
    history.do("run", "levels", from_=DAYS[3])
    history.queue += queued
    ended = history.finish(old if is_queued else history.approve(old))
    assert (ended.status, "would misdate" in ended.reason) == ("failed", True)
    assert history.rows("SELECT * FROM levels") == [(1, DAYS[3], None)]


def test_a_range_of_days_has_a_limit(mart):
    with pytest.raises(Invalid, match="at most 3,660 days"):
        mart.days("ods", first=date.min)
    with pytest.raises(Invalid, match="swap them"):
        mart.ask("reload", "ods", from_=DAYS[1], to=DAYS[0])
    assert mart.days("ods", first=date.max, last=date.max) == []
    assert len(mart.days("ods", first=date.min, last=date(1, 1, 3))) == 3


def test_a_job_of_an_earlier_release_gets_its_order_of_days(history):
    with history.platform.store.write() as db:
        db.execute(sa.text("UPDATE jobs SET day_dependence = '{}'"))
    derive_day_orders(history.platform.store, history.platform.catalogs)
    with history.platform.store.read() as db:
        assert [stored_job(db, name).day_dependence.order for name in ("ods", "levels")] == ["any", "forward"]


def test_a_table_that_is_created_with_its_rows_is_not_taken_for_empty(mart):
    mart.place("copy", "CREATE TABLE new_copy AS SELECT * FROM raw")
    mart.do("run", "copy", from_=DAYS[0])
    assert mart.states("copy") == ["loaded"]
