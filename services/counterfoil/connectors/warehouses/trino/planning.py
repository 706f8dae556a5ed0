"""Trino, which validates a statement without planning its execution."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import sqlalchemy
from sqlalchemy.engine.interfaces import DBAPICursor
from trino.exceptions import TrinoConnectionError, TrinoQueryError, TrinoUserError

from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import FORBIDDEN, UNREACHABLE, Planner, PlanStep, PlanTarget

# User errors that say nothing about the statement.
CIRCUMSTANCES = {"USER_CANCELED", "QUERY_REJECTED", "INVALID_VIEW", "VIEW_IS_STALE", "MISSING_SCHEMA_NAME"}


@contextmanager
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    limits = {
        "request_timeout": target.seconds,
        "max_attempts": 1,
        "session_properties": {"query_max_run_time": f"{target.seconds}s"},
    }
    with sqlalchemy.create_engine(target.url, poolclass=sqlalchemy.NullPool, connect_args=limits).connect() as link:
        yield partial(_plan, link.connection.cursor())


def _plan(cursor: DBAPICursor, step: PlanStep) -> None:
    # Validation passes any DDL, even a DROP of a table that is not there.
    if not step.has_plan:
        raise step.no_plan
    try:
        _validate(cursor, step.sql)
    except Unplanned:
        if step.query:
            _validate(cursor, step.query)
        raise


def _validate(cursor: DBAPICursor, sql: str) -> None:
    try:
        cursor.execute(f"EXPLAIN (TYPE VALIDATE) {sql}")
        cursor.fetchall()
    except TrinoConnectionError:
        raise Unplanned(UNREACHABLE) from None
    except TrinoQueryError as error:
        if error.error_name == "PERMISSION_DENIED":
            raise Unplanned(FORBIDDEN) from None
        if error.error_name in CIRCUMSTANCES or not isinstance(error, TrinoUserError):
            raise Unplanned(f"it stopped with {error.error_name}") from None
        raise SqlRefused(re.sub(r"^line \d+:\d+: |\. Expect(ing|ed): .*", "", error.message)) from None
