"""MySQL prints a FLOAT with six digits, and a query must not."""

import pytest

from counterfoil.connectors.warehouses.queries import QueryRequest, read_rows
from counterfoil.connectors.warehouses.scripts import run_script

ROWS = [(1, 1234567.0), (2, 1234568.0), (3, 0.1), (4, None), (5, 3.4028235e38)]


@pytest.fixture
def query(mysql_url):
    load = "INSERT INTO t VALUES (1, 1234567), (2, 1234568), (3, 0.1), (4, NULL), (5, 3.4028234e38)"
    assert run_script(mysql_url, "mysql", ["CREATE TABLE t (id INT PRIMARY KEY, f FLOAT)", load], 20).error is None
    return lambda sql, max_rows=100: read_rows("mysql", QueryRequest(sql, 20, max_rows, mysql_url))


def test_floats_keep_their_digits_and_their_order(query):
    for sql, expected in {
        "SELECT * FROM t ORDER BY id DESC": ROWS[::-1],
        "(SELECT * FROM t ORDER BY id DESC)": ROWS[::-1],
        "(SELECT * FROM t ORDER BY id DESC LIMIT 2)": ROWS[:2:-1],
        "WITH c AS (SELECT * FROM t LIMIT 9) SELECT * FROM c ORDER BY id DESC LIMIT 2 OFFSET 3": ROWS[1::-1],
        "SELECT * FROM t WHERE id = 1 UNION SELECT * FROM t WHERE id = 2 ORDER BY f DESC": ROWS[1::-1],
        "SELECT MIN(f), MAX(f) FROM t WHERE id < 3": [(1234567.0, 1234568.0)],
        "SELECT -id AS id, f, 'a' AS f FROM t WHERE id < 3 ORDER BY id": [(-2, 1234568.0, "a"), (-1, 1234567.0, "a")],
        "WITH a (x) AS (SELECT 1), b AS (SELECT f FROM t, a WHERE id = x) (SELECT f FROM b)": [(1234567.0,)],
        "SELECT f, 1.50, DATE '2024-03-01', x'ff' FROM t WHERE id = 3": [(0.1, "1.50", "2024-03-01", "ff")],
        "SELECT f, f FROM t WHERE id = 1": [(1234567.0, 1234567.0)],
    }.items():
        assert list(map(tuple, query(sql).rows)) == expected, sql


def test_a_result_with_floats_keeps_its_names_and_says_that_it_was_cut(query):
    result = query("SELECT id, f AS `reading 值` FROM t ORDER BY id", max_rows=2)
    assert (list(result.columns), list(map(tuple, result.rows)), result.truncated) == (
        ["id", "reading 值"],
        ROWS[:2],
        True,
    )
