"""What a sync asks of an engine.

An engine is a module with `read(url, query, seconds)`, a context manager that yields `Rows` from a read-only
connection, and `load(session, path)`, which returns a `Loader` that works inside the session's transaction.
Both work in UTC.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from counterfoil.connectors.sync.batches import Batch
from counterfoil.sql.sync.domains import Domain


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
