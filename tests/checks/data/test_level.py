"""What a rehearsal reports, to whom, and when there is none."""

import json
import re
import socket
import time
from dataclasses import asdict

import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

from counterfoil.checks.check import Options, check
from counterfoil.checks.data.disclosure import without_values
from counterfoil.checks.data.request import DataOptions
from counterfoil.checks.report import Report
from counterfoil.interfaces.cli.main import app
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.protection import Protection
from tests.checks.data.market import DAILY, DAY, DAYS, FACTS, HELD, LOADS, found


def counts(change):
    return change.added, change.removed, change.changed


def test_it_reports_the_rows_of_the_target_and_of_each_step(market):
    rehearsal = market.check(DAILY).rehearsal
    (daily,) = rehearsal.targets
    ((cents,),) = market.run(f"SELECT SUM(cents) FROM sales WHERE sold = '{DAY}' AND status = 'paid' AND is_trial = 0")
    assert (rehearsal.bizdate, counts(daily), daily.rows_before) == (str(DAY), (4, 0, 0), 32)
    assert daily.columns[-1].sum_after - daily.columns[-1].sum_before == cents
    steps = [(step.line, step.rows_in, step.rows_out) for step in rehearsal.steps]
    assert steps == [(1, 32, 0), (4, 1000, 100), (5, 100, 90), (5, 90, 88)]
    assert [(each.bizdate, each.verdict) for each in rehearsal.replays] == [
        (str(HELD[-1]), "same"),
        (str(HELD[-2]), "same"),
    ]


def test_a_query_gives_its_first_rows_in_order(market):
    result = market.check("SELECT status, COUNT(*) AS n FROM sales GROUP BY status ORDER BY n DESC").rehearsal.result
    assert (result.rows, result.sample, result.columns[1].sum) == (2, (("paid", 900), ("cancelled", 100)), 1000)


@pytest.mark.parametrize("name", LOADS)
def test_a_slice_gives_the_same_changes_as_a_whole_copy(market, name):
    whole, sliced = (market.check(LOADS[name], small_table=rows) for rows in (10_000, 25))
    assert counts(sliced.rehearsal.targets[0]) == counts(whole.rehearsal.targets[0])
    assert not sliced.rehearsal.targets[0].whole
    assert sliced.levels["data"].status == "passed", sliced.findings


@pytest.mark.parametrize("small_table", [10_000, 5])
def test_another_revision_is_compared_on_the_same_rows(market, small_table):
    if small_table < 20:  # So few rows show no key.
        market.require_declared_keys()
    changed = DAILY.replace("is_trial = 0", "shop_id <> 1")
    report = market.check(changed, against=DAILY, small_table=small_table)
    assert counts(report.rehearsal.against[0]) == (0, 1, 1)
    assert counts(report.rehearsal.targets[0]) == (3, 0, 0)


def test_a_revision_with_another_target_shows_both(small_market):
    against = small_market.check(DAILY, against=FACTS).rehearsal.against
    assert {each.table: counts(each) for each in against} == {"daily": (4, 0, 0), "facts": (0, 100, 0)}


@pytest.mark.parametrize("other", ["DROP TABLE sales", "INSERT INTO daily SELECT * FROM gone", "SELEC", FACTS])
def test_a_revision_that_may_not_run_is_not_compared(small_market, other):
    report = small_market.check(DAILY, against=other, protections={"shops": Protection(filters=("shop_id = 1",))})
    assert (report.rehearsal.against, found(report, "note")) == (None, {"not_compared"})


def test_the_day_is_the_latest_that_the_inputs_hold(small_market):
    assert small_market.check(DAILY, bizdate=None).rehearsal.bizdate == str(DAYS[-1])
    given = small_market.check(DAILY, {"parameters": {"bizdate": DAYS[2]}}, bizdate=None)
    assert given.rehearsal.bizdate == str(DAYS[2])


