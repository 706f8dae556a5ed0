"""The zone in which an engine reads times, and how that zone's offset changes."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from counterfoil.sql.sync.spans import Span

YEARS = range(2000, 2038)
"""Zones are compared over these years. MySQL's TIMESTAMP ends soon after them."""
_DAY_SECONDS = 86_400


@dataclass(frozen=True, slots=True)
class Zone:
    name: str
    spans: tuple[Span, ...] = (Span(),)
    """The local times that the SQL reads. They matter only to an engine that can be given no more than an offset."""

    def fixed_offset(self) -> timedelta | None:
        """The offset from UTC that holds throughout its spans. None if the clocks change within or between them."""
        if not self.spans:
            return datetime.now(ZoneInfo(self.name)).utcoffset()
        offsets = set()
        for span in self.spans:
            start, end = self._seconds(span.start), self._seconds(span.end)
            within = [moment for moment in clock_changes(self.name) if start < moment < end]
            offsets |= {offset_at(self.name, moment) for moment in (start, *within)}
        return timedelta(seconds=offsets.pop()) if len(offsets) == 1 else None

    def _seconds(self, local: datetime) -> int:
        if local.year not in YEARS:
            return _new_year(YEARS.start if local.year < YEARS.start else YEARS.stop)
        return int(local.replace(tzinfo=ZoneInfo(self.name)).timestamp())


def offset_at(name: str | None, moment: int) -> int:
    """Returns seconds east of UTC at a Unix time. Without a name, the zone is this machine's."""
    offset = datetime.fromtimestamp(moment, UTC).astimezone(ZoneInfo(name) if name else None).utcoffset()
    return int(offset.total_seconds()) if offset else 0


@cache
def clock_changes(name: str) -> tuple[int, ...]:
    """The Unix times at which the zone takes another offset."""
    changes = []
    for day in range(_new_year(YEARS.start), _new_year(YEARS.stop), _DAY_SECONDS):
        if (later := offset_at(name, day + _DAY_SECONDS)) != offset_at(name, day):
            seconds = range(day, day + _DAY_SECONDS)
            changes.append(day + bisect_left(seconds, True, key=lambda moment: offset_at(name, moment) == later))
    return tuple(changes)


def sample_offsets(name: str) -> dict[int, int]:
    """Offsets by Unix time, in each winter and summer and around each change. A zone that gives them all is alike."""
    seasons = [_new_year(year) + days * _DAY_SECONDS for year in YEARS for days in (15, 196)]
    edges = [moment + step for moment in clock_changes(name) for step in (-1, 0)]
    return {moment: offset_at(name, moment) for moment in (*seasons, *edges)}


def _new_year(year: int) -> int:
    return int(datetime(year, 1, 1, tzinfo=UTC).timestamp())
