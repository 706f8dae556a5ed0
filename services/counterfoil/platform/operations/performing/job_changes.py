"""Change a job on its scheduler, and then bring the store's record of the job in line with what was read back."""

from contextlib import suppress
from dataclasses import replace

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteJob, Scheduler, SchedulerRefused
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.artifacts.saving import on_versions
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.catalog.versions import current_record
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.jobs.reading import stored_job
from counterfoil.platform.jobs.schedulers import Schedulers
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.operations.expecting import is_as_expected
from counterfoil.platform.operations.holds import cancel_overtaken_starts, record_hold
from counterfoil.platform.operations.job_drift import record_seen
from counterfoil.platform.operations.ledger import Ended, Ledger
from counterfoil.platform.operations.models import ReadBack
from counterfoil.platform.operations.permissions import permitted_requester
from counterfoil.platform.operations.probing import probing_of
from counterfoil.platform.operations.reading import acts_on, operations_where, report_id_of
from counterfoil.platform.operations.statements import definition_of
from counterfoil.platform.operations.steps import (
    UNKNOWN,
    DeclareKeys,
    Hold,
    JobChange,
    Pause,
    Publish,
    Remove,
    SetExamples,
    Start,
    Trust,
)
from counterfoil.platform.operations.tables import OperationRecord, operations
from counterfoil.platform.store.columns import now, upsert
from counterfoil.platform.store.database import Db, Store


class JobChanges:
    def __init__(self, store: Store, authenticator: Authenticator, schedulers: Schedulers, catalogs: Catalogs) -> None:
        self._store = store
        self._authenticator = authenticator
        self._schedulers = schedulers
        self._catalogs = catalogs

    def perform(self, operation: OperationRecord, step: JobChange) -> ReadBack:
        subject = step.subject
        scheduler = self._schedulers.get(subject.scheduler)
        remote = _read_before(scheduler, step)
        if self._is_done(step, remote):
            return ReadBack(job=remote)
        self._require_allowed(operation, step, remote)
        self._change(operation, scheduler, step)
        try:
            remote = scheduler.read(subject.name)
        except SchedulerRefused as error:
            raise CannotTell(f"the change could not be read back: {error}") from None
        if not self._is_done(step, remote):
            reason = f"{subject.scheduler} accepted the change, and does not show it; look at the scheduler"
            raise Ended("unknown", reason, ReadBack(job=remote))
        return ReadBack(job=remote)

    def undo_pause(self, operation: OperationRecord, step: Start) -> RemoteJob | None:
        """Returns None, and leaves the job paused, if someone has put it on hold, stopped it or changed it since."""
        scheduler, name = self._schedulers.get(step.subject.scheduler), step.subject.name
        remote = scheduler.read(name)
        with self._store.read() as db:
            later = operations_where(db, acts_on(name), operations.c.began_at > operation.began_at)
            was_changed = any(isinstance(taken, JobChange) for each in later for taken in each.steps_taken)
            if was_changed or not is_as_expected(db, operation, step.subject, remote):
                return None
        self._change(operation, scheduler, step)
        return scheduler.read(name)

    def read_again(self, step: JobChange) -> RemoteJob | None:
        """For the receipt of an operation that went on after this step. None if the scheduler does not answer."""
        with suppress(CannotTell, SchedulerRefused):
            return self._schedulers.get(step.subject.scheduler).read(step.subject.name)
        return None

    def _require_allowed(self, operation: OperationRecord, step: JobChange, remote: RemoteJob | None) -> None:
        if operation.cancelled_by:
            raise Ended("cancelled", f"cancelled by {operation.cancelled_by}")
        if isinstance(step, Hold):
            if remote and remote.origin == "foreign":
                raise Ended("failed", f"someone else's job now has the name {step.subject.job}; request a stop")
            return
        with self._store.read() as db:
            if not is_as_expected(db, operation, step.subject, remote):
                raise Ended("void", "the job on its scheduler changed after it was requested; request it again")
            permitted_requester(db, self._authenticator, operation)

    def _change(self, operation: OperationRecord, scheduler: Scheduler, step: JobChange) -> None:
        if isinstance(step, Publish):
            with self._store.read() as db:
                revision = reported_revision(db, report_id_of(db, operation, step.subject))
                probing = probing_of(db, self._catalogs, step.subject, revision)
            scheduler.publish(replace(probing.job, probes=probing.compile().plan))
        elif isinstance(step, Remove):
            scheduler.remove(step.subject.name)
        elif isinstance(step, Start) and step.resumes and step.subject.scheduler == EMBEDDED:
            self._schedulers.embedded.resume(step.subject.name, operation.began_at or now())
        else:
            scheduler.set_paused(step.subject.name, isinstance(step, Pause | Hold))

    def _is_done(self, step: JobChange, remote: RemoteJob | None) -> bool:
        if isinstance(step, Remove):
            return remote is None
        if isinstance(step, Pause | Hold):
            return remote is None or remote.paused
        if isinstance(step, Start) and step.resumes:
            return remote is not None and not remote.paused
        with self._store.read() as db:
            fingerprint = definition_of(db, step.subject).fingerprint
        if remote is None or remote.fingerprint != fingerprint:
            return False
        return not remote.paused if isinstance(step, Start) else remote.origin == "ours"


