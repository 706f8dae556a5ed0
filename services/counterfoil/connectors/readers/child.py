"""The process that reads embedded databases, one query at a time. The kernel holds it to its time and memory."""

import pickle
import signal
import sys
from contextlib import suppress
from importlib import import_module

from counterfoil.connectors.children import limit_memory
from counterfoil.connectors.readers.request import Failed

MEMORY_BYTES = 4 << 30


def serve() -> None:
    """Raises EOFError once its parent closes the pipe."""
    limit_memory(MEMORY_BYTES)
    while True:
        dialect, path, request = pickle.load(sys.stdin.buffer)
        reader = import_module(f"{__package__}.{dialect}")
        signal.setitimer(signal.ITIMER_REAL, request.seconds)  # Its signal ends the process.
        try:
            answer = reader.read(path, request)
        except Failed as failure:
            answer = failure
        except MemoryError:
            answer = Failed("size", "it ran out of memory")
        signal.setitimer(signal.ITIMER_REAL, 0)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        serve()
