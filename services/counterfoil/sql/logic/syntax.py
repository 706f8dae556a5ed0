"""Reading conditions and clauses, whichever way a dialect spells them."""

from collections.abc import Iterator
from typing import TypeVar

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference, Relation, Scope

COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE)
ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg)
_NULL_IN_NULL_OUT = (
    *COMPARISONS,
    *ARITHMETIC,
    *(exp.Paren, exp.Cast, exp.Like, exp.ILike, exp.Escape, exp.Lower, exp.Upper, exp.Trim, exp.Length, exp.Substring),
    *(exp.Abs, exp.Round, exp.Date, exp.Year, exp.Month, exp.Day, exp.Extract, exp.DateTrunc, exp.TimestampTrunc),
    *(exp.TsOrDsToDate, exp.TimeToStr, exp.DateDiff, exp.DateAdd, exp.DateSub),
)
Node = TypeVar("Node", bound=exp.Expr)


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, (exp.Paren, exp.Alias, exp.Ordered, exp.Where, exp.Having, exp.Qualify)):
        node = node.this
    return node


def conjuncts(condition: exp.Expr | None, connector: type[exp.Connector] = exp.And) -> list[exp.Expr]:
    found, pending = [], [condition] if condition else []
    while pending:
        node = bare(pending.pop())
        if isinstance(node, connector):
            pending += node.expression, node.this
        else:
            found.append(node)
    return found


def filters(scope: Scope) -> list[exp.Expr]:
    return conjuncts(scope.node.args.get("where")) + conjuncts(_prewhere(scope.node))


def _prewhere(node: exp.Expr) -> exp.Expr | None:
    return clause.this if (clause := node.args.get("prewhere")) else None


def conditions(scope: Scope) -> list[exp.Expr]:
    """The conjuncts of every ON and of WHERE."""
    return [part for relation in scope.relations for part in conjuncts(relation.condition)] + filters(scope)


def null_tested(node: exp.Expr) -> exp.Expr | None:
    """The x of `x IS NULL`."""
    is_test = isinstance(node, exp.Is) and isinstance(node.expression, exp.Null) and not node.args.get("negate")
    return bare(node.this) if is_test else None


def not_null_tested(node: exp.Expr) -> exp.Expr | None:
    """The x of `x IS NOT NULL`."""
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null) and node.args.get("negate"):
        return bare(node.this)
    return null_tested(bare(node.this)) if isinstance(node, exp.Not) else None


def strict_columns(node: exp.Expr) -> Iterator[exp.Column]:
    """The columns whose being NULL makes the whole expression NULL."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, exp.Column):
            yield node
        elif isinstance(node, _NULL_IN_NULL_OUT):
            pending += node.iter_expressions()
        elif isinstance(node, (exp.Between, exp.Not)) or (isinstance(node, exp.In) and not _is_negated(node)):
            pending.append(node.this)


def _is_negated(node: exp.Expr) -> bool:
    return isinstance(node.parent, exp.Not) and bool(node.args.get("query"))


def ordering(node: exp.Expr) -> tuple[exp.Expr, exp.Expr, bool] | None:
    """A comparison as the smaller side, the larger side, and whether they may not be equal."""
    if isinstance(node, (exp.LT, exp.LTE)):
        return bare(node.this), bare(node.expression), isinstance(node, exp.LT)
    if isinstance(node, (exp.GT, exp.GTE)):
        return bare(node.expression), bare(node.this), isinstance(node, exp.GT)
    return None


def sides(node: exp.Expr) -> tuple[tuple[exp.Expr, exp.Expr], ...]:
    """The operands of a symmetric operator, both ways round."""
    left, right = bare(node.this), bare(node.expression)
    return (left, right), (right, left)


def whole_number(node: exp.Expr | None) -> int | None:
    return int(node.name) if isinstance(node, exp.Literal) and node.name.isdecimal() and len(node.name) < 19 else None


def row_limit(query: exp.Expr) -> int | None:
    """The most rows that LIMIT, TOP or FETCH lets through."""
    limit = query.args.get("limit")
    if limit is None:
        return None
    options = limit.args.get("limit_options")
    if options and (options.args.get("percent") or options.args.get("with_ties")):
        return None
    return whole_number(limit.args.get("expression") or limit.args.get("count") or exp.Literal.number(1))


def window_clauses(window: exp.Window, query: exp.Expr) -> tuple[list[exp.Expr], list[exp.Expr]]:
    """What a window is partitioned and ordered by, following `OVER name`."""
    named = {each.name.casefold(): each for each in query.args.get("windows") or ()}
    partition, order = window.args.get("partition_by"), window.args.get("order")
    while base := named.pop(window.alias.casefold(), None):
        window, partition, order = base, partition or base.args.get("partition_by"), order or base.args.get("order")
    return list(partition or ()), list(order.expressions if order else ())


def nodes_of(scope: Scope, kind: type[Node] | tuple[type[Node], ...]) -> list[Node]:
    return [node for node in scope.nodes if isinstance(node, kind)]


def references(bound: Bound, node: exp.Expr) -> list[Reference]:
    """What each column under a node means, including those in its subqueries."""
    return [found for column in node.find_all(exp.Column, bfs=False) if (found := bound.reference(column))]


def relations_used(bound: Bound, scope: Scope, node: exp.Expr) -> set[Relation]:
    return {found.relation for found in references(bound, node) if found.relation and found.scope is scope}


def label(relation: Relation) -> str:
    """A relation as a message names it."""
    if isinstance(relation.node, exp.Table) and relation.node.name:
        return relation.node.name
    return relation.name or "the subquery"
