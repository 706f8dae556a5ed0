"""Choose each column's type from the spellings that it holds. Whatever no type would keep whole stays text."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from counterfoil.connectors.files.cells import Cells
from counterfoil.connectors.files.column_types import Doubt, Typing, as_text, cast_to
from counterfoil.connectors.files.dates import possible_orders, type_dates
from counterfoil.connectors.files.models import ReadOptions
from counterfoil.connectors.files.numbers import proven_marks, type_numbers
from counterfoil.connectors.files.spellings import DATES, ISO, NUMBERS, OTHERS, Seen, narrowed, sign_first

T = TypeVar("T")
MIXED = as_text("it mixes kinds of value; if one such as N/A means that there is none, name it in `nulls`")


def infer(columns: Mapping[int, Sequence[Seen]], cells: Cells, options: ReadOptions) -> dict[int, Typing | Doubt]:
    """Infers the types of the columns that hold anything."""
    spellings = {index: {item.spelling for item in seen} for index, seen in columns.items() if seen}
    numbers = {index for index, own in spellings.items() if own <= NUMBERS.keys() and index not in cells.strings}
    dates = {index for index, own in spellings.items() if own <= ISO.keys() | DATES.keys()}
    mark = _only({mark for index in numbers for mark in proven_marks(columns[index])})
    order = _only({orders[0] for index in dates if len(orders := possible_orders(columns[index])) == 1})

    def typing(index: int) -> Typing | Doubt:
        seen, own = columns[index], spellings[index]
        if index in dates:
            return type_dates(seen, options.dates, order)
        if index in cells.strings:
            return as_text("some of its numbers are in quotes") if own <= NUMBERS.keys() else _text(own)
        if index not in numbers:
            return _other(own)
        if cells.reading.format == "csv":
            return type_numbers(seen, options.decimal, mark, cells.mark)
        if cells.reading.format == "json":
            return type_numbers(seen, "point", None, None)
        # A sheet's real numbers are spelled by us, and say nothing of how its text was typed.
        return type_numbers(seen, options.decimal or ("point" if "dot_then_three" in own else None), None, None)

    return {index: _tidying(typing(index), columns[index]) for index in spellings}


def _tidying(typing: Typing | Doubt, seen: Sequence[Seen]) -> Typing | Doubt:
    if isinstance(typing, Typing) and typing.branches and any(item.untidy for item in seen):
        return replace(typing, tidied=sign_first if any(item.accounting for item in seen) else narrowed)
    return typing


def _other(spellings: set[str]) -> Typing:
    for name in "boolean", "time":
        if spellings == {name}:
            return Typing(name.upper(), [(OTHERS[name], cast_to(name))])
    if "padded" in spellings and spellings <= {"padded", "integer"}:
        return as_text("it has leading zeros")
    if "unit" in spellings and spellings <= {"unit", *NUMBERS}:
        return as_text("its numbers have a unit")
    return _text(spellings)


def _text(spellings: set[str]) -> Typing:
    return MIXED if len(spellings - {"padded", "unit"}) > 1 else Typing()


def _only(values: Collection[T]) -> T | None:
    return next(iter(values)) if len(values) == 1 else None
