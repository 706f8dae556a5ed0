"""The value of a figure, computed in decimals from its cells."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from counterfoil.errors import Invalid
from counterfoil.platform.reports.cells import CellRange, Sheet, as_number, required_number
from counterfoil.platform.reports.syntax import Arithmetic, Constant, Expression, ResultAggregate, ResultCell

_BINARY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


@dataclass(frozen=True)
class FigureValue:
    value: Any
    places: tuple[CellRange, ...]
    is_sum: bool = True
    """Whether it is a sum of cells, each added or taken away once."""


def evaluate(expression: Expression, sheets: Mapping[str, Sheet]) -> FigureValue:
    if isinstance(expression, Constant):
        return FigureValue(expression.value, ())
    if isinstance(expression, Arithmetic):
        return _operate(expression, [evaluate(operand, sheets) for operand in expression.operands])
    sheet = sheets[expression.result]
    return _cell(expression, sheet) if isinstance(expression, ResultCell) else _aggregate(expression, sheet)


def _cell(cell: ResultCell, sheet: Sheet) -> FigureValue:
    column, row = sheet.place(cell)
    value = sheet.values[row][column]
    if value is None or (isinstance(value, float | Decimal) and as_number(value) is None):
        raise Invalid("empty_cell", "that cell is empty or not a finite number; say so in words, or cite another")
    return FigureValue(value, (CellRange(sheet.stored.id, column, row),))


def _aggregate(aggregate: ResultAggregate, sheet: Sheet) -> FigureValue:
    sheet.require_whole(f"its {aggregate.function}")
    if aggregate.column is None:
        return FigureValue(len(sheet.values), (CellRange(sheet.stored.id),))
    column = sheet.column(aggregate.column)
    numbers = sheet.numbers(column)
    if not numbers:
        raise Invalid("empty_cell", f"{aggregate.column} has no values; say so in words")
    if aggregate.function in ("min", "max") or len(numbers) == 1:
        row = (min if aggregate.function == "min" else max)(numbers, key=numbers.__getitem__)
        return FigureValue(numbers[row], (CellRange(sheet.stored.id, column, row),))
    total = sum(numbers.values(), Decimal())
    return FigureValue(
        total if aggregate.function == "sum" else total / len(numbers), (CellRange(sheet.stored.id, column),)
    )


def _operate(operation: Arithmetic, operands: list[FigureValue]) -> FigureValue:
    numbers = [required_number(operand.value) for operand in operands]
    if len(operands) == 1:
        value = abs(numbers[0]) if operation.operator == "abs" else -numbers[0]
        return FigureValue(value, operands[0].places, operands[0].is_sum)
    left, right = operands
    _refuse_repeats(operation, left, right)
    try:
        if operation.operator == "change":
            value = (numbers[1] - numbers[0]) / abs(numbers[0])
        else:
            value = _BINARY[operation.operator](*numbers)
    except ArithmeticError:
        raise Invalid("undefined_figure", "it divides by zero; cite the cells themselves") from None
    is_sum = operation.operator in ("+", "-") and left.is_sum and right.is_sum
    return FigureValue(value, tuple(dict.fromkeys(left.places + right.places)), is_sum)


def _refuse_repeats(operation: Arithmetic, left: FigureValue, right: FigureValue) -> None:
    """`x / x` is 1 and `x + x` holds a 2, from which any number can be built. `(b - a) / a` and `a / (a + b)` pass."""
    ours, theirs = set(left.places), set(right.places)
    is_ratio = operation.operator == "/" and left.is_sum and right.is_sum and ours != theirs
    if ours & theirs and not is_ratio:
        advice = "use each cell once, or once on each side of a division"
        raise Invalid("typed_constant", f"it uses one cell twice, which can make a constant; {advice}")
