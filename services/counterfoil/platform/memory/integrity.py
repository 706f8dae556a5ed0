"""Rules that tie memories to their hashes and receipts."""

from collections.abc import Iterator

from counterfoil.platform.integrity import Fault, each, fault, lacks, scan
from counterfoil.platform.memory.models import Memory
from counterfoil.platform.memory.saving import content_hash
from counterfoil.platform.memory.tables import memories
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db

_OF_MEMORY = (
    (receipts.c.subject == memories.c.id)
    & (receipts.c.version == memories.c.version)
    & (receipts.c.sha256 == memories.c.sha256)
)


def memories_are_as_people_left_them(db: Db) -> Iterator[Fault]:
    for row in scan(db, memories.select()):
        if content_hash(Memory.model_construct(**row._asdict())) != row.sha256:
            yield fault(memories, row, f"it does not have the hash {row.sha256}")
    made = _OF_MEMORY & (receipts.c.kind == "memory") & (receipts.c.user == memories.c.changed_by)
    yield from each(db, memories, lacks(made), "no receipt has its hash and whoever changed it")


def receipts_have_their_memories(db: Db) -> Iterator[Fault]:
    names_one = receipts.c.kind.in_(("memory", "read_memory"))
    return each(db, receipts, names_one & lacks(_OF_MEMORY), "the memory that it names is missing or has changed")


RULES = memories_are_as_people_left_them, receipts_have_their_memories
