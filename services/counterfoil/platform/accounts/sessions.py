"""Browsers that are signed in. A session stands for one token, and never has more than that token has now."""

import secrets
from datetime import timedelta
from typing import Literal

import sqlalchemy as sa

from counterfoil.errors import Unauthenticated
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.tables import tokens
from counterfoil.platform.store.columns import Moment, created_at, metadata, now, required, sha256
from counterfoil.platform.store.database import Db, Store

Kind = Literal["link", "session"]
LIFETIMES: dict[Kind, timedelta] = {"link": timedelta(hours=1), "session": timedelta(days=14)}

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    required("kind", sa.Text),
    required("token", sa.ForeignKey("tokens.id")),
    created_at(),
    required("expires_at", Moment, index=True),
)


class Sessions:
    def __init__(self, store: Store, authenticator: Authenticator) -> None:
        self._store = store
        self._authenticator = authenticator

    def sign_in(self, token: str) -> str:
        """The secret of a new session. Only its hash is stored."""
        return self._for_token("session", token)

    def link_code(self, token: str) -> str:
        """A code that `redeem` takes once. Unlike the token, it is harmless in a browser's history."""
        return self._for_token("link", token)

    def redeem(self, code: str) -> str:
        with self._store.write() as db:
            if token_id := db.scalar(sessions.delete().where(_live("link", code)).returning(sessions.c.token)):
                return _add(db, "session", token_id)
        raise Unauthenticated("link_used", "this link has been used or has expired; run `counterfoil open` for another")

    def authenticate(self, secret: str) -> Actor:
        behind = sa.select(tokens.c.sha256).join_from(sessions, tokens).where(_live("session", secret))
        with self._store.read() as db:
            digest = db.scalar(behind)
        if digest is None:
            raise Unauthenticated("signed_out", "you are signed out; sign in again")
        return self._authenticator.by_hash(digest)

    def sign_out(self, secret: str) -> None:
        with self._store.write() as db:
            db.execute(sessions.delete().filter_by(sha256=sha256(secret)))

    def _for_token(self, kind: Kind, token: str) -> str:
        self._authenticator.authenticate(token)
        with self._store.write() as db:
            return _add(db, kind, db.execute(sa.select(tokens.c.id).filter_by(sha256=sha256(token))).scalar_one())


def _live(kind: Kind, secret: str) -> sa.ColumnElement[bool]:
    return (sessions.c.sha256 == sha256(secret)) & (sessions.c.kind == kind) & (sessions.c.expires_at > now())


def _add(db: Db, kind: Kind, token_id: str) -> str:
    secret = secrets.token_urlsafe(32)
    db.execute(sessions.delete().where(sessions.c.expires_at <= now()))
    row = {"sha256": sha256(secret), "kind": kind, "token": token_id, "expires_at": now() + LIFETIMES[kind]}
    db.execute(sessions.insert(), row)
    return secret
