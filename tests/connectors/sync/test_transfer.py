"""A run changes exactly the rows that its header says, and all of them or none."""

import subprocess
import sys
import time

import pytest

TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, day DATE, note VARCHAR(20))"
OLD = "INSERT INTO t VALUES (1, '2024-03-01', 'old'), (2, '2024-03-02', 'old'), (3, '2024-03-03', 'old')"
UNTOUCHED = [(1, "old"), (2, "old"), (3, "old")]
MANY = "SELECT n AS id, DATE '2024-03-02' AS day, repeat('x', 20) AS note FROM generate_series(10, {}) AS g (n)"


@pytest.fixture
def source(database):
    return database("postgres")


@pytest.fixture
def filled(target):
    target.run(TABLE, OLD)
    return target


def rows(*values):
    listed = ", ".join(f"({key}, DATE '2024-03-0{day}', 'new')" for key, day in values)
    return f"SELECT * FROM (VALUES {listed}) AS v (id, day, note)"


def notes(database):
    return database.run("SELECT id, note FROM t ORDER BY id")


def test_a_window_replaces_its_own_days_and_refuses_any_other(source, filled):
    for _ in range(2):
        assert source.sync(filled, rows((5, 2)), window="day").error is None
        assert notes(filled) == [(1, "old"), (3, "old"), (5, "new")]
    result = source.sync(filled, rows((6, 2), (7, 3)), window="day")
    assert result.nothing_committed and "1 of the rows lie outside the window" in result.error
    assert source.sync(filled, rows((6, 1)), window={"column": "day", "days": 2}).error is None
    assert notes(filled) == [(3, "old"), (6, "new")]


def test_a_query_with_no_rows_erases_none_unless_that_is_allowed(source, filled):
    nothing = f"{rows((5, 2))} WHERE id < 0"
    assert "allow_empty" in source.sync(filled, nothing, window="day").error
    assert notes(filled) == UNTOUCHED
    assert source.sync(filled, nothing, window="day", allow_empty=True).error is None
    assert source.sync(filled, nothing, window="day").error is None
    assert notes(filled) == [(1, "old"), (3, "old")]


def test_an_upsert_overwrites_by_key_and_refuses_a_repeated_one(source, filled):
    result = source.sync(filled, rows((2, 2), (2, 3)), mode="upsert", key="id")
    assert result.nothing_committed and "repeated or NULL" in result.error
    query = "SELECT * FROM (VALUES ('new', 2), ('new', 4)) AS v (remark, ID)"
    for _ in range(2):
        assert source.sync(filled, query, mode="upsert", key="id", columns={"note": "remark"}).rows_affected == 2
        assert notes(filled) == [(1, "old"), (2, "new"), (3, "old"), (4, "new")]
    assert str(filled.run("SELECT day FROM t WHERE id = 2")[0][0]) == "2024-03-02"


def test_a_source_that_fails_after_several_batches_leaves_the_target_as_it_was(source, filled):
    result = source.sync(filled, MANY.format(70_000) + " WHERE 1 / (70000 - n) >= 0")
    assert result.nothing_committed and "reading the source: division by zero" in result.error
    assert notes(filled) == UNTOUCHED


def test_an_error_in_the_middle_of_a_mysql_result_is_not_taken_for_its_end(source, mysql):
    source.run(TABLE, OLD)
    mysql.run("CREATE TABLE s (n INT PRIMARY KEY)", "INSERT INTO s VALUES " + ", ".join(f"({n})" for n in range(9001)))
    query = "SELECT n + 10 AS id, IF(n < 9000, 'a', 18446744073709551615 + n) AS note FROM s"
    result = mysql.sync(source, query)
    assert result.nothing_committed and "out of range" in result.error
    assert notes(source) == UNTOUCHED


SLOW = {
    "sqlite": "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT MAX(n) AS id FROM r",
    "duckdb": "SELECT SUM(hash(range)) % 5 AS id FROM range(1000000000000)",
    "postgres": "SELECT 1 AS id FROM pg_sleep(60)",
    "mysql": "SELECT BENCHMARK(100000000000, CRC32(RAND())) AS id",
    "mariadb": "SELECT MAX(CRC32(seq)) AS id FROM seq_1_to_100000000000",
}


