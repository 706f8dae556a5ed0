"""What each column holds, judged from a table's first rows. A definition cannot say, for a view or under a mask."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from counterfoil.checks.profiles.model import TimeFormat
from counterfoil.connectors.results.rows import ColumnType
from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Column

FieldKind = Literal["integer", "number", "text", "time", "boolean", "binary", "other"]

UNITS_IN_A_DAY: dict[TimeFormat, int] = {
    "epoch seconds": 86_400,
    "epoch milliseconds": 86_400_000,
    "epoch microseconds": 86_400_000_000,
}
_EPOCH = date(1970, 1, 1)
_LIKELY_DAYS = date(1990, 1, 1), date(2100, 1, 1)

_KINDS: dict[str, FieldKind] = {
    "integer": "integer",
    "decimal": "number",
    "float": "number",
    "text": "text",
    "uuid": "text",
    "mixed": "text",
    "date": "time",
    "timestamp": "time",
    "timestamptz": "time",
    "boolean": "boolean",
    "binary": "binary",
    "bytes": "binary",
}
_IDENTIFIER_WORDS = frozenset({"id", "key", "no", "code", "number", "uuid", "guid", "sk", "sku", "ref"})
_TIME_WORDS = frozenset(
    {"at", "ts", "time", "timestamp", "date", "day", "dt", "ds", "pt", "epoch", "created", "updated"}
)
_PARTITION_WORDS = frozenset({"dt", "ds", "pt", "partition", "snapshot", "bizdate"})
_CHANGE_WORDS = frozenset({"update", "updated", "modified", "synced", "etl", "load", "loaded", "ingested"})


@dataclass(frozen=True)
class Field:
    name: str
    kind: FieldKind
    time_format: TimeFormat | None = None
    is_partition: bool = False
    variety: float = 0
    """The distinct values among the first rows, as a share of those rows."""
    is_filled: bool = False
    """None of the first rows has NULL here."""

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("integer", "number")

    @property
    def is_identifier(self) -> bool:
        return self.kind in ("integer", "text", "binary") and not self.time_format and names_identifier(self.name)

    @property
    def is_measure(self) -> bool:
        return self.is_numeric and not (self.is_identifier or self.time_format)

    @property
    def records_changes(self) -> bool:
        return self.is_partition or not _CHANGE_WORDS.isdisjoint(words_of(self.name))

    def day_of(self, value: object) -> date | None:
        return _day(value, self.time_format) if self.time_format else None


def words_of(name: str) -> list[str]:
    """The words of a name in snake case or camel case, in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())


def names_identifier(name: str) -> bool:
    return not _IDENTIFIER_WORDS.isdisjoint(words_of(name)[-1:])


def declared_field(column: Column, dialect: Dialect) -> Field:
    return Field(column.name, _KINDS.get(declared_type(column.type, dialect).kind, "other"))


def observed_field(column: Column, dialect: Dialect, seen: ColumnType, cells: Sequence[object]) -> Field:
    """`cells` are the column's values in the first rows, and `seen` is their type."""
    kind = declared_field(column, dialect).kind if seen == "null" else _KINDS.get(seen, "other")
    present = [cell for cell in cells if cell is not None]
    time_format = _time_format(column.name, kind, present)
    is_named_partition = bool(time_format) and not _PARTITION_WORDS.isdisjoint(words_of(column.name))
    return Field(
        column.name,
        kind,
        time_format,
        is_partition=column.partition or is_named_partition,
        variety=len(set(map(str, present))) / max(len(cells), 1),
        is_filled=len(present) == len(cells),
    )


def _time_format(name: str, kind: FieldKind, values: Sequence[object]) -> TimeFormat | None:
    """An identifier can look like a time, so digits alone count as one only under a name that suggests it."""
    if kind == "time":
        return "native"
    formats: list[TimeFormat] = ["YYYY-MM-DD"] if kind == "text" else []
    if kind in ("text", "integer") and not _TIME_WORDS.isdisjoint(words_of(name)):
        formats += ["YYYYMMDD", *(UNITS_IN_A_DAY if kind == "integer" else ())]
    for time_format in formats:
        days = [day for value in values if (day := _day(value, time_format))]
        if time_format in UNITS_IN_A_DAY:
            days = [day for day in days if _LIKELY_DAYS[0] <= day < _LIKELY_DAYS[1]]
        if len(days) * 2 > len(values):
            return time_format
    return None


def _day(value: object, time_format: TimeFormat) -> date | None:
    text = str(value)
    with suppress(ValueError, OverflowError):
        if time_format in UNITS_IN_A_DAY:
            return _EPOCH + timedelta(days=int(text) // UNITS_IN_A_DAY[time_format])
        if re.fullmatch(r"\d{8}" if time_format == "YYYYMMDD" else r"\d{4}-\d\d-\d\d([ T].*)?", text):
            return date.fromisoformat(text[:10])
    return None
