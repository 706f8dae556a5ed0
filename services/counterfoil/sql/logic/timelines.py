"""The targets that gather rows from day to day, and how to tell a row of theirs again after a later run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, SetColumn, Write
from counterfoil.sql.logic.conventions import (
    holds_days,
    is_named_as_partition,
    is_stamp,
    keeps_no_history,
    snapshot_column,
)
from counterfoil.sql.logic.keys.history import END, is_history
from counterfoil.sql.logic.lineage import SourceColumn, trace_columns, written_sources
from counterfoil.sql.logic.loads import (
    constant_day,
    feeds_another,
    is_purge,
    is_target,
    lasting_writes,
    reads,
    writes_to,
)
from counterfoil.sql.logic.syntax import bare, conditions, conjuncts
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.clock import reads_clock

_DEADLINE = re.compile(r"expir|(^|_)(due|until|deadline)", re.I)
_ALL_TIME = re.compile(r"life_?time|cumul|to_date|all_?time|running|ltv|(^|_)td$|累计", re.I)


@dataclass(frozen=True, slots=True)
class Timeline:
    """A target from which a run removes rows, although the rows of other days are meant to stay."""

    table: Table
    removal: Write
    identity: tuple[str, ...]
    """A row is still there while a row with the same values in these columns is."""
    is_daily: bool
    """The table has rows for each day. Otherwise it may be meant to hold a window, unless that is a single day."""
    allows_backfill: bool
    """A run for an earlier day should leave the later days alone. A whole rebuild rightly does not."""
    recurring: tuple[Write, tuple[str, ...]] | None = None
    """A loss shows only if this INSERT gives both days a row with the same values in these columns."""


@dataclass(frozen=True, slots=True)
class Total:
    """A sum or a count that a later run may write again for the same group."""

    table: Table
    insert: Write
    identity: tuple[str, ...]
    measure: str


def timelines(bound: Bound) -> Iterator[Timeline]:
    for table, insert in _inserts(bound):
        removals = [w for w in writes_to(bound, table) if _removes_rows(w) and not is_purge(bound, w.node)]
        is_read = any(other.qualified_name == table.qualified_name for _, _, other in reads(bound))
        windows = [(write, days) for write in removals if (days := _days_deleted(bound, write))]
        if windows:
            # A load that builds on its own earlier days must clear the later ones when it goes back.
            yield Timeline(table, *windows[0], is_daily=True, allows_backfill=not (is_read or is_history(table)))
        elif removals and not (keeps_no_history(table) or is_history(table) or feeds_another(bound, table)):
            yield from _rebuilt(bound, table, insert, removals[0])
        elif not removals and not (keeps_no_history(table) or is_history(table)):
            yield from _moved_by_update(bound, table, insert)


def totals(bound: Bound) -> Iterator[Total]:
    for table, insert in _inserts(bound):
        measures = [each.column.name for each in insert.assignments if _adds_up(each.value.origin.expression)]
        is_replaced = any(w.kind == "update" or _removes_rows(w) or _replaces(w) for w in writes_to(bound, table))
        if not (measures and is_replaced) or reads_only_snapshots(bound):
            continue
        plain = [each for each in insert.assignments if _is_plain(each)]
        key = next((key for key in table.keys if {each.column.name for each in plain} >= set(key)), None)
        groups = [each for each in plain if (each.column.name in key if key else not is_stamp(each.column))]
        days = [each for each in groups if holds_days(each.column, bound.script.dialect)]
        is_for_all_time = any(map(_ALL_TIME.search, (table.name, *measures)))
        if (days or is_for_all_time) and not any(_is_taken_whole(bound, insert, each) for each in days):
            yield Total(table, insert, tuple(each.column.name for each in groups), measures[0])


def _inserts(bound: Bound) -> list[tuple[Table, Write]]:
    """The first INSERT into each trusted table, or else the CREATE TABLE AS that rebuilds it."""
    writes = lasting_writes(bound)
    inserts = [(table, write) for table, write in writes if write.kind == "insert"]
    rebuilds = [
        (table, write) for table, write in writes if write.kind == "create" and not write.node.args.get("exists")
    ]
    found: dict[str, tuple[Table, Write]] = {}
    for table, write in (*inserts, *rebuilds):
        if write.assignments and (trusted := bound.catalog.find([*table.namespace, table.name])):
            found.setdefault(table.qualified_name, (trusted, write))
    return list(found.values())


def _removes_rows(write: Write) -> bool:
    return write.kind in ("delete", "truncate", "create") or write.overwrite or _replaces_where(write)


def _replaces_where(write: Write) -> bool:
    return isinstance(write.node, exp.Insert) and bool(write.node.args.get("where"))


def _replaces(write: Write) -> bool:
    return write.node.text("alternative").upper() == "REPLACE"


def _days_deleted(bound: Bound, write: Write) -> tuple[str, ...]:
    """The target's date columns by which a DELETE, or Delta's REPLACE WHERE, chooses its rows."""
    if not (isinstance(write.node, exp.Delete) or _replaces_where(write)):
        return ()
    names = []
    for test in conjuncts(write.node.args.get("where")):
        has_day = any(constant_day(bound, side) for side in test.iter_expressions())
        for reference in filter(None, map(bound.reference, test.find_all(exp.Column))):
            column = reference.field.column if reference.relation is write.target else None
            is_day = column and (has_day or holds_days(column, bound.script.dialect))
            if column and is_day and not (END.search(column.name) or _DEADLINE.search(column.name)):
                names.append(column.name)
    return tuple(dict.fromkeys(names))


def _rebuilt(bound: Bound, table: Table, insert: Write, removal: Write) -> Iterator[Timeline]:
    """A table that is cleared without regard to days keeps a history only if its definition or its load says so."""
    lines = (_by_day(bound, table, insert, removal, each) for each in insert.assignments)
    if found := sorted(filter(None, lines), key=lambda line: not line.is_daily):
        yield found[0]
    elif takes_latest_versions(insert) and _takes_one_day(bound) and not reads_only_snapshots(bound):
        # One day's changes are no ground to drop the entities that did not change.
        plain = tuple(each.column.name for each in insert.assignments if _is_plain(each))
        identity = table.keys[0] if table.keys and set(table.keys[0]) <= set(plain) else plain
        yield Timeline(table, removal, identity, is_daily=False, allows_backfill=False)


def _moved_by_update(bound: Bound, table: Table, insert: Write) -> Iterator[Timeline]:
    """An update that sets the day in a row's key can turn an earlier day's row into a later day's."""
    key = table.primary_key or next(iter(table.keys), ())
    for write in writes_to(bound, table):
        keyed = (each.column for each in write.assignments if each.column.name in key and not is_stamp(each.column))
        days = {column.name for column in keyed if holds_days(column, bound.script.dialect)}
        if write.kind == "update" and days:
            entity = tuple(each.column.name for each in insert.assignments if each.column.name in set(key) - days)
            yield Timeline(table, write, key, is_daily=True, allows_backfill=False, recurring=(insert, entity))
            return


