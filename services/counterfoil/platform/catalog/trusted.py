"""A source's current definitions, held in memory for as long as they are current."""

import re
import threading
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property

from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.models import Source, TableVersion
from counterfoil.platform.catalog.search import SearchIndex
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.tables import TableVersionRecord, table_versions
from counterfoil.platform.catalog.versions import current_record
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.table_ref import TableRef

_NAMED_AFTER_FROM = re.compile(r'\b(?:FROM|JOIN)[\s(]+([\w.`"\[\]]+)', re.IGNORECASE)
"""Only a hint for prefetching, so it is not worth parsing every view."""


class TrustedTables:
    def __init__(self, source: Source, versions: Iterable[TableVersion]) -> None:
        self.source = source
        self.versions = {version.name: version for version in sorted(versions, key=lambda version: version.name)}
        self.catalog = Catalog.of(source.dialect, (version.definition for version in self.versions.values()))

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.catalog)

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for table in self.catalog:
            for key in table.foreign_keys:
                if parent := self.catalog.find(key.table.split(".")):
                    found.setdefault(table.qualified_name, []).insert(0, parent.qualified_name)
                    found.setdefault(parent.qualified_name, []).append(table.qualified_name)
            for name in dict.fromkeys(_NAMED_AFTER_FROM.findall(table.query or "")):
                if base := self.catalog.find(_parts(name)):
                    found.setdefault(table.qualified_name, []).append(base.qualified_name)
        return found


class GrantedTables:
    """One actor's view of them, in which an ungranted table is an unknown table."""

    def __init__(self, trusted: TrustedTables, actor: Actor) -> None:
        self._trusted = trusted
        self._granted = actor.granted_within(trusted.source.name)
        self.actor = actor
        self.source = trusted.source
        self.catalog = trusted.catalog.restricted(self._granted)

    def __iter__(self) -> Iterator[TableVersion]:
        return (version for name, version in self._trusted.versions.items() if self._granted(name))

    def find(self, name: str) -> TableVersion | None:
        if name in self._trusted.versions and self._granted(name):
            return self._trusted.versions[name]
        table = self.catalog.find(_parts(name))
        return self._trusted.versions[table.qualified_name] if table else None

    def find_anywhere(self, db: Db, name: str) -> TableVersion | None:
        """Of a name in evidence, which may be another source's table."""
        table = TableRef.parse(name, self.source.name)
        if table.source == self.source.name:
            return self.find(table.name)
        is_granted = self.actor.granted_within(table.source)(table.name)
        return current_version(db, table.source, table.name) if is_granted else None

    def get(self, name: str) -> TableVersion:
        if version := self.find(name):
            return version
        raise NotFound("unknown_table", f'{self.source.name} has no table "{name}"; {self.suggest(name)}')

    def suggest(self, name: str) -> str:
        by_bare_name: dict[str, list[str]] = {}
        for version in self:
            by_bare_name.setdefault(version.definition.name.casefold(), []).append(version.name)
        if not by_bare_name:
            return "it has no tables yet, so import a dump with `counterfoil source import`"
        close = get_close_matches(name.rpartition(".")[2].casefold(), by_bare_name, 1)
        names = " or ".join(f'"{found}"' for bare in close for found in by_bare_name[bare][:5])
        return f"did you mean {names}?" if close else "search the tables for it"

    def search(self, query: str, *, at_least: float = 0) -> Iterator[TableVersion]:
        """Best match first, for as long as they score `at_least` this share of the best."""
        best = 0.0
        for name, score in self._trusted.index.rank(query):
            if self._granted(name):
                if score < at_least * (best := best or score):
                    return
                yield self._trusted.versions[name]

    def neighbours(self, name: str) -> list[str]:
        """The tables that refer to this one, that it refers to or, for a view, that it seems to read."""
        return [other for other in self._trusted.neighbours.get(name, ()) if self._granted(other)]


def current_version(db: Db, source: str, name: str) -> TableVersion | None:
    """Whoever is asking, by its qualified name."""
    record = current_record(db, source, name)
    return record.view() if record else None


class Catalogs:
    def __init__(self) -> None:
        self._cached: dict[str, TrustedTables] = {}
        self._loading: dict[str, threading.Lock] = {}

    def granted(self, db: Db, actor: Actor, source: str) -> GrantedTables:
        return GrantedTables(self.trusted(db, visible_source(db, actor, source)), actor)

    def trusted(self, db: Db, source: Source) -> TrustedTables:
        """Those who need a source while it is being loaded wait for that, and do not load it again."""
        with self._loading.setdefault(source.name, threading.Lock()):
            trusted = self._cached.get(source.name)
            if trusted is None or trusted.source != source:
                current = table_versions.select().filter_by(source=source.name).where(table_versions.c.current)
                versions = (record.view() for record in all_records(db, TableVersionRecord, current))
                trusted = self._cached[source.name] = TrustedTables(source, versions)
        return trusted


def _parts(name: str) -> list[str]:
    return [part.strip('`"[]') for part in name.split(".")]
