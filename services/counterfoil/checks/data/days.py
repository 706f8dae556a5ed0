"""The columns by which a script picks its day's rows, and the day to rehearse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

from sqlglot import exp

from counterfoil.checks.data.workspace import Workspace
from counterfoil.sql.binding.model import Reference, Scope
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.logic.conventions import holds_days
from counterfoil.sql.logic.syntax import bare, conditions, conjuncts, ordering, references
from counterfoil.sql.probes import DayFormat, bounded_count
from counterfoil.sql.rehearsal.load import Load
from counterfoil.sql.tables import Table

DAY = timedelta(days=1)
_EPOCH = date(1970, 1, 1)
_LAGGING = timedelta(days=7)
"""An input that ends more than this before the others is taken to be sparse, not late."""


@dataclass(frozen=True, slots=True)
class _EpochFormat(DayFormat):
    """Units since 1970. Its days are those of UTC, which is near enough to choose a day by, but not to cut one."""

    units_in_a_day: int = 86_400

    @classmethod
    def of(cls, value: object) -> Self | None:
        """From 2001 to 2033 such a number starts with 1, so it is never a date with its hour."""
        if isinstance(value, int) and re.fullmatch(r"1\d{9}(\d{3}){0,3}", str(value)):
            return cls(units_in_a_day=86_400 * 10 ** (len(str(value)) - 10))
        return None

    def read(self, value: object) -> date | None:
        return _EPOCH + value // self.units_in_a_day * DAY if isinstance(value, int) and value > 0 else None

    def literal(self, day: date, dialect: Dialect) -> str:
        return str((day - _EPOCH).days * self.units_in_a_day)


@dataclass(frozen=True, slots=True)
class DayColumn:
    name: str
    format: DayFormat
    latest: date | None
    follows_bizdate: bool
    """Whether the script fills it from the bizdate or from its window, so that `latest` was the last day loaded."""
    is_loaded_by_day: bool
    """Whether the table is a series of days, as opposed to the present state of things that each have a date."""


@dataclass(frozen=True, slots=True)
class DayFilter:
    """A condition that compares one stored column with a value that follows the bizdate."""

    scope: Scope
    test: exp.Expr
    reference: Reference
    stored_in: Table
    column: str
    is_source: bool
    has_start: bool
    """Whether it leaves out earlier days, as `=` and `>=` do and `<` does not."""

    @property
    def table(self) -> str:
        return self.stored_in.qualified_name


def day_filters(load: Load) -> Iterator[DayFilter]:
    for statement in load.bound.statements:
        for scope in statement.scopes:
            for test in (part for each in conditions(scope) for part in _comparisons(each)):
                columns = {load.bound.reference(column) for column in test.find_all(exp.Column)}
                reference = columns.pop() if len(columns) == 1 else None
                if reference is None or test.find(exp.Query) or not load.depends_on_day(test):
                    continue
                stored = stored_column(reference)
                if stored.relation and stored.relation.table and stored.field.column:
                    compared = ordering(test)
                    has_start = compared is None or not compared[0].find(exp.Column)
                    table, is_source = stored.relation.table, load.is_source(stored.relation)
                    yield DayFilter(scope, test, reference, table, stored.field.column.name, is_source, has_start)


def stored_column(reference: Reference) -> Reference:
    """The column that a name passes on, through any number of subqueries."""
    while reference.field.source:
        reference = reference.field.source
    return reference


def _comparisons(test: exp.Expr) -> Iterator[exp.Expr]:
    test = bare(test)
    if isinstance(test, exp.Or | exp.And):
        for part in conjuncts(test, type(test)):
            yield from _comparisons(part)
    else:
        yield test


def stored_format(workspace: Workspace, load: Load, table: str, column: str) -> DayFormat | None:
    return DayFormat.of(_any_value(workspace, load, table, column))


def _any_value(workspace: Workspace, load: Load, table: str, column: str) -> object:
    name = load.name(column)
    found = workspace.session.fetch(f"SELECT {name} FROM {table} AS t WHERE {name} IS NOT NULL LIMIT 1")
    return found[0][0] if found else None


def latest_day(
    workspace: Workspace, load: Load, table: str, column: str, stored: DayFormat, *, before: date
) -> date | None:
    name = load.name(column)
    is_earlier = f"{name} < {stored.literal(before, load.dialect)}"
    greatest = "maxOrNull" if load.dialect == "clickhouse" else "MAX"  # Of no rows, its MAX is a day in 1970.
    (value,) = workspace.row(f"SELECT {greatest}({name}) FROM {table} AS t WHERE {is_earlier}")
    return stored.read(value)


def choose_day(workspace: Workspace, load: Load, today: date) -> date:
    """Yesterday, or else the latest day that all the inputs hold."""
    days = []
    for table, column, stored in _dated_inputs(workspace, load):
        if _holds(workspace, load, table, column, stored, today - DAY):
            days.append(today - DAY)
        elif latest := latest_day(workspace, load, table, column, stored, before=today):
            days.append(latest)
    return min((day for day in days if max(days) - day <= _LAGGING), default=today - DAY)


def inputs_hold(workspace: Workspace, load: Load, day: date) -> bool:
    return all(_holds(workspace, load, *each, day) for each in _dated_inputs(workspace, load))


def _dated_inputs(workspace: Workspace, load: Load) -> Iterator[tuple[str, str, DayFormat]]:
    inputs = [each for each in day_filters(load) if each.is_source]
    windows = [each for each in inputs if each.has_start] or inputs
    columns = [(each.stored_in, each.column) for each in windows] or list(_compared_days(load))
    for table, column in dict.fromkeys((load.rows_of(table), column) for table, column in columns):
        value = _any_value(workspace, load, table, column)
        if stored := _EpochFormat.of(value) or DayFormat.of(value):
            yield table, column, stored


def _compared_days(load: Load) -> Iterator[tuple[Table, str]]:
    """The columns of days in any condition, for a script that passes its bizdate on through a CTE or a subquery."""
    scopes = (scope for statement in load.bound.statements for scope in statement.scopes if load.uses_bizdate)
    for test in (test for scope in scopes for test in conditions(scope)):
        for stored in map(stored_column, references(load.bound, test)):
            table, column = stored.relation and stored.relation.table, stored.field.column
            if table and column and load.is_source(stored.relation) and holds_days(column, load.dialect):
                yield table, column.name


def _holds(workspace: Workspace, load: Load, table: str, column: str, stored: DayFormat, day: date) -> bool:
    is_of_day = stored.between(load.name(column), day, day, load.dialect)
    return bool(workspace.count(bounded_count(f"{table} AS t", 1, is_of_day)))