def _by_day(bound: Bound, table: Table, insert: Write, removal: Write, day: SetColumn) -> Timeline | None:
    """The table's timeline, if this column says which day a row is for."""
    column, is_constant = day.column, _is_run_day(bound, day)
    is_keyed = column.partition or any(column.name in key for key in table.keys)
    is_day = holds_days(column, bound.script.dialect) and _is_plain(day) and not (is_constant and is_stamp(column))
    if not is_day and not (is_constant and is_keyed):
        return None
    window = _sources_of_the_window(bound, bound.statements)
    sources = written_sources(trace_columns(bound), day.value, insert.source)
    follows_run = is_constant or bool(window & sources)
    is_of_event = follows_run or bool({each.relation for each in window} & {each.relation for each in sources})
    if not is_of_event or (reads_only_snapshots(bound) and not (follows_run and is_keyed)):
        return None
    is_summary = not is_constant and any(_adds_up(each.value.origin.expression) for each in insert.assignments)
    is_slice = is_constant and (_takes_one_day(bound) or is_named_as_partition(column))
    if is_keyed or (not table.keys and (is_slice or is_summary)):
        return Timeline(table, removal, (column.name,), is_daily=True, allows_backfill=False)
    if not follows_run or (is_constant and not table.keys):
        return None
    identity = table.keys[0] if is_constant else (column.name,)
    return Timeline(table, removal, identity, is_daily=False, allows_backfill=False)


