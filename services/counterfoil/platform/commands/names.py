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
    .where(artifact_names.c.conversation == sa.bindparam("conversation"), ~artifacts.c.archived)
    .order_by(artifacts.c.updated_at.desc(), artifact_names.c.name == artifacts.c.name)
)
_HOLDER_IS_ARCHIVED = sa.exists().where(
    artifacts.c.id == sa.literal_column("artifact_names.artifact"), artifacts.c.archived
)


def named_artifacts(db: Db, conversation: str) -> dict[str, str]:
    """Ids by name, the most recently changed first. One that was renamed comes under each name, its own last."""
    return {row.name: row.artifact for row in _NAMED.all(db, {"conversation": conversation})}


def give_name(db: Db, conversation: str, name: str, artifact_id: str, *, take_over: bool = False) -> None:
    """An archived artifact always gives its name up."""
    insert = upsert(db, artifact_names).on_conflict_do_update(
        index_elements=["conversation", "name"],
        set_={"artifact": artifact_id},
        where=None if take_over else _HOLDER_IS_ARCHIVED,
    )
    db.execute(insert, {"conversation": conversation, "name": name, "artifact": artifact_id})


def add_name(db: Db, artifact_id: str, name: str) -> None:
    """In each conversation that knows the artifact. Earlier turns use its earlier name, so that goes on working."""
    for conversation in db.scalars(sa.select(artifact_names.c.conversation).filter_by(artifact=artifact_id)).all():
        give_name(db, conversation, name, artifact_id)
