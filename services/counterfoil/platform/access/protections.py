"""Masks and row filters against a source's definitions: that they fit, and that no job gets round them."""

from collections.abc import Iterable

from counterfoil.errors import Forbidden, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import Grant
from counterfoil.platform.catalog.models import Source
from counterfoil.platform.catalog.sources import find_source
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.store.database import Db
from counterfoil.sql.guard.lineage import protected_behind
from counterfoil.sql.guard.masks import protected_select
from counterfoil.sql.guard.text import DIALECTS
from counterfoil.sql.protection import Protection, protection_of
from counterfoil.sql.sync.names import split_name

# Keyed by each catalog's revision, which no two stores share. It loads only sources in which something is protected.
_catalogs = Catalogs()


def require_fitting(db: Db, source: Source, grant: Grant) -> None:
    """A misspelt name would hide nothing, and nobody would notice."""
    if nameless := [name for name in grant.mask if "." not in name]:
        raise Invalid("invalid_protection", f'"{nameless[0]}" names no column; write a mask as table.column')
    for name, protection in grant.protections():
        catalog = _catalogs.trusted(db, source).catalog
        tables = [table for table in catalog if protection_of(table.qualified_name, {name.lower(): protection})]
        if not tables:
            message = f'{source.name} has no table "{name}" to protect; check the name, or import its definition first'
            raise Invalid("invalid_protection", message)
        for table in tables:
            if table.inherits:
                message = f"the rows of {name} can also be read through {table.inherits[-1]}; protect that table"
                raise Invalid("invalid_protection", message)
            # Elsewhere no query runs, and a protection only bars publishing.
            dialect = source.dialect if source.dialect in DIALECTS else None
            protected_select(table, protection if dialect else Protection(protection.masks), name, dialect or "duckdb")


def require_unprotected(db: Db, actor: Actor, source: str, tables: Iterable[str]) -> None:
    """A job's stored bytes apply no mask. And whoever writes guesses into a table learns their hashes."""
    for name in sorted(tables):
        home, table = split_name(name, source)
        if (protections := actor.protections(home)) and (found := find_source(db, home)):
            catalog = _catalogs.trusted(db, found).catalog
            definition = catalog.find(table.split("."))
            if protection_of(table, protections) or (definition and protected_behind(definition, catalog, protections)):
                cause = f"masks or row filters hide part of {name} from {actor.name}, and this would get round them"
                raise Forbidden("protected_table", f"{cause}; ask someone who may see all of it to do it")
