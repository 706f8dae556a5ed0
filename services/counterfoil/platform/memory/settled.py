"""A question that was settled once is answered from memory, and does not reach the user again."""

import sqlalchemy as sa

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.memory.matching import parts, settling
from counterfoil.platform.memory.reading import accepted_memories, describe_memory, memory_receipt
from counterfoil.platform.receipts import receipts, write_receipt
from counterfoil.platform.store.database import Db

MOST_ANSWERS = 5


def settled_answer(db: Db, actor: Actor, source: str, attempt: str, question: str, *, insist: bool) -> str | None:
    """None if the user must be asked. A model can insist only against memories that this attempt has read."""
    found = settling(accepted_memories(db, actor, source), question)[:MOST_ANSWERS]
    if found and insist:
        read = set(db.scalars(sa.select(receipts.c.subject).filter_by(attempt=attempt, kind="read_memory")))
        found = [memory for memory in found if memory.id not in read]
    if not found:
        return None
    for memory in found:
        write_receipt(db, actor.name, attempt, memory_receipt(memory))
    advice = "Go by this, and say so in your summary. If it leaves something open, ask that with `insist` set."
    rest = [f"Not settled, so ask it alone: {part}" for part in parts(question) if not settling(found, part)]
    lead = f"The user was not asked, because {'part of this' if rest else 'this'} is settled."
    return "\n".join([lead, *map(describe_memory, found), advice, *rest])
