"""What a rehearsal measured. Importing this loads no SQL library, so the client shares it.

Counts are in plain fields. Whatever holds stored values says so, and `disclosure.without_values` removes it.
"""

from dataclasses import dataclass
from typing import Literal

from counterfoil.sql.findings import Row, Value


@dataclass(frozen=True, slots=True)
class ColumnChange:
    name: str
    nulls_before: int
    nulls_after: int
    sum_before: Value = None
    sum_after: Value = None
    """Stored values. Only a numeric column has sums."""


@dataclass(frozen=True, slots=True)
class RowChange:
    """Stored values. An added row has no `before`, and a removed row no `after`."""

    before: Row | None = None
    after: Row | None = None


@dataclass(frozen=True, slots=True)
class TargetChange:
    table: str
    added: int
    removed: int
    changed: int
    """Rows that kept their key. Without a key, a changed row counts as one removed and one added."""
    key: tuple[str, ...] = ()
    rows_before: int = 0
    rows_after: int = 0
    whole: bool = True
    """Whether the rows, sums and NULLs are those of the whole table, or only of the slice that the run can touch."""
    columns: tuple[ColumnChange, ...] = ()
    sample: tuple[RowChange, ...] = ()


@dataclass(frozen=True, slots=True)
class RowCount:
    """The rows that enter and leave one join or filter. None stands for a table too large to be worth counting."""

    line: int
    rows_in: int | None
    rows_out: int | None
    kind: Literal["join", "filter"] = "filter"
    sql: str = ""
    """The author's condition or joined table, shortened."""


@dataclass(frozen=True, slots=True)
class ResultColumn:
    name: str
    nulls: int
    sum: Value = None
    """A stored value."""


@dataclass(frozen=True, slots=True)
class QueryResult:
    rows: int
    columns: tuple[ResultColumn, ...]
    sample: tuple[tuple[Value, ...], ...] = ()
    """Stored values."""


@dataclass(frozen=True, slots=True)
class Replay:
    """A run for a day that a target already holds, compared with what it holds."""

    bizdate: str
    verdict: Literal["same", "late_rows", "different"]
    target: TargetChange


@dataclass(frozen=True, slots=True)
class Rehearsal:
    bizdate: str
    targets: tuple[TargetChange, ...] = ()
    steps: tuple[RowCount, ...] = ()
    result: QueryResult | None = None
    """For a script that ends in a query and has no target."""
    replays: tuple[Replay, ...] = ()
    against: tuple[TargetChange, ...] | None = None
    """From what the other revision leaves to what this one leaves, on the same inputs and starting rows."""
