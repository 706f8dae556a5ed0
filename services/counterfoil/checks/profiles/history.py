"""How a table's columns change over its days, and when the table last changed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median
from typing import Literal

from counterfoil.checks.profiles.fields import Field
from counterfoil.checks.profiles.model import LastChange

FEWEST_DAYS = 8
SHIFT = 4
"""The latest numbers must be this many times larger or smaller than the earliest."""
TELLING_ABSENCE = 15
"""An absence is no chance once this many rows were to be expected."""


@dataclass(frozen=True)
class Day:
    day: date
    rows: int
    filled: Mapping[str, int]
    mean_sizes: Mapping[str, float | None]


@dataclass(frozen=True)
class Change:
    day: date
    shift: float | None = None
    filled_only: Literal["earlier", "later"] | None = None


@dataclass(frozen=True)
class History:
    days: Sequence[Day] = ()
    """The oldest first."""

    def change_of(self, field: Field) -> Change | None:
        if len(self.days) < FEWEST_DAYS:
            return None
        return self._gap(field.name) or (self._shift(field.name) if field.is_measure else None)

    def period(self, rows: int, first: date, last: date) -> tuple[date | None, date | None]:
        """A value's first and last day, each only if the value is missing from a good part of the history beyond it."""
        if len(self.days) < FEWEST_DAYS:
            return None, None
        return first if self._starts_late(rows, first) else None, last if self._ends_early(rows, last) else None

    def _ends_early(self, rows: int, last: date) -> bool:
        return self._is_telling(rows, [each for each in self.days if each.day > last])

    def _starts_late(self, rows: int, first: date) -> bool:
        return self._is_telling(rows, [each for each in self.days if each.day < first])

    def _is_telling(self, rows: int, absent: Sequence[Day]) -> bool:
        without = sum(each.rows for each in absent)
        others = sum(each.rows for each in self.days) - without
        return len(absent) * 10 >= len(self.days) and rows * without >= TELLING_ABSENCE * others > 0

    def _gap(self, name: str) -> Change | None:
        filled = [each.day for each in self.days if each.filled[name]]
        rows = sum(each.filled[name] for each in self.days)
        if filled and self._ends_early(rows, filled[-1]):
            return Change(filled[-1], filled_only="earlier")
        if filled and self._starts_late(rows, filled[0]):
            return Change(filled[0], filled_only="later")
        return None

    def _shift(self, name: str) -> Change | None:
        """The first and last quarter of the days are compared by their medians, which one large row cannot move."""
        sizes = [(each.day, size) for each in self.days if (size := each.mean_sizes[name])]
        if len(sizes) < FEWEST_DAYS:
            return None
        quarter = len(sizes) // 4
        before, after = (median(size for _, size in part) for part in (sizes[:quarter], sizes[-quarter:]))
        if 1 / SHIFT < after / before < SHIFT:
            return None
        middle = math.sqrt(before * after)
        is_new = [(size > middle) == (after > before) for _, size in sizes]
        if any(is_new[:quarter]) and not all(is_new[-quarter:]):
            return None
        return Change(sizes[min(is_new.count(False), len(sizes) - 1)][0], shift=float(f"{after / before:.1g}"))


def choose_clock(fields: Sequence[Field]) -> Field | None:
    """The column that best says when a row came to be: a partition, or else the first time that varies."""
    times = [field for field in fields if field.time_format and field.is_filled and field.variety]
    return min(times, key=lambda field: (not field.is_partition, field.records_changes), default=None)


def last_change(newest: Mapping[Field, date], today: date) -> LastChange | None:
    """`newest` has each time column's greatest day. One that lies ahead is a plan or a placeholder."""
    past = {field: day for field, day in newest.items() if day <= today + timedelta(days=1)}
    if not past:
        return None
    field = max(past, key=lambda field: (field.records_changes, past[field]))
    age = (today - past[field]).days
    return LastChange(field.name, 1 if age <= 1 else 7 if age <= 7 else 30 * math.ceil(age / 30))
