"""What the checks ask of an engine, and how it says no.

An engine is a module with `connect(target)`, a context manager that yields a function to call on each step in order.
That function returns when the step is sound, and raises `Refused` or `Unplanned` otherwise.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from counterfoil.sql.kinds import ROW_CHANGES
from counterfoil.sql.tables import Table


@dataclass(frozen=True, slots=True)
class Step:
    """One statement, with values in place of its placeholders."""

    sql: str
    kind: str
    """As `sql.kinds.kind_of` names it."""
    query_start: int | None = None
    """Where the query begins that the statement ends with, as in INSERT ... SELECT or CREATE TABLE AS."""
    temporary: bool = False
    """It defines or drops a temporary table."""
    fills: bool = False
    """It creates a table from a query."""

    @property
    def has_plan(self) -> bool:
        return self.kind in ROW_CHANGES or self.kind == "query" or self.fills

    @property
    def no_plan(self) -> "Unplanned":
        return Unplanned(f"{self.kind.replace('_', ' ').upper()} has no plan, and checking never runs it")

    @property
    def query(self) -> str | None:
        return None if self.query_start is None else self.sql[self.query_start :]

    @property
    def without_rows(self) -> str:
        """A CREATE that makes the same table, and never runs its query."""
        if not self.fills:
            return self.sql
        if self.query_start is None:
            raise Unplanned("this table cannot be made without running its query; write CREATE TABLE ... AS SELECT")
        return f"{self.sql[: self.query_start]}SELECT * FROM ({self.query}) AS source LIMIT 0"


@dataclass(frozen=True, slots=True)
class Target:
    tables: tuple[Table, ...]
    """What a scratch database must hold."""
    seconds: float
    url: str = field(default="", repr=False)


Planner = Callable[[Step], None]


class Refused(Exception):
    """The engine says that the statement is wrong."""

    def __init__(self, message: str, offset: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset
        """In the step's SQL."""


class Unplanned(Exception):
    """Nothing is known about the statement. The reason is our own text, so it holds no address, name or data."""


def timed_out(target: Target) -> Unplanned:
    return Unplanned(f"it gave no answer within {target.seconds:g} s")


UNREACHABLE = "it could not be reached; check the source's url and that the server is up"
FORBIDDEN = "the source's connection lacks a privilege that planning needs"
