"""Short blocking work takes turns in threads, so that they do not fight over the interpreter."""

import asyncio
import contextlib
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

LONGEST_TURN = 0.01
"""Seconds. Work that takes longer goes on in its thread, and no longer holds up the line."""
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
            turn.callback(loop.call_later(LONGEST_TURN, turn.close).cancel)
            return await loop.run_in_executor(self._threads, contextvars.copy_context().run, work)

    async def caught_up(self) -> None:
        async with self._free:
            pass
