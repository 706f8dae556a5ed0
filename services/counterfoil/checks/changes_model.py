"""What a revision changed. Importing this loads no SQL library, so the client shares it."""

from dataclasses import dataclass
from typing import Literal

from counterfoil.checks.examples.outcomes import Difference
from counterfoil.sql.findings import Row

Part = Literal["input", "target", "column", "join", "filter", "grain"]


@dataclass(frozen=True, slots=True)
class Change:
    """`old` is None for what was added, and `new` for what was removed."""

    part: Part
    name: str
    old: str | None
    new: str | None


@dataclass(frozen=True, slots=True)
class RowChange:
    example: str | None
    """The example whose rows show it. None for generated rows, which are then in `given`."""
    given: dict[str, list[Row]]
    differences: tuple[Difference, ...]
    """`missing` rows come only from the old revision, and `unexpected` ones only from the new."""
    old_error: str | None = None
    new_error: str | None = None


@dataclass(frozen=True, slots=True)
class Changes:
    diff: str
    """Unified."""
    plan: tuple[Change, ...] = ()
    rows: tuple[RowChange, ...] = ()
    compared: int = 0
    """On how many sets of rows both revisions ran and one of them gave rows. With none, empty `rows` means nothing."""
    unchecked: tuple[str, ...] = ()
    """Why a part is missing."""
    translated: bool = False
    """The rows come from the revisions' translations to DuckDB."""
