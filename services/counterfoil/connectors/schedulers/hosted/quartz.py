"""Five-field cron as Quartz reads it: seconds first, Sunday as 1, and `?` for the day field that is not used."""

from datetime import datetime, time
from functools import lru_cache
from zoneinfo import ZoneInfo

from croniter import croniter

from counterfoil.errors import Invalid

_WEEKDAYS = ("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")


def quartz(cron: str) -> str:
    minutes, hours, days, months, weekdays = (",".join(map(str, field)) for field in croniter.expand(cron)[0])
    if weekdays == "*":
        return f"0 {minutes} {hours} {days} {months} ?"
    if days != "*":
        raise Invalid("unsupported", f'this scheduler cannot take both a day and a weekday, as in "{cron}"; give one')
    return f"0 {minutes} {hours} ? {months} {','.join(_WEEKDAYS[int(day)] for day in weekdays.split(','))}"


@lru_cache(maxsize=64)
def times_of_day(cron: str) -> tuple[time, ...]:
    """Returns the times at which it fires, in order, on a day that the cron names."""
    minutes, hours = croniter.expand(cron)[0][:2]
    return tuple(
        time(int(hour), int(minute))
        for hour in (range(24) if hours == ["*"] else hours)
        for minute in (range(60) if minutes == ["*"] else minutes)
    )


def changes_clocks(timezone: str) -> bool:
    zone, year = ZoneInfo(timezone), datetime.now().year
    return len({zone.utcoffset(datetime(year, month, 1)) for month in range(1, 13)}) > 1
