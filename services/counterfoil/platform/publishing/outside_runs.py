"""Runs that an outside scheduler began by itself join the job's history."""

from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.platform.publishing.ledger import Ledger
from counterfoil.platform.publishing.tables import operations, runs
from counterfoil.platform.store.columns import is_id, new_id, now
from counterfoil.platform.store.database import Db, Row


def record_outside_run(db: Db, ledger: Ledger, job: Row, seen: RemoteRun) -> None:
    """Once recorded, an unfinished one is followed like a run that an operation asked for."""
    identity = {"job": job.name, "scheduler": job.scheduler, "remote_id": seen.id}
    if is_id("op", seen.id) or db.execute(runs.select().filter_by(**identity)).first():
        return
    if seen.started_at and seen.started_at < job.created_at:
        return  # It belongs to a job that had the name before.
    run_id = new_id("run")
    subject = {"operation": _allowed_by(db, job, seen), "sha256": seen.sha256, "bizdate": seen.bizdate}
    db.execute(runs.insert(), {"id": run_id, "status": "queued", **identity, **subject})
    ledger.record_run(db, run_id, seen)


def _allowed_by(db: Db, job: Row, seen: RemoteRun) -> str | None:
    """The last change before the run, if it left this SQL started. Otherwise nobody here allowed the run."""
    changes = operations.select().filter_by(job=job.name, status="succeeded")
    changes = changes.where(operations.c.action.in_(["create", "overwrite", "start", "stop", "retire"]))
    before = changes.where(operations.c.began_at <= (seen.started_at or now())).order_by(operations.c.began_at.desc())
    last = db.execute(before.limit(1)).first()
    left_started = last and last.action in ("start", "overwrite") and not last.read_back.job.paused
    return str(last.id) if last and left_started and last.sha256 == seen.sha256 else None
