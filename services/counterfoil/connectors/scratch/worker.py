"""The process that holds scratch databases, one at a time.

An engine's own limits miss much: one call of repeat() can take gigabytes and cannot be interrupted. The kernel's miss
nothing, and a crash of the engine takes only this process with it.
"""

import pickle
import signal
import sqlite3
import sys
import time
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from counterfoil.connectors.authorizer import denying
from counterfoil.connectors.children import limit_memory
from counterfoil.connectors.scratch.protocol import (
    MAX_RESULT_BYTES,
    MAX_ROWS,
    MEMORY_BYTES,
    Failed,
    ScratchRequest,
    ScratchResult,
)

if TYPE_CHECKING:
    import duckdb

OUT_OF_MEMORY = f"it needs more than the {MEMORY_BYTES >> 20:,} MB of memory that a scratch database may use"
DATA_FAULTS = ("Division by zero", "More than one row returned")
KEPT_CHARACTERS = 300_000
"""How much SQL is kept in parsed form. The limit is on size, because one long script has many short statements."""

_statements: "dict[str, list[duckdb.Statement]]" = {}


def serve() -> None:
    """Raises EOFError once its parent closes the pipe."""
    limit_memory(MEMORY_BYTES)
    database: Any = None
    while True:
        request: ScratchRequest = pickle.load(sys.stdin.buffer)
        if request.opens:
            if database:
                database.close()
            database = _open_sqlite() if request.opens == "sqlite" else _duckdb().cursor()
            signal.setitimer(signal.ITIMER_PROF, request.seconds)  # Its signal ends the process.
        started = time.process_time()
        try:
            answer = pickle.dumps(_execute(database, request.statements))
            if len(answer) > MAX_RESULT_BYTES:
                raise Failed("limit", f"its result is larger than {MAX_RESULT_BYTES >> 20} MB")
        except Failed as error:
            answer = pickle.dumps((error.cause, error.message))
        except MemoryError:
            answer = pickle.dumps(("limit", OUT_OF_MEMORY))
        sys.stdout.buffer.write(answer + pickle.dumps(time.process_time() - started))
        sys.stdout.buffer.flush()


def _execute(database: Any, statements: list[str]) -> ScratchResult:
    """The last statement's rows. Those of a write are one row with its count."""
    if isinstance(database, sqlite3.Connection):
        return _in_sqlite(database, statements)
    import duckdb

    try:
        for statement in _parsed(";\n".join(statements)):
            database.execute(statement)
        return _fetched(database)
    except duckdb.OutOfMemoryException:
        raise Failed("limit", OUT_OF_MEMORY) from None
    except (duckdb.InternalException, duckdb.FatalException):
        raise Failed("limit", "DuckDB failed on it") from None
    except duckdb.Error as error:
        message = str(error).partition("\n")[0].partition(" Error: ")[2].partition(". Use TRY")[0] or str(error)
        is_data = isinstance(error, duckdb.ConstraintException) or message.startswith(DATA_FAULTS)
        raise Failed("data" if is_data else "sql", message[:500]) from None


def _parsed(sql: str) -> "list[duckdb.Statement]":
    """Each trial of a script repeats all of its statements, and parsing them is a large part of its cost."""
    if sql not in _statements:
        if sum(map(len, _statements)) > KEPT_CHARACTERS:
            _statements.clear()
        _statements[sql] = _duckdb().extract_statements(sql)
    return _statements[sql]


def _in_sqlite(database: sqlite3.Connection, statements: list[str]) -> ScratchResult:
    try:
        for statement in statements:
            before = database.total_changes
            cursor = database.execute(statement)
        result = _fetched(cursor)
        written = database.total_changes - before
        return result if result.columns and not written else ScratchResult(("Count",), [(written,)])
    except sqlite3.DataError:
        raise Failed("limit", OUT_OF_MEMORY) from None
    except sqlite3.Error as error:
        raise Failed("data" if isinstance(error, sqlite3.IntegrityError) else "sql", str(error)) from None


def _fetched(cursor: Any) -> ScratchResult:
    columns = tuple(column[0] for column in cursor.description or ())
    rows = cursor.fetchmany(MAX_ROWS + 1)
    if len(rows) > MAX_ROWS:
        raise Failed("limit", f"it gives more than {MAX_ROWS:,} rows")
    return ScratchResult(columns, rows)


@cache
def _duckdb() -> "duckdb.DuckDBPyConnection":
    """Opening one is slow. Each use has a connection of its own, whose temporary tables end with it."""
    import duckdb

    from counterfoil.connectors.duck import SCRATCH

    database = duckdb.connect(":memory:", config=SCRATCH)
    database.execute("SET GLOBAL TimeZone = 'UTC'; SET lock_configuration = true")
    return database


def _open_sqlite() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute("PRAGMA temp_store = MEMORY")
    database.set_authorizer(denying())
    return database


if __name__ == "__main__":
    with suppress(EOFError):
        serve()
