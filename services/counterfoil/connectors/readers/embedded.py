"""SQLite and DuckDB, in child processes: one call of repeat() can take gigabytes and cannot be interrupted."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, LifoQueue

from counterfoil.connectors.readers.request import Failed, Request
from counterfoil.connectors.results.rows import Rows
from counterfoil.sql.dialects import Dialect

Child = subprocess.Popen[bytes]
_idle: LifoQueue[Child] = LifoQueue(maxsize=4)


def read(dialect: Dialect, path: Path | None, request: Request) -> Rows:
    if dialect == "duckdb" and path:
        from counterfoil.connectors.warehouse.duckdb import let_writer_pass

        if not let_writer_pass(path, request.seconds):
            raise Failed("connection", f"a job is writing to {path.name}, and DuckDB lets nobody read then")
    child = _borrow()
    assert child.stdin and child.stdout
    try:
        pickle.dump((dialect, path, request), child.stdin)
        child.stdin.flush()
        answer: Rows | Failed = pickle.load(child.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        _end(child)
        if child.returncode == -signal.SIGALRM:
            raise Failed("timeout") from None
        raise Failed("size", "it exhausted the engine") from None
    try:
        _idle.put_nowait(child)
    except Full:
        _end(child)
    if isinstance(answer, Failed):
        raise answer
    return answer


def _borrow() -> Child:
    with suppress(Empty):
        while (child := _idle.get_nowait()).poll() is not None:
            _end(child)
        return child
    # The environment holds keys and connection URLs, and the child needs only to find its code.
    environment = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LD_", "TZ"))}
    command = [sys.executable, "-P", "-m", f"{__package__}.child"]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment | {"OPENBLAS_NUM_THREADS": "1"}
    )


def _end(child: Child) -> None:
    with suppress(OSError), child:
        child.kill()


@atexit.register
def _end_idle() -> None:
    while not _idle.empty():
        _end(_idle.get_nowait())
