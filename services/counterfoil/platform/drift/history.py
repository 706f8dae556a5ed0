"""The definitions that a job was published on, beside today's. One instance serves one read of the store."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.catalog.models import TableVersion
from counterfoil.platform.catalog.sources import find_source
from counterfoil.platform.catalog.tables import TableVersionRecord
from counterfoil.platform.catalog.trusted import Catalogs, TrustedTables
from counterfoil.platform.catalog.versions import versions_of
from counterfoil.platform.drift.changes import Change
from counterfoil.platform.drift.published import Published
from counterfoil.platform.store.database import Db
from counterfoil.sql.catalog import table_key
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.script import Unparsable, parse_script
from counterfoil.sql.table_ref import TableRef
from counterfoil.sql.tables import Table


@dataclass
class SourceHistory:
    db: Db
    trusted: TrustedTables
    _versions: dict[str, list[TableVersionRecord]] = field(default_factory=dict)
    _changes: dict[tuple[str, int], Change] = field(default_factory=dict)
    _behind: dict[str | None, list[str]] = field(default_factory=dict)

    @cached_property
    def current(self) -> dict[str, TableVersion]:
        return {table_key(name): version for name, version in self.trusted.versions.items()}

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, version in self.current.items():
            found[version.definition.name.casefold()].append(key)
        return found

    def has_new_namesake(self, key: str, since: datetime) -> bool:
        """SQL that leaves the schema out may then have changed its meaning."""
        others = (other for other in self._namesakes.get(key.rpartition(".")[2].casefold(), ()) if other != key)
        return any(not (known := self.versions(other)) or known[-1].created_at > since for other in others)

    def since(self, key: str, number: int) -> Change:
        """Version 0 stands for the time before the table was trusted."""
        if (key, number) not in self._changes:
            now = self.current.get(key)
            then = now if now and now.version == number else number and self.versions(key)[number - 1].view()
            old, new = (version.definition if version else None for version in (then, now))
            self._changes[key, number] = Change(self.trusted.source.dialect, old, new)
        return self._changes[key, number]

    def versions(self, key: str) -> list[TableVersionRecord]:
        if key not in self._versions:
            self._versions[key] = versions_of(self.db, self.trusted.source.name, key)
        return self._versions[key]

    def behind(self, view: Table | None) -> list[str]:
        """The keys of the tables that a view's query names, including any that are gone."""
        query = view.query if view else None
        if query not in self._behind:
            try:
                script = parse_script(query or "", self.trusted.source.dialect)
                self._behind[query] = sorted(map(table_key, trace(script, self.trusted.catalog).footprint.reads))
            except Unparsable:
                self._behind[query] = []
        return self._behind[query]


@dataclass(frozen=True)
class Setting:
    """Each table that one job relies on, by its key."""

    source: SourceHistory
    own: dict[str, Change]
    hidden: dict[str, Change]
    """Those behind its views. Whoever sees the job need not be granted them."""
    proposed: tuple[Table, ...]
    """Those of its own that are still only proposed."""
    target: tuple[SourceHistory, Change] | None

    @cached_property
    def changes(self) -> dict[str, Change]:
        return self.own | self.hidden


@dataclass
class History:
    db: Db
    catalogs: Catalogs
    _sources: dict[str, SourceHistory] = field(default_factory=dict)

    def of(self, name: str) -> SourceHistory:
        if name not in self._sources:
            source = find_source(self.db, name)
            assert source, "a source that a job uses is never removed"
            self._sources[name] = SourceHistory(self.db, self.catalogs.trusted(self.db, source))
        return self._sources[name]

    def assume(self, source: SourceHistory) -> None:
        """Takes these for the source's definitions of today."""
        self._sources[source.trusted.source.name] = source

    def setting(self, job: Published) -> Setting:
        source, own, target = self.of(job.source), {}, None
        for name in job.tables:
            table = TableRef.parse(name, job.source).key
            change = self.of(table.source).since(table.name, job.evidence.table_versions.get(name, 0))
            if table.source == job.source:
                own[table.name] = change
            else:
                target = self.of(table.source), change
        proposed = []
        for proposal in job.evidence.proposals:
            creates = stored_revision(self.db, proposal.artifact, proposal.revision).evidence.creates
            for then in (each for each in creates if each.qualified_name == proposal.table):
                change = own[key := table_key(proposal.table)]
                own[key] = Change(change.dialect, then, change.new or then)
                proposed += [] if change.new else [then]
        return Setting(source, own, _hidden(source, own, job), tuple(proposed), target)


def _hidden(source: SourceHistory, own: dict[str, Change], job: Published) -> dict[str, Change]:
    """A report does not name these, so its time tells their versions."""
    hidden: dict[str, Change] = {}
    pending = list(own.values())
    while pending:
        change = pending.pop()
        for key in (*source.behind(change.old), *source.behind(change.new)):
            if key not in own and key not in hidden:
                number = sum(version.created_at <= job.checked_at for version in source.versions(key))
                hidden[key] = source.since(key, number)
                pending.append(hidden[key])
    return hidden