@pytest.mark.parametrize("units", [1, 1_000, 1_000_000])
def test_the_latest_day_is_found_in_a_column_of_units_since_1970(small_market, units):
    small_market.run(
        f"CREATE TABLE clicks (at_ts BIGINT); INSERT INTO clicks SELECT strftime('%s', sold) * {units} FROM sales"
    )
    sql = f"SELECT COUNT(*) AS n FROM clicks WHERE date(at_ts / {units}, 'unixepoch') = ${{bizdate}}"
    rehearsal = small_market.check(sql, bizdate=None).rehearsal
    assert (rehearsal.bizdate, rehearsal.result.sample) == (str(DAYS[-1]), ((100,),))


def test_a_few_late_rows_are_a_note_and_many_a_risk(small_market):
    late = (
        "INSERT INTO sales SELECT sale_id + {}, shop_id, buyer_id, status, channel, cents, tip, 0, sold, dt FROM sales"
    )
    small_market.run(f"{late.format(5000)} WHERE sale_id IN (702, 703)")
    for sql in DAILY, FACTS:
        report = small_market.check(sql)
        assert (found(report), found(report, "note")) == (set(), {"late_rows"})
    small_market.run(f"{late.format(6000)} WHERE sale_id BETWEEN 720 AND 750")
    assert found(small_market.check(DAILY)) == found(small_market.check(FACTS)) == {"history_differs"}


def test_a_doubt_that_history_shares_is_a_note(small_market):
    sql = DAILY.replace("AND is_trial = 0", "AND channel <> 'till'")
    assert "null_drops_rows" in found(small_market.check(sql))
    small_market.run(";".join(small_market.for_day(sql, day) for day in HELD))
    report = small_market.check(sql)
    assert (found(report), found(report, "note")) == (set(), {"null_drops_rows"})


def test_a_doubt_that_only_the_new_day_raises_stays_a_risk(small_market):
    small_market.run(f"UPDATE sales SET shop_id = 9 WHERE sold = '{DAY}' AND shop_id = 1")
    report = small_market.check(FACTS)
    assert (found(report), report.rehearsal.replays[0].verdict) == ({"join_loses_rows"}, "same")


def test_a_proposed_target_starts_empty(market):
    proposed = read_ddl("CREATE TABLE weekly (sold DATE PRIMARY KEY, cents BIGINT)", market.dialect).tables
    sql = "INSERT INTO weekly SELECT sold, SUM(cents) FROM sales GROUP BY sold"
    (weekly,) = market.check(f"DELETE FROM weekly; {sql}", {"proposed": proposed}).rehearsal.targets
    assert (weekly.rows_before, weekly.added) == (0, 10)


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO fresh (cents) SELECT CAST(country AS DECIMAL) FROM shops",
        "INSERT INTO last_sales SELECT (SELECT SUM(cents) FROM sales), sold FROM sales",
        "INSERT INTO fresh (label, cents) SELECT country, -1 FROM shops",
        "SELECT country FROM shops WHERE country = 'Deutschland'",
    ],
)
def test_only_the_values_of_a_finding_hold_stored_ones(market, sql):
    report = market.check(sql)
    assert found(report) or "CAST" in sql  # SQLite casts any text.
    shown = json.dumps(asdict(without_values(report)))
    ((total,),) = market.run("SELECT SUM(cents) FROM sales")
    assert not re.findall(f"Germany|France|Spain|Italy|{total}", shown)


def test_near_values_are_kept_on_request(small_market):
    report = without_values(small_market.check("SELECT code FROM shops WHERE country = 'germany'"), "near_values")
    assert [each.values.near[0] for each in report.findings if each.code == "value_not_found"] == ["Germany"]


