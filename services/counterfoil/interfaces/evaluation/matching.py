"""Whether an answer's rows are those of a gold query."""

import json
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal

from sqlglot import exp

from counterfoil.connectors.results.rows import Rows
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import parse_script

RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9

Column = tuple[Hashable, ...]


def holds_gold(answer: Rows, gold: Rows, ordered: Sequence[int]) -> bool:
    """Whether some of the answer's columns give the gold rows, with the `ordered` gold columns in the same sequence."""
    if answer.truncated or len(answer.rows) != len(gold.rows) or len(answer.columns) < len(gold.columns):
        return False
    columns = _with_close_numbers_equal([*_columns(gold), *_columns(answer)])
    wanted, offered = columns[: len(gold.columns)], columns[len(gold.columns) :]

    def extends(chosen: list[Column], left: Counter[Column]) -> bool:
        if (place := len(chosen)) == len(wanted):
            return True
        bag = Counter(zip(*wanted[: place + 1], strict=True))
        return any(
            extends([*chosen, column], left - Counter([column]))
            for column in left
            if (place not in ordered or column == wanted[place]) and Counter(zip(*chosen, column, strict=True)) == bag
        )

    return extends([], Counter(offered))


def ordered_columns(sql: str, dialect: Dialect, width: int) -> Sequence[int]:
    """Return the columns that a query sorts by, so that ties may come in any order. If it sorts by something else,
    return them all."""
    query = parse_script(sql, dialect).statements[0].tree
    while isinstance(query, exp.Subquery) and not query.args.get("order"):
        query = query.this
    if not isinstance(query, exp.Query) or not (order := query.args.get("order")):
        return ()
    places = [_place(key.this, query.selects) for key in order.expressions]
    known = [place for place in places if place is not None]
    return range(width) if query.is_star or known != places else known


def _place(key: exp.Expr, selected: Sequence[exp.Expr]) -> int | None:
    if key.is_int:
        return int(key.name) - 1
    names = [each.alias_or_name.casefold() for each in selected]
    if isinstance(key, exp.Column) and not key.table and key.name.casefold() in names:
        return names.index(key.name.casefold())
    return next((place for place, each in enumerate(selected) if each.unalias() == key), None)


def _columns(rows: Rows) -> list[Column]:
    return list(zip(*(map(_cell, row) for row in rows.values()), strict=True)) or [()] * len(rows.columns)


def _cell(value: Hashable) -> Hashable:
    match value:
        case int() | float() | Decimal():
            number = Decimal(value)
            return number if number.is_finite() else str(number)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date():
            return str(value.replace(tzinfo=None) if isinstance(value, datetime) else value)
        case list() | dict():
            return (json.dumps(value, sort_keys=True),)
    return value


def _with_close_numbers_equal(columns: Sequence[Column]) -> list[Column]:
    same = _representatives(cell for column in columns for cell in column if isinstance(cell, Decimal))
    return [tuple(same.get(cell, cell) for cell in column) for column in columns]


def _representatives(numbers: Iterable[Decimal]) -> dict[Hashable, Hashable]:
    """Map each number to the least of those that are close to it. Two whole numbers, such as ids, are never close."""
    same: dict[Hashable, Hashable] = {}
    least, has_whole = Decimal("-Infinity"), False
    for number in sorted(set(numbers)):
        is_whole = number == number.to_integral_value()
        is_close = math.isclose(number, least, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
        if not is_close or (is_whole and has_whole):
            least, has_whole = number, False
        same[number], has_whole = least, has_whole or is_whole
    return same
