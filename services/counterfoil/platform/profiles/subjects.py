"""What one profile is of, and the key under which readers may share it."""

from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache

from pydantic_core import to_json

from counterfoil.checks.profiles.joins import Link, LinkFinder
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.models import TableVersion
from counterfoil.platform.catalog.trusted import TrustedTables
from counterfoil.platform.store.columns import sha256
from counterfoil.sql.guard.filters import looked_up

LIFETIME = timedelta(days=1)
LIFETIME_WITH_LOOKUPS = timedelta(minutes=5)
"""A row filter that looks up another table admits other rows as soon as that table changes."""


@dataclass(frozen=True)
class Subject:
    actor: Actor
    trusted: TrustedTables
    version: TableVersion
    links: list[Link]
    key: str
    lifetime: timedelta

    @property
    def source(self) -> str:
        return self.trusted.source.name


def subject_of(actor: Actor, trusted: TrustedTables, version: TableVersion, url: str | None) -> Subject:
    """The key covers all the reader's protections in the source. Only the warehouse knows which of them lie beneath a
    name today, since a table may have become a view."""
    source = trusted.source
    links = _link_finder(trusted).links(version.definition, actor.granted_within(source.name))
    protections = actor.protections(source.name)
    versions = [version, *(trusted.versions[link.table.qualified_name] for link in links)]
    tables = [(each.name, each.version, each.sha256) for each in versions]
    hidden = [(name, sorted(each.masks.items()), each.filters, each.lost) for name, each in sorted(protections.items())]
    looks_up = any(looked_up(one, source.dialect) for each in protections.values() for one in each.filters)
    key = sha256(to_json([source.name, url, tables, hidden]).decode())
    return Subject(actor, trusted, version, links, key, LIFETIME_WITH_LOOKUPS if looks_up else LIFETIME)


@lru_cache(maxsize=16)
def _link_finder(trusted: TrustedTables) -> LinkFinder:
    return LinkFinder(trusted.catalog)
