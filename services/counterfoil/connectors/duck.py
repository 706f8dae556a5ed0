"""DuckDB as every connector opens it: shut off from files, the network and the caller's variables."""

import time
from pathlib import Path

import duckdb

Settings = dict[str, str | bool | int | float | list[str]]
LOCKED_DOWN: Settings = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
SCRATCH: Settings = LOCKED_DOWN | {"memory_limit": "256MB", "temp_directory": "", "threads": 1}
"""For a database in memory, which must not spill to disk."""
_IN_USE = ("Could not set lock", "different configuration", "already open", "already attached")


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


def set_zone(database: duckdb.DuckDBPyConnection, name: str) -> None:
    """DuckDB would otherwise take the zone of the process."""
    database.execute(f"SET SESSION TimeZone = {literal(name)}")


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"