def record_change(
    db: Db, ledger: Ledger, operation: OperationRecord, step: JobChange, remote: RemoteJob | None
) -> None:
    this_job = jobs.update().filter_by(name=step.subject.name)
    if isinstance(step, Publish) and remote:
        _place(db, operation, step, remote)
    elif isinstance(step, Start):
        db.execute(this_job.values(started=True, held=None, **({} if step.resumes else _answerable(operation))))
    elif isinstance(step, Hold):
        record_hold(db, ledger, operation, step)
    elif isinstance(step, Remove):
        db.execute(this_job.values(started=False, held=None, retired=True, owning_group=None))
    else:
        db.execute(this_job.values(started=False, held=None))
        ledger.void_postponed_starts(db, step.subject.name)
        cancel_overtaken_starts(db, ledger, operation, step.subject.name)
    record_seen(db, ledger, stored_job(db, step.subject.name), remote)


def _answerable(operation: OperationRecord) -> dict[str, str]:
    """Whoever publishes or starts a job becomes its owner. A group that owns it goes on doing so."""
    return {"operation": operation.id, "owner": operation.requester, "owner_role": operation.role}


def _read_before(scheduler: Scheduler, step: JobChange) -> RemoteJob | None:
    """If the scheduler could not tell at the request either, the approver of a create has accepted that."""
    try:
        return scheduler.read(step.subject.name)
    except CannotTell:
        if step.subject.remote_hash != UNKNOWN or not isinstance(step, Publish):
            raise
        return None


def _on_released_tables(db: Db, operation: OperationRecord, reported: Revision) -> Revision:
    """It was checked against what the earlier steps would leave, so those changes are no drift of the job."""
    changed = {name for step in operation.steps_taken if isinstance(step, Trust) for name in step.columns}
    changed |= {step.table for step in operation.steps_taken if isinstance(step, DeclareKeys)}
    if not (changed or any(isinstance(step, SetExamples) for step in operation.steps_taken)):
        return reported
    names = changed.intersection(reported.evidence.tables or ())
    versions = {name: each.version for name in names if (each := current_record(db, reported.source, name))}
    return on_versions(db, reported, versions)


def _place(db: Db, operation: OperationRecord, step: Publish, remote: RemoteJob) -> None:
    subject = step.subject
    reported = reported_revision(db, report_id_of(db, operation, subject))
    if operation.terms.action == "release":
        reported = _on_released_tables(db, operation, reported)
    report_id, evidence = reported.report_id, reported.evidence
    placed = {
        **subject.model_dump(include={"scheduler", "source", "artifact", "revision", "sha256"}),
        **_answerable(operation),
        "author": operation.requester,
        "report_id": report_id,
        "settings": subject.settings,
        "fingerprint": remote.fingerprint,
        "reads": tuple(sorted({*evidence.reads, *subject.probed})),
        "writes": evidence.writes,
        "day_dependence": reported.plan.days,
        "retired": False,
        "sql_timezone": subject.settings.timezone,
        "zone_drift": None,
    }
    # Only a start lets ticks run. An overwrite leaves that as it was, unless it took over a job that was running.
    when_new = {"started": step.replaces and not remote.paused, "paused": True, "drift": (), "read_at": now()}
    insert = upsert(db, jobs).values(name=subject.name, **placed, **when_new)
    # Under a retired job's name it is a new job, for which the old one's runs prove nothing.
    since = sa.case((jobs.c.retired, insert.excluded.created_at), else_=jobs.c.created_at)
    db.execute(insert.on_conflict_do_update(index_elements=["name"], set_=placed | {"created_at": since}))
