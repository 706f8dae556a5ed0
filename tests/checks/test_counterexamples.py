import pytest

from counterfoil.checks import counterexamples
from counterfoil.checks.counterexamples import with_counterexamples
from counterfoil.connectors.scratch.database import run_on
from counterfoil.sql.logic.judge import judge_logic
from tests.sql.logic.warehouse import FOLDER, bound_case
from tests.titled import titled_cases

SUM = "SELECT SUM(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id"


def counterexample_of(bound):
    findings = with_counterexamples(bound, judge_logic(bound))
    return next(finding.counterexample for finding in findings if finding.code == "fan_out")


@pytest.mark.parametrize(
    ("sql", "expected"), [case for case in titled_cases(FOLDER / "repeated.sql") if "shown" not in case.values[1]]
)
def test_double_counting_is_shown_on_a_few_rows(sql, expected):
    shown = counterexample_of(bound_case(sql, expected.get("dialect", "duckdb"), expected.get("schema", "warehouse")))
    assert shown and sum(map(len, shown.rows.values())) <= 12


def test_the_explanation_gives_the_amount_and_what_the_sql_makes_of_it():
    bound = bound_case(SUM)
    shown = counterexample_of(bound)
    (order,) = shown.rows["orders"]
    total = int(order["total"])
    assert run_on(bound, shown.rows).rows == [(2 * total,)]
    assert f"total {total} " in shown.explanation and shown.explanation.endswith(f"twice and comes to {2 * total}")


def test_rows_are_found_for_a_parameter_without_a_value_and_say_that_the_sql_was_translated():
    shown = counterexample_of(bound_case(f"{SUM} WHERE o.total > ${{least}}", "postgres"))
    assert shown.explanation.endswith("(translated to DuckDB)")


def test_no_rows_are_attached_when_the_filters_let_none_through():
    assert counterexample_of(bound_case(f"{SUM} WHERE l.units > 5 AND l.units < 5")) is None


def test_two_orders_of_the_same_amount_are_not_one_counted_twice(monkeypatch):
    order = {"account_id": 1, "placed_on": "2024-03-15", "currency": "EUR", "total": 100, "parcels": 1}
    rows = {
        "orders": [order | {"order_id": n} for n in (1, 2)],
        "lines": [{"order_id": n, "line_no": 1, "goods_id": 1, "units": 1} for n in (1, 2)],
    }
    monkeypatch.setattr(counterexamples, "scenes", lambda *_: [rows])
    joined = "SELECT o.total FROM orders o JOIN lines l ON l.order_id = o.order_id"
    assert counterexample_of(bound_case(f"SELECT SUM(total) FROM ({joined}) t")) is None


def test_an_average_gets_a_second_row_so_that_it_comes_out_wrong():
    bound = bound_case(SUM.replace("SUM", "AVG"))
    rows = counterexample_of(bound).rows
    totals = [float(order["total"]) for order in rows["orders"]]
    assert float(run_on(bound, rows).rows[0][0]) != pytest.approx(sum(totals) / len(totals))


def test_the_versions_of_a_history_table_do_not_overlap():
    shown = counterexample_of(bound_case("SELECT SUM(total) FROM orders JOIN account_tiers USING (account_id)"))
    older, newer = sorted(shown.rows["account_tiers"], key=lambda row: row["valid_from"])
    assert (older["valid_to"], older["is_current"], newer["is_current"]) == (newer["valid_from"], False, True)
