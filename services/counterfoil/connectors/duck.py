"""DuckDB as every connector opens it: shut off from files, the network and the caller's variables."""

from pathlib import Path

Settings = dict[str, str | bool | int | float | list[str]]
LOCKED_DOWN: Settings = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
SCRATCH: Settings = LOCKED_DOWN | {"memory_limit": "256MB", "temp_directory": "", "threads": 1}
"""The settings of a database in memory, which must not spill to disk."""


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''") + "'"
