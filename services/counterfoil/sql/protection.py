"""What is hidden of one table from one reader. Light, because the client shares it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal

from counterfoil.sql.catalog import DEFAULT_SCHEMAS

Mask = Literal["hash", "redact"]
_STRENGTH: dict[Mask | None, int] = {None: 0, "hash": 1, "redact": 2}


@dataclass(frozen=True)
class Protection:
    masks: Mapping[str, Mask] = field(default_factory=dict)
    """The masks by column name, in lower case."""
    filters: tuple[str, ...] = ()
    """A row is shown if it meets any of these predicates. Without any, every row is."""
    lost: str | None = None
    """The table that it was set on, if that is gone and this one may be the same under a new name."""

    def __bool__(self) -> bool:
        return bool(self.masks or self.filters)

    def hides_all_that(self, other: "Protection") -> bool:
        """Whether whatever was read under this protection may be shown to a reader who is under the other."""
        masked = all(_STRENGTH[self.masks.get(column)] >= _STRENGTH[mask] for column, mask in other.masks.items())
        return masked and (not other.filters or set() < set(self.filters) <= set(other.filters))

    def with_grant(self, other: "Protection") -> "Protection":
        """For a reader under both protections, every mask holds, and each filter admits its own rows."""
        masks = dict(self.masks)
        masks.update({name: mask for name, mask in other.masks.items() if _STRENGTH[mask] > _STRENGTH[masks.get(name)]})
        return Protection(masks, tuple(sorted({*self.filters, *other.filters})), self.lost or other.lost)

    def shared_with(self, other: "Protection") -> "Protection":
        """What stays hidden when rows read under this protection are combined with rows read under the other."""
        both = sorted(self.masks.keys() & other.masks.keys())
        masks = {name: min(self.masks[name], other.masks[name], key=lambda mask: _STRENGTH[mask]) for name in both}
        filters = {*self.filters, *other.filters} if self.filters and other.filters else ()
        return Protection(masks, tuple(sorted(filters)))


ANY_TABLE = "*"


def protection_of(table: str, protections: Mapping[str, Protection]) -> Protection:
    """Returns the protection that grants set on a table. A name without a schema covers that name in every schema."""
    parts = table.lower().split(".")
    names = {".".join(parts[start:]) for start in range(len(parts))}
    if len(parts) == 1:
        names |= {f"{schema}.{parts[0]}" for schema in DEFAULT_SCHEMAS}
    return reduce(Protection.with_grant, (protections[name] for name in names & protections.keys()), Protection())


@dataclass(frozen=True)
class Reach:
    """The data behind some rows."""

    tables: tuple[str, ...] | None = None
    """The tables and views that were named, on which a reader needs grants. None if they are not known."""
    protections: Mapping[str, Protection] = field(default_factory=lambda: {ANY_TABLE: Protection()})
    """How each table was read, those beneath views too. `ANY_TABLE` stands for tables that cannot be told."""

    def joined(self, other: "Reach") -> "Reach":
        protections = dict(self.protections)
        for table, protection in other.protections.items():
            protections[table] = protections.get(table, protection).shared_with(protection)
        if self.tables is None or other.tables is None:
            return Reach(None, protections)
        return Reach(tuple(sorted({*self.tables, *other.tables})), protections)
