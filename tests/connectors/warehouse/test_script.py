import select
import socket
import sqlite3
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass

import duckdb
import pytest
import sqlalchemy

from counterfoil.connectors.warehouses.scripts import has_transaction, run_script
from counterfoil.sql.literals import literal
from counterfoil.sql.parameters import substitute
from tests.servers import dialect_of, engine_url

AWKWARD = '{{ 7*7 }} 100% %s %(x)s :name ? $1 it\'s "so" a\\b\\ ; -- 订单 😀\r\n'
ENDLESS = {
    "sqlite": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n",
    "duckdb": "SELECT max(hash(i)) FROM range(1000000000000) AS n(i)",
    "postgres": "SELECT pg_sleep(600)",
    "mysql": "SELECT SLEEP(600)",
}


@dataclass
class Warehouse:
    url: str
    engine: str

    @property
    def dialect(self):
        return dialect_of(self.engine)

    def run(self, *statements, timeout=20):
        return run_script(self.url, self.dialect, statements, timeout)

    def rows(self, sql="SELECT id FROM t ORDER BY id"):
        if self.dialect == "duckdb":
            with duckdb.connect(self.url.removeprefix("duckdb:///"), read_only=True) as database:
                return database.execute(sql).fetchall()
        with sqlalchemy.create_engine(self.url, poolclass=sqlalchemy.NullPool).connect() as connection:
            return [tuple(row) for row in connection.exec_driver_sql(sql, execution_options={"no_parameters": True})]


@pytest.fixture(params=[*ENDLESS, "mariadb"])
def warehouse(request, tmp_path):
    dialect = dialect_of(request.param)
    if dialect in ("sqlite", "duckdb"):
        {"sqlite": sqlite3, "duckdb": duckdb}[dialect].connect(str(tmp_path / "shop.db")).close()
        url = f"{dialect}:///{tmp_path}/shop.db"
    else:
        url = engine_url(request, request.param)
    made = Warehouse(url, request.param)
    assert made.run("CREATE TABLE t (id INTEGER PRIMARY KEY, note TEXT)").error is None
    return made


def only(*dialects):
    return pytest.mark.parametrize("warehouse", dialects, indirect=True)


def test_each_statement_reports_the_rows_that_it_changed(warehouse):
    result = warehouse.run(
        "INSERT INTO t (id) VALUES (1), (2), (3)",
        "SELECT * FROM t",
        "UPDATE t SET note = 'x' WHERE id > 1",
        "DELETE FROM t WHERE id = 3" + " RETURNING id" * (warehouse.engine != "mysql"),
    )
    assert (result.status, result.rows, result.rows_affected) == ("succeeded", (3, 0, 2, 1), 6)
    assert warehouse.rows() == [(1,), (2,)]


@only("mariadb", "mysql")
@pytest.mark.parametrize(("column", "value"), [("VARCHAR(5)", "'north boiler'"), ("TINYINT", "300"), ("DATE", "'x'")])
def test_a_value_that_does_not_fit_fails_the_run_though_strict_mode_is_off(warehouse, column, value):
    warehouse.url += "?init_command=SET sql_mode = ''"
    assert warehouse.run(f"CREATE TABLE narrow (v {column})").error is None
    result = warehouse.run(f"INSERT INTO narrow VALUES (NULL), ({value})")
    assert result.nothing_committed and "'v'" in result.error.replace("`", "'")
    assert warehouse.rows("SELECT * FROM narrow") == []


def test_awkward_text_and_names_reach_the_engine_unchanged(warehouse):
    name = "`%s :a ? {{ 订 }};`" if warehouse.dialect == "mysql" else '"%s :a ? {{ 订 }};"'
    result = warehouse.run(
        f"CREATE TABLE {name} ({name} TEXT)", f"INSERT INTO {name} VALUES ({literal(AWKWARD, warehouse.dialect)})"
    )
    assert result.error is None
    assert warehouse.rows(f"SELECT {name} FROM {name}") == [(AWKWARD,)]


def test_a_failure_commits_nothing(warehouse):
    result = warehouse.run("INSERT INTO t (id) VALUES (1)", "INSERT INTO t (id) VALUES (1)")
    assert result.nothing_committed and result.error.startswith("statement 2: ")
    assert warehouse.rows() == []


def test_a_statement_cannot_carry_a_second(warehouse):
    assert warehouse.run("INSERT INTO t (id) VALUES (1); INSERT INTO t (id) VALUES (2)").nothing_committed
    assert warehouse.rows() == []


def test_a_timeout_stops_the_statement_and_frees_its_locks(warehouse):
    result = warehouse.run("INSERT INTO t (id) VALUES (1)", ENDLESS[warehouse.dialect], timeout=0.6)
    assert result.nothing_committed and "timeout of 0.6 s" in result.error
    assert warehouse.run("INSERT INTO t (id) VALUES (1)", timeout=5).status == "succeeded"


def test_the_preview_knows_whether_ddl_will_be_undone(warehouse):
    statements = "INSERT INTO t (id) VALUES (1)", "CREATE TABLE u (a INTEGER)", "SELECT missing FROM t"
    result = warehouse.run(*statements)
    assert result.status == "failed"
    assert has_transaction(warehouse.dialect, statements) == result.nothing_committed == (warehouse.rows() == [])


@pytest.mark.parametrize(
    ("statement", "whole"),
    [
        ("/* first */ truncate table t", False),
        ("CREATE TABLE temporary_copy (a int)", False),
        ("CREATE OR REPLACE TEMPORARY TABLE s (a int)", True),
        ("DROP TEMPORARY TABLE s", True),
        ("-- load\nREPLACE INTO t VALUES (1, '${bizdate}')", True),
        ("DELETE FROM t WHERE day = ${bizdate}", True),
    ],
)
def test_mysql_commits_at_ddl_and_truncate(statement, whole):
    assert has_transaction("mysql", [statement]) == whole


