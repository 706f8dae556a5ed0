"""What holds for a whole conversation, without reading each of its commands."""

from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.tables import artifacts
from counterfoil.platform.commands.models import ENDED
from counterfoil.platform.commands.reading import own_conversation
from counterfoil.platform.commands.tables import attempts, commands
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db

_OF_IT = commands.c.conversation == sa.bindparam("id")
_LAST_AGENT = sa.select(commands.c.agent).where(_OF_IT).order_by(commands.c.id.desc()).limit(1)
_SAVED = (
    sa.select(artifacts.c.id, artifacts.c.name)
    .select_from(commands.join(attempts).join(receipts).join(artifacts, artifacts.c.id == receipts.c.subject))
    .where(_OF_IT, receipts.c.kind == "save")
    .group_by(artifacts.c.id, artifacts.c.name)
    .order_by(sa.func.max(receipts.c.id).desc())
)
_OLDEST_UNFINISHED = (
    sa.select(sa.func.min(commands.c.id))
    .join_from(commands, attempts, attempts.c.id == commands.c.attempt)
    .where(_OF_IT, attempts.c.status.not_in(ENDED))
    .correlate(None)
)
_SINCE_UNFINISHED = sa.select(sa.func.count()).where(_OF_IT, commands.c.id >= _OLDEST_UNFINISHED.scalar_subquery())


@dataclass(frozen=True)
class Outline:
    id: str
    title: str
    source: str | None
    agent: str
    """The agent of the newest command."""
    artifacts: dict[str, str]
    """Names by id, with the last one saved first."""
    open_turns: int
    """How many of the newest commands it takes to include all that have not ended."""


def outline_of(db: Db, actor: Actor, conversation_id: str) -> Outline:
    conversation = own_conversation(db, actor, conversation_id)
    saved = {row.id: row.name for row in db.execute(_SAVED, {"id": conversation.id})}
    agent = db.execute(_LAST_AGENT, {"id": conversation.id}).scalar_one()
    open_turns = db.execute(_SINCE_UNFINISHED, {"id": conversation.id}).scalar_one()
    return Outline(conversation.id, conversation.title, conversation.source, agent, saved, open_turns)
