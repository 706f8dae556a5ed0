"""Rules that tie operations and runs to their approvals and receipts."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.artifacts.tables import reports, revisions
from counterfoil.platform.audit.backfills import backfills_ran_only_what_was_approved
from counterfoil.platform.audit.models import Fault
from counterfoil.platform.audit.scan import each, fault, lacks, scan
from counterfoil.platform.publishing.models import EMBEDDED, UNFINISHED_RUN
from counterfoil.platform.publishing.reading import stored_digest
from counterfoil.platform.publishing.tables import approvals, confirmations, jobs, operations, runs
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.database import Db, Row

_ON_JOBS = operations.c.action != "call"
_SUBJECTS = {
    "request_operation": operations.c.id,
    "operation": operations.c.id,
    "cancel": operations.c.id,
    "resume": operations.c.id,
    "approval": approvals.c.operation,
    "confirmation": confirmations.c.id,
    "run": runs.c.id,
}


def operations_name_their_revisions(db: Db) -> Iterator[Fault]:
    report = reports.c.id == operations.c.report_id, *_same(reports, operations, "artifact", "revision")
    yield from each(db, operations, _ON_JOBS & _lacks_revision(operations), "no revision has its hash")
    yield from each(db, operations, _ON_JOBS & lacks(*report), "its report is not one of its revision")


def operations_were_allowed(db: Db) -> Iterator[Fault]:
    for operation in scan(db, operations.select().where(_ON_JOBS)):
        for rule in _request, consent_gaps, _confirmations, _result:
            yield from (fault(operations, operation, gap) for gap in rule(db, operation))


def runs_were_allowed(db: Db) -> Iterator[Fault]:
    """An outside scheduler can run a job unasked. Such a run has no operation, and is no fault of the store."""
    receipt = receipts.c.kind == "run", receipts.c.subject == runs.c.id, receipts.c.evidence == runs.c.status
    unsealed = lacks(*receipt, receipts.c.sha256.is_not_distinct_from(runs.c.sha256))
    yield from each(db, runs, runs.c.status.not_in(UNFINISHED_RUN) & unsealed, "no receipt has its status and hash")
    ours = (runs.c.scheduler == EMBEDDED) | runs.c.operation.is_not(None)
    allowing = operations.c.id == runs.c.operation, operations.c.began_at.is_not(None)
    this_sql = (operations.c.sha256 == runs.c.sha256) & (runs.c.job.is_(None) | (operations.c.job == runs.c.job))
    unallowed = lacks(*allowing, operations.c.needs_approval, this_sql | (operations.c.action == "backfill"))
    yield from each(db, runs, (runs.c.status == "succeeded") & ours & unallowed, "no operation allowed its SQL")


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
        names = "scheduler", "source", "artifact", "revision", "sha256", "settings"
        if differing := [name for name in names if job._mapping[name] != getattr(job.terms, name)]:
            yield fault(jobs, job, f"its {differing[0]} is not that of {job.operation}")


def _request(db: Db, operation: Row) -> Iterator[str]:
    terms = operation.terms
    if stored_digest(db, operation.id) != operation.digest:
        yield f"its terms do not have the digest {operation.digest}"
    for name in "source", "artifact", "revision", "sha256", *(["action"] * (operation.action != "preview")):
        if operation._mapping[name] != getattr(terms, name):
            yield f"its {name} is not that of its terms"
    if not has_receipt(db, "request_operation", operation.id, operation.requester, operation.digest):
        yield "no receipt has its requester and its digest"


def consent_gaps(db: Db, operation: Row) -> Iterator[str]:
    approval = db.execute(approvals.select().filter_by(operation=operation.id)).first()
    is_used = approval is not None and approval.decision == "approved" and approval.used_at is not None
    if operation.began_at and (operation.needs_approval or operation.terms.action != "create") and not is_used:
        yield "it began without an approval"
    if approval is None:
        return
    if approval.digest != operation.digest:
        yield "its approval is of other terms"
    if approval.own != (approval.approver == operation.requester):
        yield "its approval misstates whether it is the requester's own"
    if approval.own and approval.decision == "approved" and operation.had_other_approver:
        yield "its requester approved it although someone else could have"


def _confirmations(db: Db, operation: Row) -> Iterator[str]:
    for concern in operation.concerns if operation.began_at else ():
        given = concern.confirmation
        same = confirmations.select().filter_by(code=concern.code, fingerprint=concern.fingerprint)
        if not (given and db.execute(same.filter_by(id=given.id, user=given.user)).first()):
            yield f"it began without a confirmation of {concern.code}"


def _result(db: Db, operation: Row) -> Iterator[str]:
    read_back = operation.read_back
    text = db.scalar(sa.select(stored_text(operations.c.read_back)).where(operations.c.id == operation.id))
    if text and not has_receipt(db, "operation", operation.id, operation.requester, text):
        yield "no receipt holds its read-back"
    if operation.status == "succeeded":
        carried_out = operation.began_at and operation.steps_done == len(operation.terms.steps)
        if not (read_back and (carried_out or operation.action == "preview")):
            yield "it is marked as succeeded, but was not carried out and read back"
        elif read_back.run and read_back.run.status != "succeeded":
            yield f"it is marked as succeeded, but its run is {read_back.run.status}"


def has_receipt(db: Db, kind: str, subject: str, user: str, evidence: str) -> bool:
    found = sa.select(receipts.c.id).filter_by(kind=kind, subject=subject, user=user, evidence=evidence)
    return db.execute(found).first() is not None


def _lacks_revision(table: sa.Table) -> sa.ColumnElement[bool]:
    return lacks(*_same(revisions, table, "artifact", "revision", "sha256"))


def _same(one: sa.Table, other: sa.Table, *names: str) -> list[sa.ColumnElement[bool]]:
    return [one.c[name] == other.c[name] for name in names]


RULES = (
    operations_name_their_revisions,
    operations_were_allowed,
    runs_were_allowed,
    backfills_ran_only_what_was_approved,
    consents_have_receipts,
    receipts_have_their_operations,
    jobs_are_what_was_published,
)
