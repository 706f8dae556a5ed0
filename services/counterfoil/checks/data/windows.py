"""The filters that pick a day's rows: whether they fit how days are stored, and which late rows they would miss."""

import re
from collections import defaultdict
from datetime import date

from sqlglot import exp

from counterfoil.checks.data.context import Context
from counterfoil.checks.data.days import DAY, DayFilter, day_filters, latest_day, stored_format
from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.logic.conventions import holds_days, is_named_as_partition, snapshot_column
from counterfoil.sql.logic.syntax import conditions
from counterfoil.sql.probes import DayFormat, bounded_count, count_where
from counterfoil.sql.rehearsal.load import reads_variable
from counterfoil.sql.rehearsal.quoting import as_written
from counterfoil.sql.tables import Column
from counterfoil.wording import counted

_ARRIVAL = re.compile(r"load|ingest|insert|sync|arriv|receiv|import|landed|etl", re.IGNORECASE)
_LONGEST_WINDOW = 31


def judge_windows(context: Context) -> None:
    groups: dict[tuple[object, str], list[DayFilter]] = defaultdict(list)
    for each in day_filters(context.load):
        if (
            each.is_source
            and not reads_variable(each.test)
            and any(each.test is test for test in conditions(each.scope))
        ):
            groups[each.reference.relation, each.column].append(each)
    for filters in groups.values():
        with context.findings.measuring(f"the days in {filters[0].table}"):
            _Window(context, filters).judge()


class _Window:
    """All the conditions that one query puts on one column of days."""

    def __init__(self, context: Context, filters: list[DayFilter]) -> None:
        self._context = context
        self._filters = filters
        self._first = filters[0]
        self._rows = context.load.rows_of(self._first.stored_in)
        self._column = context.load.name(self._first.column)

    def judge(self) -> None:
        context, first = self._context, self._first
        stored = stored_format(context.workspace, context.load, self._rows, first.column)
        if stored is None or self._is_misspelt(stored) or not any(each.has_start for each in self._filters):
            return
        if not self._has(self._test(context.day)):
            self._judge_empty(stored)
        elif (arrival := self._arrival_column()) and self._is_incremental():
            self._judge_late_rows(stored, arrival)

    def _is_misspelt(self, stored: DayFormat) -> bool:
        """Text compares letter by letter, so a day in another format matches no row, or all of them."""
        load = self._context.load
        for each in self._filters:
            test = load.on_day(each.test, self._context.day)
            if load.bound.type_of(each.test.this).kind != "text" or not isinstance(test.this, exp.Column):
                continue
            for value in test.iter_expressions():
                written = DayFormat.of(value.name) if isinstance(value, exp.Literal) else None
                if written and written.pattern != stored.pattern:
                    message = f"{each.table} stores {each.column} as {stored.shape}, and not as {written.shape}"
                    advice = f"write the day as '${{bizdate:{stored.pattern}}}'"
                    self._context.findings.risk("format_not_found", each.test, message, advice)
                    return True
        return False

    def _judge_empty(self, stored: DayFormat) -> None:
        context, first = self._context, self._first
        latest = latest_day(context.workspace, context.load, self._rows, first.column, stored, before=context.day + DAY)
        shown = as_written(context.load.bound, first.test)
        # A window may lie some days before its bizdate, so the days around the latest are all tried.
        days = [latest + offset * DAY for offset in (0, 1, 2, 7, -1)] if latest else []
        if days and not self._has(" OR ".join(map(self._test, days))):
            message = f"no row of {first.table} passes {shown}, even on a day that it holds"
            advice = "compare the column in the form in which it is stored; for a timestamp, use a range"
            context.findings.risk("format_not_found", first.test, message, advice)
        else:
            message = f"for {context.day}, no row of {first.table} passes {shown}"
            context.findings.note("day_not_found", first.test, message)

    def _judge_late_rows(self, stored: DayFormat, arrival: Column) -> None:
        """It looks at days whose last run is past, and counts the rows that came after that run."""
        context, dialect = self._context, self._context.load.dialect
        (earliest,) = context.workspace.row(
            f"SELECT MIN({self._column}) FROM {self._rows} AS t WHERE {self._test(context.day)}"
        )
        start, arrived = stored.read(earliest), stored_format(context.workspace, context.load, self._rows, arrival.name)
        if start is None or arrived is None or not 0 <= (reach := (context.day - start).days) <= _LONGEST_WINDOW:
            return
        # A run starts some hours after its day has ended, so a row that is stamped that morning may be in time.
        grace = 1 if is_named_as_partition(arrival) else 2
        limit = context.workspace.options.small_table
        is_large = context.workspace.count(bounded_count(f"{self._rows} AS t", limit, self._test(context.day))) >= limit
        days = [start - back * DAY for back in ((4,) if is_large else range(2, 16))]
        late = " OR ".join(
            f"({stored.between(self._column, day, day, dialect)} AND {context.load.name(arrival.name)} >= "
            f"{arrived.literal(day + (reach + grace) * DAY, dialect)})"
            for day in days
        )
        where = stored.between(self._column, days[-1], days[0], dialect)
        rows, missed = context.workspace.counts(
            f"SELECT COUNT(*), {count_where(late)} FROM {self._rows} AS t WHERE {where}"
        )
        if not missed or missed > rows * 0.8:  # If nearly all seem late, the table is loaded whole, or was in one go.
            return
        message = (
            f"{missed:,} of {counted(rows, 'recent row')} of {self._first.table} arrived, by {arrival.name}, after "
            f"the last run that reads their {self._first.column}, so no run would load them"
        )
        if missed > rows * 0.02:
            advice = f"reload enough earlier days, or pick the days to reload by {arrival.name}"
            context.findings.risk("late_rows_missed", self._first.test, message, advice)
        else:
            context.findings.note("late_rows_missed", self._first.test, message)

    def _arrival_column(self) -> Column | None:
        table, dialect = self._first.stored_in, self._context.load.dialect
        dated = [each for each in table.columns if holds_days(each, dialect)]
        arrivals = [each for each in dated if _ARRIVAL.search(each.name) or is_named_as_partition(each)]
        if snapshot_column(table) or any(each.name == self._first.column for each in arrivals):
            return None
        is_ordered = [each for each in arrivals if declared_type(each.type, dialect).is_known]
        return is_ordered[0] if is_ordered and self._context.is_open(table) else None

    def _is_incremental(self) -> bool:
        return any(not target.is_rebuilt for target in self._context.load.targets)

    def _test(self, day: date) -> str:
        load = self._context.load
        tests = (
            exp.Paren(this=load.on_day(each.test, day).copy())
            .transform(lambda node: exp.Var(this=self._column) if isinstance(node, exp.Column) else node)
            .sql(load.dialect, comments=False)
            for each in self._filters
        )
        return f"({' AND '.join(tests)})"

    def _has(self, test: str) -> bool:
        return bool(self._context.workspace.count(bounded_count(f"{self._rows} AS t", 1, test)))
