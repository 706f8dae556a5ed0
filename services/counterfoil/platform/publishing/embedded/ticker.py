"""Turn a job's ticks into runs.

A DBOS schedule wakes the job on time, and the job's `next_tick` says what is due. DBOS alone would tick twice in an
hour that the clocks repeat, and would miss an outage that began before a schedule's first tick.
"""

from datetime import datetime, timedelta

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.platform.publishing.ledger import RUNS, Ledger
from counterfoil.platform.publishing.models import EMBEDDED
from counterfoil.platform.publishing.schedule import bizdate_of, first_tick_of_each_day, ticks
from counterfoil.platform.publishing.tables import embedded_jobs, jobs, runs
from counterfoil.platform.store.columns import new_id, now
from counterfoil.platform.store.database import Db, Row, Store

TICKS = "ticks"
MOST_MISSED_DAYS = 31
OVERDUE = timedelta(seconds=5)


class Ticker:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store = store
        self._ledger = ledger

    def tick(self, name: str, moment: datetime | None = None) -> None:
        """Queue one run for each bizdate that has come due by the moment, oldest first."""
        moment = moment or now()
        due = embedded_jobs.select().filter_by(name=name, paused=False).where(embedded_jobs.c.next_tick <= moment)
        with self._store.write() as db:
            held = db.execute(due.with_for_update()).first()
            if held is None or (cron := held.definition.cron) is None:
                return
            zone = held.definition.timezone
            days = list(first_tick_of_each_day(cron, zone, held.next_tick, moment))
            if missed := days[:-MOST_MISSED_DAYS]:
                span = f"{bizdate_of(missed[0], zone)} to {bizdate_of(missed[-1], zone)}"
                error = f"the bizdates {span} were missed too long ago to run unasked; request the runs that you need"
                self._ledger.record_run(db, _add_run(db, held, missed[0]), RemoteRun("", "failed", error=error))
            for tick in days[-MOST_MISSED_DAYS:]:
                if not _is_waiting(db, held, tick):
                    self._ledger.queues.enqueue(db, RUNS, _add_run(db, held, tick), partition=name)
            db.execute(embedded_jobs.update().filter_by(name=name).values(next_tick=next(ticks(cron, zone, moment))))

    def catch_up(self) -> None:
        overdue = sa.select(embedded_jobs.c.name).where(embedded_jobs.c.next_tick < now() - OVERDUE)
        with self._store.read() as db:
            names = db.scalars(overdue).all()
        for name in names:
            self.tick(name)


def _is_waiting(db: Db, held: Row, tick: datetime) -> bool:
    """A job that is slower than its schedule builds no backlog of identical runs."""
    waiting = runs.select().filter_by(
        job=held.name, status="queued", bizdate=bizdate_of(tick, held.definition.timezone)
    )
    return db.execute(waiting.where(runs.c.tick.is_not(None))).first() is not None


def _add_run(db: Db, held: Row, tick: datetime) -> str:
    run_id = new_id("run")
    job = db.execute(jobs.select().filter_by(name=held.name)).one()
    identity = {"id": run_id, "remote_id": run_id, "job": held.name, "scheduler": EMBEDDED, "status": "queued"}
    subject = {"tick": tick, "bizdate": bizdate_of(tick, held.definition.timezone), "sha256": job.sha256}
    db.execute(runs.insert(), identity | subject | {"operation": job.operation if job.started else None})
    return run_id
