"""Whether the jobs in a job's `after` have loaded a day, so that its own run for that day may begin."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RunStatus
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.jobs.schedule import bizdate_of
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records


@dataclass(frozen=True)
class _UpstreamRun:
    job: str
    bizdate: date
    status: RunStatus
    tick: datetime | None
    began_at: datetime
    settings: Settings


def awaited(db: Db, after: Collection[str], bizdate: date, *, whole_day: bool = False) -> tuple[str, ...]:
    """The jobs whose newest run for the day is not a success. An old success does not count once a rerun begins."""
    if not after:
        return ()
    newest = _newest_runs(db, after, bizdate, bizdate)
    return tuple(job for job in after if not _releases(newest.get((job, bizdate)), whole_day=whole_day))


def missing_days(db: Db, needed: Mapping[str, Collection[date]]) -> Iterator[tuple[str, list[date]]]:
    """Each job that has not succeeded for all the days that are needed of it, with the days that it lacks."""
    for job, days in sorted(needed.items()):
        newest = _newest_runs(db, [job], min(days), max(days)) if days else {}
        if lacking := [day for day in sorted(days) if not _releases(newest.get((job, day)))]:
            yield job, lacking


def is_overdue(since: datetime, settings: Settings) -> bool:
    return now() >= since + timedelta(seconds=settings.after_timeout_seconds)


def gave_up(missing: Collection[str], bizdate: date, settings: Settings) -> str:
    return f"{', '.join(missing)} did not succeed for {bizdate} within {settings.after_timeout_seconds:,} s"


def _newest_runs(db: Db, names: Collection[str], first: date, last: date) -> dict[tuple[str, date], _UpstreamRun]:
    begun = runs.c.job.in_(names), runs.c.bizdate.between(first, last), runs.c.waiting_for.is_(None)
    began_at = sa.func.coalesce(runs.c.started_at, runs.c.created_at).label("began_at")
    found = sa.select(*runs.c["job", "bizdate", "status", "tick"], began_at, jobs.c.settings).join_from(runs, jobs)
    found = found.where(*begun, runs.c.created_at >= jobs.c.created_at).order_by(began_at)
    return {(run.job, run.bizdate): run for run in all_records(db, _UpstreamRun, found)}


def _releases(run: _UpstreamRun | None, *, whole_day: bool = False) -> bool:
    """A run that someone asked for before its bizdate had ended saw only a part of that day."""
    if run is None or run.status != "succeeded":
        return False
    return bool(not whole_day or run.tick or bizdate_of(run.began_at, run.settings.timezone) >= run.bizdate)
