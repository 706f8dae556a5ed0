"""What a hold does besides pausing its job. Nothing that was approved before it may run or start the job after it."""

from counterfoil.platform.jobs.models import Held
from counterfoil.platform.jobs.reading import find_job
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.notifications import notices
from counterfoil.platform.operations.ledger import Ended, Ledger, receipt_of
from counterfoil.platform.operations.models import OPEN
from counterfoil.platform.operations.reading import acts_on, approval_of, has_status, operations_where
from counterfoil.platform.operations.steps import Hold, RunStep, Start
from counterfoil.platform.operations.tables import OperationRecord, operations
from counterfoil.platform.receipts import write_receipt
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db


def record_hold(db: Db, ledger: Ledger, hold: OperationRecord, step: Hold) -> None:
    """A request that only runs the job and still awaits its approval is left, because it may be the mend."""
    job, person = step.subject.name, hold.requester
    for operation in operations_where(db, has_status(OPEN), acts_on(job), lock=True):
        if operation.status != "running" and job in _jobs_left(operation, Start):
            ledger.move(db, operation, "void", f"{person} has put {job} on hold since; request it again")
        elif operation.status == "running" and job in _jobs_left(operation, Start, RunStep):
            _cancel(db, ledger, operation, person)
    held = Held(by=person, at=now(), reason=step.reason, operation=hold.id)
    db.execute(jobs.update().filter_by(name=job, retired=False).values(started=False, held=held))
    ledger.notify(db, notices.job_held(source=step.subject.source, job=job, operation=hold.id, by=person))


def cancel_overtaken_starts(db: Db, ledger: Ledger, stop: OperationRecord, job: str) -> None:
    """An operation that loads some days and then starts the job must not undo a stop that came in between."""
    has_begun = has_status(["running"]), operations.c.began_at.is_not(None), operations.c.id != stop.id
    for operation in operations_where(db, *has_begun, acts_on(job), lock=True):
        if job in _jobs_left(operation, Start):
            _cancel(db, ledger, operation, stop.requester)


def require_no_later_hold(db: Db, operation: OperationRecord) -> None:
    """For an operation that had stopped when the hold came, and that someone now resumes."""
    approval = approval_of(db, operation.id)
    for name in sorted(_jobs_left(operation, Start, RunStep)):
        if approval and (job := find_job(db, name)) and job.held and job.held.at > approval.created_at:
            raise Ended("void", f"{job.held.by} has put {name} on hold since it was approved; request it again")


def _jobs_left(operation: OperationRecord, *kinds: type[Start | RunStep]) -> set[str]:
    return {subject.name for step in operation.steps_left if isinstance(step, kinds) for subject in step.subjects}


def _cancel(db: Db, ledger: Ledger, operation: OperationRecord, person: str) -> None:
    if not operation.cancelled_by:
        db.execute(operations.update().filter_by(id=operation.id).values(cancelled_by=person))
        write_receipt(db, person, None, receipt_of("cancel", operation))
        ledger.enqueue(db, operation)
