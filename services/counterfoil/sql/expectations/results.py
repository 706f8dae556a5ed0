"""What a run reports of its rows. Light, because the client shares it."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "warned", "failed"]


@dataclass(frozen=True, slots=True)
class RowCounts:
    """Over the tables that outlast the run."""

    inserted: int
    updated: int
    deleted: int


@dataclass(frozen=True, slots=True)
class ExpectationResult:
    name: str
    status: Status
    failing_rows: int
    """A test that passed may have some, if its `allow` covers them."""
    sample: str | None = None
    """The id of a stored result that holds some of those rows."""
