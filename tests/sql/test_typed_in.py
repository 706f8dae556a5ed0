from decimal import Decimal

import pytest
import sqlglot

from counterfoil.sql.typed_in import condition_numbers, typed_columns


def typed(sql):
    return typed_columns(sqlglot.parse_one(sql, "duckdb"), ["x"])[0]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 42 AS x",
        "SELECT ROUND(MAX(40 + 2), 1) AS x FROM t",
        "SELECT AVG(42) AS x FROM t",
        "SELECT COUNT(*) * 0 + 42 AS x FROM t",
        "SELECT SUM(a) - SUM(a) + 42 AS x FROM t",
        "SELECT CASE region WHEN 'a' THEN 0.42 ELSE 0.37 END AS x FROM t",
        "WITH a AS (SELECT 42 AS n), b AS (SELECT * FROM a) SELECT SUM(n) AS x FROM b",
        "WITH a AS (SELECT 42 AS n FROM t) SELECT a.n AS x FROM a JOIN t ON true",
        "SELECT * FROM (VALUES (42)) v(x)",
        "SELECT (SELECT 42) AS x FROM t",
        "SELECT COUNT(*) AS x FROM range(42)",
        "SELECT MAX(n) OVER () AS x FROM (SELECT 42 AS n FROM t)",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 42) SELECT MAX(n) AS x FROM r",
    ],
)
def test_a_constant_is_followed_to_the_output(sql):
    assert typed(sql).always


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT COUNT(*) AS x FROM t",
        "SELECT 100.0 * SUM(1) / 7 AS x FROM t",
        "SELECT AVG(CASE WHEN a THEN 1.0 ELSE 0 END) AS x FROM t",
        "SELECT COUNT(*) FILTER (WHERE a) AS x FROM t",
        "WITH a AS (SELECT id, 1 AS one FROM t) SELECT SUM(one) AS x FROM a",
        "WITH a AS (SELECT id, CASE WHEN b THEN 1 ELSE 0 END AS kept FROM t) SELECT AVG(kept) AS x FROM a",
        "WITH a AS (SELECT id, MAX(CASE WHEN b THEN 1 ELSE 0 END) AS k FROM t GROUP BY 1) SELECT STDDEV(k) AS x FROM a",
        "SELECT x FROM (SELECT SUM(a) AS s, s * 2 AS x FROM t)",
        "SELECT ROW_NUMBER() OVER () AS x FROM t",
        "SELECT (SELECT COUNT(*) FROM t) AS x",
        "SELECT * FROM t",
        "SELECT u AS x FROM t, UNNEST(t.list) AS l(u)",
        "SELECT x FROM (SELECT * FROM t) PIVOT (SUM(a) FOR b IN ('x'))",
        "PIVOT t ON b USING SUM(a)",
    ],
)
def test_what_is_computed_from_rows_is_no_constant(sql):
    assert not typed(sql).always


@pytest.mark.parametrize(
    ("sql", "offsets", "factors"),
    [
        ("SELECT COUNT(*) + 42 AS x FROM t", {"42"}, set()),
        ("SELECT ABS(n - (40 + 2)) AS x FROM (SELECT SUM(a) AS n FROM t)", {"42"}, set()),
        ("SELECT MAX(a + 42) * 3 AS x FROM t", {"42"}, {"3"}),
        ("SELECT SIGN(COUNT(*)) * 42 AS x FROM t", set(), {"42"}),
        ("SELECT SUM(CASE WHEN id = 7 THEN 42 END) AS x FROM t", set(), {"42"}),
        ("SELECT ROUND(SUM(a) FILTER (WHERE b > c + 30), 2) AS x FROM t", set(), set()),
        ("SELECT AVG(date_diff('day', a + 30, b)) + MAX((h + 8) % 24) AS x FROM t", set(), set()),
        ("SELECT AVG(b - (a + INTERVAL 30 DAY)) - LAG(a, 7) OVER () AS x FROM t", set(), set()),
    ],
)
def test_a_constant_that_is_mixed_with_data_is_known_by_its_part(sql, offsets, factors):
    assert (typed(sql).offsets, typed(sql).factors) == (offsets, factors)


def test_one_typed_branch_is_known_by_its_value():
    found = typed("SELECT SUM(a) AS x FROM t UNION ALL SELECT 40 + 2")
    assert (found.always, found.literals) == (False, {"42"})


def test_only_a_condition_on_data_vouches_for_a_number():
    sql = "SELECT 9 FROM t WHERE a > 30 AND 42 = 42 AND d > now() - INTERVAL 7 DAY AND cut_pct = 15 LIMIT 5"
    assert set(condition_numbers(sqlglot.parse_one(sql, "duckdb"))) == {30, 7, 15, Decimal("0.15"), 5}
