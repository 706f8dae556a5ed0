"""Concurrent SQLite transactions share one commit, and so one wait for the disk."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

import sqlalchemy as sa

MOST_IN_ONE_COMMIT = 32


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
        writer = threading.get_ident()
        if writer in self._in_line:
            raise RuntimeError("write transactions cannot be nested")
        self._in_line.add(writer)
        with self._turn:
            committed = self._committed
            try:
                with self._savepoint():
                    yield self._db
            finally:
                self._in_line.remove(writer)
                if self._members and (not self._in_line or self._members >= MOST_IN_ONE_COMMIT):
                    self._commit()
        committed.result()

    def close(self) -> None:
        with self._turn:
            self._db.close()

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        if not self._members:
            self._db.exec_driver_sql("BEGIN IMMEDIATE")
        self._members += 1
        try:
            self._db.exec_driver_sql("SAVEPOINT member")
            yield
            self._db.exec_driver_sql("RELEASE member")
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
