"""Queries and rows have as many columns as their place needs."""

from collections import Counter
from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.expressions import QUERIES
from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.binding.queries import row_values
from counterfoil.sql.structure.faults import NodeFault

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ)


def set_arity(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes:
        if scope.node.args.get("by_name"):
            continue
        closed = [branch for branch in scope.branches if not branch.open]
        for branch in closed[1:]:
            if (given := len(branch.outputs)) != (wanted := len(closed[0].outputs)):
                message = f"this side of the {scope.node.key.upper()} has {given} columns, but the first has {wanted}"
                yield NodeFault("set_arity", branch.node, message)


def values_arity(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes:
        for row in scope.node.expressions if isinstance(scope.node, exp.Values) else ():
            if (given := len(row_values(row))) != len(scope.outputs):
                yield NodeFault(
                    "values_arity", row, f"this row has {given} values, but the first has {len(scope.outputs)}"
                )
                break


def subquery_arity(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    if bound.script.dialect == "clickhouse":
        return  # Several columns make a tuple there.
    for scope in statement.scopes:
        for node in scope.nodes:
            if not isinstance(node, QUERIES) or (given := _width(bound, node)) is None:
                continue
            if (wanted := _wanted_width(bound, node)) not in (None, given):
                message = f"the subquery has {given} columns where {wanted} {'is' if wanted == 1 else 'are'} needed"
                yield NodeFault("subquery_arity", node, message)


def repeated_outputs(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    """Some engines make a table of each subquery in FROM, so its columns need distinct names."""
    for scope in statement.scopes if bound.script.dialect in ("mysql", "tsql") else ():
        for relation in scope.relations:
            names = Counter(field.name.casefold() for field in relation.fields if field.name and relation.scope)
            for name in (name for name, count in names.items() if count > 1):
                message = f'{relation.name} has several columns "{name}"; give each its own alias'
                yield NodeFault("duplicate_column", relation.node, message)


def _wanted_width(bound: Bound, query: exp.Expr) -> int | None:
    node = query
    while isinstance(node.parent, exp.Paren | exp.Any | exp.All):
        node = node.parent
    parent = node.parent
    if isinstance(parent, exp.In):
        return _width(bound, parent.this) if node is not parent.this else None
    if isinstance(parent, _COMPARISONS):
        return _width(bound, parent.right if node is parent.left else parent.left)
    return None if isinstance(parent, exp.Exists | exp.Anonymous | exp.Kwarg) else 1


def _width(bound: Bound, node: exp.Expr) -> int | None:
    while isinstance(node, exp.Paren | exp.Any | exp.All):
        node = node.this
    if scope := bound.scope_of(node):
        # SELECT AS STRUCT and FOR JSON pack all columns into one value.
        return None if scope.open or any(map(scope.node.args.get, ("kind", "for_"))) else len(scope.outputs)
    if isinstance(node, exp.Tuple | exp.Anonymous | exp.Struct) or bound.type_of(node).kind == "struct":
        # Where a row is also a struct, one column may hold it all.
        is_row = isinstance(node, exp.Tuple) and bound.script.dialect not in ("bigquery", "trino", "duckdb")
        return len(node.expressions) if is_row else None
    return 1
