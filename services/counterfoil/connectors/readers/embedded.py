"""SQLite and DuckDB, in child processes: one call of repeat() can take gigabytes and cannot be interrupted."""

import pickle
import signal
from pathlib import Path

from counterfoil.connectors.children import Pool, end
from counterfoil.connectors.readers.request import Failed, Request
from counterfoil.connectors.results.rows import Rows
from counterfoil.sql.dialects import Dialect

_pool = Pool(f"{__package__}.child")


def read(dialect: Dialect, path: Path | None, request: Request) -> Rows:
    if dialect == "duckdb" and path:
        from counterfoil.connectors.warehouse.duckdb import let_writer_pass

        if not let_writer_pass(path, request.seconds):
            raise Failed("connection", f"a job is writing to {path.name}, and DuckDB lets nobody read then")
    child = _pool.borrow()
    assert child.stdin and child.stdout
    try:
        pickle.dump((dialect, path, request), child.stdin)
        child.stdin.flush()
        answer: Rows | Failed = pickle.load(child.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        end(child)
        if child.returncode == -signal.SIGALRM:
            raise Failed("timeout") from None
        raise Failed("size", "it exhausted the engine") from None
    _pool.give_back(child)
    if isinstance(answer, Failed):
        raise answer
    return answer
