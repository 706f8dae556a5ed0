"""ORDER BY uses only what is left after DISTINCT or a set operation."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.aggregates import is_aggregate
from counterfoil.sql.binding.model import Bound, BoundStatement, Scope
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.structure.places import Fingerprint, fingerprint, shown

_PICK_ANY_ROW = ("sqlite", "duckdb", "clickhouse")


def order_after_distinct(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    for scope in statement.scopes:
        distinct, order = scope.node.args.get("distinct"), scope.node.args.get("order")
        if not isinstance(distinct, exp.Distinct) or not order or scope.open or dialect in _PICK_ANY_ROW:
            continue
        keys = [ordered.this for ordered in order.expressions]
        if distinct.args.get("on"):
            yield from _order_after_distinct_on(bound, distinct.args["on"].expressions, keys)
            continue
        selected = {fingerprint(bound, output) for output in scope.outputs}
        for key in keys:
            if not _is_selected(bound, key, selected, scope):
                message = f"with DISTINCT, ORDER BY can use only selected values; select {shown(bound, key)} or group"
                # MySQL refuses it, and MariaDB sorts by any one of the merged rows.
                yield NodeFault("order_by", key, message, severity="risk" if dialect == "mysql" else "error")


def postgres_sort_keys(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes if bound.script.dialect == "postgres" else ():
        for clause in filter(None, map(scope.node.args.get, ("order", "group"))):
            for item in clause.expressions:
                key = item.this if isinstance(item, exp.Ordered) else item
                if isinstance(key, exp.Literal | exp.Null) and not key.is_int:
                    message = f"{clause.key.upper()} BY cannot take the constant {shown(bound, key)}; name a column"
                    yield NodeFault("order_by", key, message)
                elif scope.branches and not isinstance(key.unnest(), exp.Column | exp.Literal):
                    message = "after a set operation, ORDER BY takes only output names or positions; use a subquery"
                    yield NodeFault("order_by", key, message)


def _order_after_distinct_on(bound: Bound, on: list[exp.Expr], keys: list[exp.Expr]) -> Iterator[NodeFault]:
    wanted = {fingerprint(bound, key) for key in on}
    pending = set(wanted)
    for key in keys:
        if (found := fingerprint(bound, key)) not in wanted and pending:
            yield NodeFault("order_by", key, "ORDER BY must start with the expressions of DISTINCT ON")
            return
        pending.discard(found)


def _is_selected(bound: Bound, key: exp.Expr, selected: set[Fingerprint], scope: Scope) -> bool:
    if fingerprint(bound, key) in selected or any(not bound.reference(c) for c in key.find_all(exp.Column)):
        return True
    if bound.script.dialect in ("postgres", "tsql"):
        return False
    # Other engines also sort by an expression of selected values.
    for node in key.walk(prune=lambda part: fingerprint(bound, part) in selected):
        reference = bound.reference(node)
        if ((reference and reference.scope is scope) or is_aggregate(node)) and fingerprint(
            bound, node
        ) not in selected:
            return False
    return True
