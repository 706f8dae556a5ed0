import pytest

from counterfoil.checks.examples.level import examples_level, run_examples
from counterfoil.checks.examples.model import read_examples
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.script import parse_script

DDL = """
CREATE TABLE customers (id INT PRIMARY KEY, email VARCHAR(40) NOT NULL UNIQUE,
  country CHAR(2), active BOOLEAN DEFAULT TRUE);
CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT NOT NULL REFERENCES customers (id), sold DATE NOT NULL,
  total DECIMAL(10,2) NOT NULL, code VARCHAR(5));
CREATE TABLE daily (sold DATE NOT NULL, total DECIMAL(12,2), loaded_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP);
CREATE VIEW large AS SELECT id, total FROM orders WHERE total > 50;
"""
LOAD = "INSERT INTO daily (sold, total) SELECT sold, SUM(total) FROM orders WHERE sold = ${bizdate} GROUP BY sold"
RELOAD = f"DELETE FROM daily WHERE sold = ${{bizdate}}; {LOAD}"
TOTALS = "given: {orders: [{total: 10}, {total: 10}, {total: 70.5}]}\n"


def judged(sql, example, dialect="postgres"):
    bound = bind(parse_script(sql, dialect), Catalog.of(dialect, read_ddl(DDL, dialect).tables))
    return run_examples(bound, read_examples(f"name: it\n{example}", "cases.yaml"))[0]


def passes(sql, example, dialect="postgres"):
    result = judged(sql, example, dialect)
    assert result.status != "unchecked", result.reason
    assert result.code != "malformed_example", result.reason
    return result.status == "passed"


@pytest.mark.parametrize("dialect", ["postgres", "mysql", "sqlite", "duckdb", "snowflake", "tsql", "oracle", "trino"])
def test_unnamed_columns_are_filled_to_satisfy_the_ddl(dialect):
    sql = "SELECT c.country, COUNT(DISTINCT o.id) AS n, SUM(o.total) AS total FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.country"  # noqa: E501
    given = "given: {orders: [{total: 1.10}, {id: 1, total: 2}], customers: [{id: 7, country: NO}, {country: SE}]}\n"
    assert passes(sql, given + "expect: [{country: NO, n: 2, total: 3.1}]", dialect)


def test_a_failure_shows_the_differing_rows_in_words_and_as_data():
    result = judged("SELECT id, total FROM orders", TOTALS + "expect: [{total: 10}, {total: 70.50}, {total: 9}]")
    assert result.reason == (
        'cases.yaml, example "it" (translated to DuckDB): the result lacks {total: 9}; has instead {total: 10}'
    )
    assert (result.difference.missing, result.difference.unexpected) == (({"total": "9"},), ({"total": 10},))
    assert examples_level([result], "postgres").verdict.status == "failed"


def test_duplicates_count_and_order_counts_only_when_asked():
    sql = "SELECT total FROM orders ORDER BY total"
    assert not passes(sql, TOTALS + "expect: [{total: 10}, {total: 70.5}]")
    assert passes(sql, TOTALS + "expect: [{total: 70.5}, {total: 10}, {total: 10}]")
    assert not passes(sql, TOTALS + "ordered: true\nexpect: [{total: 70.5}, {total: 10}, {total: 10}]")


@pytest.mark.parametrize(
    ("expression", "cell", "matches"),
    [
        ("'010'", "010", True),
        ("'10'", "010", False),
        ("'1.1'", "1.10", False),
        ("1.0 / 3", "0.3333", True),
        ("1.0 / 3", "0.33", False),
        ("100.4", "100", False),
        ("1234567890123456789", "1234567890123456788", False),
        ("0.1::float + 0.2::float", "0.3", True),
        ("NULL", "0", False),
        ("''", "null", False),
        ("1 = 1", "yes", True),
        ("CURRENT_DATE - 1", "2024-03-15", True),
        ("TIMESTAMPTZ '2024-03-15 10:00:00+02'", "2024-03-15T08:00Z", True),
        ("ARRAY[1, 2]", "'[1,2]'", True),
    ],
)
def test_a_cell_is_compared_as_its_columns_type(expression, cell, matches):
    assert passes(f"SELECT {expression} AS v", f"expect: [{{v: {cell}}}]") == matches


