"""What an agent may do with memory: read what was accepted, and propose more."""

from typing import Any

from pydantic import Field

from counterfoil.errors import Conflict
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.memory.matching import words
from counterfoil.platform.memory.models import Memory, NewMemory, Question, Statement, Tables
from counterfoil.platform.memory.reading import accepted_memories, describe_memory, memory_receipt, relevant_memories
from counterfoil.platform.memory.saving import add_memory
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Arguments, Caller, Effect, Reading, Reply, Tool

MOST_MATCHES = 15


class SearchMemory(Arguments):
    """Find definitions and facts that people have settled about this source."""

    query: str = Field(max_length=1_000, description="A few words.")


class ProposeMemory(Arguments):
    """Propose that something the user told you be remembered, if it will hold for other requests too. It is used only
    once a person accepts it."""

    text: Statement = Field(description="One fact that stands alone, in the user's language, naming its columns.")
    tables: Tables = Field(min_length=1, description="Every table that it is about.")
    question: Question = Field("", description="The question that it settles.")


class MemoryTools:
    def __init__(self, store: Store, catalogs: Catalogs) -> None:
        self._store = store
        self._catalogs = catalogs

    def tools(self) -> list[Tool[Any]]:
        return [Tool("search_memory", SearchMemory, self._search), Tool("propose_memory", ProposeMemory, self._propose)]

    def _search(self, caller: Caller, arguments: SearchMemory) -> Effect:
        with self._store.read() as db:
            visible_source(db, caller.actor, caller.source)
            known = accepted_memories(db, caller.actor, caller.source)
        found = (relevant_memories(known, arguments.query) if arguments.query.strip() else known)[:MOST_MATCHES]
        return lambda db: Reply(
            "\n".join(memory_reading(caller, memory)(db).text for memory in found) or "Nothing is settled about that."
        )

    def _propose(self, caller: Caller, arguments: ProposeMemory) -> Effect:
        command = caller.assignment.command if caller.assignment else None
        with self._store.read() as db:
            tables = self._catalogs.granted(db, caller.actor, caller.source)
        given = caller.assignment.answers if caller.assignment else ()
        # An answer may also tell of something that was not asked.
        asked = [each.question for each in given if words(each.question) & words(arguments.text)]
        question = arguments.question or (asked[0] if len(asked) == 1 else "")
        request = NewMemory(text=arguments.text, question=question, tables=arguments.tables)

        def commit(db: Db) -> Reply:
            try:
                memory = add_memory(db, tables, request, command, caller.attempt)
            except Conflict as needless:
                # As a failure, it would hold back a claim in the same reply.
                return Reply(f"Not proposed: {needless.message}. Go on with the request.")
            return Reply(f"Proposed as {memory.id}. It is used once a person accepts it.")

        return commit


def memory_reading(caller: Caller, memory: Memory) -> Reading:
    return Reading(caller, describe_memory(memory), memory_receipt(memory))
