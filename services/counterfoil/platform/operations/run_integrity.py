"""Rules that tie runs to their receipts, and to the steps that allowed them."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

import sqlalchemy as sa

from counterfoil.platform.integrity import Fault, each, fault, lacks, scan
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.operations.integrity import operation_fault, scan_operations
from counterfoil.platform.operations.steps import RunDays, Subject
from counterfoil.platform.operations.tables import OperationRecord, operation_subjects, operations, run_progress
from counterfoil.platform.receipts import receipts
from counterfoil.platform.runs.models import UNFINISHED_RUN
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.database import Db


def runs_were_allowed(db: Db) -> Iterator[Fault]:
    """An outside scheduler can run a job unasked. Such a run has no operation, and is no fault of the store."""
    receipt = receipts.c.kind == "run", receipts.c.subject == runs.c.id, receipts.c.evidence == runs.c.status
    unsealed = lacks(*receipt, receipts.c.sha256.is_not_distinct_from(runs.c.sha256))
    yield from each(db, runs, runs.c.status.not_in(UNFINISHED_RUN) & unsealed, "no receipt has its status and hash")
    ours = (runs.c.scheduler == EMBEDDED) | runs.c.operation.is_not(None)
    unallowed = lacks(
        operations.c.id == runs.c.operation,
        operations.c.began_at.is_not(None),
        operations.c.needs_approval,
        operation_subjects.c.operation == operations.c.id,
        operation_subjects.c.sha256 == runs.c.sha256,
        operation_subjects.c.job.is_not_distinct_from(runs.c.job),
    )
    yield from each(db, runs, (runs.c.status == "succeeded") & ours & unallowed, "no operation allowed its SQL")


def only_approved_days_were_run(db: Db) -> Iterator[Fault]:
    for operation, _, step in _backfills(db):
        approved = {(job.job, job.sha256) for job in step.jobs}
        resumed = _resumptions(db, operation.id)
        unresumed = Counter[object]()
        # An operation that also published or started a job has that job's ticks among its runs.
        is_requested = runs.c.remote_id.startswith(operation.id, autoescape=True)
        for run in scan(db, runs.select().filter_by(operation=operation.id).where(is_requested).order_by(runs.c.id)):
            if (run.job, run.sha256) not in approved or not step.runs(run.job, run.bizdate):
                yield fault(runs, run, "its backfill does not list its job, hash and bizdate")
            if unresumed[run.job, run.bizdate]:
                yield fault(runs, run, "it repeats a run of its backfill, and nobody asked for that")
            if f"repeat {run.id}" not in resumed:
                unresumed[run.job, run.bizdate] += 1


def no_day_was_left_out(db: Db) -> Iterator[Fault]:
    """This holds only of a whole store, because a counterfoil has the runs of one job."""
    for operation, position, step in _backfills(db):
        resumed = _resumptions(db, operation.id)
        settled = {
            (run.job, run.bizdate)
            for run in scan(db, runs.select().filter_by(operation=operation.id))
            if run.status == "succeeded" or f"skip {run.id}" in resumed
        }
        done = db.scalar(sa.select(run_progress.c.done).filter_by(operation=operation.id, step=position)) or 0
        for bizdate, place in step.places()[: None if operation.status == "succeeded" else done]:
            subject = step.jobs[place]
            if (subject.job, bizdate) not in settled and not _was_passed_over(db, subject, bizdate):
                yield operation_fault(operation, f"it went past {subject.job} for {bizdate}, which did not succeed")
                break


def _was_passed_over(db: Db, subject: Subject, bizdate: date) -> bool:
    """A backfill does not repeat a day that another run of an unsafe load has loaded."""
    loads = runs.select().filter_by(job=subject.job, bizdate=bizdate, status="succeeded")
    return not subject.is_rerunnable and db.execute(loads).first() is not None


def _backfills(db: Db) -> Iterator[tuple[OperationRecord, int, RunDays]]:
    """Each step that runs a range of days, with its operation and its position there."""
    for operation in scan_operations(db):
        for position, step in enumerate(operation.terms.steps):
            if isinstance(step, RunDays) and operation.action != "preview":
                yield operation, position, step


def _resumptions(db: Db, operation_id: str) -> set[str]:
    return set(db.scalars(sa.select(receipts.c.evidence).filter_by(kind="resume", subject=operation_id)))


RULES = runs_were_allowed, only_approved_days_were_run
