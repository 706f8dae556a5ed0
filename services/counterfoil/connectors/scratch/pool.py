"""Worker processes, each lent to one thread at a time."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import BoundedSemaphore

from counterfoil.connectors.scratch.protocol import MEMORY_BYTES, Failed, Request, Result

MAX_WORKERS = min(os.cpu_count() or 1, 4)


class Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "counterfoil.connectors.scratch.worker"]
        # The environment holds keys and connection URLs, and the worker needs only to find its code.
        environment = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LD_"))}
        environment["OPENBLAS_NUM_THREADS"] = "1"  # DuckDB may load NumPy, whose threads reserve memory
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment)
        self._is_sound = True

    @property
    def is_usable(self) -> bool:
        return self._is_sound and self._process.poll() is None

    def ask(self, request: Request) -> Result:
        assert self._process.stdin and self._process.stdout
        self._is_sound = False  # until it has answered, and not by running out of memory
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            if self._process.wait() == -signal.SIGPROF:
                raise Failed("limit", f"it ran past the limit of {request.seconds:g} s") from None
            raise Failed("limit", f"the scratch database stopped; it may use {MEMORY_BYTES >> 20:,} MB") from None
        self._is_sound = isinstance(answer, Result) or answer[0] != "limit"
        if not isinstance(answer, Result):
            raise Failed(*answer)
        return answer

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


_idle: list[Worker] = []
_places = BoundedSemaphore(MAX_WORKERS)


@contextmanager
def borrowed() -> Iterator[Worker]:
    """Waits while all are busy, so a thread must not borrow two."""
    with _places:
        try:
            worker = _idle.pop()
        except IndexError:
            worker = Worker()
        if not worker.is_usable:
            worker.stop()
            worker = Worker()
        try:
            yield worker
        finally:
            _idle.append(worker) if worker.is_usable else worker.stop()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()
