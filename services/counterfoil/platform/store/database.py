"""Transactions, on SQLite or PostgreSQL."""

import asyncio
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar, TypeVarTuple
from weakref import WeakKeyDictionary

import sqlalchemy as sa

from counterfoil.errors import Invalid
from counterfoil.platform.store.batches import Batches
from counterfoil.platform.store.shared_commit import SharedCommit, control
from counterfoil.platform.store.turns import Turns

Db: TypeAlias = sa.Connection
Row: TypeAlias = sa.Row[*tuple[Any, ...]]
OUTAGES = sa.exc.OperationalError, sa.exc.TimeoutError
"""The store is away, or every pooled connection to it is busy. Both pass."""
AT_ONCE_ON_POSTGRESQL = 4
"""Its statements wait on the network, so a few threads overlap well."""

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True)
class _Sequel:
    announcements: list[Callable[[], None]] = field(default_factory=list)
    work: list[Callable[[], None]] = field(default_factory=list)


class Store:
    def __init__(self, url: str | sa.URL, name: str | None = None) -> None:
        self.name = name or f"counterfoil_{secrets.token_hex(8)}"
        """That of this process's worker, and of its connections to PostgreSQL."""
        self.engine = _engine(sa.make_url(url), self.name)
        self._shared = SharedCommit(self.engine) if self.engine.dialect.name == "sqlite" else None
        self._by_loop = WeakKeyDictionary[asyncio.AbstractEventLoop, tuple[Turns, Batches | None]]()

    @contextmanager
    def read(self) -> Iterator[Db]:
        """Every statement in the block sees the same committed state."""
        with self.engine.connect() as db:
            if self._shared:
                control(db, "BEGIN")
            else:
                db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        """All of the block is durable when it ends, or none of it if it raises.

        SQLite runs one block at a time, so keep it short and never nest two. PostgreSQL runs them side by side:
        read a row `with_for_update()` before deciding anything from it.
        """
        with self._shared.transaction() if self._shared else self.engine.begin() as db:
            sequel = db.info["sequel"] = _Sequel()
            yield db
        for callback in *sequel.announcements, *sequel.work:
            callback()

    async def commit(self, work: Callable[[Db], T]) -> T:
        """`write`, for the event loop. Once asked for, it and its callbacks run even if the caller is cancelled."""
        return await asyncio.shield(self._commit(work))

    async def in_turn(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`asyncio.to_thread`, for an attempt's many short visits to the store. Requests do not wait in this line."""
        turns, _ = self._lines()
        return await turns.run(lambda: work(*arguments))

    async def caught_up(self) -> None:
        """Wait for what is now in line to have started."""
        turns, _ = self._lines()
        await turns.caught_up()

    async def _commit(self, work: Callable[[Db], T]) -> T:
        sequel = _Sequel()

        def with_sequel(db: Db) -> T:
            db.info["sequel"] = sequel
            return work(db)

        def alone() -> T:
            with self.engine.begin() as db:
                return with_sequel(db)

        turns, batches = self._lines()
        value = await (batches.commit(with_sequel) if batches else turns.run(alone))
        for announcement in sequel.announcements:
            announcement()
        for callback in sequel.work:
            await turns.run(callback)
        return value

    def _lines(self) -> tuple[Turns, Batches | None]:
        loop = asyncio.get_running_loop()
        if loop not in self._by_loop:
            turns = Turns(1 if self._shared else AT_ONCE_ON_POSTGRESQL)
            self._by_loop[loop] = turns, Batches(self._shared, turns) if self._shared else None
        return self._by_loop[loop]

    def close(self) -> None:
        if self._shared:
            self._shared.close()
        self.engine.dispose()


def after_commit(db: Db, callback: Callable[[], None]) -> None:
    db.info["sequel"].work.append(callback)


def announce(db: Db, callback: Callable[[], None]) -> None:
    """`after_commit` for a callback that never blocks, and so may run on the event loop."""
    db.info["sequel"].announcements.append(callback)


def _engine(url: sa.URL, name: str) -> sa.Engine:
    if url.get_backend_name() == "postgresql":
        url = url.set(drivername="postgresql+psycopg").update_query_dict({"application_name": name})
        return sa.create_engine(url, pool_size=10, max_overflow=20, pool_pre_ping=True, hide_parameters=True)
    if url.get_backend_name() != "sqlite":
        raise Invalid("invalid_store", "database_url must be a sqlite:/// or postgresql:// URL")
    engine = sa.create_engine(
        url,
        pool_size=16,
        pool_use_lifo=True,
        max_overflow=-1,
        hide_parameters=True,
        connect_args={"timeout": 30, "cached_statements": 512, "isolation_level": "IMMEDIATE"},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        # Each savepoint keeps the pages that it changes in a temporary file.
        connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 10000")

    return engine
