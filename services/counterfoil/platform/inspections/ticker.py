"""Turn ticks into runs. `next_tick` moves in the transaction that queues the run, so each tick is taken once."""

from datetime import datetime

import sqlalchemy as sa

from counterfoil.platform.inspections.changing import change
from counterfoil.platform.inspections.models import ACTIVE
from counterfoil.platform.inspections.tables import InspectionRecord, inspection_runs, inspections
from counterfoil.platform.jobs.schedule import ticks
from counterfoil.platform.store.columns import new_id, now
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.queue import Queues
from counterfoil.platform.store.records import first_record

INSPECTIONS = "inspections"
"""The queue. Its partitions are owners, so many inspections at nine o'clock stay within a user's limit on queries."""

_ACTIVE = sa.select(inspection_runs.c.id).where(inspection_runs.c.status.in_(ACTIVE))


class InspectionTicker:
    def __init__(self, store: Store, queues: Queues) -> None:
        self._store = store
        self._queues = queues

    def queue_due_runs(self, moment: datetime | None = None) -> None:
        """However many ticks passed during an outage or a slow run, they make one run."""
        moment = moment or now()
        due = inspections.select().where(inspections.c.next_tick <= moment)
        is_busy = _ACTIVE.where(inspection_runs.c.inspection == inspections.c.name).exists()
        with self._store.read() as db:
            names = db.scalars(due.with_only_columns(inspections.c.name).where(~is_busy)).all()
        for name in names:
            with self._store.write() as db:
                held = first_record(db, InspectionRecord, due.filter_by(name=name).with_for_update())
                if held and not active_run(db, name):
                    queue_run(db, self._queues, held, held.next_tick)
                    change(db, name, next_tick=next(ticks(held.cron, held.timezone, moment)))


def active_run(db: Db, name: str) -> str | None:
    run: str | None = db.scalar(_ACTIVE.filter_by(inspection=name))
    return run


def queue_run(db: Db, queues: Queues, inspection: InspectionRecord, tick: datetime | None) -> str:
    """The caller holds the inspection's lock."""
    unanswered = inspection_runs.update().filter_by(inspection=inspection.name, status="waiting")
    reason = "the analyst's question was still open when the next run began; make the request clearer"
    db.execute(unanswered.values(status="failed", reason=reason, following=None))
    run = new_id("irn")
    db.execute(inspection_runs.insert(), {"id": run, "inspection": inspection.name, "tick": tick, "status": "queued"})
    queues.enqueue(db, INSPECTIONS, run, partition=inspection.owner)
    return run
