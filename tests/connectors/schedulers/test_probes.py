"""The probes of a run, on each engine, through the embedded executor and through the code of a generated DAG file."""

import sqlite3
from dataclasses import astuple, replace
from datetime import date, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import duckdb
import psycopg
import pytest

from counterfoil.connectors.schedulers.airflow import dag_file, runtime, transaction
from counterfoil.connectors.warehouses.scripts import RunOptions, run_script
from counterfoil.platform.operations.probing import Probing
from counterfoil.platform.operations.statements import statements_of
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_definitions
from counterfoil.sql.expectations import plan, running
from counterfoil.sql.expectations.model import Expectation
from counterfoil.sql.expectations.plan import as_sent
from counterfoil.sql.zones.zone import Zone
from tests.connectors.schedulers.airflow.jobs import job
from tests.connectors.schedulers.airflow.task import Task
from tests.connectors.schedulers.test_sessions import opener
from tests.connectors.sync.conftest import database, target

__all__ = ["database", "target"]

DAY = date(2024, 3, 2)
DDL = (
    "CREATE TABLE src (day DATE, id INTEGER, v INTEGER)",
    "CREATE TABLE t (day DATE, id INTEGER, v INTEGER)",
    "CREATE TABLE k (day DATE, id INTEGER PRIMARY KEY, v INTEGER)",
)
DECLARED = "CREATE TABLE t (day DATE, id INTEGER PRIMARY KEY, v INTEGER)"
CLEAR = "DELETE FROM t WHERE day = ${bizdate}"
FILL = "INSERT INTO t SELECT * FROM src WHERE day = ${bizdate}"


def rows(table, day, *ids, v=1):
    return f"INSERT INTO {table} VALUES " + ", ".join(f"('{DAY + timedelta(day)}', {each}, {v})" for each in ids)


class Runner:
    def __init__(self, database, executor):
        self.database, self.executor = database, executor
        database.run(*DDL)

    def __call__(self, sql, *expect, ddl=DDL, day=DAY, zone="UTC"):
        """Returns the status, the counts, and each test that did not pass with its failing rows."""
        dialect = self.database.dialect
        definition = job(sql, dialect=dialect, timezone=zone, expect=tuple(map(Expectation.model_validate, expect)))
        catalog = Catalog.of(dialect, read_definitions(";".join(ddl), dialect).tables)
        probing = Probing(definition, {}, "shop", catalog, None)
        compiled = probing.compile()
        if self.executor == "airflow":
            source = dag_file.generate(replace(definition, probes=compiled.plan), "shop")
            conf = {"sha256": definition.sha256, "bizdate": str(day), "parameters": {}}
            result = Task(source, self._connect()).run(conf=conf)["result"]
            status, counts, self.error = result["status"], tuple(result.get("counts", ())) or None, result["error"]
            tested = [tuple(each.values()) for each in result.get("expectations", ())]
        else:
            probes = probing.begin(compiled, day, ())
            statements = as_sent(compiled.plan, statements_of(definition, {}, day))
            result = run_script(
                self.database.url, dialect, statements, 60, RunOptions(Zone(zone), probes=lambda: probes)
            )
            status, counts, self.error = result.status, result.counts and astuple(result.counts), result.error
            tested = [each.verdict[:3] for each in result.tested]
            assert all(each.sample for each in result.tested if each.verdict.sample)
        assert status == "succeeded" or tested, self.error
        return status, counts, {name: failing for name, verdict, failing in tested if verdict != "passed"}

    def _connect(self):
        url, path = self.database.url, self.database.url.partition(":///")[2]
        if self.database.dialect == "mysql":
            return opener(url)
        if self.database.dialect == "postgres":
            return partial(psycopg.connect, url.replace("+psycopg", ""))
        return partial(duckdb.connect if self.database.dialect == "duckdb" else sqlite3.connect, path)


@pytest.fixture(params=["embedded", "airflow"])
def run(request, target):
    return Runner(target, request.param)


