"""Which periods a run judges, and the request for them and their history. A period is named by its first day."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from counterfoil.platform.inspections.models import Check, Period
from counterfoil.platform.metrics.models import DimensionFilter, MetricQuery

HISTORY: dict[Period, int] = {"day": 84, "week": 26, "month": 24}
MOST_AT_ONCE = 7


def due_periods(check: Check, timezone: str, moment: datetime, judged_through: date | None) -> list[date]:
    """The last complete one, after those that ended since the last run. There are none for the period `now`."""
    if check.period == "now":
        return []
    today = (moment.astimezone(ZoneInfo(timezone)) - timedelta(hours=check.delay_hours)).date()
    current = {"day": today, "week": today - timedelta(days=today.weekday()), "month": today.replace(day=1)}
    *earlier, last = periods_before(current[check.period], check.period, MOST_AT_ONCE)
    return [*(each for each in earlier if judged_through and each > judged_through), last]


def metric_query(check: Check, periods: list[date]) -> MetricQuery:
    """Its columns are the time, unless the period is `now`, then the groups, then the metrics."""
    if check.period == "now":
        return MetricQuery(metrics=check.metrics, by=check.by, filters=check.filters, via=check.via)
    first, end = _shifted(periods[0], check.period, -HISTORY[check.period]), _shifted(periods[-1], check.period, 1)
    span = [
        DimensionFilter(dimension=check.time, op=">=", value=first.isoformat()),
        DimensionFilter(dimension=check.time, op="<", value=end.isoformat()),
    ]
    by, filters = [check.time, *check.by], [*check.filters, *span]
    return MetricQuery(metrics=check.metrics, by=by, filters=filters, grain=check.period, via=check.via)


def periods_before(start: date, period: Period, count: int) -> list[date]:
    """Oldest first."""
    return [_shifted(start, period, steps) for steps in range(-count, 0)]


def _shifted(start: date, period: Period, steps: int) -> date:
    if period != "month":
        return start + timedelta(days=steps * (7 if period == "week" else 1))
    year, month = divmod(start.year * 12 + start.month - 1 + steps, 12)
    return date(year, month + 1, 1)
