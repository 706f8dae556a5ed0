"""Groups, and the tables that users and groups are granted."""

from collections.abc import Callable, Collection, Sequence

import sqlalchemy as sa

from counterfoil.errors import Conflict, Invalid, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import ChangedGrant, ChangedGroup, Grant, Group, Members, NewGrant
from counterfoil.platform.accounts.changes import record_change
from counterfoil.platform.accounts.protections import require_fitting
from counterfoil.platform.accounts.stoppages import Stalled, Stoppages
from counterfoil.platform.accounts.tables import grants, groups, users
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.columns import new_id, upsert
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.idempotency import IdempotencyKey, once
from counterfoil.platform.store.paging import page_rows


class Grants:
    def __init__(self, store: Store, toolsets: Callable[[], Collection[str]], stalled: Sequence[Stalled]) -> None:
        self._store = store
        self._stoppages = Stoppages(store, stalled)
        self.toolsets = toolsets

    def add(
        self, actor: Actor, request: NewGrant, key: IdempotencyKey | None = None, *, dry_run: bool = False
    ) -> ChangedGrant:
        """A mask or a row filter can stop work too."""
        actor.require_admin_in_person("change grants")

        def create(db: Db) -> str:
            grant_id = new_id("grt")
            record_change(db, actor.name, f"added {grant_id}: {request.model_dump_json()}")
            if request.source:
                source = visible_source(db, actor, request.source)
                require_fitting(db, source, Grant(id=grant_id, **request.model_dump()))
            elif request.toolset not in self.toolsets():
                raise Invalid(
                    "unknown_toolset", f"there is no toolset {request.toolset}; see `counterfoil toolset list`"
                )
            if not (_exists(db, users, request.subject) or _exists(db, groups, request.subject)):
                raise Invalid("unknown_subject", f"there is no user or group {request.subject}; create it first")
            db.execute(grants.insert().values(id=grant_id, **request.model_dump()))
            return grant_id

        grant_id, stops = self._stoppages.of(lambda db: once(db, key, lambda: create(db)), dry_run=dry_run)
        return ChangedGrant(id=grant_id, **request.model_dump(), stops=stops)

    def revoke(self, actor: Actor, grant_id: str, *, dry_run: bool = False) -> ChangedGrant:
        actor.require_admin_in_person("change grants")

        def delete(db: Db) -> Grant:
            record_change(db, actor.name, f"revoked {grant_id}")
            if (grant := db.execute(grants.delete().where(grants.c.id == grant_id).returning(grants)).first()) is None:
                raise NotFound("unknown_grant", f"there is no grant {grant_id}; see `counterfoil grant list`")
            return Grant.model_validate(grant)

        grant, stops = self._stoppages.of(delete, dry_run=dry_run)
        return ChangedGrant(**dict(grant), stops=stops)

    def page(self, actor: Actor, paging: Paging) -> Page[Grant]:
        actor.require("admin")
        with self._store.read() as db:
            return page_rows(db, grants.select(), grants.c.id, paging, Grant.model_validate)

    def set_group(self, actor: Actor, name: str, request: Members, *, dry_run: bool = False) -> ChangedGroup:
        actor.require_admin_in_person("change a group")
        members = sorted(set(request.members))

        def replace_members(db: Db) -> None:
            record_change(db, actor.name, f"set group {name} to {members}")
            if _exists(db, users, name):
                raise Conflict("name_taken", f"{name} is a user; choose another name for the group")
            if unknown := set(members) - set(db.scalars(sa.select(users.c.name))):
                raise Invalid("unknown_user", f"there is no user {', '.join(sorted(unknown))}; create them first")
            group = upsert(db, groups).values(name=name, members=members)
            db.execute(group.on_conflict_do_update(index_elements=["name"], set_={"members": members}))

        _, stops = self._stoppages.of(replace_members, dry_run=dry_run)
        return ChangedGroup(name=name, members=members, stops=stops)

    def groups(self, actor: Actor, paging: Paging) -> Page[Group]:
        actor.require("admin")
        with self._store.read() as db:
            return page_rows(db, groups.select(), groups.c.name, paging, Group.model_validate, descending=False)


def _exists(db: Db, table: sa.Table, name: str) -> bool:
    return db.scalar(sa.select(table.c.name).where(table.c.name == name)) is not None
