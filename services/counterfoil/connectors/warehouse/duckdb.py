"""DuckDB. A file has one writer and no reader beside it, so a run waits its turn and holds the file only that long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock

import duckdb
from sqlalchemy import URL

from counterfoil.connectors.addresses import existing_file
from counterfoil.connectors.duck import open_file, set_zone
from counterfoil.connectors.warehouse.session import Session

_WRITES = {"INSERT", "UPDATE", "DELETE", "MERGE_INTO", "CREATE"}

_turns: dict[Path, Lock] = {}


@contextmanager
def connect(url: URL, seconds: float) -> Iterator[Session]:
    path, deadline = existing_file(url), time.monotonic() + seconds
    with _turns.setdefault(path, Lock()), open_file(path, deadline) as database:
        database.execute("SET allowed_configs = ['memory_limit', 'threads', 'TimeZone']")  # A sync lowers the limits.
        database.execute("SET enable_progress_bar = false; SET lock_configuration = true; BEGIN")
        yield Session(
            database,
            partial(_execute, database),
            database.commit,
            database.interrupt,
            is_refusal=lambda error: isinstance(error, duckdb.TransactionException),
            set_zone=lambda zone: set_zone(database, zone.name),
        )


def let_writer_pass(path: Path, seconds: float) -> bool:
    """Called before a read, so that reads which overlap cannot keep a run waiting for ever."""
    turn = _turns.setdefault(path, Lock())
    if is_free := turn.acquire(timeout=seconds):
        turn.release()
    return is_free


def _execute(database: duckdb.DuckDBPyConnection, sql: str) -> int:
    parts = database.extract_statements(sql)
    if len(parts) != 1:
        raise ValueError(f"it reads as {len(parts)} statements")
    if parts[0].type.name == "TRANSACTION":
        raise ValueError("a script cannot control its own transaction")
    result = database.execute(sql)
    if parts[0].type.name not in _WRITES:  # Nor does DuckDB count the rows of a write that holds a PIVOT.
        return 0
    if [column[0] for column in result.description] == ["Count"]:
        return int((result.fetchone() or (0,))[0])
    return sum(map(len, iter(partial(result.fetchmany, 2048), [])))  # RETURNING
