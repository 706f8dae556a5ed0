"""Short blocking work takes turns in threads, so that they do not fight over the interpreter."""

import asyncio
import contextlib
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

CHECK_SECONDS = 0.01
LONGEST_TURN_SECONDS = 0.1
"""Work that takes longer, or that waits on something outside, gives up its turn and continues in its thread."""
MOST_THREADS = 10_000
T = TypeVar("T")


class Turns:
    """Limits how many threads use the CPU at once.

    A driver releases the GIL several times in each statement. When many threads are ready to take it, the switches
    between them cost more than the statements do.
    """

    def __init__(self, at_once: int) -> None:
        self._free = asyncio.Semaphore(at_once)
        self._threads = ThreadPoolExecutor(MOST_THREADS, "turn")

    async def run(self, work: Callable[[], T], patience: float | None = None) -> T:
        """Run the work in a thread. If no turn comes within `patience` seconds, it starts without one."""
        with contextlib.ExitStack() as turn:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await self._free.acquire()
                    turn.callback(self._free.release)
            loop = asyncio.get_running_loop()
            _end_when_due(turn, loop, loop.time() + LONGEST_TURN_SECONDS)
            return await loop.run_in_executor(self._threads, contextvars.copy_context().run, work)

    async def caught_up(self) -> None:
        """Wait until all the work that is now waiting has started."""
        async with self._free:
            pass


def _end_when_due(turn: contextlib.ExitStack, loop: asyncio.AbstractEventLoop, latest: float) -> None:
    """End the turn when its time is up, or as soon as the process stops using the CPU. Until then a second thread
    would only slow the first."""
    busy_before = time.process_time()

    def check() -> None:
        if loop.time() >= latest or time.process_time() - busy_before < CHECK_SECONDS / 4:
            turn.close()
        else:
            _end_when_due(turn, loop, latest)

    turn.callback(loop.call_later(CHECK_SECONDS, check).cancel)
