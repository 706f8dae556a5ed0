"""A load for the business date whose sources are filtered by a date that was typed in, as when trying it out."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.conventions import holds_days
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.lineage import trace_columns
from counterfoil.sql.logic.loads import constant_day, is_target, lasting_writes, uses_bizdate
from counterfoil.sql.logic.syntax import conditions
from counterfoil.sql.logic.wording import finding, quoted

REAL_YEARS = range(1971, 2200)
"""A date outside these stands for the open end of a period."""


def fixed_day(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    if not (lasting_writes(bound) and uses_bizdate(bound)):
        return
    tests = [test for scope in derivation.blocks for test in conditions(scope) if _filters_a_source_by_day(bound, test)]
    if tests and all(_names_typed_days(bound, test) for test in tests):
        message = f"{quoted(bound, tests[0])} does not follow the business date, so every run loads the same day's rows"
        yield finding(bound, "fixed_day", "risk", tests[0], message, "write ${bizdate} in place of the date")


def _filters_a_source_by_day(bound: Bound, test: exp.Expr) -> bool:
    sources = trace_columns(bound).of_expression(test)
    columns = [
        column
        for source in sources
        if source.relation.table and not is_target(bound, source.relation.table)
        for column in source.relation.table.columns
        if column.name == source.column
    ]
    has_day = any(constant_day(bound, side) for side in test.iter_expressions())
    return any(has_day or holds_days(column, bound.script.dialect) for column in columns)


def _names_typed_days(bound: Bound, test: exp.Expr) -> bool:
    values = [side for side in test.iter_expressions() if not side.find(exp.Column)]
    is_closed = isinstance(test, exp.EQ | exp.Between) and len(values) == len(list(test.iter_expressions())) - 1
    return is_closed and all(_is_typed_day(bound, value) for value in values)


def _is_typed_day(bound: Bound, value: exp.Expr) -> bool:
    day = constant_day(bound, value)
    literals = list(value.find_all(exp.Literal))
    is_typed = bool(literals) and all(_is_typed(bound, literal) for literal in literals)
    return day is not None and day.year in REAL_YEARS and is_typed


def _is_typed(bound: Bound, literal: exp.Literal) -> bool:
    """A parameter's value is in the tree, while the text in that place holds its placeholder."""
    start, end = literal.meta_get("start"), literal.meta_get("end")
    return start is not None and literal.name in bound.script.sql[start : end + 1]
