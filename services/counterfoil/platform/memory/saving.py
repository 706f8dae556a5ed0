"""The only code that writes memories. Each version leaves its receipt in the same transaction."""

import re

import sqlalchemy as sa
from pydantic_core import to_json

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.trusted import GrantedTables
from counterfoil.platform.catalog.versions import lock_catalog
from counterfoil.platform.memory.models import Memory, NewMemory
from counterfoil.platform.memory.reading import IN_SCOPE, if_visible
from counterfoil.platform.memory.tables import memories
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import new_id, now, sha256
from counterfoil.platform.store.database import Db

MOST_OWN = 200
"""Of one user in one source: so many proposed, and so many accepted but not shared."""
MOST_SHARED = 5_000


def add_memory(
    db: Db, tables: GrantedTables, request: NewMemory, command: str | None = None, attempt: str | None = None
) -> Memory:
    """A person's is accepted at once, and an agent's only proposed."""
    actor, source = tables.actor, tables.source.name
    actor.require("author")
    lock_catalog(db, source)
    same_text = IN_SCOPE.where(memories.c.text == request.text).params(source=source, user=actor.name)
    for same in filter(None, (if_visible(actor, row) for row in db.execute(same_text).all())):
        # A person may bring back what was retired, but a model should not keep asking.
        if actor.agent or same.status != "retired":
            raise Conflict("memory_exists", f"{same.id} already says this, and is {same.status}")
    content = dict(request) | {"tables": tables_of(tables, request), "shared": False}
    origin = {"id": new_id("mem"), "source": source, "author": actor.name, "command": command}
    unsaved = {"version": 0, "status": "proposed", "sha256": "", "changed_by": actor.name, "created_at": now()}
    blank = Memory.model_validate(content | origin | unsaved)
    return add_version(db, actor, blank if actor.agent else accepted_by(actor, blank), attempt)


def accepted_by(person: Actor, memory: Memory) -> Memory:
    """Everyone's agents take a shared memory for the truth, so sharing one takes an approver."""
    return memory.model_copy(update={"status": "accepted", "shared": memory.shared or person.holds("approver")})


def add_version(db: Db, actor: Actor, memory: Memory, attempt: str | None = None) -> Memory:
    """After `memory.version`, with the content and standing of `memory`. The caller holds the source's lock."""
    db.execute(memories.update().filter_by(id=memory.id).values(current=False))
    _refuse_too_many(db, memory)
    change = {"version": memory.version + 1, "changed_by": actor.name, "created_at": now()}
    saved = memory.model_copy(update=change)
    saved = saved.model_copy(update={"sha256": content_hash(saved)})
    db.execute(memories.insert(), dict(saved) | {"current": True})
    write_receipt(db, actor.name, attempt, Receipt("memory", saved.id, saved.version, saved.sha256, saved.status))
    return saved


def tables_of(tables: GrantedTables, memory: NewMemory | Memory) -> list[str]:
    """A person's list is taken as it is. With none, or a model's, each table that the words name guards it too."""
    names = {tables.get(name).name for name in memory.tables}
    if tables.actor.agent or not names:
        text, listed = f"{memory.text} {memory.question}".casefold(), {name.rpartition(".")[2] for name in names}
        unlisted = (each for each in tables if each.definition.name not in listed)
        names |= {each.name for each in unlisted if _names(text, each.definition.name.casefold())}
    return sorted(names)


def content_hash(memory: Memory) -> str:
    return sha256(to_json([memory.status, memory.shared, memory.text, memory.question, memory.tables]).decode())


def _names(text: str, name: str) -> bool:
    """Chinese puts no space around a name."""
    return name in text and bool(re.search(rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_])", text))


def _refuse_too_many(db: Db, memory: Memory) -> None:
    """One user's own cannot use up the room of the shared ones."""
    if memory.status == "retired":
        return
    standing = {"source": memory.source, "status": memory.status, "shared": memory.shared, "current": True}
    alike = sa.select(sa.func.count()).select_from(memories).filter_by(**standing)
    if memory.shared and db.execute(alike).scalar_one() >= MOST_SHARED:
        raise Conflict("too_many_memories", f"{memory.source} holds {MOST_SHARED:,} memories; retire some first")
    if not memory.shared and db.execute(alike.filter_by(author=memory.author)).scalar_one() >= MOST_OWN:
        cause = f"{memory.author} has {MOST_OWN} {memory.status} memories that are not shared"
        raise Conflict("too_many_memories", f"{cause}; retire some, or have an approver accept them")
