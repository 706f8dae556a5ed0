"""The other source's definitions, as one check of a sync saw them."""

from dataclasses import dataclass

from counterfoil.errors import Invalid, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.trusted import Catalogs, GrantedTables
from counterfoil.platform.store.database import Store
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.table_ref import TableRef


@dataclass
class TargetTables:
    store: Store
    catalogs: Catalogs
    actor: Actor
    own_source: str
    _seen: GrantedTables | None = None

    def catalog(self, source: str) -> Catalog:
        if source == self.own_source:
            raise Invalid("invalid_sync", f"this query already runs in {source}; write INSERT ... SELECT, not a sync")
        try:
            with self.store.read() as db:
                self._seen = self.catalogs.granted(db, self.actor, source)
        except NotFound as error:
            raise Invalid(error.code, error.message) from None
        return self._seen.catalog

    def versions(self, writes: frozenset[str]) -> dict[str, int]:
        found = {name: self._seen.find(TableRef.parse(name).name) for name in writes} if self._seen else {}
        return {name: version.version for name, version in found.items() if version}
