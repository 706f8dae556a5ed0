"""Send one notice for each day that a started job has not loaded by its deadline."""

from datetime import date, timedelta

import sqlalchemy as sa

from counterfoil.platform.jobs.day_runs import runs_by_day
from counterfoil.platform.jobs.deadlines import deadline_for, was_late
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.jobs.schedule import bizdate_of
from counterfoil.platform.jobs.tables import JobRecord, deadline_checks, jobs
from counterfoil.platform.notifications import notices
from counterfoil.platform.operations.ledger import Ledger
from counterfoil.platform.store.columns import now, upsert
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.records import all_records


class Lateness:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store = store
        self._ledger = ledger

    def check_deadlines(self) -> None:
        with self._store.read() as db:
            started = all_records(db, JobRecord, jobs.select().where(jobs.c.started))
            checked = dict(db.execute(sa.select(deadline_checks.c.job, deadline_checks.c.bizdate)).all())
        for job in started:
            if (day := _last_day_due(job)) and day > checked.get(job.name, date.min):
                self._check(job, day)

    def _check(self, job: JobRecord, day: date) -> None:
        with self._store.write() as db:
            insert = upsert(db, deadline_checks).values(job=job.name, bizdate=day)
            is_new = deadline_checks.c.bizdate < day
            claim = insert.on_conflict_do_update(index_elements=["job"], set_={"bizdate": day}, where=is_new)
            if db.execute(claim.returning(deadline_checks.c.job)).first() is None:
                return  # Another worker has checked it.
            if was_late(job, day, runs_by_day(db, [job.name], day, day)[job.name].get(day, ())):
                by = f"{job.settings.deadline} in {job.settings.timezone}"
                self._ledger.notify(db, notices.job_late(source=job.source, job=job.name, bizdate=day, deadline=by))


def _last_day_due(job: JobRecord) -> date | None:
    """The day of its last deadline. An outside scheduler must have been read back since, or a run could be unseen."""
    moment = now() if job.scheduler == EMBEDDED else job.read_at
    yesterday = bizdate_of(moment, job.settings.timezone)
    days = (yesterday - timedelta(number) for number in range(3))
    return next((day for day in days if (deadline := deadline_for(job.settings, day)) and deadline <= moment), None)
