"""How many runs a source takes at once. Runs are counted in the store, so the limit holds across workers."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa

from counterfoil.platform.config import CONCURRENT_RUNS, Config
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.database import Db
from counterfoil.sql.table_ref import TableRef

POLL_SECONDS = 0.5
"""For runs that end in another process."""
Sources = tuple[str, ...]

_ONE_AT_A_TIME = sa.text("SELECT pg_advisory_xact_lock(hashtext('counterfoil concurrent_runs'))")
_RUNNING = sa.select(runs.c.sources).where(runs.c.status == "running", runs.c.sources.is_not(None))


def sources_of(source: str, writes: Iterable[str]) -> Sources:
    """A sync has a connection to each of its sides."""
    return tuple(sorted({source, *(TableRef.parse(table, source).source for table in writes)}))


def has_room(db: Db, config: Config, sources: Sources) -> bool:
    """The answer holds until the caller's transaction ends."""
    if db.dialect.name == "postgresql":
        db.execute(_ONE_AT_A_TIME)
    running = Counter(source for used in db.scalars(_RUNNING) for source in used)
    limits = {name: entry.most_runs for name, entry in config.sources.items()}
    return all(running[source] < limits.get(source, CONCURRENT_RUNS) for source in sources)


class Lines:
    """The runs that wait in this process, oldest first. Only the first of a line asks the store."""

    def __init__(self) -> None:
        self._fronts = defaultdict[Sources, asyncio.Lock](asyncio.Lock)
        self._lengths = Counter[Sources]()
        self._listeners: set[asyncio.Event] = set()

    @asynccontextmanager
    async def at_the_front(self, sources: Sources) -> AsyncIterator[None]:
        self._lengths[sources] += 1
        try:
            async with self._fronts[sources]:
                yield
        finally:
            self._lengths[sources] -= 1
            if not self._lengths[sources]:
                del self._lengths[sources], self._fronts[sources]

    async def wait_for_an_end(self) -> None:
        self._listeners.add(ended := asyncio.Event())
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):  # `wait_for` can swallow the cancellation of a shutdown.
                    await ended.wait()
        finally:
            self._listeners.remove(ended)

    def announce_an_end(self) -> None:
        for listener in self._listeners:
            listener.set()
