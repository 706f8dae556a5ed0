"""Why an expression can be NULL, as far as the definitions and the query give reason to expect it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference
from counterfoil.sql.logic.keys.dependencies import not_null
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.syntax import ARITHMETIC, label
from counterfoil.sql.tables import Column, Table

MAX_STEPS = 200
_FROM_FIRST_ARGUMENT = (
    *(exp.Paren, exp.Alias, exp.Cast, exp.Lower, exp.Upper, exp.Trim, exp.Abs, exp.Round, exp.MD5, exp.SHA, exp.SHA2),
    *(exp.Window, exp.Filter, exp.Sum, exp.Min, exp.Max, exp.ArgMax, exp.ArgMin, exp.AnyValue),
    *(exp.FirstValue, exp.LastValue),
)


class NullSource(NamedTuple):
    name: str
    """The column or the function, as a message names it."""
    table: Table | None = None
    column: Column | None = None
    is_unmatched: bool = False
    """An outer join leaves it NULL. With neither this nor a column, it is LAG or LEAD at the end of its window."""


def null_sources(
    derivation: Derivation, root: exp.Expr, is_nullable: Callable[[Table, Column], bool]
) -> Iterator[NullSource]:
    """Each thing whose being NULL makes the expression NULL, followed through subqueries."""
    pending: list[exp.Expr | Reference] = [root]
    for _ in range(MAX_STEPS):
        if not pending:
            return
        node = pending.pop()
        if isinstance(node, Reference):
            relation, field = node.relation, node.field
            if relation and relation.name.lower() == "excluded":
                pending += _incoming(derivation.bound, node)
                continue
            if relation and relation.optional and not node.is_merged:
                yield NullSource(f"{label(relation)}.{field.name}", relation.table, field.column, is_unmatched=True)
            if _is_proved_known(derivation, node):
                continue
            if relation and relation.table and field.column and is_nullable(relation.table, field.column):
                yield NullSource(f"{relation.table.name}.{field.name}", relation.table, field.column)
            pending += filter(None, [field.source or field.expression])
        elif isinstance(node, exp.Column):
            pending += filter(None, [derivation.bound.reference(node)])
        elif isinstance(node, (exp.Lag, exp.Lead)) and not node.args.get("default"):
            yield NullSource(node.key.upper())
        elif isinstance(node, _FROM_FIRST_ARGUMENT):
            pending.append(node.this)
        elif isinstance(node, (*ARITHMETIC, exp.DPipe)):
            pending += node.iter_expressions()


def is_tested_for_null(bound: Bound, node: exp.Expr) -> bool:
    """Whether the statement shows that its author knows that one of the expression's columns can be NULL."""
    fields = {found.field.origin for column in node.find_all(exp.Column) if (found := bound.reference(column))}
    tests = (test for test in node.root().find_all(exp.Is) if isinstance(test.expression, exp.Null))
    tested = (bound.reference(column) for test in tests for column in test.find_all(exp.Column))
    return any(found and found.field.origin in fields for found in tested)


def _incoming(bound: Bound, reference: Reference) -> list[exp.Expr | Reference]:
    """What an upsert's `excluded.x` stands for."""
    statement = next(each for each in bound.statements if each.statement.tree is reference.scope.node.root())
    values = (
        each.value
        for write in statement.writes[:1]
        for each in write.assignments
        if each.column is reference.field.column
    )
    return [origin for value in values if (origin := value.source or value.expression)]


def _is_proved_known(derivation: Derivation, reference: Reference) -> bool:
    """Whether the relation's own definition or filters keep NULL out of the column."""
    block, relation = derivation.blocks.get(reference.scope), reference.relation
    if not (block and relation in block.placed and reference.field in relation.fields):
        return False
    shape = block.placed[relation].shape
    value = shape.values[relation.fields.index(reference.field)]
    return shape.dependencies.implies(0, not_null(value.attribute))
