from pathlib import Path

import pytest

from counterfoil.checks.check import Options, check
from counterfoil.checks.examples.files import load_examples
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from tests.titled import titled_cases

DEMO = Path(__file__).parents[3] / "ops" / "demo"
RIGHT = (DEMO / "daily_order_summary.sql").read_text()
DELETE = "DELETE FROM daily_order_summary\nWHERE pay_date BETWEEN ${bizdate-30} AND ${bizdate};"
WRONG = {
    "every success counts": {"nth = 1 AND ": ""},
    "the last success counts": {"ORDER BY paid_at, payment_id": "ORDER BY paid_at DESC, payment_id"},
    "ties count twice": {"ROW_NUMBER()": "RANK()", ", payment_id)": ")"},
    "a failed try counts": {"WHERE status = 'succeeded'": ""},
    "retries are removed within a day": {"PARTITION BY order_id": "PARTITION BY order_id, CAST(paid_at AS DATE)"},
    "retries are removed within the window": {"= 'succeeded'": "= 'succeeded' AND paid_at >= ${bizdate-30}"},
    "equal amounts count once": {"SUM(p.amount) AS": "SUM(DISTINCT p.amount) AS"},
    "refunds are joined unsummed": {"LEFT JOIN refunded r": "LEFT JOIN refunds r"},
    "orders without a refund are lost": {"LEFT JOIN refunded": "JOIN refunded"},
    "no refund makes the net NULL": {"SUM(p.amount - COALESCE(r.amount, 0))": "COALESCE(SUM(p.amount - r.amount), 0)"},
    "only the day's refunds count": {"FROM refunds": "FROM refunds WHERE refunded_at >= ${bizdate}"},
    "only the day itself is rebuilt": {"${bizdate-30}": "${bizdate}"},
    "the window is a day short": {"${bizdate-30}": "${bizdate-29}"},
    "the day ends at its first midnight": {"paid_at < ${bizdate+1}": "paid_at <= ${bizdate}"},
    "today's tier": {"AND p.paid_at >= t.valid_from": "", " OR p.paid_at < t.valid_to": ""},
    "every tier": {"AND p.paid_at >= t.valid_from": "", "AND (t.valid_to IS NULL OR p.paid_at < t.valid_to)": ""},
    "both tiers at the moment of change": {"p.paid_at < t.valid_to": "p.paid_at <= t.valid_to"},
    "the current tier is lost": {"t.valid_to IS NULL OR ": ""},
    "the tier at the time of ordering": {
        "p.paid_at >= t.": "o.ordered_at >= t.",
        "p.paid_at < t.": "o.ordered_at < t.",
    },
    "the order day": {"CAST(p.paid_at AS DATE)": "CAST(o.ordered_at AS DATE)"},
    "nothing is deleted": {DELETE: ""},
    "one day is deleted": {"BETWEEN ${bizdate-30} AND ${bizdate}": "= ${bizdate}"},
    "everything is deleted": {DELETE: "DELETE FROM daily_order_summary;"},
    "later days are deleted": {"BETWEEN ${bizdate-30} AND ${bizdate}": ">= ${bizdate-30}"},
}


def report(sql):
    ddl = "\n".join((DEMO / name).read_text() for name in ("warehouse.sql", "daily_order_summary_ddl.sql"))
    catalog = Catalog.of("duckdb", read_ddl(ddl, "duckdb").tables)
    return check(sql, catalog, Options(examples=load_examples(DEMO / "examples.yaml"))).report


@pytest.mark.parametrize("edits", WRONG.values(), ids=WRONG)
def test_a_plausible_wrong_version_is_caught_by_logic_or_an_example(edits):
    sql = RIGHT
    for old, new in edits.items():
        assert old in sql
        sql = sql.replace(old, new)
    found = report(sql)
    assert {found.levels[level].status for level in ("content", "structure", "engine")} == {"passed"}
    assert {finding.code for finding in found.findings} & {"example_failed", "fan_out", "not_rerunnable"}


@pytest.mark.parametrize(
    ("sql", "fields"),
    [pytest.param(RIGHT, {}, id="the demo's own"), *titled_cases(Path(__file__).with_name("demo_right.sql"))],
)
def test_a_right_version_passes(sql, fields):
    found = report(sql)
    assert not found.risks
    assert {level for level, verdict in found.levels.items() if verdict.status != "passed"} == {"data"}
