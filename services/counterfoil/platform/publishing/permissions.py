"""Who may publish, see and approve."""

from collections.abc import Collection

from counterfoil.errors import Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.scopes import toolset_scope
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.protections import require_built_in_calls, require_unprotected
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.publishing.requests import HALTING
from counterfoil.platform.publishing.tables import approvals
from counterfoil.platform.store.database import Db, Row


def require_grants(actor: Actor, source: str, reads: Collection[str], writes: Collection[str]) -> None:
    actor.require("author")
    if not actor.sees(source):
        raise Forbidden("read_grant_required", f"{actor.name} has no grant in {source}; ask an admin for one")
    may_read = actor.granted(source)
    if missing := sorted(table for table in reads if not may_read(table)):
        message = f"{actor.name} has no grant on {', '.join(missing)} in {source}; check the name, or ask an admin"
        raise Forbidden("read_grant_required", message)
    actor.require_write(source, writes)


def requester_of(db: Db, authenticator: Authenticator, operation: Row) -> Actor:
    """With today's permissions, which must still cover the operation."""
    actor = authenticator.actor(db, operation.requester, operation.role, agent=operation.by_agent)
    require_grants(actor, operation.source, operation.review.reads, operation.review.writes)
    if operation.terms.action not in HALTING:
        require_unprotected(actor, operation.source, operation.review.reads, operation.review.writes)
        for terms in operation.terms.members if actor.shields else ():
            sql = stored_revision(db, terms.artifact, terms.revision).sql
            require_built_in_calls(actor, terms.source, sql, terms.parameters)
    return actor


def approver_still_may(db: Db, authenticator: Authenticator, operation: Row) -> bool:
    name = db.execute(approvals.select().filter_by(operation=operation.id)).one().approver
    try:
        approver = authenticator.actor(db, name)
    except Forbidden:
        return False
    return approver.holds("approver") and sees_operation(approver, operation)


def sees_operation(actor: Actor, operation: Row) -> bool:
    return actor.name == operation.requester or actor.sees_whole(scope_of(operation), operation.tables)


def scope_of(operation: Row) -> str:
    return str(operation.source or toolset_scope(operation.toolset))


def sees_job(actor: Actor, job: Row) -> bool:
    return actor.name == job.author or actor.sees_whole(job.source, (*job.reads, *job.writes))


def other_approvers(
    db: Db, authenticator: Authenticator, requester: str, source: str, tables: Collection[str]
) -> list[str]:
    return sorted(
        person.name
        for person in authenticator.people(db)
        if person.name != requester and person.holds("approver") and person.sees_whole(source, tables)
    )
