"""In a query that groups, every column outside an aggregate has one value for each group."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.aggregates import bare_call, is_aggregate, whole_call
from counterfoil.sql.binding.model import Bound, BoundStatement, Reference, Scope
from counterfoil.sql.binding.vocabulary import vocabulary
from counterfoil.sql.findings import Severity
from counterfoil.sql.structure.dependence import determined_columns
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.structure.places import clause_of, fingerprint

# MySQL refuses such a column and MariaDB picks any row's value. SQLite documents which row it picks.
_TOLERANT: dict[str, Severity] = {"mysql": "risk", "sqlite": "note"}
_DATE_CASTS = {exp.Cast, exp.Date}
_AFTER_GROUPING = ("having", "qualify", "order", "distinct", "windows")


def ungrouped_columns(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    severity = _TOLERANT.get(bound.script.dialect, "error")
    for scope in statement.scopes:
        if not isinstance(scope.node, exp.Select) or not _can_be_judged(bound, scope):
            continue
        loose = list(_loose_columns(bound, scope, _evaluated_after_grouping(scope)))
        loose += [(scope.node, output.source) for output in scope.outputs if output.source and not output.expression]
        settled = determined_columns(bound, scope) if loose else set()
        for node, reference in loose:
            if reference in settled or reference.scope is not scope:
                continue
            if bound.script.dialect == "mysql" and clause_of(node, scope) == "having":
                continue
            settled.add(reference)
            name = ".".join(filter(None, (reference.relation.name if reference.relation else "", reference.field.name)))
            message = f"{name} is neither grouped nor aggregated; add it to GROUP BY or put it in an aggregate"
            concerns = "" if severity != "risk" else f"{name} in {scope.node.sql(normalize=True, comments=False)}"
            yield NodeFault("ungrouped_column", node, message, severity=severity, concerns=concerns)


def having_sees_only_outputs(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    """Outside aggregates, MySQL's HAVING reads the select list and the group keys, not the tables."""
    for scope in statement.scopes if bound.script.dialect == "mysql" else ():
        if (having := scope.node.args.get("having")) and not scope.open:
            offered = {output.source for output in scope.outputs}
            for node, reference in _loose_columns(bound, scope, [having]):
                if reference not in offered and node.parent_select is scope.node and not reference.is_merged:
                    message = f'HAVING cannot see "{node.name}"; select it, group by it, or move the test to WHERE'
                    yield NodeFault("ungrouped_column", node, message)


def _can_be_judged(bound: Bound, scope: Scope) -> bool:
    # HAVING alone makes one group of all rows, except where it merely filters.
    one_group = scope.node.args.get("having") and bound.script.dialect in ("postgres", "tsql", "oracle", "trino")
    if not scope.is_grouped and not one_group:
        return False
    if any(clause_of(call, scope) in ("where", "joins") for call in scope.aggregates):
        return False  # That is the fault, and another rule reports it.
    group = scope.node.args.get("group")
    if group and (scope.open or group.args.get("all") or not scope.group_by):
        return False
    if bound.script.dialect == "clickhouse" and _has_shadowing_alias(scope):
        return False
    return not any(isinstance(key, exp.Column) and not bound.reference(key) for key in scope.group_by)


def _has_shadowing_alias(scope: Scope) -> bool:
    names = [node.alias for node in scope.node.find_all(exp.Alias)]
    return any(name in relation.by_name for name in names for relation in scope.relations)


def _evaluated_after_grouping(scope: Scope) -> list[exp.Expr]:
    parts = [output.expression for output in scope.outputs if output.expression]
    for clause in map(scope.node.args.get, _AFTER_GROUPING):
        parts += clause if isinstance(clause, list) else [clause] if clause else []
    return parts


def _loose_columns(bound: Bound, scope: Scope, roots: list[exp.Expr]) -> Iterator[tuple[exp.Expr, Reference]]:
    """The scope's columns that are in no aggregate and no group key."""
    columns = {key for key in scope.group_by if isinstance(key, Reference)}
    computed = [key.unnest() for key in scope.group_by if isinstance(key, exp.Expr)]
    shapes, prints = {type(key) for key in computed}, {fingerprint(bound, key) for key in computed}
    if shapes & _DATE_CASTS:
        shapes |= _DATE_CASTS
    skipped = {id(whole_call(aggregate)) for aggregate in scope.aggregates} | {id(key) for key in scope.group_by}
    pending = roots[::-1]
    while pending:
        node = pending.pop()
        if id(node) in skipped or (type(node) in shapes and fingerprint(bound, node) in prints):
            continue
        if isinstance(node, exp.Column):
            reference = bound.reference(node)
            if reference and reference.relation and reference.scope is scope and reference not in columns:
                yield node, reference
        elif not _may_aggregate(bound, node):
            pending += node.iter_expressions(reverse=True)


def _may_aggregate(bound: Bound, node: exp.Expr) -> bool:
    """A function that we do not know may be an aggregate, and a time window is its own kind of key."""
    call = bare_call(node)
    if isinstance(call, exp.Max | exp.Min) and call.expressions:
        return bound.script.dialect in ("duckdb", "trino")  # The n greatest or least values.
    if not isinstance(call, exp.Anonymous | exp.CombinedAggFunc | exp.ParameterizedAgg) or is_aggregate(call):
        return False
    known = vocabulary(bound.script.dialect)
    signatures = known.functions.get(call.name.lower()) if known else None
    if signatures and bound.script.dialect == "mysql":
        return call.name.lower() == "st_collect"
    return not signatures or any(signature.role != "scalar" for signature in signatures)
