from pathlib import Path

import pytest
from pydantic import TypeAdapter

from counterfoil.checks.examples.derived import example_from
from counterfoil.checks.report import Report
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from tests.checks.shop import checked
from tests.titled import titled_cases

DDL = Path(__file__).with_name("market.sql").read_text()
CASES = list(titled_cases(Path(__file__).with_name("days.sql")))
SQL = {case.id: case.values[0] for case in CASES}


def risks(sql, dialect="postgres", **options):
    return [risk for risk in checked(sql, dialect, DDL, **options).report.risks if risk.level == "logic"]


@pytest.mark.parametrize(("sql", "expected"), [case for case in CASES if "risk" in case.values[1]])
def test_a_wrong_load_gets_one_risk_with_rows_that_show_it(sql, expected):
    (risk,) = risks(sql, expected.get("dialect", "postgres"))
    assert risk.code == expected["risk"]
    assert expected.get("says", "") in risk.message
    assert expected.get("shows", "") in risk.counterexample.explanation


@pytest.mark.parametrize(("sql", "expected"), [case for case in CASES if "risk" not in case.values[1]])
def test_a_right_load_passes_or_names_the_key_to_declare(sql, expected):
    report = checked(sql, "postgres", DDL).report
    assert not [risk for risk in report.risks if risk.level == "logic"]
    assert report.levels["logic"].status == ("unchecked" if "unproved" in expected else "passed")
    assert expected.get("unproved", "") in report.levels["logic"].reason


@pytest.mark.parametrize(
    ("wrong", "mended"),
    [
        ("the whole table is emptied for one day", "a day is replaced, with a load time"),
        ("a backfill erases the later days", "a delete and an insert that are both open-ended"),
        ("a late row's sum replaces its day's", "the touched days are summed again in full"),
        ("a watermark of an empty target", "a watermark with a starting value"),
        ("a change to or from NULL is missed by a history", "a history that sees every change"),
    ],
)
def test_rows_that_are_kept_as_an_example_fail_until_the_load_is_mended(wrong, mended):
    (risk,) = risks(SQL[wrong])
    catalog = Catalog.of("postgres", read_ddl(DDL, "postgres").tables)
    example = example_from(risk.counterexample, risk.code, SQL[wrong], catalog)
    levels = [checked(SQL[name], "postgres", DDL, examples=[example]).report.levels for name in (wrong, mended)]
    assert [each["examples"].status for each in levels] == ["failed", "passed"]


@pytest.mark.parametrize("options", [{}, {"static": True}])
def test_a_bare_append_needs_no_trial(options):
    append = "INSERT INTO visit_days SELECT own_function(visited_on), 1 FROM visits"
    assert [risk.code for risk in risks(append, **options)] == ["not_rerunnable"]
    assert not risks(f"DELETE FROM visit_days; {append}", **options)
    assert not risks(f"{append}; DELETE FROM visits", **options)


def test_a_report_that_was_stored_without_days_still_loads():
    proof = {"rows": {"sales": [{"sale_id": 1}]}, "explanation": "twice"}
    finding = {"code": "fan_out", "severity": "risk", "level": "logic", "message": "twice", "counterexample": proof}
    report = TypeAdapter(Report).validate_python({"levels": {}, "findings": [finding]})
    assert (report.findings[0].counterexample.days, report.findings[0].counterexample.expected) == ((), None)


def test_an_append_under_a_condition_is_not_bare():
    append = "INSERT INTO totals SELECT region, amount FROM orders"
    codes = [
        [risk.code for risk in checked(f"DECLARE @n INT = 1; {sql}", "tsql").report.risks]
        for sql in (append, f"IF NOT EXISTS (SELECT 1 FROM totals) {append}")
    ]
    assert codes == [["not_rerunnable"], []]


@pytest.mark.parametrize(
    ("tried", "on_error", "codes"),
    [
        ("{append}", "THROW", ["not_rerunnable"]),
        ("DELETE FROM totals; {append}", "DELETE FROM totals", []),
        ("SELECT 1", "{append}", []),
    ],
)
def test_a_try_block_is_judged_as_a_run_without_errors(tried, on_error, codes):
    sql = f"BEGIN TRY {tried}; END TRY BEGIN CATCH {on_error}; END CATCH"
    append = "INSERT INTO totals SELECT region, amount FROM orders"
    assert [risk.code for risk in checked(sql.format(append=append), "tsql").report.risks] == codes


def test_a_number_that_spells_a_column_is_shown_beside_the_column():
    (risk,) = checked("SELECT SUM(2024) AS total FROM years", ddl='CREATE TABLE years ("2024" INT)').report.risks
    assert risk.code == "number_for_column"
    assert "the result has {total: 2024}" in risk.counterexample.explanation


@pytest.mark.parametrize(
    "value", ["gross + CAST(random() * 1000000 AS INT)", "gross + (SELECT COALESCE(MAX(amount), 0) FROM monthly)"]
)
def test_a_delete_that_takes_back_every_row_does_not_prove_that_they_come_back_the_same(value):
    sql = f"""DELETE FROM sale_facts; INSERT INTO sale_facts SELECT sale_id, loaded_on, {value} FROM sales;
        DELETE FROM monthly; INSERT INTO monthly SELECT loaded_on, SUM(gross) FROM sales GROUP BY 1"""
    assert [risk.code for risk in risks(sql, "duckdb")] == ["not_rerunnable"]