@pytest.mark.parametrize("dialect", SLOW)
def test_a_slow_source_is_stopped_at_the_timeout(dialect, database):
    source, target = database(dialect), database("sqlite")
    target.run(TABLE, OLD)
    result = source.sync(target, SLOW[dialect], timeout=0.5)
    assert result.nothing_committed and "cancelled after its timeout" in result.error
    assert notes(target) == UNTOUCHED


@pytest.mark.parametrize(
    ("dialect", "setup", "query"),
    [
        ("postgres", "CREATE SEQUENCE s", "SELECT nextval('s') AS id"),
        ("duckdb", "CREATE SEQUENCE s", "SELECT nextval('s') AS id"),
        ("mariadb", "CREATE SEQUENCE s", "SELECT NEXTVAL(s) AS id"),
        ("sqlite", "CREATE TABLE s (id INT)", "INSERT INTO s VALUES (1) RETURNING id"),
    ],
)
def test_the_source_is_only_read(dialect, setup, query, database):
    source, target = database(dialect), database("sqlite")
    source.run(setup)
    target.run(TABLE)
    assert "readonly" in source.sync(target, query).error.lower().replace("-", "").replace(" ", "")


def test_a_mysql_table_that_cannot_roll_back_is_not_touched(source, mysql):
    target = mysql
    target.run(f"{TABLE} ENGINE=MyISAM", OLD)
    assert "no InnoDB table" in source.sync(target, rows((5, 2))).error
    assert notes(target) == UNTOUCHED


def test_a_mysql_upsert_never_overwrites_a_row_that_has_another_key(source, mysql):
    target = mysql
    target.run(TABLE.replace("DATE", "DATE UNIQUE"), OLD)
    assert "Duplicate entry" in source.sync(target, rows((9, 2)), mode="upsert", key="id").error
    assert notes(target) == UNTOUCHED


def test_a_source_that_cannot_be_reached_is_named_without_its_password(source, database):
    target = database("sqlite")
    target.run(TABLE, OLD)
    source.url = source.url.replace("postgres@", "postgres:hunter2@").replace("/postgres?", "/hunter2?")
    result = source.sync(target, rows((5, 2)))
    assert result.nothing_committed and "reading the source" in result.error and "hunter2" not in result.error


VICTIM = """
import sys
from datetime import date
from counterfoil.connectors.sync.transfer import Side, Transfer, run_sync
from counterfoil.sql.sync.definition import Sync
source, dialect, target, query = sys.argv[1:]
transfer = Transfer(Sync(into="other::t", mode="replace"), Side("postgres", source), Side(dialect, target), ("t",))
run_sync(transfer, query, date.today(), 60)
"""


def test_a_kill_midway_loses_and_duplicates_nothing(source, filled):
    # The source can only reach its last row once the sync has taken more than its sockets hold.
    wide = f"SELECT *, repeat('x', 1000) AS filler FROM ({MANY.format(20_000)}) AS m"
    filled.run("ALTER TABLE t ADD COLUMN filler TEXT")
    stalls = f"{wide} WHERE id < 20000 OR pg_sleep(60) IS NULL"
    victim = subprocess.Popen([sys.executable, "-c", VICTIM, source.url, filled.dialect, filled.url, stalls])
    asleep = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%filler%'"
    while victim.poll() is None and not source.run(asleep):
        time.sleep(0.2)
    assert victim.poll() is None
    victim.kill()
    victim.wait()
    source.run(f"SELECT pg_terminate_backend(pid, 5000) FROM ({asleep}) AS left_behind")
    assert notes(filled) == UNTOUCHED
    assert source.sync(filled, wide).error is None
    assert filled.run("SELECT COUNT(*), COUNT(DISTINCT id), MIN(id) FROM t") == [(19_991, 19_991, 10)]
