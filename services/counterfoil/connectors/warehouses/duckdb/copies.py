"""Private copies on DuckDB: temporary tables in memory, beside a file that is opened read-only."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from counterfoil.connectors.duck import LOCKED_DOWN, Settings, literal
from counterfoil.connectors.warehouses.addresses import existing_file
from counterfoil.connectors.warehouses.catalog import tables_in
from counterfoil.connectors.warehouses.child_copies import session_in_child
from counterfoil.connectors.warehouses.copies import Cause, PrivateSession, Refused, temporary_definition
from counterfoil.connectors.warehouses.duckdb.session import DuckdbSession, let_writer_pass, open_file
from counterfoil.connectors.warehouses.errors import QueryTimedOut, ResultTooLarge
from counterfoil.sql.literals import quoted
from counterfoil.sql.tables import Table
from counterfoil.sql.zones.zone import Zone

if TYPE_CHECKING:
    from sqlalchemy import URL

# Without a folder to spill to, a killed process leaves no file behind.
_SETTINGS: Settings = {**LOCKED_DOWN, "memory_limit": "2GB", "temp_directory": ""}
_CAUSES: dict[str, Cause] = {
    "NOT NULL constraint": "not_null",
    "CHECK constraint": "check",
    "Constraint Error": "unique",
    "More than one row": "cardinality",
    "same row twice": "cardinality",
    "Conversion Error": "value",
    "Out of Range Error": "value",
    "Could not parse": "value",
    "read-only": "read_only",
    "Catalog Error": "missing",
}
"""DuckDB has no error codes, so these go by a phrase in the message."""
_DEFINITION = """
    SELECT sql FROM (
        SELECT 1 AS step, database_name, schema_name, table_name, sql FROM duckdb_tables()
        UNION ALL SELECT 2, database_name, schema_name, table_name, sql FROM duckdb_indexes() WHERE is_unique
    ) WHERE database_name = current_database() AND lower(schema_name) = lower({schema})
        AND lower(table_name) = lower({table}) ORDER BY step
"""
_SEQUENCES = """
    SELECT sequence_name, increment_by, coalesce(last_value + increment_by, start_value) FROM duckdb_sequences()
    WHERE database_name = current_database()
"""


def open_session(
    url: "URL", seconds: float, zone: Zone | None, scratch_schema: str | None
) -> AbstractContextManager[PrivateSession]:
    path = existing_file(url)
    if not let_writer_pass(path, seconds):
        raise QueryTimedOut()
    return session_in_child(partial(_open, path, seconds, zone), seconds)


@contextmanager
def _open(path: Path, seconds: float, zone: Zone | None) -> Iterator["DuckdbCopies"]:
    """There is no transaction, because a refused statement would end it. Nobody can write the file meanwhile."""
    with open_file(path, time.monotonic() + seconds, read_only=True, config=_SETTINGS) as database:
        session = DuckdbSession(database)
        database.execute("SET allowed_configs = ['TimeZone']; SET enable_progress_bar = false")
        database.execute("SET lock_configuration = true")
        if zone:
            session.set_zone(zone)
        yield DuckdbCopies(session)


class DuckdbCopies(PrivateSession):
    def __init__(self, session: DuckdbSession) -> None:
        self._session = session

    def define(self, sql: str) -> None:
        self.run(sql)

    def run(self, sql: str) -> int:
        with _refusals():
            return self._session.execute(sql)

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        with _refusals():
            return self._session.fetch(sql)

    def create_copy(self, table: Table, name: str) -> None:
        schema = literal(table.namespace[-1] if table.namespace else "main")
        script = self.fetch(_DEFINITION.format(schema=schema, table=literal(table.name)))
        if not script:
            raise Refused(f"there is no table {table.qualified_name}", "missing")
        (real,) = tables_in([sql for (sql,) in script], "duckdb")
        definition = temporary_definition(real, name, "duckdb")
        # A temporary sequence hides the real one of the same name, from the defaults and from the script alike.
        for sequence, step, start in self.fetch(_SEQUENCES):
            self.define(f"CREATE TEMPORARY SEQUENCE IF NOT EXISTS {quoted(sequence)} INCREMENT {step} START {start}")
            for qualifier in (*table.namespace[-1:], "main"):
                definition = definition.replace(literal(f"{qualifier}.{sequence}"), literal(sequence))
        self.define(definition)

    def rewriting_triggers(self, table: Table) -> list[str]:
        """DuckDB has no trigger that changes a row before it is written."""
        return []

    def cancel(self) -> None:
        self._session.cancel()


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException:
        raise ResultTooLarge("it ran out of memory") from None
    except duckdb.Error as error:
        message = str(error).partition("\n")[0]
        cause = next((cause for phrase, cause in _CAUSES.items() if phrase in message), None)
        raise Refused(message, cause or "other") from None
