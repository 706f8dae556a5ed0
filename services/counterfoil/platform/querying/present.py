"""Masks follow what the warehouse's views read now, which the trusted definitions may no longer say."""

from collections.abc import Collection
from dataclasses import replace

from counterfoil.connectors.catalogs import read_catalog
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.guard.lineage import tables_behind
from counterfoil.sql.tables import Table


def present_catalog(trusted: Catalog, names: Collection[str], url: str, seconds: float) -> Catalog:
    """The trusted catalog, in which the named tables and all beneath them show the rows that they show now."""
    tables = {table.qualified_name: table for table in trusted}
    catalog, seen = trusted, set[str]()
    while waiting := (tables_behind((tables[name] for name in names), catalog) & tables.keys()) - seen:
        seen |= waiting
        live = Catalog.of(trusted.dialect, read_catalog(url, trusted.dialect, seconds, [tables[n] for n in waiting]))
        for name in waiting:
            table = tables[name]
            tables[name] = _as_it_is(table, live.find([*table.namespace, table.name]))
        catalog = Catalog.of(trusted.dialect, tables.values())
    return catalog


def _as_it_is(trusted: Table, live: Table | None) -> Table:
    """A table keeps its trusted columns, so that one which was added since stays unseen until a refresh."""
    if live is None:
        return replace(trusted, query=None)
    if "view" in (trusted.kind, live.kind):
        return replace(trusted, kind=live.kind, query=live.query, columns=live.columns)
    generated = {column.name.lower(): column for column in live.columns if column.generated}
    return replace(trusted, columns=tuple(generated.get(column.name.lower(), column) for column in trusted.columns))
