"""Bind an expression: resolve its names, bind its subqueries and give each node a type."""

from sqlglot import exp

from counterfoil.sql.binding.aggregates import CANDIDATES, is_aggregate, is_keep, whole_call
from counterfoil.sql.binding.binder import Binder, VisibleNames
from counterfoil.sql.binding.calls import written_call
from counterfoil.sql.binding.columns import resolve_column
from counterfoil.sql.binding.inference import infer
from counterfoil.sql.binding.model import Scope
from counterfoil.sql.binding.types import UNKNOWN, Type
from counterfoil.sql.binding.vocabulary import vocabulary

QUERIES = (exp.Select, exp.SetOperation, exp.Subquery, exp.Values)
_LEAVES = (exp.Column, exp.Literal, exp.DataType, exp.Identifier, exp.Star, exp.JSONPath, exp.NextValueFor, *QUERIES)
_UNCALLED = (exp.Literal, exp.Identifier, exp.Star, exp.Connector, exp.EQ)


def bind_expression(binder: Binder, root: exp.Expr, view: VisibleNames) -> Type:
    # No recursion: generated SQL has chains of thousands of ORs.
    nodes, pending = [], [root]
    while pending:
        node = pending.pop()
        nodes.append(node)
        if not isinstance(node, _LEAVES):
            pending.extend(node.iter_expressions())
    nodes.reverse()

    scope, types = view.scope, binder.bound.types
    for node in nodes:
        if isinstance(node, exp.Column):
            found = resolve_column(binder, node, view)
        elif isinstance(node, QUERIES):
            inner = binder.bind_query(binder, node, view.ctes, view)
            found = inner.outputs[0].type if len(inner.outputs) == 1 and not inner.open else UNKNOWN
        else:
            found = _call_type(binder, node) or infer(binder, node)
            if isinstance(node, CANDIDATES) and is_aggregate(node):
                _owner(binder, node, scope).aggregates.append(node)
            elif isinstance(node, exp.Window) and node.arg_key != "windows" and not is_keep(node):
                scope.windows.append(node)
        types[id(node)] = found
    scope.nodes += nodes
    return types[id(root)]


def _call_type(binder: Binder, node: exp.Expr) -> Type | None:
    """Record a function call, and return its type if the engine's signatures tell it."""
    if isinstance(node, _UNCALLED) or not (call := written_call(binder.bound, binder.statement.statement.tokens, node)):
        return None
    if not call.qualified and (own := binder.declared.functions.get(call.name)):
        given = len(call.arguments)
        if own.arguments and given not in own.arguments and isinstance(node, exp.Anonymous):
            binder.refuse("function_arity", node, f"{call.name} takes {own.arguments[-1]} arguments, not {given}")
        return own.result
    binder.statement.calls[id(node)] = node, call
    if call.qualified:
        return UNKNOWN
    known = vocabulary(binder.dialect) if binder.dialect == "postgres" else None
    found = known.result(call.name, call.arguments) if known else UNKNOWN
    return found if found.is_known else None


def _owner(binder: Binder, aggregate: exp.Expr, scope: Scope) -> Scope:
    """An aggregate over nothing but an outer query's columns belongs to that query."""
    if scope.parent is None:
        return scope
    references = [binder.bound.reference(column) for column in whole_call(aggregate).find_all(exp.Column)]
    owners = {reference.scope if reference else scope for reference in references}
    candidate: Scope | None = scope
    while candidate and candidate not in owners:
        candidate = candidate.parent
    return candidate or scope
