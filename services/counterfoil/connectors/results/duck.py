"""Rows as tables of an in-memory DuckDB that can reach nothing else."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb

from counterfoil.connectors.duck import SCRATCH
from counterfoil.connectors.results.rows import ColumnType, Rows
from counterfoil.sql.literals import quoted

_TYPES: dict[ColumnType, str] = {
    "boolean": "BOOLEAN",
    "float": "DOUBLE",
    "date": "DATE",
    "time": "TIME",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMPTZ",
    "json": "JSON",
    "null": "INTEGER",
}
_MAX_DIGITS = 38


@contextmanager
def workspace(tables: Mapping[str, Rows]) -> Iterator[duckdb.DuckDBPyConnection]:
    """Its time zone is UTC. A column name that repeats gets a suffix: `id`, `id_1`."""
    with duckdb.connect(":memory:", config=SCRATCH | {"memory_limit": "512MB"}) as database:
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false; SET lock_configuration = true")
        for name, rows in tables.items():
            create_table(database, name, rows)
        yield database


def create_table(database: duckdb.DuckDBPyConnection, name: str, rows: Rows, *, too_wide: str = "DOUBLE") -> None:
    """`too_wide` is the type of numbers that have more digits than any exact type holds."""
    columns, arrays = [], []
    for index, (column, kind) in enumerate(zip(rows.columns, rows.types, strict=True)):
        cells = _texts(rows, index)
        # One JSON array a column: binding a Python list takes a hundred times as long.
        arrays.append(json.dumps(cells))
        cell = f"""unnest(from_json(${index + 1}, '["VARCHAR"]'))"""
        columns.append(f"{_converted(cell, kind, cells, too_wide)} AS {quoted(column or f'column{index + 1}')}")
    database.execute(f"CREATE TABLE {quoted(name)} AS SELECT {', '.join(columns)}", arrays)


def _texts(rows: Rows, index: int) -> list[str | None]:
    kind, cells = rows.types[index], [row[index] for row in rows.rows]
    if kind == "interval":
        spans = Rows(("span",), (kind,), tuple((cell,) for cell in cells)).values()
        return [None if s is None else f"{s.days} days {s.seconds * 10**6 + s.microseconds} us" for (s,) in spans]
    return [_text(cell, kind) for cell in cells]


def _text(cell: Any, kind: ColumnType) -> str | None:
    return cell if cell is None or (isinstance(cell, str) and kind != "json") else json.dumps(cell, ensure_ascii=False)


def _converted(cell: str, kind: ColumnType, cells: Sequence[str | None], too_wide: str) -> str:
    if kind == "bytes":
        return f"unhex({cell})"
    if kind in ("integer", "decimal"):
        return f"{cell}::{_exact_type(kind, [text for text in cells if text]) or too_wide}"
    return f"{cell}::{'INTERVAL' if kind == 'interval' else _TYPES.get(kind, 'VARCHAR')}"


def _exact_type(kind: ColumnType, numbers: Sequence[str]) -> str | None:
    if kind == "integer" and all(-(2**63) <= int(number) < 2**63 for number in numbers):
        return "BIGINT"
    parts = [number.lstrip("-").partition(".") for number in numbers]
    whole = max((len(part[0]) for part in parts), default=0)
    scale = max((len(part[2]) for part in parts), default=0)
    finite = all(part[0].isdigit() for part in parts)
    return f"DECIMAL({_MAX_DIGITS}, {scale})" if finite and whole + scale <= _MAX_DIGITS else None
