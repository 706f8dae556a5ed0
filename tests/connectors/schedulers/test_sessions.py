"""A job's zone is its SQL's zone, and no value is cut to fit, in the sessions that outside schedulers open."""

import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from functools import partial

import duckdb
import psycopg
import pymysql
import pytest
import sqlalchemy

from counterfoil.connectors.schedulers.airflow import dag_file
from counterfoil.connectors.schedulers.hosted.statements import spelt, statements_of
from tests.connectors.schedulers.airflow.jobs import job
from tests.connectors.schedulers.airflow.task import Task
from tests.servers import program

DAYS = [("Asia/Shanghai", "2024-03-15", 24), ("Europe/Berlin", "2024-03-31", 23), ("Europe/Berlin", "2024-10-27", 25)]


def run(connect, definition, bizdate):
    conf = {"sha256": definition.sha256, "bizdate": bizdate, "parameters": {}}
    return Task(dag_file.generate(definition, "shop_conn"), connect).run(conf=conf)["result"]


def execute(connect, *statements):
    with closing(connect()) as connection:
        cursor = connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        rows = [row[0] for row in cursor.fetchall()] if cursor.description else None
        connection.commit()
        return rows


def fill(connect, day, column_type, offset=""):
    """A row for each hour around the day."""
    hours = (datetime.fromisoformat(day) + timedelta(hours=hour) for hour in range(-24, 48))
    values = ", ".join(f"('{hour}{offset}')" for hour in hours)
    tables = "CREATE TABLE t (n INTEGER)", f"CREATE TABLE hours (began {column_type})"
    execute(connect, *tables, f"INSERT INTO hours VALUES {values}")


def counting(dialect, zone):
    count = "INSERT INTO t SELECT COUNT(*) FROM hours WHERE"
    sql = f"{count} began >= ${{bizdate}} AND began < ${{bizdate+1}}; {count} CAST(began AS date) = ${{bizdate}}"
    return job(sql, dialect=dialect, timezone=zone)


def opener(url, **options):
    url = sqlalchemy.make_url(url)
    return partial(pymysql.connect, host=url.host, port=url.port, user="root", database=url.database, **options)


@pytest.mark.parametrize(("zone", "day", "hours"), DAYS)
@pytest.mark.parametrize("dialect", ["postgres", "duckdb"])
def test_a_day_has_the_hours_that_it_has_in_the_jobs_zone(dialect, zone, day, hours, request, tmp_path):
    if dialect == "postgres":
        connect = partial(psycopg.connect, request.getfixturevalue("postgres_url").replace("+psycopg", ""))
    else:
        connect = partial(duckdb.connect, tmp_path / "shop.db")
    fill(connect, day, "TIMESTAMPTZ", "+00")
    first = job(
        "INSERT INTO t SELECT EXTRACT(hour FROM TIMESTAMPTZ '2024-01-01 00:00:00+00')", dialect=dialect, timezone=zone
    )
    assert [run(connect, each, day)["error"] for each in (counting(dialect, zone), first)] == [None, None]
    assert execute(connect, "SELECT n FROM t ORDER BY n DESC") == [hours, hours, 8 if hours == 24 else 1]


def test_sqlites_local_time_is_in_the_jobs_zone(tmp_path):
    connect, (zone, day, hours) = partial(sqlite3.connect, tmp_path / "shop.db"), DAYS[2]
    fill(connect, day, "TEXT")
    before = datetime.now(UTC).astimezone().utcoffset()
    run(
        connect,
        job("INSERT INTO t SELECT COUNT(*) FROM hours WHERE date(began, 'localtime') = ${bizdate}", timezone=zone),
        day,
    )
    assert (execute(connect, "SELECT n FROM t"), datetime.now(UTC).astimezone().utcoffset()) == ([hours], before)


def test_mysql_without_zone_tables_gets_an_offset_if_the_zone_has_only_one(mysql_url):
    connect = opener(mysql_url, init_command="SET time_zone = '+00:00'")
    fill(connect, "2024-03-15", "TIMESTAMP NULL")
    execute(connect, "DELETE FROM hours WHERE began >= '2024-03-15'")
    assert run(connect, counting("mysql", "Asia/Shanghai"), "2024-03-15")["error"] is None
    assert execute(connect, "SELECT n FROM t") == [8, 8]


def test_mysql_without_zone_tables_runs_nothing_in_a_zone_whose_clocks_change(mysql_url):
    fill(connect := opener(mysql_url), "2024-03-31", "TIMESTAMP NULL")
    result = run(connect, counting("mysql", "Europe/Lisbon"), "2024-03-31")
    assert result["status"] == "failed" and "Europe/Lisbon. Run mysql_tzinfo_to_sql" in result["error"]
    assert execute(connect, "SELECT n FROM t") == []


@pytest.mark.parametrize(("day", "hours"), [("2024-03-31", 23), ("2024-10-27", 25)])
def test_mysql_with_zone_tables_counts_days_of_23_and_25_hours(mariadb_url, day, hours):
    connect, zone = opener(mariadb_url, init_command="SET time_zone = '+00:00'"), "Europe/Vienna"
    if execute(connect, f"SELECT COUNT(*) FROM mysql.time_zone_name WHERE name = '{zone}'") == [0]:
        command = [program("mariadb-tzinfo-to-sql"), f"/usr/share/zoneinfo/{zone}", zone]
        script = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        port = str(sqlalchemy.make_url(mariadb_url).port)
        client = [program("mariadb"), "--no-defaults", "-h127.0.0.1", "-P", port, "-uroot", "mysql"]
        subprocess.run(client, input=script, text=True, check=True)
    fill(connect, day, "TIMESTAMP NULL")
    assert run(connect, counting("mysql", zone), day)["error"] is None
    alike = opener(mariadb_url, init_command=f"SET time_zone = '{zone}'")
    assert run(alike, counting("mysql", "Europe/Zurich"), day)["error"] is None  # The server does not know this name.
    assert execute(connect, "SELECT n FROM t") == [hours] * 4


@pytest.mark.parametrize("modes", ["", "NO_BACKSLASH_ESCAPES"])
def test_a_hosted_job_on_a_lax_mysql_cuts_no_value_and_keeps_a_backslash(mysql_url, modes):
    connect = opener(mysql_url, sql_mode=modes)
    execute(connect, "CREATE TABLE t (note VARCHAR(5))")

    def load(note):
        definition = job("INSERT INTO t VALUES (${note})", dialect="mysql")
        statements = statements_of(definition, {"note": note, "bizdate": date(2024, 3, 1)}, sets_zone=True)
        execute(connect, *(spelt(each, str) for each in statements))

    with pytest.raises(pymysql.DataError, match="too long"):
        load("north boiler")
    load("a\\b")
    assert execute(connect, "SELECT note FROM t") == ["a\\b"]
