"""What a sync asks of a warehouse: rows to stream from a query, and a table to write them to."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from threading import Event
from typing import ClassVar

from counterfoil.connectors.warehouses.batches import Batch
from counterfoil.sql.sync.domains import Domain
from counterfoil.sql.zones.zone import Zone

STAGE = "counterfoil_stage"


@dataclass(frozen=True, slots=True)
class SourceQuery:
    sql: str
    seconds: float
    zone: Zone
    """The time zone in which the query runs."""
    stop: Event
    """Once this is set, the query is cancelled."""


@dataclass(frozen=True, slots=True)
class LiveColumn:
    """A column as the warehouse has it now, which the trusted definition may no longer say."""

    name: str
    domain: Domain
    nullable: bool = True
    """False only where the engine must not be sent a NULL, because it might put a value of its own in its place."""


@dataclass(frozen=True, slots=True)
class SourceRows:
    columns: list[LiveColumn]
    batches: Iterator[Batch]


@dataclass(frozen=True, slots=True)
class Upsert:
    """The SQL of an upsert, with all names quoted. A warehouse overrides what its own SQL says differently.

    The rows go through a temporary table, so that two with one key are an error, whichever batches they came in.
    """

    table: str
    columns: Sequence[str]
    key: Sequence[str]

    exact_text: ClassVar[str] = "CAST({} AS BLOB)"
    """Makes a text compare without its collation."""
    insert: ClassVar[str] = "INSERT INTO {table} ({columns})"

    @property
    def create_stage(self) -> str:
        return f"CREATE TEMPORARY TABLE {STAGE} AS SELECT {', '.join(self.columns)} FROM {self.table} LIMIT 0"

    @property
    def staged_keys(self) -> str:
        """A relation that holds the staged keys, under the target's collations."""
        return STAGE

    @property
    def same_key(self) -> str:
        return " AND ".join(f"kept.{name} = {STAGE}.{name}" for name in self.key)

    @property
    def has_staged_key(self) -> str:
        """A condition on the target's rows."""
        return f"({', '.join(self.key)}) IN (SELECT {', '.join(self.key)} FROM {STAGE})"

    @property
    def count_known_keys(self) -> str:
        known = f"SELECT DISTINCT {', '.join(self.key)} FROM {self.table} WHERE {self.has_staged_key}"
        return f"SELECT COUNT(*) FROM ({known}) AS known"

    @property
    def count_faulty_keys(self) -> str:
        nulls = "".join(f" OR {name} IS NULL" for name in self.key)
        faulty = f"SELECT 1 AS one FROM {self.staged_keys} GROUP BY {', '.join(self.key)} HAVING COUNT(*) > 1{nulls}"
        return f"SELECT COUNT(*) FROM ({faulty}) AS faulty"

    def count_respelled_keys(self, texts: Sequence[str]) -> str:
        """Counts the rows that the target's collation matches with a staged key, although these columns differ."""
        exact = self.exact_text.format
        differ = " OR ".join(f"{exact(f'kept.{name}')} <> {exact(f'{STAGE}.{name}')}" for name in texts)
        return f"SELECT COUNT(*) FROM {self.table} AS kept JOIN {STAGE} ON {self.same_key} WHERE {differ}"

    @property
    def merge(self) -> list[str]:
        listed = ", ".join(self.columns)
        changes = ", ".join(f"{name} = excluded.{name}" for name in self.columns if name not in self.key)
        action = f"UPDATE SET {changes}" if changes else "NOTHING"
        insert = self.insert.format(table=self.table, columns=listed)
        return [f"{insert} SELECT {listed} FROM {STAGE} WHERE TRUE ON CONFLICT ({', '.join(self.key)}) DO {action}"]


@dataclass(frozen=True, slots=True)
class TableWriter:
    columns: list[LiveColumn]
    append: Callable[[str, Mapping[str, Domain], Iterable[Batch]], int]
    """Adds the batches to a table's columns, all quoted. Returns how many rows the warehouse took."""
    upsert: type[Upsert]
    utc_suffix: str = ""
    """What must follow a time in a literal for it to be read as UTC."""
