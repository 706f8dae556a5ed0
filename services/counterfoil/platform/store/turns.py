"""Short blocking work takes turns in threads, so that they do not fight over the interpreter."""

import asyncio
import contextlib
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

GLANCE = 0.01
LONGEST_TURN = 0.1
"""Seconds. Work that takes longer, or that waits on something outside, goes on in its thread and leaves the line."""
MOST_THREADS = 10_000
T = TypeVar("T")


class Turns:
    """A driver lets go of the GIL several times in each statement. With many threads ready to take it, the switches
    between them cost more than the statements do."""

    def __init__(self, at_once: int) -> None:
        self._free = asyncio.Semaphore(at_once)
        self._threads = ThreadPoolExecutor(MOST_THREADS, "turn")

    async def run(self, work: Callable[[], T], patience: float | None = None) -> T:
        """After `patience` seconds in line, it starts without a turn."""
        with contextlib.ExitStack() as turn:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await self._free.acquire()
                    turn.callback(self._free.release)
            loop = asyncio.get_running_loop()
            _end_when_due(turn, loop, loop.time() + LONGEST_TURN)
            return await loop.run_in_executor(self._threads, contextvars.copy_context().run, work)

    async def caught_up(self) -> None:
        async with self._free:
            pass


def _end_when_due(turn: contextlib.ExitStack, loop: asyncio.AbstractEventLoop, latest: float) -> None:
    """While the process is busy, a second thread would only slow the first."""
    busy_before = time.process_time()

    def look() -> None:
        if loop.time() >= latest or time.process_time() - busy_before < GLANCE / 4:
            turn.close()
        else:
            _end_when_due(turn, loop, latest)

    turn.callback(loop.call_later(GLANCE, look).cancel)