def test_rows_inserted_updated_and_deleted_are_told_apart(run):
    dialect = run.database.dialect
    run.database.run(rows("src", 0, 1, 2, 3, v=2), rows("t", 0, 1, 2), rows("k", -1, 1, 2, 9))
    assert run(f"{CLEAR}; {FILL}; UPDATE t SET v = 5 WHERE id = 1")[1] == (3, 1, 2)
    staged = "CREATE TEMPORARY TABLE s AS SELECT * FROM src; DELETE FROM s WHERE id = 3; INSERT INTO t SELECT * FROM s"
    assert run(staged)[1] == (2, 0, 0)
    conflict = (
        "DUPLICATE KEY UPDATE v = VALUES(v)" if dialect == "mysql" else "CONFLICT (id) DO UPDATE SET v = excluded.v"
    )
    upsert = f"INSERT INTO k SELECT * FROM src WHERE TRUE ON {conflict}"
    assert run(upsert)[1] == (1, 2, 0)
    assert run(upsert)[1] == (0, 0 if dialect == "mysql" else 3, 0)
    assert run("DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT * FROM src")[1] == (3, 0, 5)
    assert run("DROP TABLE IF EXISTS fresh; CREATE TABLE fresh AS SELECT * FROM src")[1] == (3, 0, 0)
    if dialect != "sqlite":
        assert run("TRUNCATE TABLE t; INSERT INTO t SELECT * FROM k")[1] == (4, 0, 3)
    if dialect != "postgres":
        replace_rows = "REPLACE" if dialect == "mysql" else "INSERT OR REPLACE"
        assert run(f"{replace_rows} INTO k SELECT day, id + 1, 7 FROM src")[1] == (1, 2, 0)
    if dialect == "postgres":
        merge = """MERGE INTO k USING (SELECT day, id + 1 AS id FROM src) s ON k.id = s.id
            WHEN MATCHED AND s.id = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET v = 0
            WHEN NOT MATCHED THEN INSERT VALUES (s.day, s.id, 0)"""
        assert run(merge)[1] == (1, 1, 1)
        assert run("WITH moved AS (DELETE FROM k WHERE id = 9 RETURNING *) INSERT INTO t SELECT * FROM moved")[1] == (
            1,
            0,
            1,
        )


def test_an_empty_input_empties_nothing_and_a_purge_or_a_quiet_day_raises_no_alarm(run):
    run.database.run(rows("t", 0, 1, 2, 3, 4), rows("t", -100, 5, 6, 7, 8, 9))
    assert run(f"{CLEAR}; {FILL}") == ("failed", None, {"shrink(t)": 4})
    assert run(f"DELETE FROM t; {FILL}") == ("failed", None, {"shrink(t)": 9})
    assert run(f"DELETE FROM t WHERE id NOT IN (SELECT id FROM src); {FILL}")[0] == "failed"
    if run.database.dialect != "sqlite":
        assert run(f"TRUNCATE TABLE t; {FILL}")[0] == "failed"
    if run.database.dialect != "mysql":
        assert run("DROP TABLE t; CREATE TABLE t AS SELECT * FROM src")[0] == "failed"
    run.database.run(rows("src", 0, 1))
    assert run(f"{CLEAR}; {FILL}")[2] == {"shrink(t)": 3}
    assert run.database.run("SELECT COUNT(*) FROM t") == [(9,)]

    run.database.run(rows("src", 0, 2))
    assert run(f"{CLEAR}; {FILL}") == ("succeeded", (2, 0, 4), {})
    quiet = DAY + timedelta(1)
    assert run(f"{CLEAR}; {FILL}", day=quiet) == ("succeeded", (0, 0, 0), {})
    assert run(f"DELETE FROM t WHERE day < ${{bizdate-90}}; {CLEAR}; {FILL}", day=quiet) == ("succeeded", (0, 0, 5), {})
    assert run("DELETE FROM t WHERE day < ${bizdate}", day=quiet) == ("succeeded", (0, 0, 2), {})


