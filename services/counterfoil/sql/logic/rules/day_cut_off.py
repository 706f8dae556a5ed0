"""A timestamp compared with a date, which stands for the midnight that starts the day."""

import re
from collections.abc import Iterator
from datetime import time

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import constant_day
from counterfoil.sql.logic.syntax import bare, nodes_of, ordering, sides
from counterfoil.sql.logic.wording import finding, quoted

_SHIFTS = (exp.Add, exp.Sub, exp.DateAdd, exp.DateSub, exp.TsOrDsAdd)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def day_cut_off(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    for block in derivation.blocks.values():
        for node in nodes_of(block.scope, (exp.Between, exp.LTE, exp.GTE, exp.EQ)):
            for moment, day in _upper_bounds(node):
                if _holds_times(block, moment) and _is_day(bound, day):
                    name, last = quoted(bound, moment), quoted(bound, day)
                    message = f"{name} is a timestamp, so of the day {last} this keeps only the instant of midnight"
                    suggestion = f"end the range with {name} < the day after, or compare CAST({name} AS DATE)"
                    yield finding(bound, "day_cut_off", "risk", node, message, suggestion)


def _upper_bounds(node: exp.Expr) -> tuple[tuple[exp.Expr, exp.Expr], ...]:
    if isinstance(node, exp.Between):
        return ((bare(node.this), bare(node.args["high"])),)
    return (compared[:2],) if (compared := ordering(node)) else sides(node)


def _holds_times(block: Block, node: exp.Expr) -> bool:
    """Only a stored column counts: an expression may be truncated to its day, and so may the start of a period."""
    if not isinstance(node, exp.Column) or block.bound.type_of(node).kind != "timestamp":
        return False
    cell = block.value(node).cell
    return cell is not None and cell.column.type.upper() != "DATE" and not _names_a_day(cell.column.name)


def _names_a_day(name: str) -> bool:
    return bool(re.search(r"(^|_)(day|dt|from|start)$", name.lower()))


def _is_day(bound: Bound, node: exp.Expr) -> bool:
    if node.is_string:
        return bool(_DATE.fullmatch(node.name))
    if isinstance(node, _SHIFTS) and _is_day(bound, bare(node.this)) and (moment := constant_day(bound, node)):
        return moment.time() == time.min  # A date plus an interval of days is a timestamp, but still a midnight.
    return bound.type_of(node).kind == "date" and not node.find(exp.Column, exp.CurrentDate)
