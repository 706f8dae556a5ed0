"""Runs that an outside scheduler began by itself join the job's history."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.ledger import Ledger
from counterfoil.platform.operations.reading import acts_on, has_status
from counterfoil.platform.operations.steps import JobChange, Publish, Start
from counterfoil.platform.operations.tables import OperationRecord, operations
from counterfoil.platform.operations.turns import operation_id_in
from counterfoil.platform.runs.recording import add_run
from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.columns import is_id, now
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records, first_record

CLOCK_SKEW = timedelta(minutes=1)


def last_tick_seen(db: Db, job: JobRecord) -> datetime:
    """When the newest tick in the job's history began or, without one, when the job was created."""
    began = sa.select(sa.func.max(runs.c.started_at)).filter_by(job=job.name, scheduler=job.scheduler)
    newest: datetime | None = db.scalar(began.where(~runs.c.remote_id.startswith("op_", autoescape=True)))
    return max(newest or job.created_at, job.created_at)


def record_outside_run(db: Db, ledger: Ledger, job: JobRecord, seen: RemoteRun) -> None:
    """Which SQL it ran, and so who allowed it, may be known only once it has started."""
    this_run = runs.select().filter_by(job=job.name, scheduler=job.scheduler, remote_id=seen.id)
    known = first_record(db, RunRecord, this_run.with_for_update(key_share=True))
    if is_id("op", operation_id_in(seen.id)) or (known and known.ended_at):
        return
    if not known and seen.started_at and seen.started_at < job.created_at - CLOCK_SKEW:
        return  # It belongs to a job that had the name before.
    operation = _allowed_by(db, job, seen)
    run = known or add_run(
        db,
        job=job.name,
        scheduler=job.scheduler,
        remote_id=seen.id,
        operation=operation,
        sha256=seen.sha256,
        bizdate=seen.bizdate,
    )
    update = runs.update().filter_by(id=run.id)
    if known and seen.sha256:
        db.execute(update.values(operation=operation, sha256=seen.sha256, bizdate=seen.bizdate))
    elif known and seen.bizdate:
        db.execute(update.values(bizdate=seen.bizdate))
    ledger.record_run(db, run.id, seen)


def _allowed_by(db: Db, job: JobRecord, seen: RemoteRun) -> str | None:
    """The last change before the run, if it left this SQL started. Otherwise nobody here allowed the run."""
    before = has_status(["succeeded"]), acts_on(job.name), operations.c.began_at <= (seen.started_at or now())
    for operation in all_records(
        db, OperationRecord, operations.select().where(*before).order_by(operations.c.began_at.desc())
    ):
        changes = [
            step for step in operation.terms.steps if isinstance(step, JobChange) and step.subject.job == job.name
        ]
        if changes:
            last, remote = changes[-1], operation.read_back.job if operation.read_back else None
            may_start = isinstance(last, Start) or (isinstance(last, Publish) and last.replaces)
            left_started = may_start and remote is not None and not remote.paused
            return operation.id if left_started and last.subject.sha256 == seen.sha256 else None
    return None
