"""The step at which times were recorded."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

_MONTHS = {"year": 12, "quarter": 3, "month": 1}


def on_calendar(times: Sequence[datetime]) -> tuple[str, list[int]]:
    """The coarsest step that fits these sorted, distinct times, and each one's number of steps from the first.

    Times that fit no step are numbered by their day, so several can share a number.
    """
    first = times[0]
    if any(at.time() != time() for at in times) and len({at.date() for at in times}) < len(times):
        if all((at - first) % timedelta(hours=1) == timedelta() for at in times):
            return "hour", [(at - first) // timedelta(hours=1) for at in times]
    elif len({at.day for at in times}) == 1 or all((at + timedelta(days=1)).day == 1 for at in times):
        months = [(at.year - first.year) * 12 + at.month - first.month for at in times]
        step = next(step for step, size in _MONTHS.items() if all(month % size == 0 for month in months))
        return step, [month // _MONTHS[step] for month in months]
    days = [(at.date() - first.date()).days for at in times]
    return ("week", [day // 7 for day in days]) if days[-1] and all(day % 7 == 0 for day in days) else ("day", days)


def shown(at: object) -> object:
    return at.date() if isinstance(at, datetime) and at.time() == time() else at
