"""What the scratch database runs."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from counterfoil.errors import Invalid
from counterfoil.sql.tables import Table

REFUSED = "refused: "
"""Starts the message of a guard that fails where the source's engine would."""
UNFAITHFUL = "unfaithful: "
"""Starts the message of a guard that fails where the result would depend on something unknown."""


class Untranslatable(Invalid):
    """The SQL cannot run here with its meaning intact, so nothing is known about its results."""

    def __init__(self, reason: str) -> None:
        super().__init__("untranslatable", reason)


@dataclass(frozen=True, slots=True)
class ProgramStep:
    sql: str
    """One statement, or several whose last counts the rows written."""
    waves: str | None = None
    """Statements whose last says how many times to run `sql`, with the variable `wave` rising from 1."""


@dataclass(frozen=True, slots=True)
class Translated:
    """One statement of the script."""

    line: int
    steps: tuple[ProgramStep, ...]
    columns: tuple[str, ...] | None = None
    """The names of a query's outputs. This is empty when only the engine knows them."""


@dataclass(frozen=True, slots=True)
class ProgramView:
    table: Table
    query: str


@dataclass(frozen=True, slots=True)
class ScratchProgram:
    statements: tuple[Translated, ...]
    tables: tuple[Table, ...]
    """The tables that must exist before it starts."""
    views: tuple[ProgramView, ...]
    """Each after the views that it reads."""
    targets: tuple[Table, ...]
    """The tables that it writes and that outlast it."""
    temporary: tuple[Table, ...]
    """The tables that end with its session."""
    now: datetime
    """What the clock reads while it runs."""
    reads_clock: bool


def run_time(bizdate: date) -> datetime:
    """What the clock reads during a run: early on the next day, as when a daily job fires."""
    return datetime.combine(bizdate + timedelta(days=1), time(2))
