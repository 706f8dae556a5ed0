"""How a job on its scheduler differs from what was published."""

from collections.abc import Iterator
from contextlib import suppress

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RemoteJob
from counterfoil.errors import Conflict
from counterfoil.platform.publishing.statements import definition_of
from counterfoil.platform.publishing.tables import operations
from counterfoil.platform.store.database import Db, Row
from counterfoil.sql.findings import Finding

HEADLINES = {
    "removed_outside": "was removed outside Counterfoil",
    "edited_outside": "was edited outside Counterfoil",
    "overwrite_unfinished": "runs what an interrupted overwrite placed",
    "outdated": "was placed by an earlier version of Counterfoil, and needs an overwrite",
    "paused_outside": "was paused outside Counterfoil",
    "started_outside": "was started without an approval",
    "grant_lost": "is kept paused, because its owner has lost a grant",
}
"""For notifications, which name no table."""


def drift_of(db: Db, job: Row, remote: RemoteJob | None) -> Iterator[Finding]:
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


def unreadable(job: Row, cause: Exception) -> tuple[Finding, ...]:
    """What was last seen stays, with a note that it may be old."""
    note = Finding("unreadable", "note", "content", f"{job.scheduler} could not be read: {cause}")
    return (*(finding for finding in job.drift if finding.code != note.code), note)


def paused_for(lost_permission: str) -> Finding:
    return _finding("grant_lost", f"it is kept paused: {lost_permission}. Anyone with the grants can start it again")


def _interrupted_overwrite(db: Db, job: Row, remote: RemoteJob) -> str | None:
    """One since the job's last change, which ended as unknown and has taken effect after all."""
    unknown = operations.select().filter_by(job=job.name, action="overwrite", status="unknown")
    last_change = sa.select(operations.c.began_at).filter_by(id=job.operation).scalar_subquery()
    for operation in db.execute(unknown.where(operations.c.began_at >= last_change)).all():
        with suppress(Conflict):  # Its stored SQL has been tampered with, which the audit reports.
            if definition_of(db, operation.terms).fingerprint == remote.fingerprint:
                return str(operation.id)
    return None


def _finding(code: str, message: str) -> Finding:
    return Finding(code, "risk", "content", message)
