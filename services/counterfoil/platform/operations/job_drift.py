"""How a job on its scheduler differs from what was published."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from counterfoil.connectors.schedulers.scheduler import RemoteJob
from counterfoil.errors import Conflict
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.notifications import notices
from counterfoil.platform.operations.ledger import Ledger
from counterfoil.platform.operations.reading import acts_on, has_status, operations_where, stored_operation
from counterfoil.platform.operations.statements import definition_of
from counterfoil.platform.operations.steps import Publish
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db
from counterfoil.sql.findings import Finding

HEADLINES = {
    "removed_outside": "was removed outside Counterfoil",
    "edited_outside": "was edited outside Counterfoil",
    "overwrite_unfinished": "runs what an interrupted overwrite placed",
    "outdated": "was placed by an earlier version of Counterfoil, and needs an overwrite",
    "paused_outside": "was paused outside Counterfoil",
    "started_outside": "was started without an approval",
    "grant_lost": "is kept paused, because its owner has lost a grant",
    "kept_paused": "is kept paused, because it would fill the wrong columns",
}
"""For notifications, which name no table."""
PAUSED_FOR_COLUMNS = Finding(
    "kept_paused", "risk", "content", "it would fill a column from another one; overwrite the job, and start it again"
)


def record_seen(db: Db, ledger: Ledger, job: JobRecord, remote: RemoteJob | None, also: Sequence[Finding] = ()) -> None:
    """Store what the job's scheduler has just said, and send a notice of each new difference."""
    drift = (*_drift_of(db, job, remote), *also)
    seen = {"paused": remote is None or remote.paused, "drift": drift, "read_at": now()}
    db.execute(jobs.update().filter_by(name=job.name).values(seen))
    for code in sorted({finding.code for finding in drift} - {finding.code for finding in job.drift}):
        ledger.notify(db, notices.job_changed(source=job.source, job=job.name, change=HEADLINES[code]))
    ledger.void_outdated(db, job.name, remote)


def _drift_of(db: Db, job: JobRecord, remote: RemoteJob | None) -> Iterator[Finding]:
    where = f"{job.name} on {job.scheduler}"
    if job.retired:
        return
    if remote is None:
        yield _finding("removed_outside", f"{where} is gone; overwrite the job to put it back, or retire it")
        return
    if remote.fingerprint == job.fingerprint:
        if remote.origin == "outdated":
            faults = "its SQL runs in the warehouse's time zone, and an outage may skip or repeat a load"
            yield _finding("outdated", f"an earlier version placed {where}, so {faults}; overwrite the job")
    elif overwrite := _interrupted_overwrite(db, job, remote):
        cause = f"{where} holds what {overwrite} placed, though that could not be read back at the time"
        yield _finding("overwrite_unfinished", f"{cause}; request that overwrite again, or one that undoes it")
    else:
        yield _finding("edited_outside", f"{where} is no longer what was published; overwrite the job to restore it")
    if job.started and remote.paused:
        yield _finding("paused_outside", f"{where} was paused without an operation; start it again, or stop it")
    if not (job.started or remote.paused):
        yield _finding("started_outside", f"{where} was started without an approval; stop it, or start it here")


def unreadable(job: JobRecord, cause: Exception) -> tuple[Finding, ...]:
    """What was last seen stays, with a note that it may be old."""
    note = Finding("unreadable", "note", "content", f"{job.scheduler} could not be read: {cause}")
    return (*(finding for finding in job.drift if finding.code != note.code), note)


def paused_for(lost_permission: str) -> Finding:
    return _finding("grant_lost", f"it is kept paused: {lost_permission}. Anyone with the grants can start it again")


def _interrupted_overwrite(db: Db, job: JobRecord, remote: RemoteJob) -> str | None:
    """One since the job's last change, which ended as unknown and has taken effect after all."""
    is_since = operations.c.began_at >= stored_operation(db, job.operation).began_at
    for operation in operations_where(db, has_status(["unknown"]), acts_on(job.name), is_since):
        for step in operation.terms.steps:
            if isinstance(step, Publish) and step.replaces:
                with suppress(Conflict):  # Its stored SQL has been tampered with, which the audit reports.
                    if definition_of(db, step.subject).fingerprint == remote.fingerprint:
                        return operation.id
    return None


def _finding(code: str, message: str) -> Finding:
    return Finding(code, "risk", "content", message)
