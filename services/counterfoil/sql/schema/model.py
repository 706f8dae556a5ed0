"""A change to one table or view. Importing this loads no SQL library, so the client shares it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from counterfoil.errors import Conflict
from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.tables import Table

DESTROYS_DATA = "destroys_data"
"""The code of the risk that reports a `Loss`."""


class Unalterable(Conflict):
    """The change cannot be made as it is written. The message says what to write instead."""


@dataclass(frozen=True, slots=True)
class Loss:
    """Stored values that a change would destroy, and that changing back would not restore."""

    table: str
    column: str | None
    """None when whole rows go."""
    kind: Literal["dropped", "narrowed"]
    message: str


@dataclass(frozen=True, slots=True)
class TableChange:
    name: str
    before: Table | None
    """None for a new table or view."""
    after: Table | None
    """None for one that is dropped."""
    origins: dict[str, str] = field(default_factory=dict)
    """For each column that keeps its values, the name that it had before."""
    losses: tuple[Loss, ...] = ()

    @property
    def renamed(self) -> dict[str, str]:
        """The new name of each renamed column, by its old one."""
        return {old: new for new, old in self.origins.items() if old.casefold() != new.casefold()}

    @property
    def added(self) -> list[str]:
        return [column.name for column in (self.after.columns if self.after else ()) if column.name not in self.origins]

    @property
    def dropped(self) -> list[str]:
        kept = set(self.origins.values())
        return [column.name for column in (self.before.columns if self.before else ()) if column.name not in kept]

    def then(self, later: "TableChange") -> "TableChange":
        """The two as one change. Only what the table held at the start can be lost."""
        origins = {new: self.origins[old] for new, old in later.origins.items() if old in self.origins}
        losses = (loss for loss in later.losses if self.before and loss.column in (None, *self.origins))
        return TableChange(self.name, self.before, later.after, origins, (*self.losses, *losses))


def combined(changes: Iterable[TableChange]) -> tuple[TableChange, ...]:
    """One change for each table, from the first state that it had to the last."""
    found: dict[str, TableChange] = {}
    for change in changes:
        key = table_key(change.name)
        found[key] = found[key].then(change) if key in found else change
    return tuple(change for change in found.values() if change.before or change.after)


def future_catalog(catalog: Catalog, changes: Iterable[TableChange]) -> Catalog:
    """The catalog as these changes, made in order, would leave it."""
    net = combined(changes)
    gone = [change.name for change in net if change.after is None]
    return catalog.changed([change.after for change in net if change.after], gone)
