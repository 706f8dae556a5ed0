"""What a profile holds. Every stored value is in `Values`, so a profile without that part has none."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

from counterfoil.sql.protection import Mask

MOST_CATEGORIES = 40
"""A column with no more distinct values has them all listed."""

TimeFormat = Literal["native", "YYYY-MM-DD", "YYYYMMDD", "epoch seconds", "epoch milliseconds", "epoch microseconds"]


@dataclass(frozen=True)
class Shape:
    pattern: str
    """`9` is a digit. `a`, `A` and `字` are runs of letters, `x` mixes letters and digits, and `?` is a symbol."""
    share: float


@dataclass(frozen=True)
class Magnitude:
    usual_digits: int
    """The digits before the point, in the mean of the absolute values."""
    most_digits: int
    has_negatives: bool


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    null_share: float
    distinct: int
    """In a sampled profile, this counts the sample's values only."""
    mask: Mask | None = None
    shapes: tuple[Shape, ...] = ()
    """A shape that could give away a value is left out, so the shares may add up to less than one."""
    length: int | None = None
    """The number of characters, if every value has the same."""
    magnitude: Magnitude | None = None
    time_format: TimeFormat | None = None
    has_far_dates: bool = False
    """Some dates are so early or so late that they probably stand for "none"."""
    dominant_share: float | None = None
    """The share of the rows that hold one value, in a column whose other values are much rarer."""
    shift: float | None = None
    """How many times larger the latest numbers are than the earliest, if the difference is great."""
    filled_only: Literal["earlier", "later"] | None = None
    """The column is NULL throughout the rest of the table's history."""
    temporary_values: int = 0
    """How many of its categories occur in only a part of the table's history."""


@dataclass(frozen=True)
class Versions:
    """A column that identifies something, and yet repeats."""

    column: str
    repeated_share: float
    """The share of its values that have several rows."""
    most_rows: int
    differing: tuple[str, ...]
    """The columns in which the rows of one value differ."""


@dataclass(frozen=True)
class Partitions:
    column: str
    count: int
    kind: Literal["snapshots", "increments"] | None
    carried_share: float
    """The share of a partition's keys that the next partition has too."""


@dataclass(frozen=True)
class LastChange:
    column: str
    within_days: int
    """Its newest date was at most this old. This is rounded up to a day, a week or months, which hides the date."""


@dataclass(frozen=True)
class Join:
    columns: tuple[str, ...]
    table: str
    references: tuple[str, ...]
    matched_share: float
    """Of the rows whose columns are not NULL."""
    most_matches: int


@dataclass(frozen=True)
class Sample:
    rows: int
    column: str | None
    """The sample has every row of some of this column's values. Without a column, it is the table's first rows."""


@dataclass(frozen=True)
class Category:
    value: str
    rows: int
    since: date | None = None
    """Its first day, if the table's history begins well before it."""
    until: date | None = None
    """Its last day, if the table's history goes on well after it."""


@dataclass(frozen=True)
class Example:
    pattern: str
    value: str
    rows: int
    """The rows of this shape."""
    prefix: str = ""
    """What all the values of this shape begin with, if there are several."""


@dataclass(frozen=True)
class ColumnValues:
    is_text: bool
    range: tuple[str, str] | None = None
    categories: tuple[Category, ...] = ()
    """All the values of a column that has few, or else those that are unusually frequent."""
    examples: tuple[Example, ...] = ()
    domains: tuple[Category, ...] = ()
    """The frequent endings of e-mail addresses."""
    changed_on: date | None = None
    """The day of the column's `shift`, or the day at which its `filled_only` part ends or begins."""


@dataclass(frozen=True)
class Values:
    columns: dict[str, ColumnValues]
    rows: tuple[tuple[str | None, ...], ...] = ()
    """Every row of a small table, in the order of the profile's columns."""


@dataclass(frozen=True)
class Profile:
    table: str
    measured_at: datetime
    rows: int | None
    """None if counting them took too long."""
    columns: tuple[ColumnProfile, ...]
    sample: Sample | None = None
    protected: bool = False
    """Its reader's masks or row filters applied."""
    repeated_rows: int | None = None
    """The rows that equal an earlier row in every column."""
    key: tuple[str, ...] = ()
    """The observed key: columns that are never NULL, and that no two of the measured rows share."""
    broken_keys: tuple[tuple[str, ...], ...] = ()
    """The declared keys that some rows share."""
    versions: Versions | None = None
    partitions: Partitions | None = None
    history_column: str | None = None
    """The column by which rows count as earlier or later."""
    last_change: LastChange | None = None
    joins: tuple[Join, ...] = ()
    unmeasured: tuple[str, ...] = ()
    """The parts that were left out, because they took too long or the warehouse refused them."""
    values: Values | None = None

    def without_values(self) -> "Profile":
        return replace(self, values=None)
