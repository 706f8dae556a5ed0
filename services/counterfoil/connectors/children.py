"""Child processes, which hold the work that only the kernel can cap or stop."""

import atexit
import os
import sys
from contextlib import suppress
from queue import Empty, Full, LifoQueue
from subprocess import DEVNULL, PIPE, Popen

Child = Popen[bytes]
MAX_IDLE = 4


def start(module: str, *, logs: bool = False) -> Child:
    """The environment holds keys and connection URLs, so a child gets only what finds its code and its time zone."""
    environment = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LD_", "TZ"))}
    environment["OPENBLAS_NUM_THREADS"] = "1"  # DuckDB may load NumPy, whose threads reserve memory.
    command = [sys.executable, "-P", "-m", module]
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=None if logs else DEVNULL, env=environment)


def end(child: Child) -> None:
    with suppress(OSError), child:
        child.kill()


def limit_memory(size: int) -> None:
    """The child itself calls this. If it crashes, no core file keeps the rows that it held."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Pool:
    """Starting a child is slow, so a few that have finished their work are kept."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: LifoQueue[Child] = LifoQueue(MAX_IDLE)
        atexit.register(self._end_idle)

    def borrow(self) -> Child:
        """The borrower either gives it back or ends it."""
        with suppress(Empty):
            while (child := self._idle.get_nowait()).poll() is not None:
                end(child)
            return child
        return start(self._module)

    def give_back(self, child: Child) -> None:
        try:
            self._idle.put_nowait(child)
        except Full:
            end(child)

    def _end_idle(self) -> None:
        with suppress(Empty):
            while True:
                end(self._idle.get_nowait())
