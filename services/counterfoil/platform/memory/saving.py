"""The only code that writes memories. Each version leaves its receipt in the same transaction."""

import sqlalchemy as sa
from pydantic_core import to_json

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.trusted import GrantedTables
from counterfoil.platform.catalog.versions import lock_catalog
from counterfoil.platform.memory.models import Memory, NewMemory, Status
from counterfoil.platform.memory.reading import CURRENT, if_visible
from counterfoil.platform.memory.tables import memories
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import new_id, now, sha256
from counterfoil.platform.store.database import Db, Row

MOST_PROPOSED = 200
"""By one user in one source."""
MOST_ACCEPTED = 5_000


def add_memory(
    db: Db, tables: GrantedTables, request: NewMemory, command: str | None = None, attempt: str | None = None
) -> Memory:
    """A person's is accepted at once, and an agent's only proposed."""
    actor, source = tables.actor, tables.source.name
    actor.require("author")
    lock_catalog(db, source)
    same_text = CURRENT.where(memories.c.text == request.text)
    for same in filter(None, (if_visible(actor, row) for row in db.execute(same_text, {"source": source}).all())):
        # A person may bring back what was retired, but a model should not keep asking.
        if actor.agent or same.status != "retired":
            raise Conflict("memory_exists", f"{same.id} already says this, and is {same.status}")
    content = dict(request) | {"tables": stored_names(tables, request.tables)}
    origin = {"id": new_id("mem"), "source": source, "author": actor.name, "command": command}
    unsaved = {"version": 0, "status": "proposed", "sha256": "", "changed_by": actor.name, "created_at": now()}
    blank = Memory.model_validate(content | origin | unsaved)
    return add_version(db, actor, blank, "proposed" if actor.agent else "accepted", attempt)


def add_version(db: Db, actor: Actor, memory: Memory, status: Status, attempt: str | None = None) -> Memory:
    """After `memory.version`, with the content of `memory`. The caller holds the source's lock."""
    was_shared = db.scalar(sa.select(memories.c.shared).filter_by(id=memory.id, current=True))
    db.execute(memories.update().filter_by(id=memory.id).values(current=False))
    _refuse_too_many(db, memory, status)
    change = {"version": memory.version + 1, "status": status, "changed_by": actor.name, "created_at": now()}
    saved = memory.model_copy(update=change)
    saved = saved.model_copy(update={"sha256": content_hash(saved)})
    db.execute(memories.insert(), dict(saved) | {"current": True, "shared": bool(was_shared) or status == "accepted"})
    write_receipt(db, actor.name, attempt, Receipt("memory", saved.id, saved.version, saved.sha256, status))
    return saved


def stored_names(tables: GrantedTables, names: list[str]) -> list[str]:
    return sorted({tables.get(name).name for name in names})


def content_hash(memory: Memory | Row) -> str:
    return sha256(to_json([memory.status, memory.text, memory.question, memory.tables]).decode())


def _refuse_too_many(db: Db, memory: Memory, status: Status) -> None:
    alike = (
        sa.select(sa.func.count()).select_from(memories).filter_by(source=memory.source, status=status, current=True)
    )
    if status == "proposed" and db.execute(alike.filter_by(author=memory.author)).scalar_one() >= MOST_PROPOSED:
        raise Conflict("too_many_memories", f"{MOST_PROPOSED} proposals are waiting; accept or retire some first")
    if status == "accepted" and db.execute(alike).scalar_one() >= MOST_ACCEPTED:
        raise Conflict("too_many_memories", f"{memory.source} holds {MOST_ACCEPTED:,} memories; retire some first")
