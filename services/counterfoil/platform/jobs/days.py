"""The state of each day of a job. It is worked out from the runs, so no second record can disagree with them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from graphlib import TopologicalSorter
from typing import NamedTuple

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RunStatus
from counterfoil.platform.jobs.models import DayState
from counterfoil.platform.jobs.schedule import bizdate_of, end_of_day, tick_for
from counterfoil.platform.jobs.spans import days_in
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records

_STATES: dict[RunStatus, DayState] = {
    "queued": "waiting",
    "running": "running",
    "failed": "failed",
    "unknown": "unknown",
}


class DayRun(NamedTuple):
    """As much of a run as the state of its day depends on."""

    job: str
    bizdate: date
    id: str
    operation: str | None
    status: RunStatus
    sha256: str | None
    rows: int | None
    began_at: datetime
    ended_at: datetime | None


@dataclass(frozen=True, slots=True)
class DayRecord:
    state: DayState
    runs: tuple[DayRun, ...] = ()
    """Oldest first."""
    load: DayRun | None = None
    """The newest run that succeeded. Its rows are still in the table after a later run has failed."""
    overtaken_by: tuple[str, ...] = ()
    """The upstream jobs that loaded the day after `load` began."""
    stale_upstream: tuple[str, ...] = ()
    """The upstream jobs whose own load of the day is out of date."""
    is_partial: bool = False
    """`load` began before the day had ended, and the day has ended since."""

    @property
    def is_outdated(self) -> bool:
        return bool(self.overtaken_by or self.stale_upstream or self.is_partial)


Days = dict[date, DayRecord]


def day_states(db: Db, names: Collection[str], first: date | None = None, last: date | None = None) -> dict[str, Days]:
    """The days of these jobs and of all that they wait for, oldest first. Upstream jobs come before their waiters.

    A day is listed if it has a run, or is missing. Without `first`, a day is missing only if its tick came after the
    job was created, since earlier days may have been loaded by other means.
    """
    chain = _with_upstream(db, names)
    found = runs_by_day(db, chain, first, last)
    states: dict[str, Days] = {}
    for name in TopologicalSorter({name: job.settings.after for name, job in chain.items()}).static_order():
        job = chain[name]
        upstream = {other: states[other] for other in job.settings.after}
        days = {day: _state_of(job, day, its_runs, upstream) for day, its_runs in found[name].items()}
        days |= dict.fromkeys(_missing(job, days, first, last), DayRecord("missing"))
        states[name] = dict(sorted(days.items()))
    return states


def days_of(db: Db, name: str, first: date | None = None, last: date | None = None) -> Days:
    return day_states(db, [name], first, last)[name]


def runs_by_day(
    db: Db, names: Collection[str], first: date | None, last: date | None
) -> Mapping[str, dict[date, list[DayRun]]]:
    """Oldest first. The runs of a retired job do not count for one that takes its name."""
    began_at = sa.func.coalesce(runs.c.started_at, runs.c.created_at)
    columns = *runs.c["job", "bizdate", "id", "operation", "status", "sha256", "rows"], began_at, runs.c.ended_at
    in_range = runs.c.job.in_(names), runs.c.bizdate.between(first or date.min, last or date.max)
    query = sa.select(*columns).join_from(runs, jobs).where(*in_range, runs.c.created_at >= jobs.c.created_at)
    found: dict[str, dict[date, list[DayRun]]] = defaultdict(dict)
    for run in map(DayRun._make, db.execute(query.order_by(began_at))):
        found[run.job].setdefault(run.bizdate, []).append(run)
    return found


def _with_upstream(db: Db, names: Collection[str]) -> dict[str, JobRecord]:
    chain: dict[str, JobRecord] = {}
    wanted = set(names)
    while wanted:
        layer = all_records(db, JobRecord, jobs.select().where(jobs.c.name.in_(wanted)).order_by(jobs.c.name))
        chain |= {job.name: job for job in layer}
        wanted = {name for job in layer for name in job.settings.after} - chain.keys()
    return chain


def _state_of(job: JobRecord, day: date, its_runs: list[DayRun], upstream: Mapping[str, Days]) -> DayRecord:
    load = next((run for run in reversed(its_runs) if run.status == "succeeded"), None)
    newest = next((run for run in its_runs if run.ended_at is None), its_runs[-1])
    if load is None:
        return DayRecord(_STATES[newest.status], tuple(its_runs))
    inputs = {name: days[day] for name, days in upstream.items() if day in days}
    overtaken_by = tuple(name for name, other in inputs.items() if _came_after(other.load, load))
    stale_upstream = tuple(name for name, other in inputs.items() if other.is_outdated)
    is_partial = load.began_at < end_of_day(day, job.settings.timezone) <= now()
    state: DayState = "empty" if load.rows == 0 else "loaded"
    if newest is not load:
        state = _STATES[newest.status]
    elif overtaken_by or stale_upstream or is_partial:
        state = "stale"
    return DayRecord(state, tuple(its_runs), load, overtaken_by, stale_upstream, is_partial)


def _came_after(upstream: DayRun | None, load: DayRun) -> bool:
    return upstream is not None and upstream.ended_at is not None and upstream.ended_at > load.began_at


def _missing(job: JobRecord, known: Days, first: date | None, last: date | None) -> Iterator[date]:
    """A job with no cron has no day of its own, so it misses only those that someone asks about."""
    cron, zone, moment = job.settings.cron, job.settings.timezone, now()
    if job.retired or not (cron or first):
        return
    span = first or bizdate_of(job.created_at, zone), min(last or date.max, bizdate_of(moment, zone))
    for day in days_in([span]):
        if day not in known:
            tick = tick_for(cron, zone, day) if cron else moment
            if tick and tick <= moment and (first or tick > job.created_at):
                yield day