def takes_latest_versions(insert: Write) -> bool:
    query = insert.node.root()
    picks = query.find(exp.RowNumber, exp.ArgMax) or any(each.args.get("on") for each in query.find_all(exp.Distinct))
    return bool(picks) and not query.find(exp.Sum, exp.Count, exp.Avg)


@lru_cache(maxsize=2)
def _takes_one_day(bound: Bound) -> bool:
    """Whether the fixed days in the script's conditions all lie within one day."""
    tests = (test for statement in bound.statements for scope in statement.scopes for test in conditions(scope))
    days = [day for test in tests for side in test.iter_expressions() if (day := constant_day(bound, side))]
    return bool(days) and max(days) - min(days) <= timedelta(days=1)


def _sources_of_the_window(bound: Bound, statements: list[BoundStatement]) -> set[SourceColumn]:
    """The stored columns that are compared with a fixed day."""
    lineage = trace_columns(bound)
    tests = (test for statement in statements for scope in statement.scopes for test in conditions(scope))
    dated = (test for test in tests if any(constant_day(bound, side) for side in test.iter_expressions()))
    return {source for test in dated for source in lineage.of_expression(test)}


@lru_cache(maxsize=2)
def reads_only_snapshots(bound: Bound) -> bool:
    """What is missing from a day's whole copy is gone, so a load that follows the copies rightly drops it too."""
    sources = [
        source
        for source in _sources_of_the_window(bound, bound.statements)
        if not is_target(bound, source.relation.table)
    ]
    days = [source.relation.table and snapshot_column(source.relation.table) for source in sources]
    return bool(days) and all(day and day.name == source.column for day, source in zip(days, sources, strict=True))


def _is_taken_whole(bound: Bound, insert: Write, day: SetColumn) -> bool:
    """Whether the group's day is what the INSERT chooses rows by, so that a run takes all of a group or none."""
    value = day.value.origin.expression
    while isinstance(value, (exp.Cast, exp.Date, exp.TsOrDsToDate)):
        value = value.this
    is_stored_day = day.value.origin.column is not None or isinstance(value, exp.Column)
    statement = next(each for each in bound.statements if insert in each.writes)
    window = _sources_of_the_window(bound, [statement])
    own = written_sources(trace_columns(bound), day.value, insert.source)
    return _is_run_day(bound, day) or (is_stored_day and bool(window) and window <= own)


def _is_run_day(bound: Bound, assignment: SetColumn) -> bool:
    value = assignment.value.origin.expression
    return value is not None and (day := constant_day(bound, value)) is not None and day.date() == bound.script.bizdate


def _is_plain(assignment: SetColumn) -> bool:
    """Whether the value belongs to the row or its group, and is neither measured nor read from the clock."""
    value = assignment.value.origin.expression
    return value is None or not any(isinstance(n, (exp.AggFunc, exp.Window)) or reads_clock(n) for n in value.walk())


def _adds_up(value: exp.Expr | None) -> bool:
    """Whether the value for two sets of rows is the sum of the values for each, apart from rounding."""
    while value is not None:
        value = bare(value)
        if isinstance(value, (exp.Sum, exp.Count, exp.CountIf)):
            return not isinstance(value.this, exp.Distinct)
        is_scaled = isinstance(value, (exp.Mul, exp.Div)) and value.expression.is_number
        value = value.this if is_scaled or isinstance(value, (exp.Cast, exp.Round, exp.Coalesce, exp.Filter)) else None
    return False
