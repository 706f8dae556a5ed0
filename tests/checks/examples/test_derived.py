import pytest

from counterfoil.checks.check import Options, check
from counterfoil.checks.examples.derived import example_from
from counterfoil.checks.examples.level import run_examples
from counterfoil.checks.examples.model import Example
from tests.real_engines import bound, catalog

APPEND = (
    "INSERT INTO daily (sold, total) SELECT sold, amount FROM orders WHERE sold = ${bizdate} AND region = ${region}"
)
JOINED = "FROM balances b JOIN orders o ON o.customer_id = b.customer_id"
SUMMED = "FROM balances b JOIN (SELECT customer_id, SUM(amount) AS amount FROM orders GROUP BY 1) o USING (customer_id)"


@pytest.mark.parametrize(
    ("code", "faulty", "mended"),
    [
        ("not_rerunnable", APPEND, f"DELETE FROM daily WHERE sold = ${{bizdate}}; {APPEND}"),
        ("fan_out", f"SELECT SUM(b.total) {JOINED}", "SELECT SUM(total) FROM balances"),
        (
            "fan_out",
            f"SELECT SUM(b.total) AS held, SUM(o.amount) AS spent, COUNT(*) AS n {JOINED}",
            f"SELECT SUM(b.total) AS held, SUM(o.amount) AS spent, (SELECT COUNT(*) FROM orders) AS n {SUMMED}",
        ),
        (
            "fan_out",
            f"TRUNCATE by_day; INSERT INTO by_day (sold, total) SELECT ${{bizdate}}, SUM(b.total) {JOINED}",
            f"TRUNCATE by_day; INSERT INTO by_day (sold, total) SELECT ${{bizdate}}, SUM(b.total) {SUMMED}",
        ),
    ],
    ids=["a rerun", "an unnamed sum", "a sum beside figures that rightly grow", "a write"],
)
def test_a_counterexample_becomes_an_example_that_only_mended_sql_passes(code, faulty, mended):
    (finding,) = [each for each in check(faulty, catalog("postgres"), Options()).report.risks if each.code == code]

    example = example_from(finding.counterexample, code, faulty, catalog("postgres"))

    stored = [Example.model_validate_json(example.model_dump_json())]
    assert [run_examples(bound(sql, "postgres"), stored)[0].code for sql in (faulty, mended)] == ["example_failed", ""]
    assert run_examples(bound(mended, "postgres"), stored)[0].status == "passed"
