"""SQLite. Python's driver begins no transaction for DDL, so it is begun by hand."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import URL

from counterfoil.connectors.addresses import existing_file
from counterfoil.connectors.authorizer import DENIED, denying
from counterfoil.connectors.sqlite_zone import has_zone_modifier, use_zone
from counterfoil.connectors.warehouse.session import Session
from counterfoil.sql.zones.zone import Zone


@contextmanager
def connect(url: URL, seconds: float) -> Iterator[Session]:
    address = f"{existing_file(url).as_uri()}?mode=rw"
    with (
        closing(sqlite3.connect(address, uri=True, timeout=seconds, isolation_level=None)) as database,
        closing(sqlite3.connect(":memory:")) as built_in,
    ):
        zones: list[Zone] = []

        def execute(sql: str) -> int:
            if zones and has_zone_modifier(sql):  # Only then, because the replacements are slower.
                use_zone(database, built_in, zones.pop().name)
            before = database.total_changes
            deque(database.execute(sql), maxlen=0)
            # The driver's rowcount misses a write that starts with WITH.
            return 0 if database.total_changes == before else int(database.execute("SELECT changes()").fetchone()[0])

        def commit() -> None:
            database.set_authorizer(None)
            database.execute("COMMIT")

        database.execute("BEGIN IMMEDIATE")
        database.set_authorizer(denying(DENIED | {sqlite3.SQLITE_TRANSACTION}))
        yield Session(
            database,
            execute,
            commit,
            database.interrupt,
            is_refusal=lambda _: database.in_transaction,
            set_zone=zones.append,
        )