@only("mariadb", "mysql")
def test_a_table_without_transactions_is_not_reported_as_rolled_back(warehouse):
    warehouse.run("ALTER TABLE t ENGINE = MyISAM")
    result = warehouse.run("INSERT INTO t (id) VALUES (1)", "SELECT missing FROM t")
    assert (result.status, result.partial, warehouse.rows()) == ("failed", True, [(1,)])


@only("postgres", "mariadb", "mysql")
def test_a_server_in_another_string_mode_reads_parameters_as_they_were_escaped(warehouse):
    warehouse.url += {
        "postgres": "?options=-cstandard_conforming_strings%3Doff",
        "mysql": "?sql_mode=ANSI,NO_BACKSLASH_ESCAPES",
    }[warehouse.dialect]
    sql = substitute("INSERT INTO t VALUES (1, ${note})", warehouse.dialect, {"note": AWKWARD})
    assert warehouse.run(sql).error is None
    assert warehouse.rows("SELECT note FROM t") == [(AWKWARD,)]


@only("postgres")
def test_a_commit_that_is_refused_is_a_plain_failure(warehouse):
    warehouse.run("ALTER TABLE t ADD UNIQUE (note) DEFERRABLE INITIALLY DEFERRED")
    result = warehouse.run("INSERT INTO t VALUES (1, 'a'), (2, 'a')")
    assert result.nothing_committed and result.error.startswith("commit: duplicate key")


@only("postgres", "mariadb", "mysql")
def test_a_commit_whose_answer_is_lost_is_unknown(warehouse):
    warehouse.url += "?ssl_disabled=true" * (warehouse.engine == "mysql")  # The relay must see the COMMIT.
    with cutting_after(b"COMMIT\0" if warehouse.dialect == "postgres" else b"\3COMMIT", warehouse.url) as url:
        result = run_script(url, warehouse.dialect, ["INSERT INTO t (id) VALUES (1)"], 20)
    assert (result.status, result.nothing_committed, warehouse.rows()) == ("unknown", False, [(1,)])


@only("postgres")
def test_a_connection_lost_before_the_commit_committed_nothing(warehouse):
    with cutting_after(b"INSERT INTO", warehouse.url) as url:
        assert run_script(url, "postgres", ["INSERT INTO t (id) VALUES (1)"], 20).nothing_committed
    assert warehouse.rows() == []


@only("postgres", "mariadb", "mysql")
def test_an_error_holds_no_password(warehouse):
    url = sqlalchemy.make_url(warehouse.url).set(username="s3cret@word", password="s3cret@word")
    result = run_script(url.render_as_string(hide_password=False), warehouse.dialect, ["SELECT 1"], 5)
    assert result.nothing_committed and "***" in result.error and "s3cret" not in result.error


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_a_missing_file_is_never_created(dialect, tmp_path):
    result = run_script(f"{dialect}:///{tmp_path}/typo.db", dialect, ["CREATE TABLE t (a INTEGER)"], 5)
    assert result.nothing_committed and "no database file" in result.error
    assert not list(tmp_path.iterdir())


@only("sqlite", "duckdb", "postgres")
def test_a_script_cannot_end_its_own_transaction(warehouse):
    assert warehouse.run("INSERT INTO t (id) VALUES (1)", "/* now */ commit").nothing_committed
    assert warehouse.rows() == []


@only("sqlite", "duckdb")
def test_an_embedded_engine_reaches_no_other_file(warehouse, tmp_path):
    other = tmp_path / "other"
    for sql in (f"ATTACH '{other}' AS o", f"COPY t TO '{other}'", f"VACUUM INTO '{other}'"):
        assert warehouse.run("INSERT INTO t (id) VALUES (1)", sql).nothing_committed
    assert not other.exists() and warehouse.rows() == []


@only("duckdb")
def test_a_duckdb_run_waits_for_a_reader_to_leave(warehouse):
    reader = duckdb.connect(warehouse.url.removeprefix("duckdb:///"), read_only=True)
    assert "stayed open elsewhere" in warehouse.run("SELECT 1", timeout=0.2).error
    threading.Timer(0.3, reader.close).start()
    assert warehouse.run("INSERT INTO t VALUES (1, 'a')").status == "succeeded"


@only("duckdb")
def test_a_pivot_is_one_statement(warehouse):
    result = warehouse.run("INSERT INTO t VALUES (1, 'a')", "CREATE TABLE p AS PIVOT t ON note USING count(*)")
    assert (result.error, warehouse.rows("FROM p")) == (None, [(1, 1)])


def test_sql_is_never_sent_to_an_engine_of_another_dialect():
    assert "must start with postgresql://" in run_script("sqlite:///shop.db", "postgres", ["SELECT 1"], 5).error


@contextmanager
def cutting_after(marker, url):
    """A relay to the server that drops the connection in place of the answer to `marker`."""
    address = sqlalchemy.make_url(url)

    def relay():
        with closing(listener.accept()[0]) as client, socket.create_connection((address.host, address.port)) as server:
            cut = False
            while ready := select.select([client, server], [], [], 10)[0]:
                data = ready[0].recv(65536)
                if not data or (cut and ready[0] is server):
                    return
                cut = cut or marker in data
                (server if ready[0] is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield address.set(port=listener.getsockname()[1]).render_as_string(hide_password=False)
