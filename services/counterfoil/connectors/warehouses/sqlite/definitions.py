"""SQLite's tables and views as a change of definitions needs them. It keeps the text of each."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence

from counterfoil.connectors.warehouses.sqlite.session import SqliteSession
from counterfoil.sql.ddl.cursor import Path
from counterfoil.sql.schema.live import Attachment, Live, LiveObject
from counterfoil.sql.schema.views import standing_on


def read(session: SqliteSession, paths: Sequence[Path]) -> Live:
    rows = session.fetch("SELECT type, name, tbl_name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY type, name")
    attached = defaultdict[str, list[Attachment]](list)
    for kind, name, table, sql in rows:
        if kind in ("index", "trigger"):
            attached[table.casefold()].append(Attachment(kind, sql, name))
    found = {
        name.casefold(): LiveObject((name,), kind, sql, tuple(attached[name.casefold()]))
        for kind, name, _, sql in rows
        if kind in ("table", "view")
    }
    views = standing_on(paths, [each for each in found.values() if each.kind == "view"], "sqlite")
    return Live({path: found.get(path[-1].casefold()) for path in paths}, tuple(views))


def limit_lock_wait(session: SqliteSession, seconds: float) -> None:
    """The session has held the file's one write lock since it opened."""


def is_lock_timeout(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
