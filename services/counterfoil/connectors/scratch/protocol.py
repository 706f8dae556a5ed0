"""What passes between a scratch database and the process that holds it, and the limits on that process."""

from dataclasses import dataclass
from typing import Literal

from counterfoil.errors import Invalid

SECONDS = 5.0
"""The processor time that one database may use, from its opening to its closing."""
MEMORY_BYTES = 1 << 30
MAX_ROWS = 100_000
MAX_RESULT_BYTES = 64 << 20

Cause = Literal["data", "sql", "limit"]


class Failed(Invalid):
    """A statement did not finish."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__("scratch_failed", message)
        self.line = 1
        self.cause = cause
        """`data` when the source's engine would fail on these rows too, as for a duplicate key. `sql` says nothing
        about the source when the script was translated, and `limit` never does."""


@dataclass(frozen=True, slots=True)
class ScratchResult:
    columns: tuple[str, ...]
    rows: list[tuple[object, ...]]


@dataclass(frozen=True, slots=True)
class ScratchRequest:
    statements: list[str]
    opens: Literal["duckdb", "sqlite"] | None
    """Start with a new, empty database."""
    seconds: float
