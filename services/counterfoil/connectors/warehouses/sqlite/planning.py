"""SQLite, on a scratch database in memory."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from counterfoil.connectors.authorizer import DENIED
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import Planner, PlanStep, PlanTarget, timed_out
from counterfoil.sql.ddl.render import create_statement, quote_name

SYNTAX_ERROR = re.compile("syntax error|incomplete input|unrecognized token|should come after|stack overflow")


@contextmanager
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.execute("PRAGMA temp_store = MEMORY")
        try:
            for schema in {table.namespace[-1].lower() for table in target.tables if table.namespace}:
                database.execute(f"ATTACH ':memory:' AS {quote_name(schema, 'sqlite')}")
            _lock(database, target.seconds)
            for table in target.tables:
                database.execute(create_statement(table, "sqlite", bare=True))
        except sqlite3.Error as error:
            raise Unplanned(f"it cannot hold the tables' definitions ({error})") from None
        yield partial(_plan, database, target)


def parses(sql: str) -> bool:
    with closing(sqlite3.connect(":memory:")) as database:
        database.set_authorizer(lambda *_: sqlite3.SQLITE_DENY)
        try:
            database.execute(f"EXPLAIN {sql}")
        except sqlite3.Error as error:
            return not SYNTAX_ERROR.search(str(error))
    return True


def _lock(database: sqlite3.Connection, seconds: float) -> None:
    """The limit is on this thread's processor time, so that a busy machine gives the same verdict as an idle one."""
    deadline = time.thread_time() + seconds
    database.set_progress_handler(lambda: time.thread_time() > deadline, 1000)
    # Expanding CTEs can take exponential time, during which only the authorizer is called.
    database.set_authorizer(
        lambda action, *_: (
            sqlite3.SQLITE_DENY if action in DENIED or time.thread_time() > deadline else sqlite3.SQLITE_OK
        )
    )


def _plan(database: sqlite3.Connection, target: PlanTarget, step: PlanStep) -> None:
    started = time.thread_time()
    try:
        database.execute(f"EXPLAIN {step.sql}").close()
        if step.kind.startswith(("create_", "drop_", "alter_")):
            database.execute(step.without_rows)
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT or time.thread_time() - started > target.seconds / 2:
            raise timed_out(target) from None
        raise SqlRefused(str(error)) from None
