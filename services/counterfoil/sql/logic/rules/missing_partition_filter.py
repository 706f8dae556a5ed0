"""A partitioned table read whole: slow, and wrong where each partition is a full snapshot."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Relation, Scope, Write
from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.lineage import trace_columns, written_sources
from counterfoil.sql.logic.loads import empties_table, writes_to
from counterfoil.sql.logic.syntax import conditions, label, nodes_of, references
from counterfoil.sql.logic.wording import finding, listed

_SCAN_COSTS = ("hive", "spark", "trino", "bigquery")


def missing_partition_filter(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    severity: Severity = "risk" if bound.script.dialect in _SCAN_COSTS else "note"
    for statement in bound.statements:
        for scope in statement.scopes:
            for relation in scope.relations if isinstance(scope.node, exp.Select) else ():
                partitions = [field.name for field in relation.fields if field.column and field.column.partition]
                if relation.table and partitions and not _is_narrowed(bound, statement, scope, relation, partitions):
                    if _rewrites_every_partition(bound, statement, relation, partitions):
                        continue
                    if _sums_up_history(bound, scope, relation, partitions):
                        continue
                    message = f"nothing filters {label(relation)} by {listed(partitions)}, so every partition is read"
                    suggestion = f"if only some are meant, add a condition on {partitions[0]}; if all are, keep it"
                    yield finding(bound, "missing_partition_filter", severity, relation.node, message, suggestion)


def _is_narrowed(bound: Bound, statement: BoundStatement, scope: Scope, relation: Relation, names: list[str]) -> bool:
    """Whether a condition narrows it, either here or in an outer query from which the engine pushes that down."""
    if relation.node.args.get("partition") or _asks_for_partitions(bound, scope, names):
        return True
    lineage = trace_columns(bound)
    for user in statement.scopes:
        tested = [found for condition in conditions(user) for found in references(bound, condition)]
        tested += [side for joined in user.relations for pair in joined.using for side in pair]
        if any(source.relation is relation and source.column in names for r in tested for source in lineage.of(r)):
            return True
    return False


def _rewrites_every_partition(bound: Bound, statement: BoundStatement, relation: Relation, names: list[str]) -> bool:
    """A load that replaces all of its target, and carries each partition's value into it, has to read them all."""
    lineage = trace_columns(bound)
    return any(
        source.relation is relation and source.column in names
        for write in statement.writes
        for assignment in write.assignments
        if (write.overwrite and assignment.column.partition) or _is_emptied(bound, write)
        for source in written_sources(lineage, assignment.value, write.source)
    )


def _is_emptied(bound: Bound, write: Write) -> bool:
    table = write.target.table
    return table is not None and any(map(empties_table, writes_to(bound, table)))


def _sums_up_history(bound: Bound, scope: Scope, relation: Relation, names: list[str]) -> bool:
    """Whoever asks for each group's first or last day, as with MIN(dt), means to look at every day."""
    ends = (each for each in scope.aggregates if isinstance(each, exp.Min | exp.Max))
    return any(found.relation is relation and found.field.name in names for e in ends for found in references(bound, e))


def _asks_for_partitions(bound: Bound, scope: Scope, names: list[str]) -> bool:
    """Whether the query only asks which partitions exist, as `SELECT MAX(dt) FROM t` does."""
    used = [found.field.name for column in nodes_of(scope, exp.Column) if (found := bound.reference(column))]
    return bool(used) and set(used) <= set(names) and not any(field.expression is None for field in scope.outputs)
