"""A rehearsal quotes its author, names each cause once, and claims only what it saw."""

from datetime import date

import pytest

from tests.checks.data.market import DAILY

PAID = "status = 'paid'"


@pytest.mark.parametrize(
    "condition",
    [
        "sold >= ${bizdate-3}",
        "${bizdate+1} > sold",
        "dt = '${bizdate:%Y%m%d}'",
        "sold between ${bizdate-3} and ${bizdate}",
        "channel is not null",
        "not is_trial != 0",
        "coalesce(tip,0)>=0",
        "status NOT IN ('cancelled')",
        "shop_id IN (SELECT shop_id FROM shops WHERE country = 'Spain')",
    ],
)
def test_a_step_shows_what_the_author_wrote(market, condition):
    steps = market.check(f"SELECT sale_id FROM sales WHERE {condition} AND cents /* gross */ >\n  0").rehearsal.steps
    assert {condition, "cents > 0"} <= {step.sql for step in steps}


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ("status = 'payed'", "value_not_found"),
        ("shop_id IN (SELECT shop_id FROM shops WHERE country = 'x')", "value_not_found"),
        ("shop_id IN (SELECT shop_id FROM shops WHERE shop_id > 9)", "empty_result"),
    ],
)
def test_one_cause_of_an_empty_result_is_one_risk(small_market, condition, code):
    small_market.run("DELETE FROM daily")
    [risk] = small_market.check(DAILY.replace(PAID, condition)).risks
    assert risk.code == code
    assert "the result is empty" in risk.message


def test_a_missing_value_in_another_filter_does_not_hide_an_empty_result(small_market):
    sql = DAILY.replace(PAID, f"{PAID} AND status <> 'x' AND cents > 5000")
    assert "empty_result" in {risk.code for risk in small_market.check(sql).risks}


def test_a_day_without_rows_proves_no_join_or_filter(small_market):
    assert "its filters find rows" in small_market.check(DAILY).levels["data"].reason
    assert "finds no row" in small_market.check(DAILY, bizdate=date(2030, 1, 1)).levels["data"].reason


def test_two_queries_are_not_shown_as_if_nothing_differed(small_market):
    report = small_market.check("SELECT cents FROM sales", against="SELECT tip FROM sales")
    assert report.rehearsal.against is None
    assert "not_compared" in {finding.code for finding in report.findings}
