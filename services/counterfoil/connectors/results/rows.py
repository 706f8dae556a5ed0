"""Rows in a form that survives JSON: what JSON would round or lose is text, and each column's type says what it was."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

MAX_MEGABYTES = 64

ColumnType = Literal[
    "boolean",
    "integer",
    "decimal",
    "float",
    "text",
    "bytes",
    "date",
    "time",
    "timestamp",
    "timestamptz",
    "interval",
    "json",
    "mixed",
    "null",
]
"""`mixed` is a column of several kinds, as SQLite allows. `null` is one without any value to tell its type by."""


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    types: tuple[ColumnType, ...]
    rows: tuple[tuple[Any, ...], ...]
    truncated: bool = False
    """The row limit was reached, here or in a result that these rows were derived from."""

    @classmethod
    def of(cls, columns: Iterable[str], python_rows: Iterable[Sequence[Any]], truncated: bool = False) -> "Rows":
        names = tuple(columns)
        by_column = list(zip(*python_rows, strict=True)) or [()] * len(names)
        types = tuple(_column_type(values) for _, values in zip(names, by_column, strict=True))
        return cls(names, types, tuple(zip(*map(_encode_column, types, by_column), strict=True)), truncated)

    def values(self) -> list[tuple[Any, ...]]:
        """The rows with their decimals, dates, times and bytes as Python has them."""
        readers = [_DECODERS.get(kind) for kind in self.types]
        return [
            tuple(read(cell) if read and cell is not None else cell for read, cell in zip(readers, row, strict=True))
            for row in self.rows
        ]


_TYPES: dict[type, ColumnType] = {
    bool: "boolean",
    int: "integer",
    Decimal: "decimal",
    float: "float",
    bytes: "bytes",
    date: "date",
    time: "time",
    timedelta: "interval",
    list: "json",
    tuple: "json",
    dict: "json",
}
_INTERVAL = TypeAdapter(timedelta)
_DECODERS: dict[ColumnType, Callable[[Any], Any]] = {
    "decimal": Decimal,
    "float": lambda cell: float(cell) if isinstance(cell, str) else cell,
    "bytes": bytes.fromhex,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timestamp": datetime.fromisoformat,
    "timestamptz": datetime.fromisoformat,
    "interval": _INTERVAL.validate_python,
}


def _column_type(values: Sequence[Any]) -> ColumnType:
    kinds = {_type(value) for value in values if value is not None}
    if kinds in ({"integer", "float"}, {"integer", "decimal"}):
        kinds.remove("integer")
    return "mixed" if len(kinds) > 1 else next(iter(kinds), "null")


def _type(value: Any) -> ColumnType:
    if isinstance(value, datetime):
        return "timestamptz" if value.tzinfo else "timestamp"
    return "text" if isinstance(value, time) and value.tzinfo else _TYPES.get(type(value), "text")


def _encode_column(kind: ColumnType, values: Sequence[Any]) -> Sequence[Any]:
    if kind == "decimal":
        return [None if value is None else f"{Decimal(value):f}" for value in values]
    return values if kind in ("boolean", "integer", "null") else list(map(_encode, values))


def _encode(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else str(Decimal(value))
        case Decimal():
            return f"{value:f}"
        case bytes():
            return value.hex()
        case date() | time():
            return value.isoformat()
        case timedelta():
            return to_jsonable_python(value)
        case list() | tuple():
            return list(map(_encode, value))
        case dict():
            return {str(_encode(key)): _encode(item) for key, item in value.items()}
    return str(value)
