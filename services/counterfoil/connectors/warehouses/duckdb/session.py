"""Sessions on DuckDB. A file has one writer and no reader beside it, so a run waits its turn and holds it briefly."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import duckdb

from counterfoil.connectors.duck import LOCKED_DOWN, Settings, literal
from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.warehouses.addresses import existing_file
from counterfoil.connectors.warehouses.session import Purpose, Session
from counterfoil.sql.zones.zone import Zone

if TYPE_CHECKING:
    from sqlalchemy import URL

_IN_USE = ("Could not set lock", "different configuration", "already open", "already attached")
_WRITES = {"INSERT", "UPDATE", "DELETE", "MERGE_INTO", "CREATE"}

_turns: dict[Path, Lock] = {}


@contextmanager
def connect(url: "URL", purpose: Purpose, seconds: float) -> Iterator["DuckdbSession"]:
    path, deadline = existing_file(url), time.monotonic() + seconds
    if purpose != "write":
        # The readers in one process share their configuration, so none of them may lock it.
        with open_file(path, deadline, read_only=True) as database:
            database.execute("SET enable_progress_bar = false; BEGIN" + (" READ ONLY" if purpose == "read" else ""))
            yield DuckdbSession(database)
        return
    with _turns.setdefault(path, Lock()), open_file(path, deadline) as database:
        database.execute("SET allowed_configs = ['memory_limit', 'threads', 'TimeZone']")  # A sync lowers the limits.
        database.execute("SET enable_progress_bar = false; SET lock_configuration = true; BEGIN")
        yield DuckdbSession(database)


def open_file(
    path: Path, deadline: float, *, read_only: bool = False, config: Settings = LOCKED_DOWN
) -> duckdb.DuckDBPyConnection:
    while True:
        try:
            return duckdb.connect(path, read_only, config=config)
        except duckdb.Error as error:
            if not any(phrase in str(error) for phrase in _IN_USE):
                raise
            if time.monotonic() >= deadline:
                raise TimeoutError(f"{path.name} stayed open elsewhere, and DuckDB lets nobody write then") from None
            time.sleep(0.1)


def let_writer_pass(path: Path, seconds: float) -> bool:
    """A query calls this first, so that reads which overlap cannot keep a run waiting for ever."""
    turn = _turns.setdefault(path, Lock())
    if is_free := turn.acquire(timeout=seconds):
        turn.release()
    return is_free


class DuckdbSession(Session[duckdb.DuckDBPyConnection]):
    def execute(self, sql: str) -> int:
        parts = self.connection.extract_statements(sql)
        if len(parts) != 1:
            raise ValueError(f"it reads as {len(parts)} statements")
        if parts[0].type.name == "TRANSACTION":
            raise ValueError("a script cannot control its own transaction")
        result = self.connection.execute(sql)
        if parts[0].type.name not in _WRITES:  # Nor does DuckDB count the rows of a write that holds a PIVOT.
            return 0
        if [column[0] for column in result.description] == ["Count"]:
            return int((result.fetchone() or (0,))[0])
        return sum(map(len, iter(partial(result.fetchmany, 2048), [])))  # RETURNING

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        return self.connection.execute(sql).fetchall()

    def sample(self, sql: str) -> Rows:
        """The driver gives an instant only with pytz, so one is read as text."""
        described = self.fetch(f"DESCRIBE {sql}")
        casts = ("::VARCHAR" if "WITH TIME ZONE" in kind else "" for _, kind, *_ in described)
        outputs = ", ".join(f"#{place}{cast}" for place, cast in enumerate(casts, 1))
        return Rows.of((name for name, *_ in described), self.fetch(f"SELECT {outputs} FROM ({sql})"))

    def commit(self) -> None:
        self.connection.commit()

    def cancel(self) -> None:
        self.connection.interrupt()

    def is_refusal(self, error: Exception) -> bool:
        return isinstance(error, duckdb.TransactionException)

    def set_zone(self, zone: Zone) -> None:
        self.connection.execute(f"SET SESSION TimeZone = {literal(zone.name)}")
