"""The part of a generated DAG file that sends statements to the warehouse. It needs only the standard library."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

# These modes move the end of a string, and so would read SQL otherwise than it was checked and escaped.
QUOTING_MODES = {"NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL"}
INCOMPLETE_ROLLBACK = 1196
SETTING_ZONE = "setting the time zone"

Job = dict[str, Any]
Result = dict[str, Any]


def transact(job: Job, statements: list[str], connect: Callable[[], Any]) -> tuple[Result, bool]:
    """The ending, and whether it is a failure that certainly left nothing behind."""
    setup = job["session"]
    if job["dialect"] == "bigquery":  # It has no session, so a setting lasts only as long as its script.
        setup, statements = [], [";\n".join([*setup, statement]) for statement in statements]
    with _process_zone(job["timezone"]) if job["dialect"] == "sqlite" else nullcontext():
        return _transact(job, setup, statements, connect)


@contextmanager
def _process_zone(name: str) -> Iterator[None]:
    """SQLite's `localtime` is that of the process, which Airflow starts for this task alone."""
    before = os.environ.get("TZ")
    os.environ["TZ"] = name
    time.tzset()
    try:
        yield
    finally:
        del os.environ["TZ"]
        os.environ.update({} if before is None else {"TZ": before})
        time.tzset()


def _transact(job: Job, setup: list[str], statements: list[str], connect: Callable[[], Any]) -> tuple[Result, bool]:
    connection, stage, rows = None, "connecting", 0
    deadline = time.monotonic() + job["timeout_seconds"]
    alarm = threading.Timer(job["timeout_seconds"], lambda: cancel())
    try:
        connection = connect()
        cursor = connection.cursor()
        cancel = _begin(job["dialect"], connection, cursor, connect)
        alarm.start()
        stage = SETTING_ZONE
        for statement in setup:
            _execute(job["dialect"], connection, cursor, statement)
        for number, statement in enumerate(statements, 1):
            stage = f"statement {number}"
            rows += _execute(job["dialect"], connection, cursor, statement)
            if time.monotonic() > deadline:
                raise TimeoutError
        alarm.cancel()
        stage = "commit"
        connection.commit()
        return {"status": "succeeded", "rows": rows, "error": None}, False
    except Exception as error:
        return _failure(job, connection, stage, "cancelled after its timeout" if time.monotonic() > deadline else error)
    finally:
        alarm.cancel()
        with suppress(Exception):
            connection.close()  # type: ignore[union-attr]


def _begin(dialect: str, connection: Any, cursor: Any, connect: Callable[[], Any]) -> Callable[[], object]:
    """Opens the transaction. Returns what stops a running statement on the server."""
    if dialect in ("sqlite", "duckdb"):
        connection.execute("BEGIN")
        return connection.interrupt  # type: ignore[no-any-return]
    if dialect == "postgres":
        connection.autocommit = False
        cursor.execute("SET LOCAL standard_conforming_strings = on")
    if dialect == "mysql":
        cursor.execute("SELECT @@sql_mode, CONNECTION_ID()")
        modes, thread = cursor.fetchall()[0]
        kept = ",".join(mode for mode in [*modes.split(","), "STRICT_ALL_TABLES"] if mode and mode not in QUOTING_MODES)
        cursor.execute(f"SET sql_mode = '{kept}', autocommit = 0, group_concat_max_len = 1073741824")
        return lambda: connect().cursor().execute(f"KILL QUERY {thread}")
    return lambda: (connection if hasattr(connection, "cancel") else cursor).cancel()


def _execute(dialect: str, connection: Any, cursor: Any, statement: str) -> int:
    """Without parameters, a driver leaves `%`, `?` and `:name` alone. No template engine ever sees the text."""
    if dialect == "duckdb":  # Its cursors are other connections, outside the transaction.
        result = connection.execute(statement)
        return int((result.fetchone() or [0])[0]) if result.description[0][0] == "Count" else 0
    cursor.execute(statement)
    if cursor.description:  # Some engines do the work only as its result is fetched.
        while cursor.fetchmany(1_000):
            pass
        return 0
    return max(int(cursor.rowcount or 0), 0)


def _failure(job: Job, connection: Any, stage: str, error: object) -> tuple[Result, bool]:
    cause = stage + ": " + (str(error).strip().partition("\n")[0][:500] or type(error).__name__)
    if stage == "connecting":  # A driver's words may hold the connection's address or password.
        cause = f"cannot use the Airflow connection {job['connection']} ({type(error).__name__})"
    if stage in ("connecting", SETTING_ZONE):
        return {"error": f"{cause}. Nothing was run"}, True
    with suppress(Exception):
        if stage != "commit":
            connection.rollback()
            if job["transactional"] and not _kept_writes(job["dialect"], connection):
                return {"error": f"{cause}. Nothing was committed"}, True
            return {"error": f"{cause}. Earlier writes may stand"}, False
    return {"status": "unknown", "error": f"{cause}. Its writes may or may not stand"}, False


def _kept_writes(dialect: str, connection: Any) -> bool:
    """MySQL warns when a rollback met a table without transactions."""
    if dialect != "mysql":
        return False
    cursor = connection.cursor()
    cursor.execute("SHOW WARNINGS")
    return any(code == INCOMPLETE_ROLLBACK for _, code, _ in cursor.fetchall())
