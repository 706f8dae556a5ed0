"""DuckDB, on a scratch database in memory. Opening one is slow, so each is rolled back and used again."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Timer

import duckdb

from counterfoil.connectors.engines.step import Planner, Refused, Step, Target, Unplanned, timed_out
from counterfoil.sql.ddl.render import create_statement, quote_name
from counterfoil.sql.tables import Table

LOCKED_DOWN: dict[str, str | bool | int | float | list[str]] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "256MB",
    "threads": 1,
}
# Faults of the scratch database, which say nothing about the SQL.
OUT_OF_REACH = (duckdb.OutOfMemoryException, duckdb.InternalException, duckdb.FatalException)
EXPLAIN = "EXPLAIN (FORMAT text) "

_idle: deque[duckdb.DuckDBPyConnection] = deque(maxlen=8)


@contextmanager
def connect(target: Target) -> Iterator[Planner]:
    with _scratch(target.seconds) as database:
        try:
            for table in target.tables:
                _define(database, table)
        except duckdb.Error as error:
            raise Unplanned(f"it cannot hold the tables' definitions ({_read(error)[0]})") from None
        yield partial(_plan, database, target)


def parses(sql: str) -> bool:
    with _scratch(seconds=5) as database:
        try:
            database.extract_statements(sql)
        except duckdb.Error:
            return False
    return True


@contextmanager
def _scratch(seconds: float) -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        database = _idle.pop()
    except IndexError:
        database = duckdb.connect(":memory:", config=LOCKED_DOWN)
        database.execute("SET errors_as_json = true; SET lock_configuration = true")
    alarm = Timer(seconds, database.interrupt)
    alarm.start()
    database.begin()
    try:
        yield database
    finally:
        alarm.cancel()
        alarm.join()
        with suppress(duckdb.Error):  # one that cannot roll back is not used again
            database.rollback()
            _idle.append(database)


def _define(database: duckdb.DuckDBPyConnection, table: Table) -> None:
    if table.namespace:
        database.execute(f"CREATE SCHEMA IF NOT EXISTS {quote_name(table.namespace[-1], 'duckdb')}")
    database.execute(create_statement(table, "duckdb", bare=True))


def _plan(database: duckdb.DuckDBPyConnection, target: Target, step: Step) -> None:
    prefix = ""
    try:
        # EXPLAIN covers one statement, and DuckDB would run any that followed it.
        if len(database.extract_statements(step.sql)) != 1:
            raise Unplanned("a PIVOT without an IN list takes its columns from the rows; list its values")
        if step.kind.startswith(("create_", "drop_", "alter_", "comment")) and step.query is None:
            database.execute(step.sql)
        elif step.kind != "set":
            prefix = EXPLAIN
            database.execute(prefix + step.sql)
            if step.kind.startswith("create_"):
                database.execute(step.without_rows)
    except duckdb.InterruptException:
        raise timed_out(target) from None
    except OUT_OF_REACH:
        raise Unplanned("planning it exhausted the scratch database") from None
    except duckdb.Error as error:
        message, byte = _read(error)
        if "but it exists in the" in message:
            raise Unplanned("it uses an extension, which the scratch database does not load") from None
        offset = len(step.sql.encode()[: max(byte - len(prefix), 0)].decode(errors="ignore")) if byte else None
        raise Refused(message, offset) from None


def _read(error: duckdb.Error) -> tuple[str, int | None]:
    """The message's first line, since the rest lists candidates, and its position in bytes."""
    text = str(error)
    try:
        detail = json.loads(text[text.index("{") :])
        return detail["exception_message"].partition("\n")[0], int(detail.get("position", 0))
    except (ValueError, KeyError):
        return text.partition("\n")[0], None
