"""Writes that arrive together on the event loop go to a thread together, and share one SQLite commit."""

import asyncio
import contextvars
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

import sqlalchemy as sa

from counterfoil.platform.store.shared_commit import MOST_IN_ONE_COMMIT, SharedCommit
from counterfoil.platform.store.turns import Turns

PATIENCE_SECONDS = 0.5
"""A batch waits at most this long for its turn, and collects more writes meanwhile."""
T = TypeVar("T")


@dataclass(frozen=True)
class _Write:
    work: Callable[[sa.Connection], Any]
    outcome: asyncio.Future[Any]


class Batches:
    def __init__(self, shared: SharedCommit, turns: Turns) -> None:
        self._shared = shared
        self._turns = turns
        self._waiting: deque[_Write] = deque()
        self._writer: asyncio.Task[None] | None = None

    async def commit(self, work: Callable[[sa.Connection], T]) -> T:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        context = contextvars.copy_context()
        self._waiting.append(_Write(lambda db: context.run(work, db), outcome))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all(), context=contextvars.Context())
        return await outcome

    async def _write_all(self) -> None:
        while self._waiting:
            for write, done in await self._turns.run(self._write_batch, PATIENCE_SECONDS):
                if write.outcome.cancelled():
                    continue
                if error := done.exception():
                    write.outcome.set_exception(error)
                else:
                    write.outcome.set_result(done.result())

    def _write_batch(self) -> Iterable[tuple[_Write, Future[Any]]]:
        batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), MOST_IN_ONE_COMMIT))]
        try:
            return zip(batch, self._shared.each([write.work for write in batch]), strict=True)
        except Exception as error:
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return [(write, failed) for write in batch]
