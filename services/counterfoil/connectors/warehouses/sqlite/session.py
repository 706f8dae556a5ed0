"""Sessions on SQLite. Python's driver begins no transaction for DDL, so each is begun by hand."""

import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from counterfoil.connectors.authorizer import DENIED
from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.warehouses.addresses import existing_file
from counterfoil.connectors.warehouses.session import Purpose, Session
from counterfoil.connectors.warehouses.sqlite.zones import has_zone_modifier, use_zone
from counterfoil.sql.zones.zone import Zone

if TYPE_CHECKING:
    from sqlalchemy import URL

_DESCRIBING = frozenset({"index_info", "index_list", "table_info"})
"""A run asks these which keys a table enforces."""


def connect(url: "URL", purpose: Purpose, seconds: float) -> AbstractContextManager["SqliteSession"]:
    return open_file(existing_file(url), purpose, seconds)


@contextmanager
def open_file(path: Path, purpose: Purpose, seconds: float) -> Iterator["SqliteSession"]:
    address = f"{path.as_uri()}?mode={'rw' if purpose == 'write' else 'ro'}"
    with (
        closing(sqlite3.connect(address, uri=True, timeout=seconds, isolation_level=None)) as database,
        closing(sqlite3.connect(":memory:")) as built_in,
    ):
        if purpose == "read":
            database.execute("PRAGMA query_only = ON")
        database.execute("BEGIN IMMEDIATE" if purpose == "write" else "BEGIN")
        database.set_authorizer(_authorize)
        yield SqliteSession(database, built_in)


def _authorize(action: int, name: str | None, *_: object) -> int:
    is_denied = action in DENIED or action == sqlite3.SQLITE_TRANSACTION
    only_describes = action == sqlite3.SQLITE_PRAGMA and name in _DESCRIBING
    return sqlite3.SQLITE_DENY if is_denied and not only_describes else sqlite3.SQLITE_OK


class SqliteSession(Session[sqlite3.Connection]):
    def __init__(self, connection: sqlite3.Connection, built_in: sqlite3.Connection) -> None:
        super().__init__(connection)
        self._built_in = built_in
        self._pending_zone: str | None = None

    def cursor_for(self, sql: str) -> sqlite3.Cursor:
        """Starts a statement. The zone's date functions are slower, so they are installed only once one needs them."""
        if self._pending_zone and has_zone_modifier(sql):
            use_zone(self.connection, self._built_in, self._pending_zone)
            self._pending_zone = None
        return self.connection.execute(sql)

    def execute(self, sql: str) -> int:
        before = self.connection.total_changes
        deque(self.cursor_for(sql), maxlen=0)
        # The driver's rowcount misses a write that starts with WITH.
        return 0 if self.connection.total_changes == before else int(self.fetch("SELECT changes()")[0][0])

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        return self.cursor_for(sql).fetchall()

    def sample(self, sql: str) -> Rows:
        cursor = self.cursor_for(sql)
        return Rows.of((column[0] for column in cursor.description), cursor.fetchall())

    def commit(self) -> None:
        self.connection.set_authorizer(None)
        self.connection.execute("COMMIT")

    def cancel(self) -> None:
        self.connection.interrupt()

    def is_refusal(self, error: Exception) -> bool:
        return self.connection.in_transaction

    def set_zone(self, zone: Zone) -> None:
        self._pending_zone = zone.name
