"""Who can run an inspection, who may change it, and to whom it may be given."""

from collections.abc import Iterator
from dataclasses import replace

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import Stoppage
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.owners import Owner, Owners, Requirement
from counterfoil.platform.inspections.tables import InspectionRecord, inspections
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records


def may_run(inspection: InspectionRecord) -> Requirement:
    """A group's inspection must give the same figures whichever member it runs as, so that member has no mask."""
    source, tables = inspection.source, inspection.tables

    def require(actor: Actor) -> None:
        if not actor.holds("author"):
            raise Forbidden("role_required", f"{actor.name} lacks the author role; ask an admin")
        if not actor.sees_all(source, tables if inspection.owning_group else tables or ()):
            raise Forbidden("read_grant_required", f"{actor.name} has no grant on all that it reads; ask an admin")
        if inspection.owning_group and not sees_unmasked(actor, inspection):
            raise Forbidden("protected_table", f"masks or row filters hide part of what it reads from {actor.name}")

    return require


def sees_unmasked(actor: Actor, inspection: InspectionRecord) -> bool:
    """A recurring report may read any table of its source."""
    is_bounded = inspection.tables is not None
    return actor.sees_whole(inspection.source, inspection.tables) and (
        is_bounded or not actor.protections(inspection.source)
    )


def may_control(owners: Owners, actor: Actor, inspection: InspectionRecord) -> bool:
    """Once its owner cannot run it, any author who sees it may take it over or remove it."""
    is_theirs = inspection.owned_by.includes(actor) or actor.holds("admin")
    return actor.holds("author") and not actor.agent and (is_theirs or obstacle_to(owners, inspection) is not None)


def obstacle_to(owners: Owners, inspection: InspectionRecord) -> str | None:
    return owners.obstacle(inspection.owned_by, may_run(inspection))


def next_owner(owners: Owners, actor: Actor, inspection: InspectionRecord, name: str) -> Owner:
    """Only an admin can make it run as someone else. Others take it over, for themselves or for a group of theirs."""
    owner = owners.named(name, actor.name)
    require = may_run(replace(inspection, owning_group=owner.group))
    if not actor.holds("admin"):
        if not owner.includes(actor):
            cause = "you can transfer an inspection only to yourself or to a group that you are in"
            raise Forbidden("owner_required", f"{cause}; ask an admin")
        require(actor)
        return replace(owner, role=actor.role)
    if obstacle := owners.obstacle(owner, require):
        raise Conflict("owner_cannot_run", f"{inspection.name} would stop, because {obstacle}")
    return replace(owner, user=owners.acting_for(owner, require).name)


def stalled_inspections(authenticator: Authenticator, db: Db) -> Iterator[Stoppage]:
    owners = Owners(db, authenticator)
    ticking = inspections.select().where(inspections.c.next_tick.is_not(None)).order_by(inspections.c.name)
    for inspection in all_records(db, InspectionRecord, ticking):
        if reason := obstacle_to(owners, inspection):
            yield Stoppage(kind="inspection", name=inspection.name, owner=inspection.owned_by.name, reason=reason)
