"""Whose rows a COUNT counts, by the declared keys."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference, Relation, Scope
from counterfoil.sql.logic.syntax import conditions, sides
from counterfoil.sql.metrics.algebra import Unfollowed
from counterfoil.sql.tables import Table


def rows_of(table: Table) -> str:
    return f"{table.qualified_name}.*"


def counted_rows(bound: Bound, scope: Scope) -> str:
    """A COUNT counts the rows of the one relation that is not merely looked up by its key."""
    pairs = list(equated(bound, scope))
    finest = [relation for relation in scope.relations if not _is_looked_up(relation, pairs)]
    if len(finest) == 1 and (table := finest[0].table):
        return rows_of(table)
    inner = finest[0].scope if len(finest) == 1 else None
    if inner and inner.relations and not (inner.is_grouped or inner.node.args.get("distinct")):
        return counted_rows(bound, inner)
    raise Unfollowed


def counted_values(bound: Bound, scope: Scope, column: Reference, distinct: bool) -> tuple[str, frozenset[str]] | None:
    """The argument of a count of a stored column, and other arguments that would count the same."""
    if not (found := stored(column)):
        return None
    table, name = found
    if not distinct:
        is_filled = (name,) == table.primary_key or any(
            each.name == name and not each.nullable for each in table.columns
        )
        rows = counted_rows(bound, scope)
        return (rows if is_filled else f"{table.qualified_name}.{name}"), frozenset({rows})
    partners = filter(None, (stored(other) for own, other in equated(bound, scope) if own == column))
    also = {_distinct(*partner) for partner in partners}
    for key in table.foreign_keys:
        if key.columns == (name,) and (parent := bound.catalog.find(key.table.split("."))):
            also.add(rows_of(parent))
    return _distinct(table, name), frozenset(also)


def stored(reference: Reference) -> tuple[Table, str] | None:
    """The stored column that a name passes on unchanged."""
    relation, field = reference.relation, reference.field
    if relation and relation.table:
        return relation.table, field.name
    return stored(field.source) if field.source else None


def equated(bound: Bound, scope: Scope) -> Iterator[tuple[Reference, Reference]]:
    """The columns that the joins match, both ways round."""
    for relation in scope.relations:
        for left, right in relation.using:
            yield from ((left, right), (right, left))
    for condition in conditions(scope):
        for one, other in sides(condition) if isinstance(condition, exp.EQ) else ():
            own, theirs = bound.reference(one), bound.reference(other)
            if own and theirs and own.relation is not theirs.relation:
                yield own, theirs


def _distinct(table: Table, name: str) -> str:
    return rows_of(table) if (name,) in table.keys else f"DISTINCT {table.qualified_name}.{name}"


def _is_looked_up(relation: Relation, pairs: list[tuple[Reference, Reference]]) -> bool:
    matched = {own.field.name for own, _ in pairs if own.relation is relation}
    if relation.table:
        return any(matched.issuperset(key) for key in relation.table.keys)
    return bool(relation.scope and relation.scope.is_grouped and len(matched) >= len(relation.scope.group_by))
