"""Whether a replay differs from what a target holds only as it would if a few input rows had come late."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from counterfoil.checks.data.days import day_filters
from counterfoil.checks.data.differences import Difference, measures
from counterfoil.checks.data.targets import assignments_to

Row = dict[str, Any]

FEW = 0.05
"""The share of a day's rows, or of a column's total, that late rows may make up."""
FEW_ROWS = 3
"""So many may be late on however quiet a day."""
LARGEST_MOVE = 0.5
"""The share of a total that the amounts of those few rows may make up."""
MOST_PAIRS = 2_000
_NOT_MONOTONIC = (exp.Exists, exp.Except, exp.Having, exp.Limit, exp.Window, exp.Is, exp.Coalesce)


def looks_late(difference: Difference, written: int, read: int) -> bool:
    """`written` is how many rows the run wrote to the target, and `read` the most that one of its queries took in."""
    few = max(FEW_ROWS, FEW * written)
    is_aggregate = any(scope.aggregates for each in difference.load.bound.statements for scope in each.scopes)
    if difference.removed > (few if _may_shrink(difference) and written else 0):
        return False
    if difference.added > (max(few, min(FEW * read, written / 2)) if is_aggregate else few):
        return False

    changed = [(old, new) for old, new in difference.pairs(MOST_PAIRS) if old and new]
    count = _counting_column(difference)
    summed = [name for name in measures(difference.load, difference.copy) if name not in difference.facts.key]
    grown = [(old, new) for old, new in changed if is_aggregate and _has_grown(old, new, count, summed)]
    others = (len(changed) - len(grown)) * difference.changed / max(len(changed), 1)
    if others > few or (difference.facts.replaces_days and others > written / 2):
        return False
    if not _may_shrink(difference) and count and any(_number(new[count]) < _number(old[count]) for old, new in changed):
        return False
    if len(grown) >= FEW_ROWS and _is_windowed(difference) and all(_shrinks(*pair, summed) for pair in grown):
        return False
    return not grown or _are_small(_moves(difference, grown, summed, written, len(changed)), count, read)


def _has_grown(old: Row, new: Row, count: str | None, summed: Sequence[str]) -> bool:
    """Whether the row changed as an aggregate does when it gets more input rows."""
    if count and new[count] != old[count]:
        return _number(new[count]) > _number(old[count])
    return all(old[name] == new[name] or name in summed for name in old)


@dataclass(frozen=True, slots=True)
class _Move:
    """How far a column moved in the rows that changed, and its total in all the rows that the run wrote."""

    distance: float
    total: float

    def is_within(self, share: float) -> bool:
        return self.distance <= share * self.total


def _moves(
    difference: Difference, pairs: Sequence[tuple[Row, Row]], summed: Sequence[str], written: int, fetched: int
) -> dict[str, _Move]:
    report, scale, moves = difference.report(), difference.changed / fetched, {}
    for column in (each for each in report.columns if each.name in summed):
        distance = sum(abs(_number(new[column.name]) - _number(old[column.name])) for old, new in pairs)
        own = sum(abs(_number(old[column.name])) for old, _ in pairs)
        average = abs(_number(column.sum_before)) / report.rows_before
        moves[column.name] = _Move(scale * distance, max(average * written, scale * own))
    return moves


def _are_small(moves: dict[str, _Move], count: str | None, read: int) -> bool:
    rows = moves.get(count or "")
    if rows is None or not rows.distance:
        share = min(max(FEW, 2 * FEW_ROWS / max(read, 1)), LARGEST_MOVE)
        return all(move.is_within(share) for move in moves.values())
    if rows.distance > FEW_ROWS and not rows.is_within(FEW):
        return False
    # A late row may bear a large amount. On a quiet day, or in a count of a rare kind, it may outweigh all the others.
    amounts = [move for move in moves.values() if move.total > rows.total >= 10 * FEW_ROWS]
    return all(move.is_within(LARGEST_MOVE) for move in amounts)


def _shrinks(old: Row, new: Row, summed: Sequence[str]) -> bool:
    return all(0 <= _number(new[name]) <= _number(old[name]) for name in summed)


def _is_windowed(difference: Difference) -> bool:
    """A balance over all time goes down as readily as up, but a day's totals seldom do."""
    return any(each.is_source and each.has_start for each in day_filters(difference.load))


def _may_shrink(difference: Difference) -> bool:
    """Whether one more input row can take a row out of the result, as it can out of a list of idle customers."""
    facts = difference.facts
    if not facts.key or facts.periods or facts.target.is_rebuilt:
        return True
    return any(each.tree.find(*_NOT_MONOTONIC) for each in difference.load.bound.script.statements)


def _counting_column(difference: Difference) -> str | None:
    """A column that holds how many input rows each row stands for, and so grows with each late one."""
    for column in difference.facts.compared:
        for each in assignments_to(difference.facts.target, column.name):
            value = each.value.origin.expression
            if isinstance(value, exp.Count) and not value.find(exp.Distinct, exp.Case):
                return column.name
    return None


def _number(value: Any) -> float:
    try:
        return float(value or 0)
    except ValueError:  # SQLite lets a numeric column hold text.
        return 0
