"""A read-only explanation of a revision."""

from dataclasses import dataclass
from typing import Literal

Cardinality = Literal["one_to_one", "many_to_one", "one_to_many", "many_to_many", "unknown"]
Role = Literal["value", "join", "filter", "group", "order", "written"]
"""What SQL uses a column for."""
DayOrder = Literal["any", "latest", "cumulative", "forward"]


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
class DayDependence:
    """What loading an earlier day again means for a load's later days."""

    order: DayOrder = "any"
    """With `any`, each day stands alone. A `latest` table holds one day's state, so the newest day must run last. A
    `cumulative` one builds each day on those before. A `forward` one, such as an SCD2, cannot go back at all."""
    lookback: int = 0
    """How many days before the bizdate it also reads of its inputs."""


@dataclass(frozen=True, slots=True)
class Plan:
    inputs: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    joins: tuple[Join, ...] = ()
    filters: tuple[str, ...] = ()
    grain: tuple[str, ...] | None = None
    """The output columns that identify a row. Empty for a single row, None when unknown."""
    columns: tuple[Output, ...] = ()
    days: DayDependence = DayDependence()
