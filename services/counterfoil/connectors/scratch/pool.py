"""Worker processes, each lent to one thread at a time."""

import os
import pickle
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore, local

from counterfoil.connectors.children import MAX_IDLE, Child, Pool, end
from counterfoil.connectors.scratch.protocol import MEMORY_BYTES, Failed, ScratchRequest, ScratchResult

_pool = Pool(f"{__package__}.worker")
_places = BoundedSemaphore(min(os.cpu_count() or 1, MAX_IDLE))


class _Spent(local):
    seconds = 0.0
    """The processor time that workers have used for the current thread."""


_spent = _Spent()


def processor_seconds() -> float:
    """A clock of the work done by this thread and by its scratch databases.

    Limits use this clock and never the wall clock, so that a busy machine gives the same verdict as an idle one.
    """
    return time.thread_time() + _spent.seconds


@contextmanager
def borrowed() -> Iterator["ScratchWorker"]:
    """Waits while all are busy, so a thread must not borrow two."""
    with _places:
        worker = ScratchWorker(process := _pool.borrow())
        try:
            yield worker
        finally:
            if worker.is_sound:
                _pool.give_back(process)
            else:
                end(process)


class ScratchWorker:
    def __init__(self, process: Child) -> None:
        self._process = process
        self.is_sound = True

    def ask(self, request: ScratchRequest) -> ScratchResult:
        assert self._process.stdin and self._process.stdout
        self.is_sound = False  # It is sound again once it has answered without running out of memory.
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
            _spent.seconds += pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            if self._process.wait() == -signal.SIGPROF:
                raise Failed("limit", f"it ran past the limit of {request.seconds:g} s") from None
            raise Failed("limit", f"the scratch database stopped; it may use {MEMORY_BYTES >> 20:,} MB") from None
        self.is_sound = isinstance(answer, ScratchResult) or answer[0] != "limit"
        if not isinstance(answer, ScratchResult):
            raise Failed(*answer)
        return answer
