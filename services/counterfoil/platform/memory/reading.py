"""The memories that an actor may see, and those that bear on a request or a question."""

import re
from collections.abc import Collection

import sqlalchemy as sa

from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.search import terms
from counterfoil.platform.memory.models import Memory
from counterfoil.platform.memory.tables import memories
from counterfoil.platform.receipts import Receipt
from counterfoil.platform.store.database import Db, Row

SAME_QUESTION = 0.75
"""The least share of their words that two wordings of one question have in common."""
_ASKING = terms(
    "can could did do does how i like me mean our please shall should this want we what when whether which would you"
    " your 是否 应该 请问 还是 需要"
)
CURRENT = memories.select().where(memories.c.source == sa.bindparam("source"), memories.c.current)
_ACCEPTED = CURRENT.where(memories.c.status == "accepted").order_by(memories.c.created_at.desc())
_PROPOSED = (
    memories.select()
    .where(memories.c.command == sa.bindparam("command"), memories.c.current, memories.c.version == 1)
    .order_by(memories.c.id)
)


def if_visible(actor: Actor, row: Row) -> Memory | None:
    is_theirs = row.shared or row.author == actor.name or actor.holds("admin")
    return Memory.model_validate(row) if is_theirs and actor.sees_all(row.source, row.tables) else None


def visible_memory(db: Db, actor: Actor, memory_id: str) -> Memory:
    row = db.execute(memories.select().filter_by(id=memory_id, current=True)).first()
    if row and (memory := if_visible(actor, row)):
        return memory
    raise NotFound("unknown_memory", f"there is no memory {memory_id}; see `counterfoil memory list`")


def accepted_memories(db: Db, actor: Actor, source: str) -> list[Memory]:
    """The only ones that a model is ever shown. Newest first."""
    return [memory for row in db.execute(_ACCEPTED, {"source": source}) if (memory := if_visible(actor, row))]


def waiting_proposals(db: Db, command: str) -> list[Memory]:
    """Those of a command that nobody has touched since."""
    return [Memory.model_validate(row) for row in db.execute(_PROPOSED, {"command": command})]


def relevant_memories(known: list[Memory], request: str, tables: Collection[str] = ()) -> list[Memory]:
    """Best first, by the words shared with the request and then by whether they are about `tables`."""
    asked = _words(request)

    def score(memory: Memory) -> float:
        is_near = any(table in tables for table in memory.tables) if memory.tables else bool(tables)
        return len(_words(f"{memory.text} {memory.question}") & asked) + is_near / 2

    return [memory for points, memory in sorted(((score(it), it) for it in known), key=lambda it: -it[0]) if points]


def settling(known: list[Memory], question: str) -> list[Memory]:
    """Those that answer the question or, where it asks several things, one of them."""
    asked = _wordings(question)

    def settles(memory: Memory) -> bool:
        own = _wordings(memory.question) | {_words(memory.text)}
        return any(2 * len(one & other) >= SAME_QUESTION * (len(one) + len(other)) for one in asked for other in own)

    return list(filter(settles, known))


def describe_memory(memory: Memory) -> str:
    about = f" about {', '.join(memory.tables)}" if memory.tables else ""
    asked = f' (the answer to "{" ".join(memory.question.split())[:500]}")' if memory.question else ""
    return f"Settled{about} by {memory.changed_by} on {memory.created_at:%Y-%m-%d}{asked}: {memory.text}"


def memory_receipt(memory: Memory) -> Receipt:
    return Receipt("read_memory", memory.id, memory.version, memory.sha256)


def _wordings(question: str) -> set[frozenset[str]]:
    parts = (_words(part) for part in re.findall(r"[^.?？。\n]{1,500}[?？]", question)[:20])
    return {_words(question), *(words for words in parts if len(words) > 2)} - {frozenset()}


def _words(text: str) -> frozenset[str]:
    return terms(text) - _ASKING
