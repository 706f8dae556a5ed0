from pathlib import Path

import pytest

from counterfoil.checks.check import Options, check
from counterfoil.sql.metrics.meaning import column_meanings
from tests.sql.metrics.store import REGISTRY, catalog_in
from tests.titled import titled_cases

CATALOG = catalog_in("postgres")


@pytest.mark.parametrize(("sql", "expected"), list(titled_cases(Path(__file__).with_name("misnamed.sql"))))
def test_a_column_with_a_metrics_name_is_a_risk_only_if_it_plainly_differs(sql, expected):
    report = check(sql, CATALOG, Options(static=True, metrics=REGISTRY)).report

    assert not report.failed
    assert "cannot follow" not in report.levels["logic"].reason
    messages = [risk.message for risk in report.risks if risk.code == "metric_mismatch"]
    assert [expected.get("risk", "no risk") in message for message in messages] == [True] * len(expected), messages


def test_periods_and_groups_are_no_part_of_a_meaning_and_other_filters_are():
    def meaning(sql):
        return column_meanings(sql, CATALOG)["t"]

    plain = meaning("SELECT SUM(amount) AS t FROM orders WHERE status = 'paid'")
    sliced = meaning(
        "SELECT city, SUM(CASE WHEN o.status = 'paid' THEN o.amount END) AS t FROM orders o JOIN customers c"
        " ON c.customer_id = o.customer_id WHERE city <> 'x' AND paid_at >= '2024-01-01' GROUP BY city"
    )

    assert plain == sliced
    assert plain.text == "SUM(orders.amount) FILTER (WHERE orders.status = 'paid')"
    assert meaning("SELECT SUM(amount) AS t FROM orders WHERE paid_at IS NOT NULL").filters == (
        "orders.paid_at IS NOT NULL",
    )


def test_two_periods_of_one_measure_do_not_cancel():
    this, last = (f"SUM(amount) FILTER (WHERE paid_at {sign} '2024-01-01')" for sign in (">=", "<"))

    assert len(column_meanings(f"SELECT {this} - {last} AS t FROM orders", CATALOG)["t"].measures) == 2


def test_ctes_that_double_at_each_step_are_given_up_on():
    steps = ", ".join(f"s{n + 1} AS (SELECT GREATEST(x, x) AS x FROM s{n})" for n in range(60))

    assert (
        column_meanings(f"WITH s0 AS (SELECT amount AS x FROM orders), {steps} SELECT SUM(x) FROM s60", CATALOG) == {}
    )
