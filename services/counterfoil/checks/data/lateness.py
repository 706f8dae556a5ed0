"""Whether a replay differs from what a target holds only as it would if a few input rows had come late."""

from collections.abc import Sequence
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
MOST_PAIRS = 2_000
_NOT_MONOTONIC = (exp.Exists, exp.Except, exp.Having, exp.Limit, exp.Window, exp.Is, exp.Coalesce)


def looks_late(difference: Difference, written: int, read: int) -> bool:
    """`written` is how many rows the run wrote to the target, and `read` the most that one of its queries took in."""
    few = max(FEW_ROWS, FEW * written)
    if difference.removed > (few if _may_shrink(difference) else 0):
        return False
    is_aggregate = any(scope.aggregates for each in difference.load.bound.statements for scope in each.scopes)
    if difference.added > (max(few, min(FEW * read, written / 2)) if is_aggregate else few):
        return False
    changed = [(old, new) for old, new in difference.pairs(MOST_PAIRS) if old and new]
    count = _counting_column(difference)
    summed = [name for name in measures(difference.load, difference.copy) if name not in difference.facts.key]

    def has_grown(old: Row, new: Row) -> bool:
        if count and _number(new[count]) > _number(old[count]):
            return True
        return is_aggregate and not count and all(old[name] == new[name] or name in summed for name in old)

    grown = [pair for pair in changed if has_grown(*pair)]
    scale = difference.changed / max(len(changed), 1)
    if (len(changed) - len(grown)) * scale > few:
        return False
    if (
        not count
        and len(grown) >= FEW_ROWS
        and _is_windowed(difference)
        and all(_shrinks(*pair, summed) for pair in grown)
    ):
        return False
    report = difference.report()
    for column in report.columns if grown else ():
        if column.name in ([count] if count else summed):
            moved = scale * sum(abs(_number(new[column.name]) - _number(old[column.name])) for old, new in grown)
            own = scale * sum(abs(_number(old[column.name])) for old, _ in grown)
            total = max(abs(_number(column.sum_before)) / report.rows_before * written, own)
            if moved > max(total * FEW, FEW_ROWS if count else total * 2 * FEW_ROWS / max(read, 1)):
                return False
    return True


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