def test_rows_arrive_and_change_between_runs():
    example = """runs:
- bizdate: 2024-03-01
  given: {orders: [{id: 1, total: 5}]}
  expect: [{sold: 2024-03-01, total: 5}]
- bizdate: 2024-03-02
  given: {orders: [{total: 7}]}
- bizdate: 2024-03-01
  given: {orders: [{id: 1, total: 6}]}
- unchanged: true
expect: {daily: [{sold: 2024-03-01, total: 6}, {sold: 2024-03-02, total: 7}]}"""
    assert passes(RELOAD, example)
    appended = judged(LOAD, example)
    assert appended.run == 4
    assert "the run should change nothing, but it takes daily from 3 rows to 4" in appended.reason


@pytest.mark.parametrize("dialect", ["postgres", "sqlite"])
@pytest.mark.parametrize(
    ("assertion", "holds"),
    [
        ("SUM(total) = 90.5", True),
        ("total > 0", True),
        ("total > 95", False),
        ("SELECT SUM(total) = (SELECT SUM(total) FROM orders) FROM result", True),
        ("SELECT total > 0 FROM result WHERE total < 0", False),
        ("MAX(NULLIF(total, total)) > 0", False),
    ],
)
def test_an_assertion_must_be_true_in_every_row_and_have_one(assertion, holds, dialect):
    for sql in ("SELECT total FROM orders", LOAD):
        assert passes(sql, f"{TOTALS}assert: {assertion}", dialect) == holds


def test_a_view_is_computed_unless_it_is_given_rows():
    assert passes("SELECT total FROM large", TOTALS + "expect: [{total: 70.5}]")
    assert passes("SELECT total FROM large", "given: {large: [{total: 1}]}\nexpect: [{total: 1}]")


def test_parameters_take_the_examples_values():
    sql = "SELECT total FROM orders WHERE total > ${least} AND code = ${code}"
    given = "given: {orders: [{total: 5, code: 010}, {total: 20, code: 010}, {total: 30, code: 10}]}\n"
    assert passes(sql, given + "parameters: {least: 9, code: 010}\nexpect: [{total: 20}]")
    assert "has no value; give it one in `parameters`" in judged(sql, given + "expect: []").reason


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ("given: {order: []}", 'there is no table "order"; did you mean "orders"?'),
        ("given: {orders: [{totl: 1}]}", 'orders has no column "totl"; did you mean "total"?'),
        ("given: {orders: [{total: '1,234'}]}", 'orders, row 1, total: "1,234" is not a number'),
        ("given: {orders: [{id: 1.5}]}", '"1.5" is not a whole number'),
        (
            "given: {orders: [{}, {sold: 01/02/2024}]}",
            'row 2, sold: "01/02/2024" is not a date; write it as 2024-03-15',
        ),
        ("given: {orders: [{total: null}]}", "it cannot be NULL"),
        ("given: {orders: [{id: 1}, {id: 1}]}", "the rows given for orders do not fit its definition"),
        ("assert: SELECT 1; DELETE FROM orders", "must be a condition or one query"),
        ("assert: COUNT(*) + 2", "not true or false"),
    ],
)
def test_an_example_that_does_not_fit_the_ddl_names_its_file_case_and_cause(example, cause):
    result = judged("SELECT id FROM orders WHERE false", f"{example}\nexpect: []")
    assert (result.status, result.code) == ("failed", "malformed_example")
    assert result.reason.startswith('cases.yaml, example "it": ')
    assert cause in result.reason


def test_sql_that_its_engine_would_stop_on_fails():
    result = judged("SELECT 1 / (total - 10) AS v FROM orders", TOTALS + "expect: []")
    assert result.status == "failed"
    assert "Division by zero" in result.reason


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("postgres", "SELECT own_function(total) FROM orders"),
        ("postgres", "SELECT id FROM orders TABLESAMPLE SYSTEM (10)"),
        ("postgres", "WITH gone AS (DELETE FROM orders RETURNING id) SELECT id FROM gone"),
        ("mysql", "SELECT id, SUM(total) FROM orders"),
        ("mysql", "SELECT WEEK(sold) FROM orders"),
    ],
)
def test_what_cannot_be_translated_faithfully_is_unchecked(dialect, sql):
    assert judged(sql, TOTALS + "expect: []", dialect).status == "unchecked"


@pytest.mark.parametrize(("dialect", "suffix"), [("duckdb", ""), ("mysql", ", translated from mysql to DuckDB")])
def test_the_report_says_when_it_was_translated(dialect, suffix):
    verdict = examples_level([judged("SELECT id FROM orders", "expect: []", dialect)], dialect).verdict
    assert (verdict.status, verdict.reason) == ("passed", f"1 example passed{suffix}")
