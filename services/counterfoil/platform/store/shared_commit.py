"""Concurrent SQLite transactions share one commit, and so one wait for the disk."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

import sqlalchemy as sa

MOST_IN_ONE_COMMIT = 32
T = TypeVar("T")


def control(db: sa.Connection, statement: str) -> None:
    """Send a statement such as BEGIN straight to the driver. SQLAlchemy would take ten times as long as SQLite does."""
    try:
        db.connection.cursor().execute(statement)
    except sqlite3.Error as error:
        raise sa.exc.OperationalError(statement, None, error) from error


class SharedCommit:
    """Writers take turns on one connection, each inside a savepoint. The last in line commits for all of them."""

    def __init__(self, engine: sa.Engine) -> None:
        self._db = engine.connect()
        self._turn = threading.Lock()
        self._in_line: set[int] = set()
        self._members = 0
        self._committed: Future[None] = Future()

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        with self._in_turn():
            committed = self._committed
            with self._savepoint():
                yield self._db
        committed.result()

    def each(self, works: Sequence[Callable[[sa.Connection], T]]) -> list[Future[T]]:
        """Run each piece of work in its own savepoint, all in one turn. Every outcome is settled when this returns."""
        outcomes: list[Future[T]] = [Future() for _ in works]
        written: list[tuple[Future[T], T, Future[None]]] = []
        with self._in_turn():
            for work, outcome in zip(works, outcomes, strict=True):
                committed = self._committed
                try:
                    with self._savepoint():
                        value = work(self._db)
                except Exception as error:
                    outcome.set_exception(error)
                else:
                    written.append((outcome, value, committed))
        for outcome, value, committed in written:
            if failure := committed.exception():
                outcome.set_exception(failure)
            else:
                outcome.set_result(value)
        return outcomes

    def close(self) -> None:
        with self._turn:
            self._db.close()

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        writer = threading.get_ident()
        if writer in self._in_line:
            raise RuntimeError("write transactions cannot be nested")
        self._in_line.add(writer)
        with self._turn:
            try:
                yield
            finally:
                self._in_line.remove(writer)
                if self._members and (not self._in_line or self._members >= MOST_IN_ONE_COMMIT):
                    self._commit()

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        if not self._members:
            self._db.exec_driver_sql("BEGIN IMMEDIATE")
        self._members += 1
        try:
            control(self._db, "SAVEPOINT member")
            yield
            control(self._db, "RELEASE member")
        except BaseException as error:
            try:
                self._db.exec_driver_sql("ROLLBACK TO member")
                self._db.exec_driver_sql("RELEASE member")
            except sa.exc.DBAPIError:
                # On a full disk SQLite rolls back the whole transaction, so every member has failed.
                self._abandon(error)
            raise

    def _commit(self) -> None:
        try:
            self._db.commit()
        except sa.exc.DBAPIError as error:
            self._abandon(error)
        else:
            self._next_batch().set_result(None)

    def _abandon(self, error: BaseException) -> None:
        self._next_batch().set_exception(error)
        self._db.invalidate()
        self._db.rollback()

    def _next_batch(self) -> Future[None]:
        ended, self._committed, self._members = self._committed, Future(), 0
        return ended