@pytest.mark.parametrize(
    ("sql", "protections", "is_rehearsed"),
    [
        (DAILY, {"sales": Protection(filters=("shop_id = 1",))}, False),
        (DAILY, {"sales": Protection(masks={"cents": "redact"})}, False),
        (DAILY, {"daily": Protection(masks={"other": "redact"})}, False),
        (DAILY, {"sales": Protection(masks={"channel": "redact"})}, True),
        ("SELECT * FROM sales", {"sales": Protection(masks={"channel": "redact"})}, False),
        ("SELECT country FROM places", {"buyers": Protection(masks={"tier": "hash"})}, False),
        ("SELECT country FROM places", {}, True),
    ],
)
def test_sql_that_touches_anything_hidden_is_not_rehearsed(small_market, sql, protections, is_rehearsed):
    small_market.run("CREATE VIEW places AS SELECT country FROM shops")
    assert bool(small_market.check(sql, protections=protections).rehearsal) == is_rehearsed


def test_a_parameter_needs_a_real_value(small_market):
    sql = "SELECT code FROM shops WHERE country = ${country}"
    assert small_market.check(sql).levels["data"].reason == "it cannot be rehearsed without a value for country"
    assert small_market.check(sql, {"parameters": {"country": "Spain"}}).rehearsal.result.rows == 1


def test_a_trigger_that_may_change_rows_leaves_it_unchecked(small_market):
    trigger = "CREATE TRIGGER doubled AFTER INSERT ON daily BEGIN UPDATE daily SET cents = 2 * cents; END"
    small_market.run(trigger, split=False)
    report = small_market.check(DAILY)
    assert "lacks its trigger doubled" in report.levels["data"].reason
    assert report.rehearsal.replays == ()


def test_too_many_rows_leave_it_unchecked(market):
    verdict = market.check(FACTS, max_rows=50, small_table=10).levels["data"]
    assert (verdict.status, verdict.outage) == ("unchecked", False)
    assert "more than the 50 rows" in verdict.reason


def test_a_slow_rehearsal_is_an_outage_that_ends_in_time(market):
    sql = "SELECT MAX(a.cents * b.tip % c.cents + d.cents) AS most FROM sales a, sales b, sales c, sales d"
    started = time.monotonic()
    verdict = market.check(sql, seconds=1).levels["data"]
    assert (verdict.status, verdict.outage) == ("unchecked", True)
    assert time.monotonic() - started < 15


@pytest.mark.parametrize("is_silent", [False, True])
def test_a_warehouse_that_is_down_is_an_outage(small_market, is_silent):
    catalog = type(small_market.catalog).of("postgres", small_market.catalog)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if is_silent:
            held.listen()
        url = f"postgresql://reader:secret@127.0.0.1:{held.getsockname()[1]}/market"
        report = check("SELECT code FROM shops", catalog, Options(data=DataOptions(url, seconds=1))).report
    assert report.levels["data"].outage
    assert "secret" not in repr(report)


def test_a_report_is_stored_and_read_with_or_without_the_level(small_market):
    reports, report = TypeAdapter(Report), small_market.check(DAILY.replace("'paid'", "'Paid'"), against=DAILY)
    assert reports.validate_json(reports.dump_json(report)) == report
    old = {"levels": {"content": {"status": "passed", "reason": ""}}, "findings": []}
    assert reports.validate_python(old).rehearsal is None


def test_the_command_reads_the_catalog_and_shows_the_rehearsal(market, tmp_path):
    (old := tmp_path / "old.sql").write_text(DAILY)
    (new := tmp_path / "new.sql").write_text(DAILY.replace("'paid'", "'payed'"))
    command = ["check", "--data", market.url, "--param", f"bizdate={DAY}", "--against", str(old), str(new)]
    text = CliRunner().invoke(app, [*command, "--fail-on", "risk"], catch_exceptions=False)
    assert text.exit_code == 1
    assert "stored values: 'paid'" in text.stdout
    assert "daily: 0 added, 4 removed, 0 changed" in text.stdout
    assert "line 5: 100 -> 0 rows, filter status = 'payed'" in text.stdout
    report = json.loads(CliRunner().invoke(app, [*command, "--format", "json"], catch_exceptions=False).stdout)
    assert (report["rehearsal"]["bizdate"], report["levels"]["data"]["status"]) == (str(DAY), "unchecked")
