"""PostgreSQL, in a transaction that is never committed."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from uuid import uuid4

import psycopg
from psycopg import errors

from counterfoil.connectors.addresses import for_libpq, parse_address
from counterfoil.connectors.engines.step import (
    FORBIDDEN,
    UNREACHABLE,
    Planner,
    Refused,
    Step,
    Target,
    Unplanned,
    timed_out,
)

# Classes of SQLSTATE that fault the statement: unsupported, bad literal, no such schema, syntax and meaning.
FAULTS = ("0A", "22", "3F", "42")


@contextmanager
def connect(target: Target) -> Iterator[Planner]:
    try:
        url = for_libpq(parse_address(target.url, "url"))
        connection = psycopg.connect(url, connect_timeout=math.ceil(target.seconds))
    except psycopg.Error:
        raise Unplanned(UNREACHABLE) from None
    with closing(connection):
        connection.execute("SELECT set_config('statement_timeout', %s, true)", [f"{target.seconds * 1000:.0f}"])
        connection.execute("SET LOCAL standard_conforming_strings = on")
        yield partial(_plan, connection, target)


def _plan(connection: psycopg.Connection, target: Target, step: Step) -> None:
    try:
        if step.has_plan:
            _explain(connection, step)
        elif not (step.temporary or step.kind == "set"):
            raise step.no_plan
        if step.temporary and step.kind == "create_table":
            with connection.transaction():
                _send(connection, "", step.without_rows)
        elif step.temporary and step.kind == "create_view":
            raise step.no_plan
    except errors.QueryCanceled:
        raise timed_out(target) from None
    except errors.InsufficientPrivilege:
        raise Unplanned(FORBIDDEN) from None
    except psycopg.Error as error:
        raise Unplanned(f"it stopped with {type(error).__name__}") from None


def _explain(connection: psycopg.Connection, step: Step) -> None:
    def read_only(prefix: str) -> None:
        with connection.transaction(force_rollback=True):
            connection.execute("SET LOCAL transaction_read_only = on")
            _send(connection, prefix, step.sql)

    try:
        read_only("EXPLAIN (ANALYZE false) ")
    except errors.InsufficientPrivilege:
        if step.kind in ("query", "create_table"):
            raise
        # A role that only reads may not EXPLAIN a write, but PREPARE analyses it all the same.
        read_only(f"PREPARE counterfoil_{uuid4().hex} AS ")


def _send(connection: psycopg.Connection, prefix: str, sql: str) -> None:
    try:
        # Only a prepared statement is refused when another is stacked behind it.
        connection.execute((prefix + sql).encode(connection.info.encoding), prepare=True)
    except (errors.InsufficientPrivilege, errors.DuplicateTable):
        raise
    except psycopg.Error as error:
        state, place = error.sqlstate or "", error.diag.statement_position
        # An error inside a function that the planner ran, or about a value that is no literal, may quote rows.
        if not state.startswith(FAULTS) or error.diag.context or (state.startswith("22") and not place):
            raise
        raise Refused(
            error.diag.message_primary or "", max(int(place) - 1 - len(prefix), 0) if place else None
        ) from None
