"""From a check's rows to its findings."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any, get_args

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid, TooLarge
from counterfoil.platform.inspections.models import ANOMALIES, Check, InspectionFinding, RunStatus, Verdict
from counterfoil.platform.inspections.periods import HISTORY, periods_before
from counterfoil.platform.inspections.ranges import WEEK, recent_range

MOST_GAPS = 0.03
"""A group that is absent more often than this is not missed."""


@dataclass(frozen=True)
class _Series:
    group: dict[str, Any]
    values: dict[date | None, float] = field(default_factory=dict)


def judge(check: Check, periods: list[date], rows: Rows) -> list[InspectionFinding]:
    """Gravest first. `rows` answer `metric_query(check, periods)`."""
    if rows.truncated:
        step = "split by fewer groups, filter them, or have the source's query_rows raised"
        raise TooLarge("too_many_groups", f"the result was cut at {len(rows.rows):,} rows, so none is judged; {step}")
    metrics = {metric: _series(check, rows, metric) for metric in rows.columns[-len(check.metrics) :]}
    # Each series is another chance of a false alarm. This keeps the chance for all of them near that for one.
    deviations = math.sqrt(check.deviations**2 + 2 * math.log(max(1, sum(map(len, metrics.values())))))
    judged: list[date | None] = [*periods] or [None]
    findings = (
        finding
        for period in reversed(judged)
        for metric, series in metrics.items()
        for finding in _findings(check, metric, period, series, deviations)
    )
    return sorted(findings, key=lambda finding: get_args(Verdict).index(finding.verdict))


def status_of(findings: list[InspectionFinding]) -> RunStatus:
    verdicts = {finding.verdict for finding in findings}
    return "anomalous" if verdicts & set(ANOMALIES) else "normal" if "normal" in verdicts else "unjudged"


def _series(check: Check, rows: Rows, metric: str) -> list[_Series]:
    column, is_dated = rows.columns.index(metric), check.period != "now"
    groups = slice(is_dated, is_dated + len(check.by))
    found: dict[str, _Series] = {}
    for row in rows.rows:
        if (value := _number(metric, row[column])) is None:
            continue
        if is_dated and row[0] is None:
            step = "store its times as ISO text, such as 2024-03-31"
            raise Invalid("unreadable_time", f"some rows of {metric} have a time that is no date; {step}")
        group = dict(zip(rows.columns[groups], row[groups], strict=True))
        series = found.setdefault(json.dumps(group), _Series(group))
        series.values[date.fromisoformat(row[0][:10]) if is_dated else None] = value
    return list(found.values())


def _number(metric: str, cell: Any) -> float | None:
    try:
        return float(cell) if cell is not None and math.isfinite(float(cell)) else None
    except (TypeError, ValueError):
        raise Invalid("not_a_number", f"the values of {metric} are not numbers; inspect a metric that is") from None


def _findings(
    check: Check, metric: str, period: date | None, every: list[_Series], deviations: float
) -> Iterator[InspectionFinding]:
    past = periods_before(period, check.period, HISTORY[check.period]) if period else []
    loaded = {each for series in every for each in series.values}
    weekday = period.weekday() if period and check.period == "day" else None
    if period not in loaded and not check.missing_is_zero:
        is_closed = weekday in _closed_weekdays([each for each in past if each in loaded])
        yield InspectionFinding(metric=metric, period=period, verdict="empty" if is_closed else "missing")
        return
    for series in every or [_Series({})]:
        subject = InspectionFinding(metric=metric, group=series.group, period=period, verdict="empty")
        history = [series.values.get(each) for each in past]
        if check.missing_is_zero:
            # Before the metric's first row there was no history, rather than a history of zeros.
            began = next((at for at, each in enumerate(past) if each in loaded), len(past))
            zeros = [value or 0.0 for value in history[began:]]
            yield _compared(check, subject, series.values.get(period, 0.0), [*zeros], deviations)
        elif period in series.values:
            yield _compared(check, subject, series.values[period], history, deviations)
        elif _is_regular(series, [each for each in past if each in loaded], weekday):
            yield subject.model_copy(update={"verdict": "missing"})
        else:
            yield subject


def _compared(
    check: Check, subject: InspectionFinding, value: float, history: list[float | None], deviations: float
) -> InspectionFinding:
    def against(rule: str, low: float | None, high: float | None) -> InspectionFinding:
        verdict = (
            "low" if low is not None and value < low else "high" if high is not None and value > high else "normal"
        )
        return subject.model_copy(update={"verdict": verdict, "value": value, "rule": rule, "low": low, "high": high})

    by_threshold = against("threshold", check.min, check.max)
    if by_threshold.verdict != "normal" or not check.uses_range:
        return by_threshold
    if expected := recent_range(history, deviations, daily=check.period == "day"):
        return against("range", *expected)
    return subject.model_copy(update={"verdict": "unjudged", "value": value})


def _closed_weekdays(days: list[date]) -> set[int]:
    """The weekdays that mostly lack data. It counts only up to the last day, or an outage would become usual."""
    weeks = ((days[-1] - days[0]).days + 1) // WEEK if days else 0
    weekdays = [day.weekday() for day in days]
    return {day for day in range(WEEK) if weeks >= 2 and weekdays.count(day) < weeks / 2}


def _is_regular(series: _Series, loaded: list[date], weekday: int | None) -> bool:
    """Whether the group, from its first period to its last, was nearly always there on days of this kind."""
    present = [each for each in loaded if each in series.values]
    expected = [each for each in loaded if present and present[0] <= each <= present[-1]]
    if weekday is not None:
        closed = _closed_weekdays(present)
        if weekday in closed:
            return False
        alike = {day for day in range(WEEK) if (day < 5) == (weekday < 5)} - closed
        expected = [each for each in expected if each.weekday() in alike]
    return len(expected) >= 6 and sum(each not in series.values for each in expected) <= MOST_GAPS * len(expected)
