"""Jobs and their history."""

import sqlalchemy as sa

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.drift.reading import with_table_drift
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.publishing.models import Job, JobSummary, Run
from counterfoil.platform.publishing.permissions import sees_job, sees_operation
from counterfoil.platform.publishing.reading import visible_job
from counterfoil.platform.publishing.schedule import next_runs
from counterfoil.platform.publishing.tables import jobs, operations, runs
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.store.paging import page_rows

RUNS_SHOWN = 100
_RUNS = sa.select(runs, operations.c.requester, operations.c.source, operations.c.tables).outerjoin_from(
    runs, operations, runs.c.operation == operations.c.id
)


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, actor: Actor, name: str) -> Job:
        with self._store.read() as db:
            job = visible_job(db, actor, name)
            newest = _runs(db, actor, job, Paging(limit=RUNS_SHOWN)).items
            fields = with_table_drift(db, actor, job)
        coming = () if job.paused else next_runs(job.settings)
        return Job(**fields, **dict(job.settings), next_runs=coming, runs=newest)

    def page(self, actor: Actor, retired: bool, paging: Paging) -> Page[JobSummary]:
        def view(job: Row) -> JobSummary | None:
            if not sees_job(actor, job):
                return None
            return JobSummary(**with_table_drift(db, actor, job), **dict(job.settings))

        with self._store.read() as db:
            return page_rows(db, jobs.select().filter_by(retired=retired), jobs.c.name, paging, view, descending=False)

    def runs(self, actor: Actor, name: str, paging: Paging) -> Page[Run]:
        with self._store.read() as db:
            return _runs(db, actor, visible_job(db, actor, name), paging)


def _runs(db: Db, actor: Actor, job: Row, paging: Paging) -> Page[Run]:
    """An earlier revision may have used other tables, and its errors may quote their rows."""

    is_granted = actor.sees_whole(job.source, (*job.reads, *job.writes))

    def view(run: Row) -> Run | None:
        # A backfill's operation also has the tables of its other jobs.
        is_todays_sql = is_granted and (run.source, run.sha256) == (job.source, job.sha256)
        if run.operation is None:  # An outside scheduler ran it unasked.
            may_quote = is_granted and run.sha256 in (None, job.sha256)
            return Run.model_validate(run).model_copy(update={} if may_quote else {"error": None})
        return Run.model_validate(run) if is_todays_sql or sees_operation(actor, run) else None

    return page_rows(db, _RUNS.where(runs.c.job == job.name), runs.c.id, paging, view)
