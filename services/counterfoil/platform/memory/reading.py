"""The memories that an actor may see, and those that bear on a request."""

from collections.abc import Collection

import sqlalchemy as sa

from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.memory.matching import words
from counterfoil.platform.memory.models import Memory
from counterfoil.platform.memory.tables import memories
from counterfoil.platform.receipts import Receipt
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.prepared import Prepared

CURRENT = memories.select().where(memories.c.source == sa.bindparam("source"), memories.c.current)
IN_SCOPE = CURRENT.where(memories.c.shared | (memories.c.author == sa.bindparam("user")))
"""Everyone's, and the user's own."""
_ACCEPTED = Prepared(IN_SCOPE.where(memories.c.status == "accepted").order_by(memories.c.created_at.desc()))
_PROPOSED = Prepared(
    memories.select()
    .where(memories.c.command == sa.bindparam("command"), memories.c.current, memories.c.version == 1)
    .order_by(memories.c.id)
)


def if_visible(actor: Actor, row: Row) -> Memory | None:
    memory = Memory.model_validate(row)
    return memory if _may_know(actor, memory) and _may_read(actor, memory) else None


def visible_memory(db: Db, actor: Actor, memory_id: str) -> Memory:
    row = db.execute(memories.select().filter_by(id=memory_id, current=True)).first()
    if row and (memory := if_visible(actor, row)):
        return memory
    raise NotFound("unknown_memory", f"there is no memory {memory_id}; see `counterfoil memory list`")


def accepted_memories(db: Db, actor: Actor, source: str) -> list[Memory]:
    """The only ones that a model is ever shown. Newest first."""
    rows = _ACCEPTED.all(db, {"source": source, "user": actor.name})
    return [memory for row in rows if (memory := if_visible(actor, row))]


def waiting_proposals(db: Db, command: str) -> list[Memory]:
    """Those of a command that nobody has touched since."""
    return [Memory.model_validate(row) for row in _PROPOSED.all(db, {"command": command})]


def relevant_memories(known: list[Memory], request: str, tables: Collection[str] = ()) -> list[Memory]:
    """Best first, by the words shared with the request and then by whether they are about `tables`."""
    asked = words(request)

    def score(memory: Memory) -> float:
        is_near = any(table in tables for table in memory.tables) if memory.tables else bool(tables)
        return len(words(f"{memory.text} {memory.question}") & asked) + is_near / 2

    return [memory for points, memory in sorted(((score(it), it) for it in known), key=lambda it: -it[0]) if points]


def describe_memory(memory: Memory) -> str:
    about = f" about {', '.join(memory.tables)}" if memory.tables else ""
    asked = f' (the answer to "{" ".join(memory.question.split())[:500]}")' if memory.question else ""
    return f"Settled{about} by {memory.changed_by} on {memory.created_at:%Y-%m-%d}{asked}: {memory.text}"


def memory_receipt(memory: Memory) -> Receipt:
    return Receipt("read_memory", memory.id, memory.version, memory.sha256)


def _may_read(actor: Actor, memory: Memory) -> bool:
    """Its text may quote any value of its tables or, if it lists none, of the source."""
    if memory.changed_by == actor.name:
        return actor.sees_all(memory.source, memory.tables)
    return actor.sees_whole(memory.source, memory.tables) and bool(
        memory.tables or not actor.protections(memory.source)
    )


def _may_know(actor: Actor, memory: Memory) -> bool:
    """A proposal may hold part of a private conversation. Once its author accepts it, approvers may share it."""
    if memory.shared or memory.author == actor.name:
        return True
    return not actor.agent and actor.holds("approver" if memory.status == "accepted" else "admin")
