"""A request that is sent twice under one key creates one thing."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from counterfoil.errors import Conflict
from counterfoil.platform.store.columns import created_at, metadata, required, upsert
from counterfoil.platform.store.database import Db

idempotency_keys = sa.Table(
    "idempotency_keys",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    required("fingerprint", sa.Text),
    sa.Column("result", sa.Text),
    created_at(),
)


@dataclass(frozen=True)
class IdempotencyKey:
    owner: str
    key: str
    fingerprint: str
    """A hash of the request, which tells a repeat from a key used again by mistake."""


def once(db: Db, key: IdempotencyKey | None, create: Callable[[], str]) -> str:
    """Return the id of what `create` made, either now or when this key was first used."""
    if key is None:
        return create()
    this_key = (idempotency_keys.c.owner == key.owner) & (idempotency_keys.c.key == key.key)
    claim = upsert(db, idempotency_keys).values(asdict(key)).on_conflict_do_nothing()
    if db.execute(claim.returning(idempotency_keys.c.key)).first():
        result = create()
        db.execute(idempotency_keys.update().where(this_key).values(result=result))
        return result
    first = db.execute(idempotency_keys.select().where(this_key)).one()
    if first.fingerprint != key.fingerprint:
        raise Conflict("idempotency_key_reused", "this Idempotency-Key was used for another request; send a new key")
    return str(first.result)
