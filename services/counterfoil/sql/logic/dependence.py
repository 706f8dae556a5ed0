"""How a load's run for one day depends on other days, of its inputs and of its own targets."""

from collections.abc import Iterator
from datetime import date

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Reference, Write
from counterfoil.sql.logic.conventions import holds_days, is_stamp, keeps_no_history
from counterfoil.sql.logic.keys.history import CURRENT, END, is_history
from counterfoil.sql.logic.loads import (
    constant_day,
    empties_table,
    feeds_another,
    is_purge,
    is_target,
    lasting_writes,
    reads,
    uses_bizdate,
    writes_to,
)
from counterfoil.sql.logic.syntax import conditions, ordering
from counterfoil.sql.logic.timelines import reads_only_snapshots, takes_latest_versions
from counterfoil.sql.plan import DayDependence, DayOrder
from counterfoil.sql.tables import Column, Table

LONGEST_WINDOW = 366
"""A date that lies further back is taken for a fixed one, which does not move with the bizdate."""


def day_dependence(bound: Bound) -> DayDependence:
    if not (lasting_writes(bound) and uses_bizdate(bound)):
        return DayDependence()
    return DayDependence(_order(bound), _lookback(bound))


def _order(bound: Bound) -> DayOrder:
    tables = list({table.qualified_name: table for table, _ in lasting_writes(bound)}.values())
    if any(_closes_versions(bound, table) for table in tables):
        return "forward"
    if _reads_own_earlier_days(bound):
        return "cumulative"
    # A table that is filled afresh for each day, only to be read on that day, has nothing to keep.
    kept = [table for table in tables if not (feeds_another(bound, table) or keeps_no_history(table))]
    overwritten = [table for table in kept if any(_overwrites_any_day(bound, w) for w in writes_to(bound, table))]
    if any(empties_table(write) for table in kept for write in writes_to(bound, table)):
        return "cumulative" if _reads_any(bound, kept) else "latest"
    if overwritten and reads_only_snapshots(bound):
        return "latest"
    is_a_change_log = any(takes_latest_versions(write) for table in overwritten for write in writes_to(bound, table))
    return "cumulative" if is_a_change_log else "any"


def _closes_versions(bound: Bound, table: Table) -> bool:
    """Whether the load ends the versions that a history table holds, in place or by rebuilding it from itself."""
    if not is_history(table):
        return False
    writes = writes_to(bound, table)
    ends = (each for write in writes if write.kind == "update" for each in write.assignments if _is_an_end(each.column))
    # An upsert that copies a source's own start and end, as of a subscription, closes nothing.
    is_in_place = any(not _is_an_end(each.value.origin.column) for each in ends)
    return is_in_place or (any(map(empties_table, writes)) and _reads_any(bound, [table]))


def _is_an_end(column: Column | None) -> bool:
    return column is not None and bool(END.search(column.name) or CURRENT.search(column.name))


def _reads_own_earlier_days(bound: Bound) -> bool:
    for statement, test in _tests(bound):
        written = [write.target for write in statement.writes]
        own = [each for each in _references(bound, test) if _is_day_of_a_target(bound, each)]
        if any(each.relation not in written for each in own) and _looks_back(bound, test):
            return True
    return False


def _looks_back(bound: Bound, test: exp.Expr) -> bool:
    """As `day = ${bizdate-1}`, `day < ${bizdate}` and `before.day = today.day - 1` do."""
    bizdate = bound.script.bizdate
    if (compared := ordering(test)) and (limit := constant_day(bound, compared[1])):
        return limit.date() <= bizdate
    if days := list(_days_in(bound, test)):
        return not isinstance(test, exp.GT | exp.GTE) and min(days) < bizdate
    return test.find(exp.Sub, exp.DateSub, exp.Interval) is not None


def _overwrites_any_day(bound: Bound, write: Write) -> bool:
    """Whether an update may replace what a later day's run wrote: its rows belong to no day, and nothing guards it."""
    table, dialect = write.target.table, bound.script.dialect
    if write.kind != "update" or table is None:
        return False
    keyed = {name for key in table.keys for name in key}
    if any(holds_days(each, dialect) and not is_stamp(each) for each in table.columns if each.name in keyed):
        return False
    guards = [write.node.args.get("where"), write.node.args.get("condition")]
    return not any(guard and guard.find(exp.GT, exp.GTE, exp.LT, exp.LTE) for guard in guards)


def _lookback(bound: Bound) -> int:
    """How many days before the bizdate its filters on other tables begin."""
    distances = (
        (bound.script.bizdate - day).days
        for _, test in _tests(bound)
        if not any(each.relation and is_target(bound, each.relation.table) for each in _references(bound, test))
        for day in _days_in(bound, test)
    )
    return max((distance for distance in distances if 0 < distance <= LONGEST_WINDOW), default=0)


def _tests(bound: Bound) -> Iterator[tuple[BoundStatement, exp.Expr]]:
    for statement in bound.statements:
        if not is_purge(bound, statement.statement.tree):
            yield from ((statement, test) for scope in statement.scopes for test in conditions(scope))


def _references(bound: Bound, test: exp.Expr) -> list[Reference]:
    """Those of the test itself. A subquery in it has tests of its own."""
    own = (node for node in test.walk(prune=lambda node: isinstance(node, exp.Query)) if isinstance(node, exp.Column))
    return list(filter(None, map(bound.reference, own)))


def _days_in(bound: Bound, test: exp.Expr) -> Iterator[date]:
    return (moment.date() for side in test.iter_expressions() if (moment := constant_day(bound, side)))


def _is_day_of_a_target(bound: Bound, reference: Reference) -> bool:
    table, column = reference.relation.table if reference.relation else None, reference.field.column
    is_kept = table is not None and is_target(bound, table) and not feeds_another(bound, table)
    return is_kept and column is not None and holds_days(column, bound.script.dialect)


def _reads_any(bound: Bound, tables: list[Table]) -> bool:
    names = {table.qualified_name for table in tables}
    return any(table.qualified_name in names for _, _, table in reads(bound))
