"""List memories, and let a person add, edit, accept and retire them."""

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.catalog.versions import lock_catalog
from counterfoil.platform.memory.models import Memory, MemoryDecision, MemoryEdit, NewMemory, Status
from counterfoil.platform.memory.reading import CURRENT, if_visible, visible_memory
from counterfoil.platform.memory.saving import accepted_by, add_memory, add_version, tables_of
from counterfoil.platform.memory.tables import memories
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.idempotency import IdempotencyKey, once
from counterfoil.platform.store.paging import page_of_versions, page_rows


class Memories:
    def __init__(self, store: Store, catalogs: Catalogs) -> None:
        self._store = store
        self._catalogs = catalogs

    def add(self, actor: Actor, source: str, request: NewMemory, key: IdempotencyKey | None = None) -> Memory:
        with self._store.write() as db:
            tables = self._catalogs.granted(db, actor, source)
            return visible_memory(db, actor, once(db, key, lambda: add_memory(db, tables, request).id))

    def edit(self, actor: Actor, memory_id: str, edit: MemoryEdit) -> Memory:
        """It keeps its status."""
        with self._store.write() as db:
            memory = _locked(db, actor, memory_id, edit, "edit a memory")
            edited = memory.model_copy(update=edit.model_dump(exclude={"base"}, exclude_none=True))
            # A table that was dropped since still guards it, and does not hold up an edit of the text.
            if edited.tables != memory.tables or not edited.tables:
                tables = tables_of(self._catalogs.granted(db, actor, memory.source), edited)
                edited = edited.model_copy(update={"tables": tables})
            return _saved(db, actor, memory, edited)

    def accept(self, actor: Actor, memory_id: str, decision: MemoryDecision) -> Memory:
        """An approver accepts it for everyone, and others for themselves. This also brings back a retired memory."""
        with self._store.write() as db:
            memory = _locked(db, actor, memory_id, decision, "accept a memory")
            return _saved(db, actor, memory, accepted_by(actor, memory))

    def retire(self, actor: Actor, memory_id: str, decision: MemoryDecision) -> Memory:
        """Retiring a proposal declines it."""
        with self._store.write() as db:
            memory = _locked(db, actor, memory_id, decision, "retire a memory")
            return _saved(db, actor, memory, memory.model_copy(update={"status": "retired"}))

    def get(self, actor: Actor, memory_id: str) -> Memory:
        with self._store.read() as db:
            return visible_memory(db, actor, memory_id)

    def history(self, actor: Actor, memory_id: str, paging: Paging) -> Page[Memory]:
        """Newest first. Each version is under the grants of its own tables."""
        versions = memories.select().filter_by(id=memory_id).order_by(memories.c.version.desc())
        with self._store.read() as db:
            visible_memory(db, actor, memory_id)
            return page_of_versions([it for row in db.execute(versions) if (it := if_visible(actor, row))], paging)

    def page(self, actor: Actor, source: str, status: Status | None, words: str, paging: Paging) -> Page[Memory]:
        """Newest first. With no status, all but the retired."""
        query = CURRENT.params(source=source)
        query = query.where(memories.c.status == status if status else memories.c.status != "retired")
        for word in words.split()[:20]:
            query = query.where((memories.c.text + " " + memories.c.question).icontains(word, autoescape=True))
        with self._store.read() as db:
            visible_source(db, actor, source)
            return page_rows(db, query, memories.c.id, paging, lambda row: if_visible(actor, row))


def _saved(db: Db, actor: Actor, before: Memory, after: Memory) -> Memory:
    return before if after == before else add_version(db, actor, after)


def _locked(db: Db, actor: Actor, memory_id: str, decision: MemoryDecision, verb: str) -> Memory:
    source = visible_memory(db, actor, memory_id).source
    actor.require("author")
    actor.require_person(verb)
    lock_catalog(db, source)
    memory = visible_memory(db, actor, memory_id)
    if memory.shared and not actor.holds("approver"):
        raise Forbidden("role_required", f"everyone's agents read {memory.id}, so only an approver changes it; ask one")
    if decision.base not in (None, memory.version):
        message = f"{memory.changed_by} has since made version {memory.version} of this memory; read that first"
        raise Conflict("stale_base", message)
    return memory
