"""SQLite. A column there may hold any value, so each one that it gives is looked at."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial

from sqlalchemy import URL

from counterfoil.connectors.addresses import existing_file
from counterfoil.connectors.authorizer import denying
from counterfoil.connectors.sqlite_zone import has_zone_modifier, use_zone
from counterfoil.connectors.sync.batches import Batch, Cell, as_columns, gathered
from counterfoil.connectors.sync.sides import LiveColumn, Loader, Reading, Rows
from counterfoil.connectors.warehouse.session import Session
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.sync.domains import Domain, domain_of


@contextmanager
def read(url: URL, reading: Reading) -> Iterator[Rows]:
    query, seconds = reading.query, reading.seconds
    deadline = time.monotonic() + seconds
    with (
        closing(sqlite3.connect(f"{existing_file(url).as_uri()}?mode=ro", uri=True, timeout=seconds)) as database,
        closing(sqlite3.connect(":memory:")) as built_in,
    ):
        if has_zone_modifier(query):
            use_zone(database, built_in, reading.zone.name)
        database.set_authorizer(denying())
        database.set_progress_handler(lambda: reading.stop.is_set() or time.monotonic() >= deadline, 100_000)
        database.text_factory = bytes.decode  # The driver's own complaint about bad UTF-8 would quote the value.
        cursor = database.execute(query)
        columns = [LiveColumn(column[0], domain_of("", "sqlite")) for column in cursor.description]
        yield Rows(columns, gathered(cursor.fetchmany))


def load(session: Session, path: Sequence[str]) -> Loader:
    database: sqlite3.Connection = session.connection
    table = quote_path(path, "sqlite")
    database.execute(f"SELECT 1 FROM {table} LIMIT 0")
    # Describing takes a PRAGMA, which a run's authorizer denies. Every statement from here on is ours.
    database.set_authorizer(None)
    described = database.execute("SELECT * FROM pragma_table_info(?)", [path[-1]])
    columns = [
        LiveColumn(name, domain_of(kind, "sqlite"), not (must or key)) for _, name, kind, must, _, key in described
    ]
    return Loader(columns, partial(_append, database), lambda sql: int(database.execute(sql).fetchone()[0]))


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
