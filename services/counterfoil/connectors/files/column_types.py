"""How a column of text becomes a column of one type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from counterfoil.connectors.files.spellings import is_filled, matches

Branch = tuple[str, Callable[[str], str]]
"""A pattern, and the SQL that converts a value that matches it."""


@dataclass(frozen=True)
class Typing:
    type: str = "VARCHAR"
    branches: Sequence[Branch] = ()
    """The commonest first."""
    note: str | None = None
    """Follows the column's name."""
    tidied: Callable[[str], str] | None = None

    def checked(self, column: str, otherwise: str) -> str:
        if not self.branches:
            return column
        return f"coalesce({self.converted(column)}, CASE WHEN {is_filled(column)} THEN {otherwise} END)"

    def converted(self, column: str) -> str:
        """NULL for a value that does not fit. Most values match the first pattern as they are, and cost only that."""
        tried = [(column, branch) for branch in self.branches]
        if self.tidied:
            tried[1:] = [(self.tidied(column), branch) for branch in self.branches]
        cases = " ".join(f"WHEN {matches(value, pattern)} THEN {convert(value)}" for value, (pattern, convert) in tried)
        return f"CASE {cases} END"


@dataclass(frozen=True)
class Doubt:
    """The values can be read in two ways, with different results."""

    code: str
    message: str


def cast_to(type_: str) -> Callable[[str], str]:
    return lambda value: f"TRY_CAST({value} AS {type_})"


def as_text(reason: str) -> Typing:
    return Typing(note=f"is text, because {reason}")
