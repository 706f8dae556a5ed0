"""Aggregates and window functions stand only where rows have already been gathered."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.aggregates import WINDOW_ONLY, bare_call, enclosing_aggregate, whole_call, window_of
from counterfoil.sql.binding.model import Bound, BoundStatement, Scope
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.structure.places import clause_of, shown

_BEFORE_GROUPING = {"where": "WHERE", "prewhere": "PREWHERE", "joins": "a join condition", "group": "GROUP BY"}
_NEED_ORDER = {
    "spark": (exp.RowNumber, exp.Rank, exp.DenseRank, exp.PercentRank, exp.CumeDist, exp.Ntile, exp.Lag, exp.Lead),
    "tsql": WINDOW_ONLY,
    "snowflake": (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile, exp.Lag, exp.Lead),
    "oracle": (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile, exp.Lag, exp.Lead),
    "bigquery": (exp.Rank, exp.DenseRank, exp.Ntile, exp.Lag, exp.Lead),
}
_NO_DISTINCT_WINDOWS = ("postgres", "mysql", "spark", "sqlite", "tsql", "trino")


def misplaced_aggregates(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes:
        for call in scope.aggregates:
            if place := _forbidden_place(bound, call, scope):
                advice = "; filter groups with HAVING" if place == "WHERE" else "; compute it in a subquery"
                yield NodeFault("misplaced_aggregate", call, f"{shown(bound, call)} cannot be in {place}{advice}")
            elif _is_nested(bound, call, scope):
                message = f"{shown(bound, call)} is inside another aggregate; compute it in a subquery first"
                yield NodeFault("misplaced_aggregate", call, message)


def misplaced_windows(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes:
        for window in scope.windows:
            place = _forbidden_place(bound, window, scope) or ("HAVING" if clause_of(window, scope) == "having" else "")
            if not place and enclosing_aggregate(window):
                place = "an aggregate"
            if not place and _is_in_window(bound, window):
                place = "another window function"
            if place:
                message = f"a window function cannot be in {place}; compute it in a subquery first"
                yield NodeFault("misplaced_window", window, message)


def faulty_windows(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    for scope in statement.scopes:
        for node in scope.nodes:
            if isinstance(node, WINDOW_ONLY) and not window_of(node) and whole_call(node) is node:
                yield NodeFault("faulty_window", node, f"{shown(bound, node)} needs an OVER clause")
        defined = {window.name.casefold() for window in scope.node.args.get("windows") or ()}
        for window in scope.windows:
            call = bare_call(window.this)
            if window.alias and window.alias.casefold() not in defined and not scope.parent:
                yield NodeFault("faulty_window", window, f'there is no window "{window.alias}"; define it with WINDOW')
            elif isinstance(call, _NEED_ORDER.get(dialect, ())) and not window.alias and not window.args.get("order"):
                yield NodeFault("faulty_window", window, f"{shown(bound, call)} needs ORDER BY in its OVER clause")
            elif _runs_backwards(window.args.get("spec")):
                yield NodeFault("faulty_window", window, "the frame starts after it ends; swap its two ends")
            elif isinstance(call.this, exp.Distinct) and _refuses_distinct(bound, call):
                yield NodeFault("faulty_window", window, "a window function cannot take DISTINCT; group in a subquery")


def _runs_backwards(frame: exp.Expr | None) -> bool:
    ends = [f"{frame.text(key)} {frame.text(f'{key}_side')}".upper() for key in ("start", "end")] if frame else []
    return ends[:1] == ["UNBOUNDED FOLLOWING"] or ends[1:] == ["UNBOUNDED PRECEDING"]


def _refuses_distinct(bound: Bound, call: exp.Expr) -> bool:
    return bound.script.dialect in _NO_DISTINCT_WINDOWS and not isinstance(call, exp.Min | exp.Max)


def _forbidden_place(bound: Bound, node: exp.Expr, scope: Scope) -> str:
    clause = clause_of(node, scope)
    if isinstance(scope.node, exp.Update) and clause == "expressions":
        return "" if bound.script.dialect in ("sqlite", "snowflake") else "SET"
    if clause == "expressions" and _is_in_key(node, set(map(id, scope.group_by))):
        return "GROUP BY"
    # An aggregate in a subquery may belong to an outer query, whose clause is then the one that counts.
    return _BEFORE_GROUPING.get(clause, "")


def _is_in_key(node: exp.Expr | None, keys: set[int]) -> bool:
    while node is not None and id(node) not in keys:
        node = node.parent
    return node is not None


def _is_nested(bound: Bound, call: exp.Expr, scope: Scope) -> bool:
    # Oracle aggregates the groups themselves that way.
    if bound.script.dialect == "oracle" or isinstance(call, exp.Grouping | exp.GroupingId):
        return False
    outer = enclosing_aggregate(call)
    # The parser spells some functions as one aggregate around another, and those have no place in the text.
    return outer is not None and any(outer is each for each in scope.aggregates) and _is_written(call)


def _is_written(call: exp.Expr) -> bool:
    return call.meta_get("start") is not None or isinstance(call, exp.GroupConcat)


def _is_in_window(bound: Bound, window: exp.Window) -> bool:
    return bound.script.dialect in ("postgres", "mysql", "sqlite", "duckdb", "tsql", "trino") and isinstance(
        window.find_ancestor(exp.Window, exp.Select), exp.Window
    )
