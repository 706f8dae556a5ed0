"""How a job on its scheduler differs from what was published."""

from collections.abc import Iterator

from counterfoil.connectors.schedulers.scheduler import RemoteJob
from counterfoil.platform.store.database import Row
from counterfoil.sql.findings import Finding

HEADLINES = {
    "removed_outside": "was removed outside Counterfoil",
    "edited_outside": "was edited outside Counterfoil",
    "paused_outside": "was paused outside Counterfoil",
    "started_outside": "was started without an approval",
    "grant_lost": "is kept paused, because its owner has lost a grant",
}
"""For notifications, which name no table."""


def drift_of(job: Row, remote: RemoteJob | None) -> Iterator[Finding]:
    where = f"{job.name} on {job.scheduler}"
    if job.retired:
        return
    if remote is None:
        yield _finding("removed_outside", f"{where} is gone; overwrite the job to put it back, or retire it")
        return
    if remote.fingerprint != job.fingerprint:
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


def _finding(code: str, message: str) -> Finding:
    return Finding(code, "risk", "content", message)
