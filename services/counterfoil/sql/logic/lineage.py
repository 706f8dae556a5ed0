"""The stored columns that each output is computed from."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Field, Reference, Relation, Scope


class SourceColumn(NamedTuple):
    relation: Relation
    column: str


Sources = frozenset[SourceColumn]


@dataclass(slots=True)
class Lineage:
    bound: Bound
    outputs: dict[Scope, list[Sources]] = field(default_factory=dict)
    temporary: dict[str, dict[str, Sources]] = field(default_factory=dict)
    """For each table that the script creates, this holds what has been written to each column so far."""
    _columns: dict[Reference, Sources] = field(default_factory=dict)

    def of(self, reference: Reference) -> Sources:
        if reference not in self._columns:
            self._columns[reference] = frozenset()  # an alias may mention itself
            self._columns[reference] = self._trace(reference)
        return self._columns[reference]

    def of_field(self, value: Field) -> Sources:
        if value.source:
            return self.of(value.source)
        return self.of_expression(value.expression) if value.expression else frozenset()

    def of_expression(self, root: exp.Expr) -> Sources:
        found: set[SourceColumn] = set()
        pending = [root]
        while pending:
            node = pending.pop()
            if reference := self.bound.reference(node):
                found |= self.of(reference)
            elif isinstance(node, exp.Query) and (scope := self.bound.scope_of(node)):
                found.update(*self.outputs.get(scope, ()))
            else:
                pending += node.iter_expressions()
        return frozenset(found)

    def _trace(self, reference: Reference) -> Sources:
        relation, column = reference.relation, reference.field
        if relation is None:
            return self.of_field(column)
        merged = [own for other in reference.scope.relations if other.join == "full" for own in other.using]
        partners = frozenset().union(*(self.of(own) for theirs, own in merged if theirs == reference))
        if relation.table:
            name = column.column.name if column.column else column.name
            written = self.temporary.get(relation.table.qualified_name)
            return partners | (
                frozenset({SourceColumn(relation, name)}) if written is None else written.get(name, frozenset())
            )
        if relation.scope is None:
            return partners | self.of_expression(relation.node)
        outputs = self.outputs.get(relation.scope, [])
        position = relation.fields.index(column) if column in relation.fields else len(outputs)
        return partners.union(*outputs[position : position + 1])


@lru_cache(maxsize=2)
def trace_columns(bound: Bound) -> Lineage:
    lineage = Lineage(bound)
    for statement in bound.statements:
        for scope in statement.scopes:
            lineage.outputs[scope] = _outputs(lineage, scope)
        _follow_writes(lineage, statement)
    return lineage


def written_sources(lineage: Lineage, value: Field, source: Scope | None) -> Sources:
    if source in lineage.outputs and value in source.outputs:
        return lineage.outputs[source][source.outputs.index(value)]
    return lineage.of_field(value)


def _outputs(lineage: Lineage, scope: Scope) -> list[Sources]:
    if not scope.branches:
        return [lineage.of_field(output) for output in scope.outputs]
    branches = scope.branches[:1] if isinstance(scope.node, exp.Except) else scope.branches
    by_name = scope.node.args.get("by_name")
    found: dict[str | int, Sources] = {}
    for branch in branches:
        for position, (output, sources) in enumerate(zip(branch.outputs, lineage.outputs[branch], strict=True)):
            key = output.name.casefold() if by_name else position
            found[key] = found.get(key, frozenset()) | sources
    return [found.get(each.name.casefold() if by_name else at, frozenset()) for at, each in enumerate(scope.outputs)]


def _follow_writes(lineage: Lineage, statement: BoundStatement) -> None:
    for write in statement.writes:
        if not (table := write.target.table):
            continue
        values = [(each.column.name, written_sources(lineage, each.value, write.source)) for each in write.assignments]
        # CREATE TABLE IF NOT EXISTS leaves a trusted table as it is, with the rows of earlier runs.
        is_kept = write.node.args.get("exists") and lineage.bound.catalog.find((*table.namespace, table.name))
        if write.kind == "create" and not is_kept:
            lineage.temporary[table.qualified_name] = {}
        if (columns := lineage.temporary.get(table.qualified_name)) is not None:
            for name, sources in values:
                columns[name] = columns.get(name, frozenset()) | sources