def test_old_rows_are_not_tested_and_yet_no_new_row_escapes(run):
    run.database.run(rows("t", -1, 1, 1, 2, v=-1), rows("src", 0, 3))
    tests = {"unique": ["id"]}, {"holds": "t.v > 0"}
    assert run(f"{CLEAR}; {FILL}", *tests)[2] == {}
    run.database.run(rows("src", 0, 2))
    assert run(f"{CLEAR}; {FILL}", *tests)[2] == {"unique(id)": 1}
    run.database.run(rows("src", 0, 2, 2, "NULL", "NULL"))
    keys = {"unique": ["day", "id"]}, {"unique": ["day", "id", "v"]}
    assert run(f"{CLEAR}; {FILL}", *keys)[2] == {"unique(day, id)": 2, "unique(day, id, v)": 2}

    run.database.run("DELETE FROM t", "DELETE FROM src", rows("src", 0, 1), "INSERT INTO src VALUES (NULL, 2, -1)")
    assert run(f"{CLEAR}; INSERT INTO t SELECT * FROM src", *tests)[2] == {"holds(t.v > 0)": 1}
    run.database.run(rows("t", -1, 7))
    assert run(f"{CLEAR}; {FILL}; UPDATE t SET v = 0 WHERE id = 7", *tests)[2] == {"holds(t.v > 0)": 1}


def test_a_declared_key_is_tested_only_where_the_engine_does_not_enforce_it(run):
    run.database.run(rows("src", 0, 1, 1))
    assert run(FILL, ddl=(DDL[0], DECLARED)) == ("failed", None, {"key(id)": 1})
    assert run(FILL, {"unique": ["id"], "severity": "warn"}, ddl=(DDL[0], DECLARED))[0] == "succeeded"

    run.database.run("CREATE TABLE u (day DATE, id INTEGER, v INTEGER, UNIQUE (id, day))")
    declared = "CREATE TABLE u (day DATE, id INTEGER, v INTEGER, UNIQUE (day, id, v), UNIQUE (id))"
    catalog = Catalog.of(run.database.dialect, read_definitions(f"{DDL[2]}; {declared}", run.database.dialect).tables)
    sql = "INSERT INTO k SELECT * FROM u; INSERT INTO u SELECT * FROM k"
    keys = Probing(job(sql, dialect=catalog.dialect), {}, "shop", catalog, None).compile().plan
    enforced = {
        each["name"]: bool(run.database.run(keys["queries"][each["unless"]])[0][0])
        for each in keys["probes"]
        if each["table"] == "u"
    }
    assert enforced == {"key(day, id, v)": True, "key(id)": False}
    assert run.database.run(keys["queries"][keys["probes"][0]["unless"]])[0][0]
    assert run("INSERT INTO k VALUES (${bizdate}, 1, 1)") == ("succeeded", (1, 0, 0), {})


def test_no_name_means_two_things_in_a_dag_file():
    """The file joins several modules into one."""
    modules, meanings = (plan, running, transaction, runtime), {}
    for module in modules:
        for name, value in vars(module).items():
            assert name.startswith("__") or meanings.setdefault(name, value) is value, name


def test_freshness_is_judged_now_and_in_the_jobs_zone(run):
    zone, dialect = "Asia/Shanghai", run.database.dialect
    now = datetime.now(ZoneInfo(zone))
    instant = {"mysql": "TIMESTAMP", "sqlite": "TEXT"}.get(dialect, "TIMESTAMPTZ")
    table = (
        f"CREATE TABLE beats (wall {'DATETIME' if dialect == 'mysql' else 'TIMESTAMP'}, instant {instant}, ds INTEGER)"
    )
    beat = now - timedelta(hours=3)
    moment = f"FROM_UNIXTIME({int(beat.timestamp())})" if dialect == "mysql" else f"'{beat.isoformat()}'"
    run.database.run(table, f"INSERT INTO beats VALUES ('{beat:%F %T}', {moment}, {now - timedelta(2):%Y%m%d})")
    limits = ("wall", 2), ("wall", 4), ("instant", 2), ("instant", 4), ("ds", 23), ("ds", 49)
    tests = [
        {"fresh": {"column": f"beats.{name}", "hours": hours}, "name": f"{name} {hours}"} for name, hours in limits
    ]
    found = run(FILL, *tests, ddl=(*DDL, table), day=now.date() - timedelta(1), zone=zone)
    assert list(found[2]) == ["wall 2", "instant 2", "ds 23"]
