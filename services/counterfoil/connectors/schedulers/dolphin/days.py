"""The day of a tick, as an expression that DolphinScheduler's worker fills in.

The worker adds minutes to the tick and prints the result in the zone of its JVM. That is UTC unless someone has changed
it, whatever the schedule's zone. So each expression aims at a moment that lies on the wanted day in either zone.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

from croniter import croniter

from counterfoil.connectors.schedulers.hosted.quartz import times_of_day
from counterfoil.connectors.schedulers.hosted.statements import Day
from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.errors import Invalid

_MINUTE = timedelta(minutes=1)


def expression(day: Day, job: JobDefinition, worker_timezone: str | None) -> str:
    """The sign is always written, or the end of a format such as yyyy-MM-01 would be read as the shift."""
    shift = Fraction(_minutes(day, job, worker_timezone), 24 * 60) if job.cron else Fraction(day.from_tick)
    return f"$[{day.java_format}{'-' if shift < 0 else '+'}{abs(shift)}]"


def require_a_tick_each_day(job: JobDefinition) -> None:
    """Quartz leaves out a tick whose time the clocks skip."""
    for day in _coming_days():
        ticks = _ticks_on(day, job)
        if not any(map(_exists, ticks)) and croniter.match(str(job.cron), ticks[0].replace(tzinfo=None)):
            cause = f"DolphinScheduler would not run the job on {day}, when the clocks in {job.timezone} skip its time"
            raise Invalid("unsupported", f"{cause}; choose another hour")


def _minutes(day: Day, job: JobDefinition, worker_timezone: str | None) -> int:
    zones = [ZoneInfo(name) for name in ([worker_timezone] if worker_timezone else ["UTC", job.timezone])]
    bounds = [
        [(_midnight(today + timedelta(day.from_tick + end), zone) - tick.astimezone(UTC)) // _MINUTE for end in (0, 1)]
        for today in _coming_days()
        for tick in _ticks_on(today, job)
        for zone in zones
    ]
    least, most = max(start for start, _ in bounds), min(end for _, end in bounds) - 1
    if least > most:
        advice = "use fewer hours in its cron, or set the scheduler's worker_timezone to the zone of the workers' JVM"
        raise Invalid("unsupported", f"DolphinScheduler cannot work out the right day for all its ticks; {advice}")
    whole_hour = round((least + most) / 2 / 60) * 60
    return whole_hour if least <= whole_hour <= most else least


def _coming_days() -> Iterator[date]:
    """Enough of them to meet each change of the clocks."""
    return (date.today() + timedelta(days) for days in range(400))


def _ticks_on(day: date, job: JobDefinition) -> list[datetime]:
    """The first and the last that the job could have on that day."""
    times = times_of_day(str(job.cron))
    zone = ZoneInfo(job.timezone)
    return [datetime.combine(day, times[0], zone), datetime.combine(day, times[-1], zone).replace(fold=1)]


def _exists(local: datetime) -> bool:
    return local.astimezone(UTC).astimezone(local.tzinfo).time() == local.time()


def _midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)
