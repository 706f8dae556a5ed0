"""Jobs as people see them, with the runs that their operations allowed."""

from functools import cache, partial

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.jobs.models import Job, JobSummary
from counterfoil.platform.jobs.reading import sees_job, visible_job
from counterfoil.platform.jobs.rechecks import all_drift
from counterfoil.platform.jobs.schedule import next_runs
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.reading import sees_operation, stored_operation
from counterfoil.platform.runs.models import Run
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.store.paging import page_rows

RUNS_SHOWN = 100


class Jobs:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, actor: Actor, name: str) -> Job:
        with self._store.read() as db:
            job = visible_job(db, actor, name)
            newest = _runs(db, actor, job, Paging(limit=RUNS_SHOWN)).items
            summary = _summary(db, actor, job)
        return Job(**dict(summary), next_runs=() if job.paused else next_runs(job.settings), runs=newest)

    def page(self, actor: Actor, retired: bool, paging: Paging) -> Page[JobSummary]:
        def view(row: Row) -> JobSummary | None:
            job = JobRecord(**row._asdict())
            return _summary(db, actor, job) if sees_job(actor, job) else None

        with self._store.read() as db:
            return page_rows(db, jobs.select().filter_by(retired=retired), jobs.c.name, paging, view, descending=False)

    def chain(self, actor: Actor, name: str) -> tuple[dict[str, Job], int]:
        """Return the jobs of its chain that the actor may see, by name, and the number that they may not."""
        after = self.get(actor, name).after
        with self._store.read() as db:
            chains = Chains(db, actor)
            names = {name} | chains.upstream(after) | chains.downstream(name)
            seen = sorted(filter(chains.sees, names))
        return {member: self.get(actor, member) for member in seen}, len(names) - len(seen)

    def runs(self, actor: Actor, name: str, paging: Paging) -> Page[Run]:
        with self._store.read() as db:
            return _runs(db, actor, visible_job(db, actor, name), paging)


def _summary(db: Db, actor: Actor, job: JobRecord) -> JobSummary:
    return JobSummary.model_validate(vars(job) | dict(job.settings) | {"drift": all_drift(db, actor, job)})


def _runs(db: Db, actor: Actor, job: JobRecord, paging: Paging) -> Page[Run]:
    """An earlier revision may have used other tables, and its errors may quote their rows."""
    is_granted = actor.sees_whole(job.source, job.tables)
    operation_of = cache(partial(stored_operation, db))

    def view(row: Row) -> Run | None:
        run = Run.model_validate(row)
        if run.operation is None:  # An outside scheduler ran it unasked.
            may_quote = is_granted and run.sha256 in (None, job.sha256)
            return run if may_quote else run.model_copy(update={"error": None})
        # A backfill's operation also has the tables of its other jobs, which this reader need not be granted.
        operation = operation_of(run.operation)
        subject = operation.terms.subject_of(job.name)
        is_todays_sql = subject is not None and (subject.source, run.sha256) == (job.source, job.sha256)
        return run if (is_granted and is_todays_sql) or sees_operation(actor, operation) else None

    return page_rows(db, runs.select().filter_by(job=job.name), runs.c.id, paging, view)
