"""NOT IN over values that may include NULL, which then rejects every row."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Scope
from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.logic.conventions import declares_nulls
from counterfoil.sql.logic.keys.dependencies import not_null
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import is_target
from counterfoil.sql.logic.syntax import bare, nodes_of
from counterfoil.sql.logic.wording import finding, row_sources


def not_in_nullable(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    for scope in derivation.blocks:
        for node in nodes_of(scope, (exp.Not, exp.NEQ)):
            test = bare(node.this) if isinstance(node, exp.Not) else node.expression
            if not isinstance(test, exp.In if isinstance(node, exp.Not) else exp.All):
                continue
            query = test.args.get("query") if isinstance(test, exp.In) else test.this
            if any(isinstance(member, exp.Null) for member in test.expressions):
                message = "NOT IN is never true when its list holds NULL"
                yield finding(bound, "not_in_nullable", "risk", node, message, "remove NULL from the list")
            elif query and (inner := bound.scope_of(query)) and (column := _nullable_column(derivation, inner)):
                message = f"{column} can be NULL, and one NULL makes NOT IN reject every row"
                suggestion = f"use NOT EXISTS, or add {column} IS NOT NULL to the subquery"
                # A load's own target that declares nothing only lacks the declaration of its key.
                tables = [relation.table for relation in inner.relations]
                is_own = (
                    len(tables) == 1 and tables[0] and is_target(bound, tables[0]) and not declares_nulls(tables[0])
                )
                severity: Severity = "note" if is_own else "risk"
                yield finding(bound, "not_in_nullable", severity, node, message, suggestion, *row_sources(inner))


def _nullable_column(derivation: Derivation, scope: Scope) -> str | None:
    if isinstance(scope.node, exp.Union):
        return next(filter(None, (_nullable_column(derivation, branch) for branch in scope.branches)), None)
    shape = derivation.shapes.get(scope)
    if shape is None:
        return None
    certain = shape.dependencies.closure(0)
    for value in shape.values:
        # A view's definition does not say which of its columns can be NULL.
        if value.cell and value.cell.table.kind == "table" and not certain & not_null(value.attribute):
            return f"{value.cell.table.name}.{value.cell.column.name}"
    return None
