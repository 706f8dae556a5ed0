"""Syncs on SQLite. A column there may hold any value, so each one that it gives is looked at."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from counterfoil.connectors.warehouses.batches import Batch, Cell, as_columns, gathered
from counterfoil.connectors.warehouses.sqlite.session import SqliteSession
from counterfoil.connectors.warehouses.sync import STAGE, LiveColumn, SourceQuery, SourceRows, TableWriter, Upsert
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.sync.domains import Domain, domain_of


@contextmanager
def read(session: SqliteSession, query: SourceQuery) -> Iterator[SourceRows]:
    database, deadline = session.connection, time.monotonic() + query.seconds
    session.set_zone(query.zone)
    database.set_progress_handler(lambda: query.stop.is_set() or time.monotonic() >= deadline, 100_000)
    database.text_factory = bytes.decode  # The driver's own complaint about bad UTF-8 would quote the value.
    cursor = session.cursor_for(query.sql)
    columns = [LiveColumn(column[0], domain_of("", "sqlite")) for column in cursor.description]
    yield SourceRows(columns, gathered(cursor.fetchmany))


def open_table(session: SqliteSession, path: Sequence[str]) -> TableWriter:
    database = session.connection
    table = quote_path(path, "sqlite")
    database.execute(f"SELECT 1 FROM {table} LIMIT 0")
    # Describing takes a PRAGMA, which a run's authorizer denies. Every statement from here on is ours.
    database.set_authorizer(None)
    described = database.execute("SELECT * FROM pragma_table_info(?)", [path[-1]])
    columns = [
        LiveColumn(name, domain_of(kind, "sqlite"), not (must or key)) for _, name, kind, must, _, key in described
    ]
    return TableWriter(columns, partial(_append, database), _SqliteUpsert)


class _SqliteUpsert(Upsert):
    insert = "INSERT OR ABORT INTO {table} ({columns})"

    @property
    def staged_keys(self) -> str:
        """The stage has lost the target's collations. A union takes those of its first part."""
        key = ", ".join(self.key)
        return f"(SELECT {key} FROM {self.table} WHERE FALSE UNION ALL SELECT {key} FROM {STAGE})"


def _append(database: sqlite3.Connection, table: str, columns: Mapping[str, Domain], batches: Iterable[Batch]) -> int:
    # OR ABORT overrules a table's own ON CONFLICT REPLACE or IGNORE, which would lose rows.
    insert = f"INSERT OR ABORT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    typed = (map(_typed, as_columns(batch), columns.values()) for batch in batches)
    return sum(database.executemany(insert, zip(*batch, strict=True)).rowcount for batch in typed)


def _typed(cells: Sequence[Cell], domain: Domain) -> Sequence[object]:
    """SQLite's own reading of a decimal can be off in the last bit."""
    readers: dict[str, Callable[[str], object]] = {"number": _number, "float": float, "boolean": int}
    reader = readers.get(domain.kind)
    return [reader(cell) if isinstance(cell, str) else cell for cell in cells] if reader else cells


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() and -(2**63) <= int(text) < 2**63 else float(text)
