"""What a reader is asked, and how it fails.

A reader is a module with `read(request) -> Rows`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from counterfoil.connectors.results.rows import MAX_MEGABYTES, Rows
from counterfoil.sql.zones.zone import Zone


@dataclass(frozen=True)
class Request:
    sql: str
    seconds: float
    max_rows: int
    url: str | None = field(default=None, repr=False)
    calls: Collection[str] = ()
    """Refused if the warehouse has a function of its own under any of these names."""
    key: str = field(default="", repr=False)
    """Of hash masks."""
    files: Mapping[str, Path] = field(default_factory=dict)
    """For DuckDB: Parquet files, by the name of the table that each is."""
    zone: Zone | None = None
    """Of the session. Without one, a server keeps its own, and a database file is read in UTC."""


Cause = Literal["sql", "data", "timeout", "size", "function", "connection"]
"""`sql` was found without reading a row. The message of `data` may quote one."""


class Failed(Exception):
    def __init__(self, cause: Cause, message: str = "") -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message


def collected(columns: Iterable[str], rows: Iterable[Sequence[Any]], max_rows: int) -> Rows:
    """Reads one row past the limit, to tell a result that is full from one that is cut."""
    kept: list[Sequence[Any]] = []
    size = 0
    for row in rows:
        if len(kept) == max_rows:
            return Rows.of(columns, kept, truncated=True)
        size += sum(map(_size, row))
        if size > MAX_MEGABYTES << 20:
            raise Failed("size", f"its result is over {MAX_MEGABYTES} MB")
        kept.append(row)
    return Rows.of(columns, kept)


def _size(cell: Any) -> int:
    if isinstance(cell, str | bytes):
        return len(cell)
    return len(str(cell)) if isinstance(cell, list | dict) else 4


def refuse_functions(found: Iterable[Sequence[str]]) -> None:
    for name, *_ in found:
        raise Failed("function", name)
