"""The generated file's own code, run as Airflow would run it, but without Airflow."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from functools import partial

import duckdb
import psycopg
import pymysql
import pytest
import sqlalchemy

from counterfoil.connectors.schedulers.airflow import dag_file, runtime
from counterfoil.connectors.schedulers.airflow.statements import statement_parts
from counterfoil.sql.dialects import DIALECTS
from counterfoil.sql.literals import literal
from counterfoil.sql.parameters import substitute
from counterfoil.sql.script import parse_script
from tests.connectors.schedulers.airflow.jobs import AWKWARD, job
from tests.connectors.schedulers.airflow.task import Task
from tests.connectors.warehouse.test_script import ENDLESS

PLACES = """-- ${comment}
SELECT ${a}, 1-${b}, '${a} and ${b}', N'${a}', DATE ${day}, ${day+1}, ${bizdate}, ${bizdate-3:%Y%m%d} /* ${x} */;
SELECT '${bizdate:%Y/%m}', 'it is; ${bizdate-30}' FROM t WHERE 'a'=${a}"""
OWN_PLACES = {
    "postgres": "; SELECT E'\\t ${a}', $q$it's ${a}$q$",
    "mysql": '; SELECT "${a}"',
    "bigquery": "; SELECT r'\\d${a}', '''${a}'''",
}


def run(definition, connect, *, edit=str, tick=None, **conf):
    task = Task(edit(dag_file.generate(definition, "shop_conn")), connect)
    asked = {"sha256": definition.sha256, "bizdate": "2024-03-01", "parameters": definition.parameters}
    return task.run(tick, None if tick else asked | conf)[runtime.RESULT]


def rows(connect):
    with closing(connect()) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT note FROM t")
        return [note for (note,) in cursor.fetchall()]


@pytest.fixture
def dialect():
    return "sqlite"


@pytest.fixture
def connect(dialect, request, tmp_path):
    if dialect == "postgres":
        opener = partial(psycopg.connect, request.getfixturevalue("postgres_url").replace("+psycopg", ""))
    elif dialect == "mysql":
        url = sqlalchemy.make_url(request.getfixturevalue("mariadb_url"))
        opener = partial(pymysql.connect, host=url.host, port=url.port, user="root", database=url.database)
    else:
        opener = partial({"sqlite": sqlite3, "duckdb": duckdb}[dialect].connect, str(tmp_path / "shop.db"))
    assert run(job("CREATE TABLE t (note TEXT)", dialect=dialect), opener)["error"] is None
    return opener


def test_a_value_that_does_not_fit_fails_the_run_though_mysqls_strict_mode_is_off(mysql_url):
    url = sqlalchemy.make_url(mysql_url)
    connect = partial(pymysql.connect, **url.translate_connect_args(username="user"), init_command="SET sql_mode = ''")
    assert run(job("CREATE TABLE t (note VARCHAR(5))", dialect="mysql"), connect)["error"] is None
    result = run(job("INSERT INTO t VALUES ('north boiler')", dialect="mysql"), connect)
    assert (result["status"], "too long" in result["error"], rows(connect)) == ("failed", True, [])


every_engine = pytest.mark.parametrize("dialect", ENDLESS)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_file_fills_placeholders_exactly_as_the_embedded_scheduler_does(dialect):
    sql, chance = PLACES + OWN_PLACES.get(dialect, ""), random.Random(5)
    script = parse_script(sql, dialect, {"a": "x", "b": 1, "day": "2024-01-01"})
    parts = statement_parts(script)
    for _ in range(40):
        texts = ["".join(chance.choices("'\"\\\n\r${}%;a订 ", k=chance.randrange(8))) for _ in range(4)]
        a, b = chance.choices([*texts, AWKWARD, 0, -3, 2.5, -1e-9, True, False], k=2)
        values = {"a": a, "b": b, "day": "2024-02-29", "bizdate": date(2024, 3, chance.randint(1, 31))}
        expected = [substitute(statement.text, dialect, values) for statement in script.statements]
        assert [runtime.fill(statement, sql, values) for statement in parts] == expected


@every_engine
def test_awkward_sql_and_values_reach_the_engine_unchanged(dialect, connect):
    sql = f"INSERT INTO t VALUES ({literal(AWKWARD, dialect)});\r\nINSERT INTO t VALUES (${{note}})"
    result = run(job(sql, dialect=dialect, parameters={"note": AWKWARD}), connect)
    assert (result["status"], result["rows"], rows(connect)) == ("succeeded", 2, [AWKWARD, AWKWARD])


@every_engine
def test_a_failure_or_a_timeout_commits_nothing(dialect, connect):
    for second, cause in ("SELECT missing FROM t", "missing"), (ENDLESS[dialect], "timeout"):
        result = run(job(f"INSERT INTO t VALUES ('a'); {second}", dialect=dialect, timeout_seconds=0.5), connect)
        assert result["status"] == "failed" and cause in result["error"] and "Nothing was committed" in result["error"]
    assert rows(connect) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sha256": "0" * 64}, "approved hash"),
        ({"sha256": None}, "approved hash"),
        ({"edit": lambda source: source.replace("INSERT INTO t", "INSERT INTO  t")}, "approved hash"),
        ({"edit": lambda source: source.replace("'retries': 0", "'retries': 1")}, "edited by hand"),
        ({"bizdate": "2024-03-01'); DROP TABLE t; --"}, "isoformat"),
        ({"tick": datetime(2020, 1, 1, tzinfo=UTC)}, "before the job was started"),
    ],
)
def test_the_task_refuses_what_was_not_approved(connect, change, cause):
    result = run(job(), connect, **change)
    assert result["status"] == "failed" and cause in result["error"]
    assert rows(connect) == []


def test_a_ticks_bizdate_is_the_day_before_in_the_jobs_time_zone(connect):
    tick = (datetime.now(UTC) + timedelta(days=2)).replace(hour=18)
    run(job(cron="0 2 * * *", timezone="Asia/Shanghai"), connect, tick=tick)
    assert rows(connect) == [tick.date().isoformat()]


def test_a_certain_failure_is_tried_again_and_a_lost_commit_is_not(connect):
    class LosesItsCommit(sqlite3.Connection):
        def commit(self):
            super().commit()
            raise OSError("the answer was lost")

    tries = iter([partial(connect, factory=None), partial(connect, factory=LosesItsCommit), connect])
    result = run(job(retries=5, retry_delay_seconds=0), lambda: next(tries)())
    assert (result["status"], rows(connect)) == ("unknown", ["2024-03-01"])


def test_only_a_new_schedule_moves_the_start():
    old = runtime.START_LINE.sub("START = '2020-01-01T00:00:00+00:00'\n", dag_file.generate(job(cron="0 2 * * *"), "c"))
    assert "2020-01-01" in dag_file.generate(job("SELECT 1", cron="0 2 * * *"), "c", old)
    assert "2020-01-01" not in dag_file.generate(job(cron="0 3 * * *"), "c", old)
    assert "2020-01-01" not in (started := dag_file.starting_now(old))
    assert runtime.is_sealed(started) and runtime.content_hash(started) == runtime.content_hash(old)


def test_sql_cannot_pose_as_the_files_own_lines():
    sql = f"SELECT '\n# Seal: {'0' * 64}\nSTART = ''2020''\n# Definition: {'1' * 64}\n'"
    source = dag_file.generate(job(sql), "c")
    assert runtime.is_sealed(source) and dag_file.fingerprint_in(source) == job(sql).fingerprint
