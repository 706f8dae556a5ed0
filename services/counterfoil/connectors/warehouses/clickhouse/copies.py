"""Private copies on ClickHouse: temporary tables in the server's memory, in a session that may write no others."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from sqlalchemy import URL

from counterfoil.connectors.warehouses.clickhouse.client import Connection, ServerError
from counterfoil.connectors.warehouses.clickhouse.mutations import mutation_of
from counterfoil.connectors.warehouses.clickhouse.session import WAITS_FOR_WRITES
from counterfoil.connectors.warehouses.copies import Cause, PrivateSession, Refused
from counterfoil.connectors.warehouses.errors import ConnectionFailed, QueryTimedOut
from counterfoil.sql.ddl.render import quote_name, quote_path
from counterfoil.sql.literals import literal
from counterfoil.sql.tables import Table
from counterfoil.sql.zones.zone import Zone

_ERRORS: dict[Cause, str] = {
    "not_null": "CANNOT_INSERT_NULL_IN_ORDINARY_COLUMN",
    "check": "VIOLATED_CONSTRAINT",
    "value": r"CANNOT_(PARSE|CONVERT)_\w+|DECIMAL_OVERFLOW|ILLEGAL_DIVISION|TOO_LARGE_STRING_SIZE|\w+_OF_ENUM",
    "cardinality": "INCORRECT_RESULT_OF_SCALAR_SUBQUERY",
    "privilege": "ACCESS_DENIED",
    "read_only": "READONLY",
    "missing": "UNKNOWN_(TABLE|DATABASE|IDENTIFIER)|NO_SUCH_COLUMN_IN_TABLE",
}
_KEEP_ROWS = re.compile(r"(Replicated|Shared)?MergeTree|Memory|(Tiny|Stripe)?Log")


@contextmanager
def open_session(
    url: URL, seconds: float, zone: Zone | None, scratch_schema: str | None
) -> Iterator["ClickHouseCopies"]:
    """A temporary table belongs to no database, so no scratch schema is needed."""
    with closing(Connection(url, seconds, has_session=True)) as connection:
        connection.set_if_known(WAITS_FOR_WRITES)
        if zone:
            connection.set_zone(zone.name)
        connection.forbid_writes(but_temporary=True)
        copies = ClickHouseCopies(connection)
        try:
            yield copies
        finally:
            # The server would keep them until the session has been idle for minutes.
            with suppress(Refused, QueryTimedOut, ConnectionFailed):
                for (name,) in copies.fetch("SELECT name FROM system.tables WHERE is_temporary"):
                    copies.drop(quote_name(name, "clickhouse"))


class ClickHouseCopies(PrivateSession):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def define(self, sql: str) -> None:
        with _refusals():
            self._connection.command(sql)

    def run(self, sql: str) -> int:
        with _refusals():
            mutation = mutation_of(sql)
            return mutation.apply_to_temporary(self._connection) if mutation else self._connection.command(sql)

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        with _refusals():
            return self._connection.fetch(sql)

    def create_copy(self, table: Table, name: str) -> None:
        real = quote_path((*table.namespace, table.name), "clickhouse")
        self.define(f"CREATE TEMPORARY TABLE {name} AS {real} ENGINE = Memory")

    def rewriting_triggers(self, table: Table) -> list[str]:
        """ClickHouse has no triggers, but an engine such as ReplacingMergeTree changes the rows as one would."""
        database = literal(table.namespace[-1], "clickhouse") if table.namespace else "currentDatabase()"
        place = f"database = {database} AND name = {literal(table.name, 'clickhouse')}"
        engines = self.fetch(f"SELECT engine FROM system.tables WHERE {place}")
        return [engine for (engine,) in engines if not _KEEP_ROWS.fullmatch(engine)]

    def cancel(self) -> None:
        self._connection.cancel()

    def drop(self, name: str) -> None:
        self.define(f"DROP TEMPORARY TABLE IF EXISTS {name}")


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        if error.is_stop:
            raise QueryTimedOut() from None
        cause = next((cause for cause, names in _ERRORS.items() if re.fullmatch(names, error.name)), None)
        raise Refused(str(error), cause or "other") from None
