"""The rows of the two periods, tallied by segment, and what they allow us to know about noise."""

import re
from calendar import monthrange
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from counterfoil.connectors.analysis.calendar import on_calendar
from counterfoil.connectors.analysis.change.dates import Day
from counterfoil.connectors.analysis.change.noise import Noise, Pair, Tally
from counterfoil.connectors.analysis.table import TIMES, AnalysisTable
from counterfoil.errors import Invalid

FEWEST_DATES = 7
FEWEST_RECORDS = 30
MISSING = "(missing)"
_DAY_OF_MONTH = re.compile(r"(?i)day(_?of_?month)?|dom|日")


@dataclass(frozen=True)
class PeriodChange:
    period: str
    before: str
    after: str
    value: str
    dimensions: Sequence[str]
    per: str | None = None
    counts: bool = False
    """`value` and `per` count cases, such as customers, and are not amounts."""


class Periods:
    def __init__(self, table: AnalysisTable, change: PeriodChange) -> None:
        self._table, self._change = table, change
        self._unit = "data.rowid"
        self.is_rate = change.per is not None
        self.date_column: str | None = None
        self._value, self._per = table.number(change.value), table.number(change.per) if change.per else "1"
        self.left_out = self._mark_periods()
        self._rows = "data JOIN sides ON sides.place = data.rowid"
        self.noise = self._noise()
        self.lengths = self.noise.dates if self.date_column else _month_lengths(change)
        """How many dates each period has, where that is known."""

    def days(self) -> list[Day]:
        """Each date's sums, if the rows are dated."""
        if not self.date_column:
            return []
        sums = f"fsum({self._value}), {f'fsum({self._per})' if self.is_rate else '1'}"
        found = self._table.fetch(
            f"SELECT sides.side, {self._unit}, {sums} FROM {self._rows} GROUP BY 1, 2 ORDER BY 1, 2"
        )
        if self._table.is_time(self.date_column):
            return [Day(str(at.date()), side, at.weekday(), value, per, at) for side, at, value, per in found]
        # Days of the month have no weekday, so the later month is taken to follow the earlier one's last day.
        names, last = (self._change.before, self._change.after), max(at.day for side, at, *_ in found if not side)
        label = f"{self._table.name(self._change.period)} {{}}, {self.date_column} {{}}"
        return [
            Day(label.format(names[side], at.day), side, (at.day + side * last) % 7, value, per, at)
            for side, at, value, per in found
        ]

    def tallies(self, dimensions: Sequence[str], without: Iterable[Day] = ()) -> dict[str, Pair]:
        labels = [f"coalesce({self._table.label(name)}, '{MISSING}')" for name in dimensions]
        segment = " || ' × ' || ".join(labels) or "''"
        units = f"SELECT {segment} s, sides.side, fsum({self._value}) y, fsum({self._per}) n FROM {self._rows}"
        if days := [f"(sides.side = {day.side} AND {self._unit} = TIMESTAMP '{day.at}')" for day in without]:
            units += f" WHERE NOT ({' OR '.join(days)})"
        found: dict[str, list[Tally]] = {}
        for label, side, *sums in self._table.fetch(
            "SELECT s, side, count(*), fsum(y), fsum(n), fsum(y * y), fsum(y * n), fsum(n * n) "
            f"FROM ({units} GROUP BY 1, 2, {self._unit}) GROUP BY 1, 2 ORDER BY 1"
        ):
            found.setdefault(label, [Tally(), Tally()])[side] = Tally(*sums)
        return {label: (before, after) for label, (before, after) in found.items()}

    def _mark_periods(self) -> int:
        table, change = self._table, self._change
        label, column = table.label(change.period), table.column(change.period)
        matches = [f"{label} = ${number}" for number in (1, 2)]
        if table.kind(change.period) in TIMES:
            matches = [f"{column} = TRY_CAST(${number} AS TIMESTAMP)" for number in (1, 2)]
        side = f"CASE WHEN {matches[0]} THEN 0 WHEN {matches[1]} THEN 1 END"
        # A rate's missing numerator is what an outer join leaves where there was nothing to count.
        self._value = f"coalesce({self._value}, 0)"
        marked = f"SELECT rowid place, {side} side, {self._per} NOTNULL usable FROM data"
        table.fetch(f"CREATE TABLE sides AS FROM ({marked}) WHERE side NOTNULL", change.before, change.after)
        (unusable,) = table.one("DELETE FROM sides WHERE NOT usable")
        present = {side for (side,) in table.fetch("SELECT DISTINCT side FROM sides")}
        if absent := [wanted for side, wanted in enumerate((change.before, change.after)) if side not in present]:
            advice = "`before` and `after` must be two different values of that column, as its rows show them"
            raise Invalid("unknown_period", f'no row has {change.period} "{absent[0]}"; {advice}')
        return int(unusable)

    def _noise(self) -> Noise:
        change, value, per = self._change, self._value, self._per
        are_counts, is_share, has_negative_per = self._table.one(
            f"SELECT bool_and({value} >= 0 AND {value} % 1 = 0 AND {per} % 1 = 0), bool_and({value} <= {per}), "
            f"bool_or({per} < 0) FROM {self._rows}"
        )
        if change.counts and not are_counts:
            raise Invalid("not_counts", "these are not whole counts; set `counts` to false, or select the counts")
        dates = self._count_by_dates()
        whole = self.tallies(())[""]
        if has_negative_per or not all(tally.per for tally in whole):
            raise Invalid("no_denominator", f"{change.per} must never be negative, nor zero for a whole period")
        noise = Noise("dates", dates or (0, 0), change.counts, is_share, whole)
        return noise if dates else replace(noise, units="rows" if self._are_records() else None)

    def _count_by_dates(self) -> tuple[int, int] | None:
        """Make dates the units if a column has enough of them, and say how many each period has."""
        for name in *self._other_columns(), *map(self._table.name, self._change.dimensions):
            if day := self._as_day(name):
                listed = f"SELECT list(DISTINCT {day}) FILTER ({day} NOTNULL), bool_and({day} NOTNULL)"
                sides = self._table.fetch(f"{listed} FROM {self._rows} GROUP BY sides.side ORDER BY sides.side")
                if all(is_whole and len(days) >= FEWEST_DATES for days, is_whole in sides):
                    spans = [(len(days), on_calendar(sorted(days))[1][-1] + 1) for days, _ in sides]
                    # Scattered dates are those of single records. Working days fill five of seven.
                    if all(count > 0.6 * span for count, span in spans):
                        self._unit, self.date_column = day, name
                        return spans[0][0], spans[1][0]
        return None

    def _as_day(self, name: str) -> str | None:
        table = self._table
        if table.is_time(name):
            return f"{table.time(name)}::DATE::TIMESTAMP"
        if table.kind(name) == "integer" and _DAY_OF_MONTH.fullmatch(name):
            return f"TRY_CAST('2001-01-' || {table.column(name)} AS TIMESTAMP)"
        return None

    def _are_records(self) -> bool:
        """Totals have one row for each combination of their labels. Records repeat them."""
        table = self._table
        (rows,) = table.one("SELECT count(*) FROM sides")
        labels = [table.column(name) for name in self._change.dimensions]
        for name in self._other_columns():
            if table.kind(name) not in ("decimal", "float"):
                (distinct,) = table.one(f"SELECT count(DISTINCT {table.column(name)}) FROM {self._rows}")
                labels += [table.column(name)] if distinct <= rows / 4 else []
        (cells,) = table.one(f"SELECT count(DISTINCT row({', '.join(['sides.side', *labels])})) FROM {self._rows}")
        return bool(rows >= FEWEST_RECORDS and rows > cells)

    def _other_columns(self) -> list[str]:
        change = self._change
        used = {
            self._table.name(name) for name in (change.period, change.value, change.per, *change.dimensions) if name
        }
        return [name for name in self._table.types if name not in used]


def _month_lengths(change: PeriodChange) -> tuple[int, int] | None:
    """The lengths of two periods that are labelled as months."""
    written = r"(\d{4})-(0[1-9]|1[0-2])"
    if "month" in change.period.casefold():
        written = r"(?:(\d{4})-)?(0?[1-9]|1[0-2])(?:-01(?:[ T]00:00:00)?)?"
    before, after = (re.fullmatch(written, label) for label in (change.before, change.after))
    if not (before and after):
        return None
    first, second = (monthrange(int(month[1] or 2001), int(month[2]))[1] for month in (before, after))
    return first, second
