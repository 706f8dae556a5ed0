"""Totals, averages and rates by group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from counterfoil.connectors.analysis.analysis import Analysis
from counterfoil.connectors.analysis.calendar import on_calendar
from counterfoil.connectors.analysis.table import AnalysisTable
from counterfoil.errors import Invalid

_OF_NUMBERS = {"mean": "favg", "median": "median", "stddev": "stddev_samp"}
_STEPS = "hour", "day", "week", "month", "quarter", "year"


@dataclass(frozen=True)
class Measure:
    function: str
    column: str | None = None
    per: str | None = None

    @property
    def name(self) -> str:
        if self.per:
            return f"{self.column}_per_{self.per}"
        return f"{self.function}_{self.column}" if self.column else "rows"


def group(table: AnalysisTable, by: Sequence[str], measures: Sequence[Measure], period: str | None = None) -> Analysis:
    dates = [name for name in by if period and table.is_time(name)]
    if period and not dates:
        raise Invalid("not_a_date", "`period` needs a date column in `by`")
    keys = [f"date_trunc('{period}', {table.time(name)})::DATE" if name in dates else table.column(name) for name in by]
    names = [*map(table.name, by), *(measure.name for measure in measures)]
    if len({name.casefold() for name in names}) < len(names):
        raise Invalid("repeated_column", f"two columns would have one name among {', '.join(names)}; leave one out")
    selected = ", ".join([*keys, *(_aggregate(table, measure) for measure in measures)])
    rows = table.fetch(f"SELECT {selected} FROM data GROUP BY ALL ORDER BY ALL")
    notes = [note for name in dates for note in _partial_periods(table, name, str(period))]
    return Analysis.of("grouped", notes, [dict(zip(names, row, strict=True)) for row in rows])


def _aggregate(table: AnalysisTable, measure: Measure) -> str:
    function, name = measure.function, measure.column
    if (function == "rate") != bool(measure.per) or not (name or function == "count"):
        raise Invalid("invalid_measure", "every function but count needs `column`; rate, and only rate, needs `per`")
    if name is None:
        return "count(*)"
    if measure.per:
        top, bottom = table.number(name), table.number(measure.per)
        both = f"FILTER ({top} IS NOT NULL AND {bottom} IS NOT NULL)"
        return f"fsum({top}) {both} / nullif(fsum({bottom}) {both}, 0)"
    if function == "sum":
        return f"{'fsum' if table.kind(name) == 'float' else 'sum'}({table.exact_number(name)})"
    if function in _OF_NUMBERS:
        return f"{_OF_NUMBERS[function]}({table.number(name)})"
    opening = {"count": "count(", "count_distinct": "count(DISTINCT ", "min": "min(", "max": "max("}[function]
    return f"{opening}{table.column(name)})"


def _partial_periods(table: AnalysisTable, name: str, period: str) -> Iterator[str]:
    """The commonest false fall: this month so far, beside whole months."""
    time = table.time(name)
    days: list[datetime] = [
        at
        for (at,) in table.fetch(f"SELECT DISTINCT {time}::DATE::TIMESTAMP FROM data WHERE {time} NOTNULL ORDER BY 1")
    ]
    step, _ = on_calendar(days)
    if _STEPS.index(step) < _STEPS.index(period):
        for which, at, sign in ("first", days[0], "-"), ("last", days[-1], "+"):
            beyond = f"$1 {sign} INTERVAL 1 {step}"
            if table.one(f"SELECT date_trunc('{period}', {beyond}) = date_trunc('{period}', $1)", at)[0]:
                yield f"The rows cover only part of the {which} {period} of {name}, so its totals may be too low."
