"""A table together with its source. Grants, the API and stored data spell one as `source::table`."""

from dataclasses import dataclass
from typing import Self

from counterfoil.sql.catalog import table_key

SEPARATOR = "::"


@dataclass(frozen=True, slots=True, order=True)
class TableRef:
    source: str
    name: str
    """The table's qualified name within its source."""

    @classmethod
    def parse(cls, spelled: str, own_source: str = "") -> Self:
        """A name that states no source belongs to `own_source`."""
        source, separator, name = spelled.partition(SEPARATOR)
        return cls(source, name) if separator else cls(own_source, spelled)

    def __str__(self) -> str:
        return f"{self.source}{SEPARATOR}{self.name}"

    def spelled_in(self, source: str) -> str:
        """Within its own source, a table goes by its name alone."""
        return self.name if source == self.source else str(self)

    @property
    def key(self) -> "TableRef":
        """Two references have the same key when they mean one table, as `public.orders` and `orders` do."""
        return TableRef(self.source, table_key(self.name))
