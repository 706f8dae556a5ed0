"""Metrics, dimensions and joins, and a request for them. No parser is loaded, so the client shares these."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal

from counterfoil.errors import Invalid

Kind = Literal["metric", "dimension", "join"]
Grain = Literal["day", "week", "month", "quarter", "year"]
Operator = Literal["=", "!=", "<", "<=", ">", ">=", "in", "not in"]
Value = str | bool | int | float | None

OWN_TIME = "time"
"""Unless a dimension has this name, it stands for each metric's own time dimension."""


@dataclass(frozen=True, slots=True)
class Definition:
    kind: Kind
    name: str
    expr: str
    table: str = ""
    """This is empty for a metric that is computed from other metrics."""
    filter: str = ""
    """Which rows a metric counts."""
    time: str = ""
    """The dimension that dates a metric's rows."""
    type: Literal["date", "timestamp", ""] = ""
    """The type of a dimension that holds times as text."""
    via: tuple[str, ...] = ()
    """The links to follow where several paths lead to a table."""
    description: str = ""
    synonyms: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.synonyms)


@dataclass(frozen=True, slots=True)
class Filter:
    dimension: str
    op: Operator
    values: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class Selection:
    metrics: tuple[str, ...]
    by: tuple[str, ...] = ()
    filters: tuple[Filter, ...] = ()
    grain: Grain | None = None
    via: tuple[str, ...] = ()


class Registry:
    """Finds a definition by its name or a synonym, whatever the case and the separators."""

    def __init__(self, definitions: Iterable[Definition] = ()) -> None:
        self._definitions = tuple(definitions)
        self._named = {name_key(name): each for each in self._definitions for name in each.names}
        self._joins: dict[str, list[Definition]] = {}
        for join in (each for each in self._definitions if each.kind == "join"):
            self._joins.setdefault(join.table.rpartition(".")[2].casefold(), []).append(join)

    def __iter__(self) -> Iterator[Definition]:
        return iter(self._definitions)

    def joins_from(self, table: str) -> list[Definition]:
        """Returns the joins that start at a table of this bare name, in any schema."""
        return self._joins.get(table.casefold(), [])

    def find(self, kind: Kind, name: str) -> Definition | None:
        found = self._named.get(name_key(name))
        return found if found and found.kind == kind else None

    def get(self, kind: Kind, name: str) -> Definition:
        if found := self.find(kind, name):
            return found
        known = {key: each.name for key, each in self._named.items() if each.kind == kind}
        if other := self._named.get(name_key(name)):
            advice = f"that is a {other.kind}"
        elif close := get_close_matches(name_key(name), known, 1):
            advice = f'did you mean "{known[close[0]]}"?'
        elif known:
            advice = f"choose from {', '.join(sorted(set(known.values()))[:30])}"
        else:
            advice = "an admin registers them with `counterfoil metric put`"
        raise Invalid(f"unknown_{kind}", f'there is no {kind} "{name}"; {advice}')


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """`Net revenue`, `netRevenue` and `net_revenue` are one name."""
    return re.sub(r"[\s_-]+", "", name).casefold()
