"""The days of jobs as people see them."""

from collections.abc import Callable, Collection
from datetime import date

import sqlalchemy as sa

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.jobs.day_runs import DayRun
from counterfoil.platform.jobs.days import DayRecord, Days, day_states, days_of
from counterfoil.platform.jobs.deadlines import was_late
from counterfoil.platform.jobs.models import Day, JobDays
from counterfoil.platform.jobs.reading import sees_job, visible_job
from counterfoil.platform.jobs.spans import days_before, require_range
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.operations.tables import operation_subjects
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.store.paging import page_rows

_Revisions = Callable[[DayRun], tuple[str | None, int | None]]


class Calendar:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of_job(self, actor: Actor, name: str, first: date | None = None, last: date | None = None) -> JobDays:
        with self._store.read() as db:
            job = visible_job(db, actor, name)
            require_range(first, last)
            return _view(actor, job, days_of(db, name, first, last), _revisions(db, [name]))

    def recent(self, actor: Actor, days: int, paging: Paging) -> Page[JobDays]:
        """The last few days of each job that is not retired, by the jobs' names."""

        def visible(row: Row) -> JobRecord | None:
            job = JobRecord(**row._asdict())
            return job if sees_job(actor, job) else None

        with self._store.read() as db:
            live = jobs.select().filter_by(retired=False)
            page = page_rows(db, live, jobs.c.name, paging, visible, descending=False)
            names = [job.name for job in page.items]
            states = day_states(db, names, days_before(now().date(), days), all_due=False)
            revisions = _revisions(db, names)
        return Page(items=[_view(actor, job, states[job.name], revisions) for job in page.items], next=page.next)


def _revisions(db: Db, names: Collection[str]) -> _Revisions:
    """Finds what a run ran. One that an outside scheduler began unasked has no operation, and is known by its hash."""
    subjects = operation_subjects.c
    query = sa.select(subjects.job, subjects.operation, subjects.sha256, subjects.artifact, subjects.revision)
    known: dict[tuple[str, str | None, str | None], tuple[str | None, int | None]] = {}
    for job, operation, sha256, *revision in db.execute(query.where(subjects.job.in_(names)).order_by("operation")):
        known[job, operation, sha256] = known[job, None, sha256] = revision[0], revision[1]
    return lambda run: known.get((run.job, run.operation, run.sha256), (None, None))


def _view(actor: Actor, job: JobRecord, days: Days, revisions: _Revisions) -> JobDays:
    is_granted = actor.sees_whole(job.source, job.tables)

    def view(bizdate: date, record: DayRecord) -> Day:
        load, newest = record.load, record.newest
        artifact, revision = revisions(load) if load else (None, None)
        return Day(
            bizdate=bizdate,
            state=record.state,
            run=newest.id if newest else None,
            artifact=artifact,
            revision=revision,
            loaded_at=load.ended_at if load else None,
            # An earlier revision may have loaded other tables, which this reader need not be granted.
            rows=load.rows if load and is_granted and load.sha256 == job.sha256 else None,
            stale_after=(*record.overtaken_by, *record.stale_upstream),
            partial=record.is_partial,
            late=was_late(job, bizdate, record.runs),
        )

    return JobDays(job=job.name, days=[view(*each) for each in days.items()])
