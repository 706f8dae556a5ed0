"""Runs that an outside scheduler began by itself join the job's history."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.platform.publishing.ledger import Ledger
from counterfoil.platform.publishing.tables import operations, runs
from counterfoil.platform.publishing.turns import operation_id_in
from counterfoil.platform.store.columns import is_id, new_id, now
from counterfoil.platform.store.database import Db, Row

CLOCK_SKEW = timedelta(minutes=1)


def last_tick_seen(db: Db, job: Row) -> datetime:
    """When the newest tick in the job's history began or, without one, when the job was created."""
    began = sa.select(sa.func.max(runs.c.started_at)).filter_by(job=job.name, scheduler=job.scheduler)
    newest: datetime | None = db.scalar(began.where(~runs.c.remote_id.startswith("op_", autoescape=True)))
    return max(newest or job.created_at, job.created_at)


def record_outside_run(db: Db, ledger: Ledger, job: Row, seen: RemoteRun) -> None:
    """Which SQL it ran, and so who allowed it, may be known only once it has started."""
    identity = {"job": job.name, "scheduler": job.scheduler, "remote_id": seen.id}
    known = db.execute(runs.select().filter_by(**identity).with_for_update(key_share=True)).first()
    if is_id("op", operation_id_in(seen.id)) or (known and known.ended_at):
        return
    if not known and seen.started_at and seen.started_at < job.created_at - CLOCK_SKEW:
        return  # It belongs to a job that had the name before.
    run_id = known.id if known else new_id("run")
    subject = {"operation": _allowed_by(db, job, seen), "sha256": seen.sha256, "bizdate": seen.bizdate}
    if not known:
        db.execute(runs.insert(), {"id": run_id, "status": "queued", **identity, **subject})
    elif seen.sha256:
        db.execute(runs.update().filter_by(id=run_id).values(subject))
    elif seen.bizdate:
        db.execute(runs.update().filter_by(id=run_id).values(bizdate=seen.bizdate))
    ledger.record_run(db, run_id, seen)


def _allowed_by(db: Db, job: Row, seen: RemoteRun) -> str | None:
    """The last change before the run, if it left this SQL started. Otherwise nobody here allowed the run."""
    changes = operations.select().filter_by(job=job.name, status="succeeded")
    changes = changes.where(operations.c.action.in_(["create", "overwrite", "start", "stop", "retire"]))
    before = changes.where(operations.c.began_at <= (seen.started_at or now())).order_by(operations.c.began_at.desc())
    last = db.execute(before.limit(1)).first()
    left_started = last and last.action in ("start", "overwrite") and not last.read_back.job.paused
    return str(last.id) if last and left_started and last.sha256 == seen.sha256 else None
