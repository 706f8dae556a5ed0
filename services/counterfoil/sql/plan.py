"""A read-only explanation of a revision."""

from dataclasses import dataclass
from typing import Literal

Cardinality = Literal["one_to_one", "many_to_one", "one_to_many", "many_to_many", "unknown"]
Role = Literal["value", "join", "filter", "group", "order", "written"]
"""What SQL uses a column for."""


@dataclass(frozen=True, slots=True)
class Join:
    left: str
    right: str
    kind: str
    condition: str
    cardinality: Cardinality


@dataclass(frozen=True, slots=True)
class Output:
    name: str
    expression: str
    sources: tuple[str, ...]
    """The input columns that it comes from, as `qualified_table.column`."""
    target: str | None = None
    """The table that it is written to."""


@dataclass(frozen=True, slots=True)
class Plan:
    inputs: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    joins: tuple[Join, ...] = ()
    filters: tuple[str, ...] = ()
    grain: tuple[str, ...] | None = None
    """The output columns that identify a row. Empty for a single row, None when unknown."""
    columns: tuple[Output, ...] = ()
