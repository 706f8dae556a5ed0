"""Groups, and the tables that users and groups are granted."""

from collections.abc import Callable, Collection

import sqlalchemy as sa

from counterfoil.errors import Conflict, Invalid, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import Grant, Group, Members, NewGrant
from counterfoil.platform.accounts.changes import record_change
from counterfoil.platform.accounts.protections import require_fitting
from counterfoil.platform.accounts.tables import grants, groups, users
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.columns import new_id, upsert
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.idempotency import IdempotencyKey, once
from counterfoil.platform.store.paging import page_rows


class Grants:
    def __init__(self, store: Store, toolsets: Callable[[], Collection[str]]) -> None:
        self._store = store
        self.toolsets = toolsets

    def add(self, actor: Actor, request: NewGrant, key: IdempotencyKey | None = None) -> Grant:
        actor.require_admin_in_person("change grants")

        def create() -> str:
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

        with self._store.write() as db:
            return Grant(id=once(db, key, create), **request.model_dump())

    def revoke(self, actor: Actor, grant_id: str) -> Grant:
        actor.require_admin_in_person("change grants")
        with self._store.write() as db:
            record_change(db, actor.name, f"revoked {grant_id}")
            if (grant := db.execute(grants.delete().where(grants.c.id == grant_id).returning(grants)).first()) is None:
                raise NotFound("unknown_grant", f"there is no grant {grant_id}; see `counterfoil grant list`")
            return Grant.model_validate(grant)

    def page(self, actor: Actor, paging: Paging) -> Page[Grant]:
        actor.require("admin")
        with self._store.read() as db:
            return page_rows(db, grants.select(), grants.c.id, paging, Grant.model_validate)

    def set_group(self, actor: Actor, name: str, request: Members) -> Group:
        actor.require_admin_in_person("change a group")
        members = sorted(set(request.members))
        with self._store.write() as db:
            record_change(db, actor.name, f"set group {name} to {members}")
            if _exists(db, users, name):
                raise Conflict("name_taken", f"{name} is a user; choose another name for the group")
            if unknown := set(members) - set(db.scalars(sa.select(users.c.name))):
                raise Invalid("unknown_user", f"there is no user {', '.join(sorted(unknown))}; create them first")
            group = upsert(db, groups).values(name=name, members=members)
            db.execute(group.on_conflict_do_update(index_elements=["name"], set_={"members": members}))
        return Group(name=name, members=members)

    def groups(self, actor: Actor, paging: Paging) -> Page[Group]:
        actor.require("admin")
        with self._store.read() as db:
            return page_rows(db, groups.select(), groups.c.name, paging, Group.model_validate, descending=False)


def _exists(db: Db, table: sa.Table, name: str) -> bool:
    return db.scalar(sa.select(table.c.name).where(table.c.name == name)) is not None
