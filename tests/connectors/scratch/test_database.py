from concurrent.futures import ThreadPoolExecutor

import pytest

from counterfoil.connectors.scratch.database import run_on, scratch
from counterfoil.connectors.scratch.protocol import Failed
from counterfoil.sql.translation.translate import translate
from tests.real_engines import bound

ENDLESS = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


def stopped(sql, dialect, seconds=20):
    program = translate(bound(sql, dialect))
    with pytest.raises(Failed) as failure, scratch(dialect, program, seconds) as database:
        database.run(program)
    assert failure.value.cause == "limit"
    assert run_on(bound("SELECT 1", dialect), {}).rows == [(1,)]
    return failure.value.message


@pytest.mark.parametrize("dialect", ["duckdb", "sqlite"])
def test_a_runaway_query_stops_at_the_time_limit(dialect):
    assert stopped(ENDLESS.format("COUNT(*)"), dialect, seconds=0.2) == "it ran past the limit of 0.2 s"


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [("duckdb", "SELECT length(repeat('x', 3000000000))"), ("sqlite", "SELECT length(hex(zeroblob(900000000)))")],
)
def test_a_runaway_query_stops_at_the_memory_limit(dialect, sql):
    assert "1,024 MB" in stopped(sql, dialect)


def test_a_runaway_result_stops_at_the_row_limit():
    assert "more than 100,000 rows" in stopped(ENDLESS.format("i"), "sqlite")


def test_no_file_can_be_read(tmp_path):
    (path := tmp_path / "rows.csv").write_text("a\n1\n")
    with pytest.raises(Failed, match="disabled"):
        run_on(bound(f"SELECT * FROM read_csv('{path}')", "duckdb"), {})


def test_threads_see_only_their_own_rows():
    def names(number):
        rows = {"customers": [{"customer_id": 1, "name": f"it's {number}"}]}
        return run_on(bound("SELECT name FROM customers", "postgres"), rows).rows

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(names, range(18))) == [[(f"it's {number}",)] for number in range(18)]
