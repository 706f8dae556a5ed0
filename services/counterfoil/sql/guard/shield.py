"""One reader's masks and row filters in one source, held against its definitions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.hazards import SYSTEM_TABLE
from counterfoil.sql.guard.filters import looked_up
from counterfoil.sql.guard.lineage import protected_behind, tables_behind
from counterfoil.sql.guard.masks import require_fit
from counterfoil.sql.protection import Protection, protection_of
from counterfoil.sql.tables import Table


@dataclass(frozen=True)
class Shield:
    catalog: Catalog
    granted: Mapping[str, Protection]
    """The protections, by the table names that grants give, in lower case."""

    @cached_property
    def protections(self) -> Mapping[str, Protection]:
        """A protected table that is gone may have been renamed, so each table that could be it is closed."""
        closed = {
            table.qualified_name.lower(): replace(protection, lost=name)
            for name, protection in self.granted.items()
            if not (self.catalog.find(name.split(".")) or covered_tables(name, self.catalog))
            for table in self._unprotected_that_fit(protection)
        }
        return {**closed, **self.granted}

    def hides(self, name: str) -> bool:
        """Whether reading the table or view as it is could show what is hidden."""
        if table := self.catalog.find(name.split(".")):
            return bool(protected_behind(table, self.catalog, self.protections))
        # To the engine, a name that the catalog lacks may be a protected table's, or that of its statistics.
        return bool(SYSTEM_TABLE.fullmatch(name)) or _bare(name) in map(_bare, self.granted)

    def is_view(self, name: str) -> bool:
        table = self.catalog.find(name.split("."))
        return table is not None and table.kind == "view"

    def feeds_filter(self, name: str) -> bool:
        """Whether its rows decide which rows a filter admits."""
        return not self._bare_names_behind(name.split(".")).isdisjoint(self._looked_up)

    @cached_property
    def _looked_up(self) -> set[str]:
        predicates = (predicate for protection in self.granted.values() for predicate in protection.filters)
        paths = (path for predicate in predicates for path in looked_up(predicate, self.catalog.dialect))
        return {name for path in paths for name in self._bare_names_behind(path)}

    def _bare_names_behind(self, path: list[str]) -> set[str]:
        table = self.catalog.find(path)
        return set(map(_bare, tables_behind([table], self.catalog) if table else path[-1:]))

    def _unprotected_that_fit(self, protection: Protection) -> Iterator[Table]:
        for table in self.catalog:
            if not protection_of(table.qualified_name, self.granted):
                with suppress(Invalid):
                    require_fit(table, protection, self.catalog)
                    yield table


def covered_tables(name: str, catalog: Catalog) -> list[Table]:
    """Returns the tables that a grant protects under this name."""
    any_protection = {name.lower(): Protection(filters=("",))}
    return [table for table in catalog if protection_of(table.qualified_name, any_protection)]


def _bare(name: str) -> str:
    return name.rpartition(".")[2].lower()
