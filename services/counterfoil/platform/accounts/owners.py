"""Work that repeats, such as a job or an inspection, belongs to a user or a group, and runs as one person."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import sqlalchemy as sa

from counterfoil.errors import Forbidden, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.roles import Role
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.tables import groups, users
from counterfoil.platform.store.database import Db

Requirement = Callable[[Actor], None]
"""Raises `Forbidden` unless the actor may run the work."""


@dataclass(frozen=True)
class Owner:
    user: str
    """Whose permissions the work runs with. If a group owns it, another member stands in when this user cannot."""
    group: str | None = None
    role: Role = "admin"
    """The highest of the user's roles that the work may use."""

    @property
    def name(self) -> str:
        return self.group or self.user

    def includes(self, actor: Actor) -> bool:
        return actor.name in actor.policy.members_of(self.group) if self.group else actor.name == self.user


class Owners:
    """As access stands in one transaction. Each person is looked up once, however much they own."""

    def __init__(self, db: Db, authenticator: Authenticator) -> None:
        self._db = db
        self._authenticator = authenticator
        self._actor = cache(self._look_up)
        self._members = cache(self._members_of)

    def named(self, name: str, user: str) -> Owner:
        """`user` is the person whom a group's work runs as by preference."""
        if self._db.scalar(sa.select(groups.c.name).filter_by(name=name)):
            return Owner(user, name)
        if self._db.scalar(sa.select(users.c.name).filter_by(name=name)):
            return Owner(name)
        raise Invalid("unknown_owner", f"there is no user or group {name}; check the name, or ask an admin to add it")

    def acting_for(self, owner: Owner, require: Requirement) -> Actor:
        """One person must meet the whole requirement. The grants of several members are never added up."""
        if owner.group is None:
            require(actor := self._actor(owner.user, owner.role))
            return actor
        cause = "it has no members"
        for name in sorted(self._members(owner.group), key=lambda member: member == owner.user, reverse=True):
            try:
                require(actor := self._actor(name, owner.role if name == owner.user else "admin"))
            except Forbidden as error:
                cause = error.message
            else:
                return actor
        raise Forbidden("owner_cannot_run", f"no member of {owner.group} can run it: {cause}")

    def obstacle(self, owner: Owner, require: Requirement) -> str | None:
        """Why the work cannot run today, if it cannot."""
        try:
            self.acting_for(owner, require)
        except Forbidden as error:
            return error.message
        return None

    def _look_up(self, name: str, role: Role) -> Actor:
        return self._authenticator.actor(self._db, name, role)

    def _members_of(self, group: str) -> list[str]:
        return self._db.scalar(sa.select(groups.c.members).filter_by(name=group)) or []
