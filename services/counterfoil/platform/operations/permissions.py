"""Who may request and approve an operation, and whether they still may when it runs."""

from collections.abc import Collection

from counterfoil.errors import Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.owners import Owners, Requirement
from counterfoil.platform.accounts.protections import require_built_in_calls, require_unprotected
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.operations.reading import approval_of, sees_operation
from counterfoil.platform.operations.tables import OperationRecord
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import first_record


def require_grants(actor: Actor, source: str, reads: Collection[str], writes: Collection[str]) -> None:
    actor.require("author")
    if not actor.sees(source):
        raise Forbidden("read_grant_required", f"{actor.name} has no grant in {source}; ask an admin for one")
    may_read = actor.granted(source)
    if missing := sorted(table for table in reads if not may_read(table)):
        message = f"{actor.name} has no grant on {', '.join(missing)} in {source}; check the name, or ask an admin"
        raise Forbidden("read_grant_required", message)
    actor.require_write(source, writes)


def may_run(db: Db, job: JobRecord) -> Requirement:
    """What a job's owner needs for its ticks."""

    def require(actor: Actor) -> None:
        if not actor.holds("author"):
            raise Forbidden("role_required", f"{actor.name} lacks the author role; ask an admin")
        require_grants(actor, job.source, job.reads, job.writes)
        require_unprotected(actor, job.source, job.reads, job.writes)
        if actor.shields:
            sql = stored_revision(db, job.artifact, job.revision).sql
            require_built_in_calls(actor, job.source, sql, job.settings.parameters)

    return require


def requester_of(db: Db, authenticator: Authenticator, operation: OperationRecord) -> Actor:
    """The person as whom work under this operation runs. Once it has ended only ticks do, which run as their owner."""
    its_job = jobs.select().filter_by(operation=operation.id)
    if operation.status != "running" and (job := first_record(db, JobRecord, its_job)):
        return Owners(db, authenticator).acting_for(job.owned_by, may_run(db, job))
    return permitted_requester(db, authenticator, operation)


def permitted_requester(db: Db, authenticator: Authenticator, operation: OperationRecord) -> Actor:
    """The requester with today's permissions, which must still cover the operation."""
    actor = authenticator.actor(db, operation.requester, operation.role, agent=operation.by_agent)
    require_grants(actor, operation.scope, operation.review.reads, operation.review.writes)
    if not operation.terms.only_halts:
        require_unprotected(actor, operation.scope, operation.review.reads, operation.review.writes)
        for subject in operation.terms.subjects if actor.shields else ():
            sql = stored_revision(db, subject.artifact, subject.revision).sql
            require_built_in_calls(actor, subject.source, sql, subject.parameters)
    return actor


def approver_still_may(db: Db, authenticator: Authenticator, operation: OperationRecord) -> bool:
    if (approval := approval_of(db, operation.id)) is None:
        return False
    try:
        approver = authenticator.actor(db, approval.approver)
    except Forbidden:
        return False
    return approver.holds("approver") and sees_operation(approver, operation)


def other_approvers(
    db: Db, authenticator: Authenticator, requester: str, scope: str, tables: Collection[str]
) -> list[str]:
    return sorted(
        person.name
        for person in authenticator.people(db)
        if person.name != requester and person.holds("approver") and person.sees_whole(scope, tables)
    )
