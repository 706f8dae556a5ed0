"""What a sync asks of an engine.

An engine is a module with `read(url, reading)`, a context manager that yields `Rows` from a read-only
connection, and `load(session, path)`, which returns a `Loader` that works inside the session's transaction.
Both spell an instant in UTC, whichever zone the query runs in.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from threading import Event

from counterfoil.connectors.sync.batches import Batch
from counterfoil.sql.sync.domains import Domain
from counterfoil.sql.zones.zone import Zone


@dataclass(frozen=True, slots=True)
class Reading:
    query: str
    seconds: float
    zone: Zone
    """Of the query's session."""
    stop: Event
    """Once this is set, the query is cancelled."""


@dataclass(frozen=True, slots=True)
class LiveColumn:
    """As the engine has it now, which the trusted definition may no longer say."""

    name: str
    domain: Domain
    nullable: bool = True
    """False only where the engine must not be sent a NULL, because it might put a value of its own in its place."""


@dataclass(frozen=True, slots=True)
class Rows:
    columns: list[LiveColumn]
    batches: Iterator[Batch]


@dataclass(frozen=True, slots=True)
class Loader:
    columns: list[LiveColumn]
    append: Callable[[str, Mapping[str, Domain], Iterable[Batch]], int]
    """Adds the batches to a table's columns, all named as SQL names them. Returns how many rows the engine took."""
    count: Callable[[str], int]
    """Runs a query for one number."""
