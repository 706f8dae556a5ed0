"""The rows by which two states of a target differ. The warehouse compares them, and only a few are fetched."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Any

from counterfoil.checks.data.model import ColumnChange, RowChange, TargetChange
from counterfoil.checks.data.targets import TargetFacts
from counterfoil.checks.data.trial import Copy, Snapshot
from counterfoil.checks.data.workspace import Workspace
from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.findings import Row, Value
from counterfoil.sql.probes import totals
from counterfoil.sql.rehearsal.load import Load

SAMPLE_ROWS = 10
LONGEST_VALUE = 200
SURPLUS = "counterfoil_surplus"
"""In a difference's table: how many more times the row occurs after than before."""


@dataclass(frozen=True, slots=True)
class Difference:
    workspace: Workspace
    load: Load
    copy: Copy
    before: Snapshot
    after: str
    """A table, or a query in brackets."""
    table: str
    added: int
    removed: int
    changed: int

    @property
    def facts(self) -> TargetFacts:
        return self.copy.facts

    @property
    def new_rows(self) -> str:
        """The added rows, and the changed ones as they are now."""
        return f"(SELECT * FROM {self.table} WHERE {SURPLUS} > 0)"

    @property
    def rows(self) -> int:
        return self.added + self.removed + self.changed

    @property
    def rows_after(self) -> int:
        return self.before.rows + self.added - self.removed

    def pairs(self, limit: int) -> list[tuple[dict[str, Any] | None, dict[str, Any] | None]]:
        """The first differing rows as (before, after), in the order of the key."""
        if not self.rows:
            return []
        facts = self.copy.facts
        names = [column.name for column in facts.compared]
        order = ", ".join([*map(self.load.name, facts.key), SURPLUS])
        fetched = self.workspace.session.fetch(f"SELECT * FROM {self.table} ORDER BY {order} LIMIT {2 * limit + 2}")
        rows = [(dict(zip(names, row, strict=False)), int(row[-1])) for row in fetched]
        pairs: list[tuple[dict[str, Any] | None, dict[str, Any] | None]] = []
        for _, group in groupby(rows, lambda row: [row[0][name] for name in facts.key] or id(row)):
            versions = list(group)
            old = [row for row, surplus in versions if surplus < 0]
            new = [row for row, surplus in versions if surplus > 0]
            while old or new:
                pairs.append((old.pop() if old else None, new.pop() if new else None))
        return pairs[:limit]

    def report(self) -> TargetChange:
        facts = self.copy.facts
        names = [column.name for column in facts.compared]
        summed = measures(self.load, self.copy)
        quoted = [*map(self.load.name, names)], [*map(self.load.name, summed)]
        before = self.workspace.row(totals(self.before.table, *quoted))
        after = self.workspace.row(totals(self.after, *quoted)) if self.rows else before
        sums = {name: place for place, name in enumerate(summed, start=len(names) + 1)}
        columns = (
            ColumnChange(
                name,
                nulls_before=int(before[place]),
                nulls_after=int(after[place]),
                sum_before=as_sum(before[sums[name]]) if name in sums else None,
                sum_after=as_sum(after[sums[name]]) if name in sums else None,
            )
            for place, name in enumerate(names, start=1)
        )
        return TargetChange(
            facts.target.name,
            added=self.added,
            removed=self.removed,
            changed=self.changed,
            key=facts.key,
            rows_before=self.before.rows,
            rows_after=self.rows_after,
            whole=self.copy.conditions is None,
            columns=tuple(columns),
            sample=tuple(RowChange(_as_row(old), _as_row(new)) for old, new in self.pairs(SAMPLE_ROWS)),
        )


def compare(workspace: Workspace, load: Load, copy: Copy, before: Snapshot, after: str) -> Difference:
    """The two are compared as bags, so a key that repeats or is NULL cannot mislead."""
    columns = ", ".join(load.name(column.name) for column in copy.facts.compared) or "one"
    now = f"SELECT {columns}, 1 AS {SURPLUS} FROM {after} AS new_rows"
    if not before.rows:
        table, added = workspace.store(now)
        return Difference(workspace, load, copy, before, after, table, added, removed=0, changed=0)
    both = f"SELECT {columns}, -1 AS {SURPLUS} FROM {before.table} UNION ALL {now}"
    net = f"SUM(sides.{SURPLUS})"
    table, rows = workspace.store(
        f"SELECT {columns}, {net} AS {SURPLUS} FROM ({both}) AS sides GROUP BY {columns} HAVING {net} <> 0"
    )
    gained = lost = changed = 0
    if rows:
        key = ", ".join(map(load.name, copy.facts.key)) or columns
        sides = f"SUM(CASE WHEN {SURPLUS} > 0 THEN {SURPLUS} ELSE 0 END) AS gained, "
        sides += f"SUM(CASE WHEN {SURPLUS} < 0 THEN -{SURPLUS} ELSE 0 END) AS lost"
        outputs = "SUM(gained), SUM(lost), SUM(CASE WHEN gained < lost THEN gained ELSE lost END)"
        by_key = f"SELECT {sides} FROM {table} GROUP BY {key}"
        gained, lost, changed = workspace.counts(f"SELECT {outputs} FROM ({by_key}) AS by_key")
    return Difference(workspace, load, copy, before, after, table, gained - changed, lost - changed, changed)


def measures(load: Load, copy: Copy) -> list[str]:
    columns = copy.facts.compared
    return [column.name for column in columns if declared_type(column.type, load.dialect).is_numeric]


def as_value(value: object) -> Value:
    """A stored value as JSON can hold it. A decimal becomes text, so that it keeps its digits."""
    if value is None or isinstance(value, bool | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    text = value.hex() if isinstance(value, bytes) else str(value)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"


def as_sum(value: object) -> Value:
    if isinstance(value, Decimal) and value.is_finite():
        return int(value) if value == value.to_integral_value() else float(value)
    return as_value(value)


def _as_row(row: dict[str, Any] | None) -> Row | None:
    return None if row is None else {name: as_value(value) for name, value in row.items()}


def as_values(row: Sequence[object]) -> tuple[Value, ...]:
    return tuple(map(as_value, row))
