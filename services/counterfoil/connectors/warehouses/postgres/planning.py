"""PostgreSQL, in a transaction that is never committed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from uuid import uuid4

import psycopg
from psycopg import errors

from counterfoil.connectors.warehouses.addresses import parse_address
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import FORBIDDEN, UNREACHABLE, Planner, PlanStep, PlanTarget, timed_out
from counterfoil.connectors.warehouses.postgres.session import connect

# Classes of SQLSTATE that fault the statement: unsupported, bad literal, no such schema, syntax and meaning.
FAULTS = ("0A", "22", "3F", "42")


@contextmanager
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    with ExitStack() as stack:
        try:
            session = stack.enter_context(connect(parse_address(target.url, "url"), "trial", target.seconds))
        except psycopg.Error:
            raise Unplanned(UNREACHABLE) from None
        yield partial(_plan, session.connection, target)


def _plan(connection: psycopg.Connection, target: PlanTarget, step: PlanStep) -> None:
    try:
        if step.has_plan:
            _explain(connection, step)
        elif not (step.temporary or step.kind == "set"):
            raise step.no_plan
        if step.changes_temporary_table:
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


def _explain(connection: psycopg.Connection, step: PlanStep) -> None:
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
        # Binary results take the protocol that refuses stacked statements.
        connection.execute((prefix + sql).encode(), binary=True)
    except (errors.InsufficientPrivilege, errors.DuplicateTable):
        raise
    except psycopg.Error as error:
        state, place = error.sqlstate or "", error.diag.statement_position
        # An error inside a function that the planner ran, or about a value that is no literal, may quote rows.
        if not state.startswith(FAULTS) or error.diag.context or (state.startswith("22") and not place):
            raise
        raise SqlRefused(
            error.diag.message_primary or "", max(int(place) - 1 - len(prefix), 0) if place else None
        ) from None
