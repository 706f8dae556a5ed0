"""Ticks that wait for upstream jobs. They hold no worker and no place in a queue, so they block nothing else."""

from counterfoil.platform.jobs.reading import stored_job
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.jobs.upstream import awaited, is_overdue
from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.queue import Queues
from counterfoil.platform.store.records import all_records

RUNS = "runs"
"""The embedded scheduler's queue. Its partitions are jobs, so a job's runs never overlap."""
_WAITS = runs.c.waiting_for.is_not(None)
_WAITING_TICKS = runs.select().where(runs.c.status == "queued", _WAITS)


class WaitingTicks:
    def __init__(self, store: Store, queues: Queues) -> None:
        self._store = store
        self._queues = queues

    def release(self) -> None:
        """Queue again each tick that has news. Whoever takes it up decides whether it runs, fails or waits on."""
        with self._store.read() as db:
            due = [run for run in all_records(db, RunRecord, _WAITING_TICKS.order_by(runs.c.id)) if _has_news(db, run)]
        for run in due:
            with self._store.write() as db:
                woken = runs.update().filter_by(id=run.id).where(_WAITS).values(waiting_for=None)
                if db.execute(woken).rowcount:  # Only one worker wakes it.
                    self._queues.enqueue(db, RUNS, run.id, partition=str(run.job))


def tick_waits_for(db: Db, job: JobRecord, run: RunRecord) -> tuple[str, ...] | None:
    """None if it need not wait. Empty if it waits only behind an earlier tick, so that days stay in order."""
    if run.bizdate and (missing := awaited(db, job.settings.after, run.bizdate, whole_day=True)):
        return missing
    return () if db.execute(_WAITING_TICKS.where(runs.c.job == job.name, runs.c.id < run.id)).first() else None


def _has_news(db: Db, run: RunRecord) -> bool:
    job = stored_job(db, run.job)
    has_lapsed = not job.started or (run.waiting_for and is_overdue(run.created_at, job.settings))
    return bool(has_lapsed or tick_waits_for(db, job, run) != run.waiting_for)
