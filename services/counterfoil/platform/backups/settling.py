"""End whatever was unfinished in a backup.

The service went on after the backup was taken, so any of it may since have been done. A backup holds no queue, which
keeps it from being done again. This says so where its users will look.
"""

from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.platform.commands.attempts import fail_attempt
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.commands.models import ACTIVE
from counterfoil.platform.commands.tables import attempts
from counterfoil.platform.inspections.restore import settle_inspections
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.jobs.schedule import ticks
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.models import View
from counterfoil.platform.notifications.tables import notifications
from counterfoil.platform.operations.ledger import Ledger
from counterfoil.platform.operations.models import OPEN
from counterfoil.platform.operations.reading import has_status, operations_where
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.runs.models import UNFINISHED_RUN
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.signals import Signals

RESTORED = "the store was restored from a backup that was taken before this ended"


class Settled(View):
    """Ids, and the names of jobs and inspections."""

    commands: list[str]
    operations: list[str]
    runs: list[str]
    notifications: list[str]
    paused_jobs: list[str]
    paused_inspections: list[str]


def settle(db: Db, ledger: Ledger, *, keep_started: bool) -> Settled:
    if keep_started:
        _skip_past_ticks(db)
    return Settled(
        commands=_end_attempts(db, ledger.signals),
        operations=_end_operations(db, ledger),
        runs=_end_runs(db, ledger),
        notifications=_end_notifications(db),
        paused_jobs=[] if keep_started else _pause_jobs(db),
        paused_inspections=settle_inspections(db, RESTORED, keep_started=keep_started),
    )


def _end_operations(db: Db, ledger: Ledger) -> list[str]:
    unfinished = operations_where(db, has_status(OPEN))
    for operation in unfinished:
        reason = f"{RESTORED}. It may have been carried out since; look before you request it again"
        ledger.move(db, operation, "unknown" if operation.status == "running" else "void", reason)
    # An operation that stopped may be resumed under its approval until that expires, and may have been.
    stopped = operations.c.began_at.is_not(None), operations.c.status != "succeeded", operations.c.expires_at > now()
    db.execute(operations.update().where(*stopped).values(expires_at=now()))
    return [operation.id for operation in unfinished]


def _end_runs(db: Db, ledger: Ledger) -> list[str]:
    """An outside scheduler's runs are left, because it can still be asked how they ended."""
    unfinished = db.execute(runs.select().filter_by(scheduler=EMBEDDED).where(runs.c.status.in_(UNFINISHED_RUN))).all()
    for run in unfinished:
        error = f"{RESTORED}. It is not run again: look at the warehouse, then request a run"
        ledger.record_run(db, run.id, RemoteRun(run.remote_id, "unknown", error=error))
    return [run.id for run in unfinished]


def _end_attempts(db: Db, signals: Signals) -> list[str]:
    """One that waits for an answer is left: it goes on only if its user says so."""
    calling = [each.attempt for each in operations_where(db, has_status(OPEN)) if each.terms.call]
    awaits_call = (attempts.c.status == "waiting") & attempts.c.id.in_(calling)
    unfinished = db.execute(attempts.select().where(attempts.c.status.in_(ACTIVE) | awaits_call)).all()
    for attempt in unfinished:
        journal = JournalWriter(db, signals, attempt.command, attempt.id)
        fail_attempt(journal, "restored", f"{RESTORED}; retry it if it is still needed")
    return [attempt.command for attempt in unfinished]


def _end_notifications(db: Db) -> list[str]:
    failed = notifications.update().filter_by(status="pending").values(status="failed", error=RESTORED)
    return list(db.scalars(failed.returning(notifications.c.id)))


def _pause_jobs(db: Db) -> list[str]:
    """Each may have been stopped or overwritten since, and the old home may still be running it."""
    db.execute(jobs.update().filter_by(scheduler=EMBEDDED).values(started=False, paused=True))
    paused = embedded_jobs.update().filter_by(paused=False).values(paused=True, next_tick=None)
    return sorted(db.scalars(paused.returning(embedded_jobs.c.name)))


def _skip_past_ticks(db: Db) -> None:
    for job in db.execute(embedded_jobs.select().where(embedded_jobs.c.next_tick.is_not(None))).all():
        next_tick = next(ticks(job.definition.cron, job.definition.timezone, now()))
        db.execute(embedded_jobs.update().filter_by(name=job.name).values(next_tick=next_tick))
