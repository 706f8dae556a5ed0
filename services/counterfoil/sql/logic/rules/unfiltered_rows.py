"""A table that is read whole, although its definition says that some of its rows must be left out."""

import re
from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Relation, Scope
from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.logic.conventions import snapshot_column
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import is_target, lasting_writes, reads
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import label
from counterfoil.sql.logic.wording import finding, row_sources, written
from counterfoil.sql.tables import Column, Table

_SAYS_TO_EXCLUDE = re.compile(
    r"soft.?delet|logical(ly)?.delet|\bexclude|\bignore|leave (it |them )?out|filter (it |them )?out|(never|not) count"
    r"|\btest (account|user|customer|order|row|record|data)|逻辑删除|软删除|排除|测试(账|用户|数据|订单)",
    re.I,
)
_FLAG = re.compile(r"^is_|delet|test|void|remov|flag|internal|dummy|demo", re.I)


def unfiltered_rows(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    if not lasting_writes(bound):
        return
    for scope, relation, table in reads(bound):
        if is_target(bound, table) or not isinstance(scope.node, (exp.Select, exp.Merge)):
            continue
        for column in table.columns:
            is_marked = _FLAG.search(column.name) and _SAYS_TO_EXCLUDE.search(column.comment)
            if is_marked and _supplies_rows(derivation, scope, relation) and not _is_used(bound, table, column):
                yield _excluded_rows(bound, scope, relation, column)
        day = snapshot_column(table)
        if day and not (day.partition or _is_used(bound, table, day)) and _keeps_repeats(bound, scope):
            yield _every_snapshot(bound, scope, relation, day)


def _every_snapshot(bound: Bound, scope: Scope, relation: Relation, day: Column) -> Repair:
    message = f"{label(relation)} holds a whole copy for each {day.name}, and nothing picks one, so its rows repeat"
    suggestion = f"add a condition on {day.name} that picks the copy of the day that is meant"
    found = finding(bound, "every_snapshot", "risk", relation.node, message, suggestion, *row_sources(scope))
    name, table = exp.column(day.name), _without_alias(relation)
    newest = _filtered(relation, name.eq(exp.select(exp.Max(this=name.copy())).from_(table.copy()).subquery()))
    same = [exp.column(f.name).eq(exp.column(f.name, "newer")) for f in relation.fields if f.column is not day]
    older = exp.select("1").from_(table.copy()).where(name < exp.column(day.name, "newer"), *same)
    copied = exp.select("*").from_(exp.alias_(table, "newer", table=True)).where(exp.Exists(this=older))
    return Repair(found, relation.node, newest, "with only the newest copy", row_hint=copied.subquery(relation.name))


def _excluded_rows(bound: Bound, scope: Scope, relation: Relation, column: Column) -> Repair:
    name, kind = exp.column(column.name), declared_type(column.type, bound.script.dialect).kind
    test = name.is_(exp.null()) if kind in ("date", "timestamp") else name.not_() if kind == "boolean" else name.eq(0)
    message = f'nothing filters {label(relation)} by {column.name}, whose comment says "{column.comment[:100]}"'
    suggestion = f"add a condition such as {written(bound, test)}, or confirm that those rows are meant to count"
    found = finding(bound, "excluded_rows_kept", "risk", relation.node, message, suggestion, *row_sources(scope))
    return Repair(found, relation.node, _filtered(relation, test), f"with {written(bound, test)}")


def _filtered(relation: Relation, test: exp.Expr) -> exp.Expr:
    return exp.select("*").from_(_without_alias(relation)).where(test.copy()).subquery(relation.name)


def _without_alias(relation: Relation) -> exp.Expr:
    table = relation.node.copy()
    table.set("alias", None)
    return table


def _is_used(bound: Bound, table: Table, column: Column) -> bool:
    """Whether the script names the column anywhere, or passes it on to a target with a star."""
    fields = [reference.field for reference in bound.references.values()]
    fields += [each.value for _, write in lasting_writes(bound) for each in write.assignments]
    fields += [side.field for _, relation, _ in reads(bound) for pair in relation.using for side in pair]
    is_in_star = any(scope.branches for statement in bound.statements for scope in statement.scopes)
    is_named = re.search(rf"\b{re.escape(column.name)}\b", bound.script.sql, re.I)
    return any(field.origin.column is column for field in fields) or bool(is_in_star and is_named)


def _supplies_rows(derivation: Derivation, scope: Scope, relation: Relation) -> bool:
    """A deleted product may still lend its name to a sale, so a table that is only looked up does not count."""
    block = derivation.blocks.get(scope)
    if block is None or relation not in block.placed or scope.node.find_ancestor(exp.Delete):
        return False
    is_measured = any(relation in block.relations_used(call) for call in scope.aggregates)
    is_finest = block.follows(block.filtered | block.same_call | block.placed[relation].row) & block.row
    return is_measured or bool(is_finest) or relation is scope.relations[0]


def _keeps_repeats(bound: Bound, scope: Scope) -> bool:
    """Whether each copy of a row reaches the result, or a sum or a count in it."""
    node = scope.node
    if node.find_ancestor(exp.Exists, exp.In) or node.args.get("distinct") or scope.windows or node.args.get("limit"):
        return False
    adds_up = (call for call in scope.aggregates if isinstance(call, (exp.Sum, exp.Count)))
    if scope.is_grouped:
        return any(not call.find(exp.Distinct) for call in adds_up)
    scopes = (each for statement in bound.statements for each in statement.scopes)
    users = [each for each in scopes if any(relation.scope is scope for relation in each.relations)]
    return all(_keeps_repeats(bound, user) for user in users) if users else isinstance(node.parent, exp.Insert)
