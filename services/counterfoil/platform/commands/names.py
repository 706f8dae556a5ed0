"""The names by which a conversation knows its artifacts."""

import sqlalchemy as sa

from counterfoil.platform.artifacts.tables import artifacts
from counterfoil.platform.commands.tables import artifact_names
from counterfoil.platform.store.columns import upsert
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.prepared import Prepared

_NAMED = Prepared(
    sa.select(artifact_names.c.name, artifact_names.c.artifact)
    .join_from(artifact_names, artifacts)
    .where(artifact_names.c.conversation == sa.bindparam("conversation"))
    .order_by(artifacts.c.updated_at.desc())
)


def named_artifacts(db: Db, conversation: str) -> dict[str, str]:
    """Ids by name, the most recently changed first."""
    return {row.name: row.artifact for row in _NAMED.all(db, {"conversation": conversation})}


def give_name(db: Db, conversation: str, name: str, artifact_id: str, *, take_over: bool = False) -> None:
    insert = upsert(db, artifact_names)
    if take_over:
        insert = insert.on_conflict_do_update(index_elements=["conversation", "name"], set_={"artifact": artifact_id})
    else:
        insert = insert.on_conflict_do_nothing()
    db.execute(insert, {"conversation": conversation, "name": name, "artifact": artifact_id})
