"""Masks and row filters against a source's definitions: that they fit, and that no job gets round them."""

import re
from collections.abc import Collection, Iterable, Mapping

from counterfoil.errors import Conflict, Forbidden, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import Grant
from counterfoil.platform.access.policy import AccessPolicy
from counterfoil.platform.accounts.tables import grants
from counterfoil.platform.catalog.models import Source
from counterfoil.platform.catalog.sources import find_source
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.store.database import Db
from counterfoil.sql.guard.calls import added_call
from counterfoil.sql.guard.masks import require_fit
from counterfoil.sql.guard.shield import Shield, covered_tables
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.protection import protection_of
from counterfoil.sql.schema.model import TableChange
from counterfoil.sql.script import parse_script
from counterfoil.sql.table_ref import TableRef

# Keyed by each catalog's revision, which no two stores share. It loads only sources in which something is protected.
_catalogs = Catalogs()


def shields_of(db: Db, policy: AccessPolicy, user: str) -> dict[str, Shield]:
    """By source, for those in which something is hidden from them."""
    return {
        name: Shield(_catalogs.trusted(db, source).catalog, protections)
        for name, protections in policy.protections(user).items()
        if (source := find_source(db, name))
    }


def require_fitting(db: Db, source: Source, grant: Grant) -> None:
    """A misspelt name would hide nothing, and nobody would notice."""
    if nameless := [name for name in grant.mask if "." not in name]:
        raise Invalid("invalid_protection", f'"{nameless[0]}" names no column; write a mask as table.column')
    for name, protection in grant.protections():
        catalog = _catalogs.trusted(db, source).catalog
        if not (tables := covered_tables(name, catalog)):
            message = f'{source.name} has no table "{name}" to protect; check the name, or import its definition first'
            raise Invalid("invalid_protection", message)
        for table in tables:
            if table.inherits:
                message = f"the rows of {name} can also be read through {table.inherits[-1]}; protect that table"
                raise Invalid("invalid_protection", message)
            require_fit(table, protection, catalog)


def require_unprotected(actor: Actor, source: str, reads: Collection[str] = (), writes: Collection[str] = ()) -> None:
    """A job's stored bytes apply no mask. And whoever writes guesses into a table learns their hashes."""
    for name in sorted({*reads, *writes}):
        if actor.is_hidden(source, name):
            raise _refusal(f"masks or row filters hide part of {name} from {actor.name}, and this would get round them")
        table = TableRef.parse(name, source)
        if (shield := actor.shields.get(table.source)) and shield.is_view(table.name):
            raise _refusal(f"the view {name} could be changed to read what is hidden from {actor.name}")
    for name in sorted(writes):
        table = TableRef.parse(name, source)
        if (shield := actor.shields.get(table.source)) and shield.feeds_filter(table.name):
            raise _refusal(f"a row filter of {actor.name} looks up {name}, so they could widen it by writing there")


def require_protections_stay(db: Db, source: str, changes: Iterable[TableChange]) -> None:
    """Masks and row filters know a column by its name. After a rename they could fall on another column."""
    if not (renaming := [change for change in changes if change.renamed]):
        return
    granted = [Grant.model_validate(row) for row in db.execute(grants.select().filter_by(source=source))]
    for table, protection in (each for grant in granted for each in grant.protections()):
        words = set(re.findall(r"\w+", " ".join(protection.filters).lower()))
        for change in renaming:
            is_covered = protection_of(change.name, {table.lower(): protection})
            is_looked_up = change.name.rpartition(".")[2].lower() in words
            for old in change.renamed if is_covered or is_looked_up else ():
                if (is_covered and old.lower() in protection.masks) or words >= set(re.findall(r"\w+", old.lower())):
                    cause = f"a mask or a row filter names {change.name}.{old}, and would not follow its rename"
                    how = "an admin must remove that grant first, and give it again with the new name"
                    raise Conflict("protected_column", f"{cause}; {how}")


def require_built_in_calls(actor: Actor, source: str, sql: str, parameters: Mapping[str, Parameter]) -> None:
    """A job runs with no guard, so someone with masks may publish only calls of built-in functions."""
    if shield := actor.shields.get(source):
        dialect = shield.catalog.dialect
        for statement in parse_script(sql, dialect, parameters).statements:
            if name := added_call(statement.tokens, statement.tree, dialect):
                raise _refusal(f"{name}() is not known to be built in, and may read what is hidden from {actor.name}")


def _refusal(cause: str) -> Forbidden:
    return Forbidden("protected_table", f"{cause}; ask someone who has no mask or row filter to do it")
