"""SQLite. It runs in the child process."""

import hmac
import sqlite3
from contextlib import closing
from pathlib import Path

from counterfoil.connectors.authorizer import denying
from counterfoil.connectors.readers.request import Failed, Request, collected
from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.sqlite_zone import has_zone_modifier, use_zone

_UNREADABLE = {sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_BUSY}


def read(path: Path, request: Request) -> Rows:
    def keyed_hash(value: bytes | None) -> str | None:
        return None if value is None else hmac.digest(request.key.encode(), value, "sha256").hex()

    try:
        with (
            closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=request.seconds)) as database,
            closing(sqlite3.connect(":memory:")) as built_in,
        ):
            if has_zone_modifier(request.sql):
                use_zone(database, built_in, request.zone.name if request.zone else "UTC")
            database.execute("PRAGMA query_only = ON")
            database.set_authorizer(denying())
            database.create_function("counterfoil_hash", 1, keyed_hash, deterministic=True)
            database.text_factory = _text
            return _fetch(database, request)
    except sqlite3.Error as error:
        is_unreadable = getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNREADABLE
        raise Failed("connection" if is_unreadable else "sql", str(error)) from None


def _fetch(database: sqlite3.Connection, request: Request) -> Rows:
    try:
        cursor = database.execute(request.sql)
        return collected([column[0] for column in cursor.description], cursor, request.max_rows)
    except sqlite3.Error as error:
        database.execute(f"EXPLAIN {request.sql}")  # Reads no row, and raises if the fault is the SQL's.
        raise Failed("data", str(error)) from None


def _text(data: bytes) -> str:
    """SQLite stores whatever bytes it is given as text."""
    return data.decode(errors="backslashreplace")
