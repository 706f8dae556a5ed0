"""Rules that tie operations and jobs to their approvals and receipts."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.access.scopes import toolset_scope
from counterfoil.platform.artifacts.tables import reports, revisions
from counterfoil.platform.catalog.removed import original_name
from counterfoil.platform.integrity import Fault, each, fault, lacks, scan
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.operations.reading import approval_of, stored_digest
from counterfoil.platform.operations.steps import Publish, Trust
from counterfoil.platform.operations.tables import (
    OperationRecord,
    approvals,
    call_answers,
    confirmations,
    operation_subjects,
    operations,
)
from counterfoil.platform.receipts import receipts
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db

_SUBJECTS = {
    "request_operation": operations.c.id,
    "operation": operations.c.id,
    "cancel": operations.c.id,
    "resume": operations.c.id,
    "approval": approvals.c.operation,
    "confirmation": confirmations.c.id,
    "run": runs.c.id,
}


def scan_operations(db: Db) -> Iterator[OperationRecord]:
    return (OperationRecord(**row._asdict()) for row in scan(db, operations.select()))


def operation_fault(operation: OperationRecord, message: str) -> Fault:
    return Fault(subject=f"{operations.name}[{operation.id}]", message=message)


def operations_were_allowed(db: Db) -> Iterator[Fault]:
    for operation in scan_operations(db):
        for rule in _request, _subjects, _approval, _confirmations, _answer if operation.terms.call else _read_back:
            yield from (operation_fault(operation, gap) for gap in rule(db, operation))


def consents_have_receipts(db: Db) -> Iterator[Fault]:
    decided = approvals.c.operation, approvals.c.approver, approvals.c.decision + " " + approvals.c.digest
    confirmed = confirmations.c.id, confirmations.c.user, confirmations.c.fingerprint
    for kind, table, stated in ("approval", approvals, decided), ("confirmation", confirmations, confirmed):
        sealed = sa.tuple_(receipts.c.subject, receipts.c.user, receipts.c.evidence) == sa.tuple_(*stated)
        yield from each(db, table, lacks(receipts.c.kind == kind, sealed), "no receipt says that this person gave it")


def receipts_have_their_operations(db: Db) -> Iterator[Fault]:
    for kind, subject in _SUBJECTS.items():
        orphaned = (receipts.c.kind == kind) & lacks(subject == receipts.c.subject)
        yield from each(db, receipts, orphaned, f"what it names is missing from {subject.table.name}")


def jobs_are_what_was_published(db: Db) -> Iterator[Fault]:
    for job in scan(db, sa.select(jobs, operations.c.terms).join(operations, operations.c.id == jobs.c.operation)):
        subject = job.terms.subject_of(job.name)
        names = "scheduler", "source", "artifact", "revision", "sha256", "settings"
        stored = {**job._mapping, "source": original_name(job.source)}
        if differing := [name for name in names if stored[name] != getattr(subject, name, None)]:
            yield fault(jobs, job, f"its {differing[0]} is not that of {job.operation}")


def _request(db: Db, operation: OperationRecord) -> Iterator[str]:
    terms = operation.terms
    if stored_digest(db, operation.id) != operation.digest:
        yield f"its terms do not have the digest {operation.digest}"
    if operation.action not in ("preview", terms.action):
        yield "its action is not that of its terms"
    if original_name(operation.scope) != (toolset_scope(terms.call.toolset) if terms.call else terms.source):
        yield "its source or toolset is not that of its terms"
    if not _has_receipt(db, "request_operation", operation, operation.digest):
        yield "no receipt has its requester and its digest"


def _subjects(db: Db, operation: OperationRecord) -> Iterator[str]:
    rows = db.execute(operation_subjects.select().filter_by(operation=operation.id).order_by("position")).all()
    if len(rows) != len(operation.terms.subjects):
        yield "its subjects are not those of its terms"
    covered = {step.subject.job: step.report for step in operation.terms.steps if isinstance(step, Publish)}
    for row, subject in zip(rows, operation.terms.subjects, strict=False):
        for name in "job", "artifact", "revision", "sha256":
            if row._mapping[name] != getattr(subject, name):
                yield f"its {name} is not that of its terms"
        if row.position and row.report_id is None:
            continue  # Terms of format 1 kept no report of a downstream job.
        revision = {"artifact": row.artifact, "revision": row.revision}
        if not db.scalar(sa.select(revisions.c.sha256).filter_by(**revision, sha256=row.sha256)):
            yield "no revision has its hash"
        if not db.scalar(sa.select(reports.c.id).filter_by(**revision, id=row.report_id)):
            yield "its report is not one of its revision"
        shown = db.scalar(sa.select(reports.c.sha256).filter_by(id=row.report_id))
        if covered.get(subject.job) not in (None, shown):
            yield "its report is not the one that its terms cover"


def _approval(db: Db, operation: OperationRecord) -> Iterator[str]:
    approval = approval_of(db, operation.id)
    is_used = approval is not None and approval.decision == "approved" and approval.used_at is not None
    is_harmless = all(isinstance(step, Publish) and not step.replaces for step in operation.terms.steps)
    is_harmless |= operation.terms.only_holds and not operation.by_agent
    is_harmless |= all(isinstance(step, Trust) and not step.columns for step in operation.terms.steps)
    if operation.began_at and (operation.needs_approval or not is_harmless) and not is_used:
        yield "it began without an approval"
    if approval is None:
        return
    if approval.digest != operation.digest:
        yield "its approval is of other terms"
    if approval.own != (approval.approver == operation.requester):
        yield "its approval misstates whether it is the requester's own"
    if approval.own and approval.decision == "approved" and operation.had_other_approver:
        yield "its requester approved it although someone else could have"


def _confirmations(db: Db, operation: OperationRecord) -> Iterator[str]:
    for concern in operation.concerns if operation.began_at else ():
        given = concern.confirmation
        same = confirmations.select().filter_by(code=concern.code, fingerprint=concern.fingerprint)
        if not (given and db.execute(same.filter_by(id=given.id, user=given.user)).first()):
            yield f"it began without a confirmation of {concern.code}"


def _read_back(db: Db, operation: OperationRecord) -> Iterator[str]:
    read_back = operation.read_back
    text = db.scalar(sa.select(stored_text(operations.c.read_back)).where(operations.c.id == operation.id))
    if text and not _has_receipt(db, "operation", operation, text):
        yield "no receipt holds its read-back"
    if operation.status == "succeeded":
        carried_out = operation.began_at and operation.steps_done == len(operation.terms.steps)
        if not (read_back and (carried_out or operation.action == "preview")):
            yield "it is marked as succeeded, but was not carried out and read back"
        elif read_back.run and read_back.run.status != "succeeded":
            yield f"it is marked as succeeded, but its run is {read_back.run.status}"


def _answer(db: Db, call: OperationRecord) -> Iterator[str]:
    answer = db.scalar(sa.select(call_answers.c.text).filter_by(operation=call.id))
    sealed = sa.select(receipts.c.evidence, receipts.c.sha256).filter_by(kind="operation", subject=call.id)
    stated = [] if answer is None else [(call.status, sha256(answer))]
    if list(map(tuple, db.execute(sealed))) != stated:
        yield "its status and answer are not those of its receipt"
    if call.status == "succeeded" and not (call.began_at and answer):
        yield "it is marked as succeeded, but was not sent and answered"
    if call.began_at and call.status not in ("running", "succeeded", "failed", "unknown"):
        yield f"it is marked as {call.status}, but was sent"


def _has_receipt(db: Db, kind: str, operation: OperationRecord, evidence: str) -> bool:
    found = sa.select(receipts.c.id).filter_by(kind=kind, subject=operation.id, user=operation.requester)
    return db.execute(found.filter_by(evidence=evidence)).first() is not None


RULES = (
    operations_were_allowed,
    consents_have_receipts,
    receipts_have_their_operations,
    jobs_are_what_was_published,
)
