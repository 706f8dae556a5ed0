"""A column compared with a constant that its definition says it never holds."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.keys.shape import StoredColumn
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import COMPARISONS, bare, nodes_of
from counterfoil.sql.logic.wording import finding, listed, written
from counterfoil.sql.rows.domains import as_moment, domain_of
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.translation.semantics import SEMANTICS

_LISTS_VALUES = (
    *(exp.Paren, exp.Or, exp.In, exp.EQ, exp.Any, exp.Array, exp.Cast, exp.DataType, exp.Is, exp.Null),
    *(exp.Column, exp.Identifier, exp.Literal),
)
_DAY_FORMATS = {"yyyyMMdd": (r"\d{8}", "%Y%m%d"), "yyyy-MM-dd": (r"\d{4}-\d\d-\d\d", "%Y-%m-%d")}


def impossible_value(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    for block in derivation.blocks.values():
        for literal in nodes_of(block.scope, exp.Literal):
            column = _compared_with(literal) if literal.is_string else None
            if column and (cell := block.value(column).cell):
                yield from _outside_the_list(bound, literal, cell)
                yield from _in_another_format(bound, literal, cell)


def _compared_with(literal: exp.Literal) -> exp.Expr | None:
    test = literal.parent
    if isinstance(test, exp.If) and literal.arg_key == "this" and isinstance(test.parent, exp.Case):
        other = test.parent.this
    elif isinstance(test, (*COMPARISONS, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Between)):
        other = test.expression if literal is test.this else test.this
    else:
        return None
    return bare(other) if other and isinstance(bare(other), exp.Column) else None


def _outside_the_list(bound: Bound, literal: exp.Literal, cell: StoredColumn) -> Iterator[Repair]:
    dialect, test = bound.script.dialect, literal.parent
    if not (isinstance(test, (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.If)) and literal.name):
        return
    allowed = _allowed_values(cell.table, cell.column, dialect)
    by_folded = {value.casefold().rstrip(): value for value in allowed}
    folded = literal.name.casefold().rstrip()
    if not allowed or literal.name in allowed or (SEMANTICS[dialect].ignores_case and folded in by_folded):
        return
    nearest = by_folded[get_close_matches(folded, by_folded, n=1, cutoff=0)[0]]
    if any(other.name == nearest for other in test.expressions) and get_close_matches(folded, [nearest.casefold()]):
        return  # The list has the right spelling too, so the other one is only a precaution.
    repaired = exp.Literal.string(nearest)
    choices = listed(written(bound, exp.Literal.string(value)) for value in allowed[:12])
    message = (
        f"{cell.table.name}.{cell.column.name} is never {written(bound, literal)}: its definition allows {choices}"
    )
    yield Repair(
        finding(bound, "impossible_value", "risk", literal, message, written(bound, repaired), test), literal, repaired
    )


def _in_another_format(bound: Bound, literal: exp.Literal, cell: StoredColumn) -> Iterator[Repair]:
    """Dates that are stored as text compare as text, so only one way of writing a day matches."""
    stated = [name for name in _DAY_FORMATS if name.lower() in cell.column.comment.lower()]
    is_day = any(re.fullmatch(shape, literal.name) for shape, _ in _DAY_FORMATS.values())
    if len(stated) != 1 or not is_day or domain_of(cell.column.type, bound.script.dialect).kind != "text":
        return
    shape, pattern = _DAY_FORMATS[stated[0]]
    if not re.fullmatch(shape, literal.name) and (day := as_moment(literal.name)):
        name = f"{cell.table.name}.{cell.column.name}"
        message = f"{name} is text in the form {stated[0]}, as its comment says, and {written(bound, literal)} is not"
        suggestion = f"write the date in that form, as in '${{bizdate:{pattern}}}'"
        found = finding(bound, "impossible_value", "risk", literal, message, suggestion, literal.parent or literal)
        yield Repair(found, literal, exp.Literal.string(day.strftime(pattern)))


@lru_cache(maxsize=1024)
def _allowed_values(table: Table, column: Column, dialect: Dialect) -> tuple[str, ...]:
    """The values of an ENUM, or of a CHECK that does nothing but list them. Empty when there is no such list."""
    if column.type.upper().startswith("ENUM"):
        return domain_of(column.type, dialect).choices
    for text in (check for check in table.checks if column.name.casefold() in check.casefold()):
        try:
            check = sqlglot.parse_one(text, dialect)
        except SqlglotError:
            continue
        names = {each.name.casefold() for each in check.find_all(exp.Column)}
        if names == {column.name.casefold()} and all(isinstance(node, _LISTS_VALUES) for node in check.walk()):
            return tuple(literal.name for literal in check.find_all(exp.Literal, bfs=False) if literal.is_string)
    return ()
