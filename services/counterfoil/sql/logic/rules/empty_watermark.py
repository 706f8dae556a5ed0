"""A load that takes what is newer than its target's newest row, and so takes nothing while the target has none."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Scope
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import is_target, lasting_writes, writes_to
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import ARITHMETIC, bare, conditions, ordering
from counterfoil.sql.logic.wording import finding, quoted
from counterfoil.sql.tables import Table

_KEEPS_NULL = (*ARITHMETIC, exp.Cast, exp.Date, exp.DateAdd, exp.DateSub, exp.TsOrDsAdd, exp.TsOrDsToDate)
_TRUNCATES = (exp.DateTrunc, exp.TimestampTrunc, exp.TimeToStr)


def empty_watermark(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    if not lasting_writes(bound):
        return
    for scope in derivation.blocks:
        if not isinstance(scope.node, exp.Select) or any(is_target(bound, each.table) for each in scope.relations):
            continue
        for test in conditions(scope):
            watermark = compared[0] if (compared := ordering(test)) else None
            if watermark and (table := _newest_of(bound, scope, watermark)) and _is_only_way_in(bound, table, test):
                message = (
                    f"{quoted(bound, watermark)} is NULL while it finds no row in {table.name}, "
                    "so the load takes nothing, and then takes nothing on every later run"
                )
                suggestion = "give the watermark a starting value with COALESCE"
                found = finding(bound, "empty_watermark", "risk", watermark, message, suggestion, test)
                yield Repair(found, test, exp.true(), "with a starting value")


def _newest_of(bound: Bound, scope: Scope, node: exp.Expr) -> Table | None:
    """The target whose MAX the expression is, unless something stands in for NULL."""
    is_maximum = False
    while True:
        node = bare(node)
        if isinstance(node, exp.Query) and (inner := bound.scope_of(node)) and len(inner.outputs) == 1:
            scope, following = inner, inner.outputs[0].expression
        elif isinstance(node, exp.Max):
            is_maximum, following = not scope.group_by, node.this
        elif isinstance(node, (*_KEEPS_NULL, *_TRUNCATES)):
            following = node.this
        elif (reference := bound.reference(node)) and (relation := reference.relation):
            if relation.table:
                return relation.table if is_maximum and is_target(bound, relation.table) else None
            scope, following = relation.scope or scope, reference.field.expression
        else:
            return None
        if following is None:
            return None
        node = following


def _is_only_way_in(bound: Bound, table: Table, test: exp.Expr) -> bool:
    """Another INSERT or another operand of a UNION may bring the first row."""
    inserts = [write for write in writes_to(bound, table) if write.kind == "insert"]
    return len(inserts) == 1 and not test.find_ancestor(exp.Union, exp.Not, exp.Delete)
