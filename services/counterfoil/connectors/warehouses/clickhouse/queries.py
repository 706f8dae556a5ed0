"""Queries on ClickHouse."""

import re
from contextlib import closing, suppress

from sqlalchemy import URL

from counterfoil.connectors.results.rows import MAX_MEGABYTES, Rows
from counterfoil.connectors.warehouses.clickhouse.client import Connection, ServerError
from counterfoil.connectors.warehouses.clickhouse.planning import FAULT
from counterfoil.connectors.warehouses.errors import (
    ConnectionFailed,
    DataError,
    QueryTimedOut,
    ResultTooLarge,
    SqlRefused,
    WarehouseError,
)
from counterfoil.connectors.warehouses.queries import QueryRequest, collected, refuse_functions
from counterfoil.sql.guard.clickhouse import is_listed
from counterfoil.sql.guard.masks import CLICKHOUSE_KEY
from counterfoil.sql.literals import literal

_TOO_LARGE = {"MEMORY_LIMIT_EXCEEDED": "it needs more memory than the server allows"}
_TOO_LARGE["TOO_MANY_ROWS_OR_BYTES"] = "its result is too large"
_READ_NO_ROW = ("READONLY", "ACCESS_DENIED", "UNSUPPORTED_METHOD", "NOT_IMPLEMENTED")


def read(url: URL | None, request: QueryRequest) -> Rows:
    assert url
    with closing(Connection(url, request.seconds)) as connection:
        if request.zone:
            connection.set_zone(request.zone.name)
        # The driver holds a whole block of rows, however wide they are.
        connection.set({"max_result_bytes": 4 * MAX_MEGABYTES << 20})
        connection.forbid_writes()
        try:
            _refuse_unlisted_functions(connection, request)
            return _fetch(connection, request)
        except ServerError as error:
            raise _failure(error, request.key) from None


def _refuse_unlisted_functions(connection: Connection, request: QueryRequest) -> None:
    """A listed name that this version lacks is free for a function of someone's own."""
    if request.calls:
        names = ", ".join(literal(name, "clickhouse") for name in request.calls)
        found = connection.fetch(f"SELECT name, origin = 'System' FROM system.functions WHERE lower(name) IN ({names})")
        refuse_functions([name] for name, is_built_in in found if not (is_built_in and is_listed(name)))


def _fetch(connection: Connection, request: QueryRequest) -> Rows:
    parameters = {"counterfoil_key": request.key} if CLICKHOUSE_KEY in request.sql else {}
    with connection.stream(request.sql, parameters) as (names, rows):
        result = None
        try:
            result = collected(names, rows, request.max_rows)
        finally:
            if result is None or result.truncated:  # Closing reads whatever the server still sends.
                with suppress(ServerError, ConnectionFailed):
                    connection.cancel()
    if result.columns:
        return result
    # In its binary format, the server sends no columns with no rows.
    with connection.stream(f"DESCRIBE ({request.sql}\n)", parameters) as (_, described):
        return Rows.of([name for name, *_ in described], [])


def _failure(error: ServerError, key: str) -> WarehouseError:
    if error.is_stop:
        return QueryTimedOut()
    if error.name in _TOO_LARGE:
        return ResultTooLarge(_TOO_LARGE[error.name])
    # The server writes a parameter's value into the expressions that it quotes, and may cut it short.
    message = re.sub(r"[0-9a-f]{8,}", lambda digits: "***" if digits[0] in key else digits[0], str(error))
    return SqlRefused(message) if FAULT.fullmatch(error.name) or error.name in _READ_NO_ROW else DataError(message)
