"""One column's profile, and apart from it its values, from what the warehouse counted."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from counterfoil.checks.profiles.fields import Field
from counterfoil.checks.profiles.history import History
from counterfoil.checks.profiles.model import MOST_CATEGORIES, Category, ColumnProfile, ColumnValues, Magnitude
from counterfoil.checks.profiles.shapes import (
    FEWEST_VALUES,
    ShapeCount,
    common_prefix,
    examples,
    merged_shapes,
    safe_shapes,
)
from counterfoil.checks.profiles.statements import LONGEST_VALUE, UNUSUALLY_FREQUENT
from counterfoil.sql.protection import Mask

MOST_FREQUENT = 5
_ORDINARY_DAYS = date(1900, 1, 2), date(2098, 12, 31)
_ZERO_TIME = date(1970, 1, 1)


class Group(NamedTuple):
    """One category of a column, or else its values of one shape."""

    category: str | None
    shape: str | None
    ending: str | None
    rows: int
    distinct: int
    column_distinct: int
    column_rows: int
    example: str
    """The least of its values."""
    greatest: str
    shortest: int
    longest: int
    first_day: date | None
    last_day: date | None


@dataclass(frozen=True)
class Counts:
    """What was counted of one column."""

    field: Field
    null_share: float
    least: object
    greatest: object
    mean_size: float | None
    groups: Sequence[Group]

    @property
    def distinct(self) -> int:
        return self.groups[0].column_distinct if self.groups else 0

    @property
    def filled(self) -> int:
        """The measured rows in which it is not NULL."""
        return self.groups[0].column_rows if self.groups else 0


def describe_column(counts: Counts, history: History, mask: Mask | None) -> tuple[ColumnProfile, ColumnValues]:
    field = counts.field
    if mask or field.kind == "binary":
        return ColumnProfile(field.name, counts.null_share, counts.distinct, mask), ColumnValues(is_text=True)
    shapes = merged_shapes(
        [
            ShapeCount(each.shape, each.rows, each.distinct, each.example, common_prefix(each.example, each.greatest))
            for each in counts.groups
            if each.shape is not None
        ]
    )
    categories, change = _categories(counts, history), history.change_of(field)
    has_many = counts.distinct > MOST_CATEGORIES
    is_dominant = bool(categories) and categories[0].rows * counts.distinct >= UNUSUALLY_FREQUENT * counts.filled
    days = [day for value in (counts.least, counts.greatest) if (day := field.day_of(value))]
    profile = ColumnProfile(
        field.name,
        counts.null_share,
        counts.distinct,
        shapes=safe_shapes(shapes, counts.filled),
        length=_length(counts),
        magnitude=_magnitude(counts),
        time_format=field.time_format,
        has_far_dates=any(day == _ZERO_TIME or not _ORDINARY_DAYS[0] <= day <= _ORDINARY_DAYS[1] for day in days),
        dominant_share=categories[0].rows / counts.filled if is_dominant else None,
        shift=change.shift if change else None,
        filled_only=change.filled_only if change else None,
        temporary_values=sum(bool(each.since or each.until) for each in categories),
    )
    values = ColumnValues(
        is_text=not (field.is_numeric or field.kind == "boolean"),
        range=None if counts.least is None else (as_text(counts.least), as_text(counts.greatest)),
        categories=categories[:MOST_FREQUENT] if has_many else categories,
        examples=examples(shapes) if has_many else (),
        domains=_domains(counts.groups) if has_many else (),
        changed_on=change.day if change else None,
    )
    return profile, values


def as_text(value: object) -> str:
    return (str(value).lower() if isinstance(value, bool) else str(value))[:LONGEST_VALUE]


def _categories(counts: Counts, history: History) -> tuple[Category, ...]:
    def period(group: Group) -> tuple[date | None, date | None]:
        first, last = group.first_day, group.last_day
        return (
            history.period(group.rows, first, last) if first and last and not counts.field.time_format else (None, None)
        )

    return tuple(
        Category(each.category, each.rows, *period(each)) for each in counts.groups if each.category is not None
    )


def _domains(groups: Sequence[Group]) -> tuple[Category, ...]:
    rows = Counter[str]()
    for group in groups:
        if group.ending:
            rows[group.ending] += group.rows
    return tuple(Category(ending, count) for ending, count in rows.most_common(MOST_FREQUENT) if count > 1)


def _length(counts: Counts) -> int | None:
    lengths = {length for each in counts.groups for length in (each.shortest, each.longest)}
    is_whole = sum(each.rows for each in counts.groups) == counts.filled
    if counts.field.kind == "text" and counts.distinct >= FEWEST_VALUES and is_whole and len(lengths) == 1:
        return min(lengths) if min(lengths) < LONGEST_VALUE else None
    return None


def _magnitude(counts: Counts) -> Magnitude | None:
    if counts.mean_size is None or counts.distinct < FEWEST_VALUES:
        return None
    try:
        least, greatest = float(str(counts.least)), float(str(counts.greatest))
    except ValueError:  # SQLite lets a column of numbers hold text too.
        return None
    if not (math.isfinite(least) and math.isfinite(greatest)):
        return None
    return Magnitude(_digits(counts.mean_size), _digits(max(-least, greatest)), has_negatives=least < 0)


def _digits(size: float) -> int:
    return len(str(int(size))) if size >= 1 else 0
