"""Users and their tokens."""

import secrets
from collections.abc import Sequence

import sqlalchemy as sa

from counterfoil.errors import Conflict, NotFound
from counterfoil.platform.access.actor import OPERATOR, Actor
from counterfoil.platform.access.models import ChangedUser, IssuedToken, NewToken, Token, User, UserChange
from counterfoil.platform.access.roles import ROLES
from counterfoil.platform.accounts.changes import record_change
from counterfoil.platform.accounts.stoppages import Stalled, Stoppages
from counterfoil.platform.accounts.tables import access_changes, groups, tokens, users
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.columns import new_id, now, sha256
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.paging import page_rows

FIRST_START = "(first start)"


class Accounts:
    def __init__(self, store: Store, stalled: Sequence[Stalled] = ()) -> None:
        self._store = store
        self._stoppages = Stoppages(store, stalled)

    def issue_token(self, actor: Actor | None, request: NewToken) -> IssuedToken:
        """Creates the user, or raises their role, as needed. A lower role limits only this token.

        With no actor, the caller is the operator.
        """
        if actor:
            actor.require_admin_in_person("create a token")
        with self._store.write() as db:
            return _issue(db, actor.name if actor else OPERATOR, request)

    def first_admin(self) -> IssuedToken | None:
        with self._store.write() as db:
            if db.scalar(sa.select(access_changes.c.id).where(access_changes.c.made_by == FIRST_START)):
                return None
            return _issue(db, FIRST_START, NewToken(user="admin", role="admin"))

    def tokens(self, actor: Actor, paging: Paging) -> Page[Token]:
        query = tokens.select() if actor.holds("admin") else tokens.select().where(tokens.c.user == actor.name)
        with self._store.read() as db:
            return page_rows(db, query, tokens.c.id, paging, Token.model_validate)

    def revoke_token(self, actor: Actor, token_id: str) -> Token:
        with self._store.write() as db:
            token = db.execute(tokens.select().where(tokens.c.id == token_id)).first()
            if token is None or not (token.user == actor.name or actor.holds("admin")):
                raise NotFound("unknown_token", f"there is no token {token_id}; see `counterfoil token list`")
            record_change(db, actor.name, f"revoked token {token_id}")
            revoke = tokens.update().where(tokens.c.id == token_id).values(revoked_at=token.revoked_at or now())
            return Token.model_validate(db.execute(revoke.returning(tokens)).one())

    def users(self, actor: Actor, paging: Paging) -> Page[User]:
        actor.require("admin")
        with self._store.read() as db:
            return page_rows(db, users.select(), users.c.name, paging, User.model_validate, descending=False)

    def change_user(self, actor: Actor, name: str, change: UserChange, *, dry_run: bool = False) -> ChangedUser:
        actor.require_admin_in_person("change a user")
        values = change.model_dump(exclude_none=True)

        def update_user(db: Db) -> User:
            record_change(db, actor.name, f"changed {name}: {values}")
            update = users.update().where(users.c.name == name).values(name=name, **values)
            if (user := db.execute(update.returning(users)).first()) is None:
                raise NotFound("unknown_user", f"there is no user {name}; `counterfoil token create` makes one")
            if user.name == actor.name and not (user.enabled and user.role == "admin"):
                raise Conflict("own_admin_role", "you cannot disable or demote yourself; ask another admin")
            return User.model_validate(user)

        user, stops = self._stoppages.of(update_user, dry_run=dry_run)
        return ChangedUser(**dict(user), stops=stops)


def revoke_all_tokens(db: Db) -> list[str]:
    """Returns the users who had one."""
    record_change(db, OPERATOR, "revoked every token")
    revoke = tokens.update().where(tokens.c.revoked_at.is_(None)).values(revoked_at=now())
    return sorted(set(db.scalars(revoke.returning(tokens.c.user))))


def local_admin_token(db: Db) -> IssuedToken | None:
    """A new token for the admin whom the first start made, unless that user was disabled or demoted."""
    if db.execute(users.select().filter_by(name="admin", role="admin", enabled=True)).first() is None:
        return None
    return _issue(db, OPERATOR, NewToken(user="admin", role="admin"))


def _issue(db: Db, issuer: str, request: NewToken) -> IssuedToken:
    token_id, secret = new_id("tok"), f"cf_{secrets.token_urlsafe(32)}"
    record_change(db, issuer, f"issued token {token_id} to {request.user} as {request.role}")
    role = db.scalar(sa.select(users.c.role).where(users.c.name == request.user))
    if role is None:
        if db.scalar(sa.select(groups.c.name).where(groups.c.name == request.user)):
            raise Conflict("name_taken", f"{request.user} is a group; choose another name for the user")
        db.execute(users.insert().values(name=request.user, role=request.role))
    elif ROLES.index(role) < ROLES.index(request.role):
        db.execute(users.update().where(users.c.name == request.user).values(role=request.role))
    insert = tokens.insert().values(id=token_id, sha256=sha256(secret), **request.model_dump())
    return IssuedToken(token=secret, **db.execute(insert.returning(tokens)).one()._asdict())
