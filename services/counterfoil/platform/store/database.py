"""Transactions, on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import sqlalchemy as sa

from counterfoil.errors import Invalid
from counterfoil.platform.store.shared_commit import SharedCommit

Db: TypeAlias = sa.Connection
Row: TypeAlias = sa.Row[*tuple[Any, ...]]
OUTAGES = sa.exc.OperationalError, sa.exc.TimeoutError
"""The store is away, or every pooled connection to it is busy. Both pass."""


class Store:
    def __init__(self, url: str) -> None:
        self.engine = _engine(sa.make_url(url))
        self._shared = SharedCommit(self.engine) if self.engine.dialect.name == "sqlite" else None

    @contextmanager
    def read(self) -> Iterator[Db]:
        """Every statement in the block sees the same committed state."""
        with self.engine.connect() as db:
            db.exec_driver_sql("BEGIN" if self._shared else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        """All of the block is durable when it ends, or none of it if it raises.

        SQLite runs one block at a time, so keep it short and never nest two. PostgreSQL runs them side by side:
        read a row `with_for_update()` before deciding anything from it.
        """
        callbacks: list[Callable[[], None]] = []
        with self._shared.transaction() if self._shared else self.engine.begin() as db:
            db.info["after_commit"] = callbacks
            yield db
        for callback in callbacks:
            callback()

    def close(self) -> None:
        if self._shared:
            self._shared.close()
        self.engine.dispose()


def after_commit(db: Db, callback: Callable[[], None]) -> None:
    db.info["after_commit"].append(callback)


def _engine(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() == "postgresql":
        url = url.set(drivername="postgresql+psycopg")
        return sa.create_engine(url, pool_size=10, max_overflow=20, pool_pre_ping=True, hide_parameters=True)
    if url.get_backend_name() != "sqlite":
        raise Invalid("invalid_store", "database_url must be a sqlite:/// or postgresql:// URL")
    engine = sa.create_engine(
        url,
        pool_size=16,
        max_overflow=-1,
        hide_parameters=True,
        connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")

    return engine
