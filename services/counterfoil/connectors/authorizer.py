"""What keeps SQL inside the SQLite database that it was given."""

import sqlite3
from collections.abc import Callable

DENIED = frozenset({sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_PRAGMA, sqlite3.SQLITE_CREATE_VTABLE})


def denying(actions: frozenset[int] = DENIED) -> Callable[..., int]:
    return lambda action, *_: sqlite3.SQLITE_DENY if action in actions else sqlite3.SQLITE_OK
