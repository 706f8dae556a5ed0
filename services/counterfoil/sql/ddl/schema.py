"""The database that a dump has built so far."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from counterfoil.sql.catalog import DEFAULT_SCHEMAS
from counterfoil.sql.ddl.cursor import Path, Unreadable
from counterfoil.sql.ddl.drafts import DraftKey, TableDraft
from counterfoil.sql.ddl.dump import Skipped
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Column, ForeignKey, Table


class Passed(Exception):
    """A statement that changes no definition."""


class Schema:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.line = 1
        self.database: Path = ()
        self.search_path: list[Path] = [()]
        self.row_types: dict[str, TableDraft] = {}
        self.type_aliases: dict[str, str] = {}
        self.enums: dict[str, str] = {}
        """Each type's values, as a bracketed list."""
        self.indexes: dict[str, list[TableDraft]] = defaultdict(list)
        self.functions: set[str] = set()
        self.skipped: list[Skipped] = []
        self.unsettled: dict[TableDraft, None] = {}
        """Views whose columns are not known yet."""
        self._drafts: dict[TableDraft, None] = {}
        self._by_name: dict[str, dict[Path, TableDraft]] = defaultdict(dict)
        self._by_namespace: dict[Path, list[TableDraft]] = defaultdict(list)
        self._dropped: dict[Path, Skipped] = {}
        self._referrers: dict[str, list[tuple[TableDraft, DraftKey]]] = defaultdict(list)

    def __iter__(self) -> Iterator[TableDraft]:
        return iter(tuple(self._drafts))

    def qualify(self, path: Path) -> Path:
        """Returns where a CREATE puts this name."""
        if len(path) == 1:
            path = (*self.search_path[0], *path)
        return (*self.database, *path) if len(path) == 2 else path

    def find(self, path: Path, near: TableDraft | None = None) -> TableDraft | None:
        namesakes = self._by_name.get(path[-1].casefold())
        if not namesakes:
            return None
        places = [near.path[:-1]] if near else []
        paths = [(*place, *path) for place in places + self.search_path] if len(path) == 1 else [path]
        for candidate in paths:
            if draft := namesakes.get(self._identity(self.qualify(candidate))):
                return draft
        # A script need not say which schema it runs in, so a name that only one table can have means that table.
        if len(namesakes) == 1:
            (draft,) = namesakes.values()
            if all(a.casefold() == b.casefold() for a, b in zip(path[::-1], draft.path[::-1], strict=False)):
                return draft
        return None

    def existing(self, path: Path) -> TableDraft | None:
        """The table that a CREATE or DROP of this name would meet."""
        return self._by_name[path[-1].casefold()].get(self._identity(self.qualify(path)))

    def within(self, namespace: Path) -> list[TableDraft]:
        wanted = tuple(part.casefold() for part in namespace)
        members = self._by_namespace.pop(wanted, [])
        return [draft for draft in dict.fromkeys(members) if draft in self._drafts and wanted in _namespaces(draft)]

    def source(self, path: Path) -> TableDraft:
        """A table that a definition takes its columns from."""
        if (draft := self.find(path)) and draft.columns:
            return draft
        raise Unreadable(f"its columns come from {'.'.join(path)}, which the dump does not define")

    def subject(self, path: Path) -> TableDraft:
        """A table that a statement changes."""
        if draft := self.find(path):
            return draft
        raise Passed(f"{'.'.join(path)} is not a table defined above")

    def define(self, draft: TableDraft, replaces: bool) -> None:
        identity = self._identity(draft.path)
        if earlier := self._by_name[draft.path[-1].casefold()].get(identity):
            if draft.temporary and not earlier.temporary:
                raise Passed("a temporary table")
            del self._drafts[earlier]
            if not replaces:
                self.skipped.append(Skipped(earlier.line, f"{draft.label} is defined again on line {self.line}"))
        self._by_name[draft.path[-1].casefold()][identity] = draft
        self._drafts[draft] = None
        self._dropped.pop(identity, None)
        for namespace in _namespaces(draft):
            self._by_namespace[namespace].append(draft)
        self._note_references(draft, draft.keys)

    def add_keys(self, draft: TableDraft, keys: list[DraftKey]) -> None:
        draft.add_keys(keys)
        self._note_references(draft, keys)

    def _note_references(self, draft: TableDraft, keys: list[DraftKey]) -> None:
        for key in keys:
            if key.target:
                self._referrers[key.target[-1].casefold()].append((draft, key))

    def drop(self, draft: TableDraft) -> None:
        self._forget(draft)
        reason = f"{draft.label} is dropped on line {self.line}"
        self._dropped[self._identity(draft.path)] = Skipped(draft.line, reason)

    def discard(self, draft: TableDraft, reason: str) -> None:
        if draft in self._drafts:
            self._forget(draft)
            self.skipped.append(Skipped(draft.line, reason, unreadable=True))

    def rename(self, draft: TableDraft, path: Path) -> None:
        referrers = self._referrers[draft.path[-1].casefold()]
        following = [(owner, key) for owner, key in referrers if self.find(key.target, owner) is draft]
        del self._by_name[draft.path[-1].casefold()][self._identity(draft.path)]
        draft.path = (*draft.path[: -len(path)], *path)
        for _, key in following:
            key.target = draft.path
        self._referrers[path[-1].casefold()] += following
        self.define(draft, replaces=False)

    def finish(self) -> tuple[Table, ...]:
        self.skipped += self._dropped.values()
        self.skipped += [Skipped(draft.line, f"{draft.label} is temporary") for draft in self if draft.temporary]
        self.database, self.search_path = (), [()]
        parents: dict[TableDraft, list[TableDraft]] = {}
        for draft in self:
            for heir in draft.heirs:
                parents.setdefault(heir, []).append(draft)
        return tuple(self._table(draft, parents) for draft in self if not draft.temporary)

    def _table(self, draft: TableDraft, parents: dict[TableDraft, list[TableDraft]]) -> Table:
        line = [draft]
        for each in line:
            line += [parent for parent in parents.get(each, ()) if parent not in line]
        primary = next(iter(draft.key_columns("primary")), ())
        return Table(
            name=draft.path[-1],
            namespace=draft.path[:-1],
            kind=draft.kind,
            columns=tuple(map(self._with_plain_type, draft.columns.values())),
            primary_key=primary,
            unique_keys=tuple(key for key in draft.key_columns("unique") if key != primary),
            foreign_keys=tuple(dict.fromkeys(self._foreign_key(draft, key) for key in draft.keys if key.target)),
            comment=draft.comment,
            query=draft.query,
            checks=tuple(dict.fromkeys(self._checks(draft))),
            inherits=tuple(ancestor.label for ancestor in line[1:]),
        )

    def _checks(self, draft: TableDraft) -> Iterator[str]:
        yield from (key.condition for key in draft.keys if key.condition)
        for column in draft.columns.values() if self.enums and draft.kind == "table" else ():
            if values := self.enums.get(_type_name(column.type)):
                yield f"({quote_name(column.name, self.dialect)} IN {values})"

    def _with_plain_type(self, column: Column) -> Column:
        if not self.type_aliases:
            return column
        name, bracket, rest = column.type.partition("[")
        meant = self.type_aliases.get(_type_name(name))
        return replace(column, type=meant + bracket + rest) if meant else column

    def _foreign_key(self, owner: TableDraft, key: DraftKey) -> ForeignKey:
        target = self.find(key.target, owner)
        if not target:
            return ForeignKey(key.columns, ".".join(key.target), key.references)
        references = tuple(
            target.column(name).name if target.has(name) else target.renamed.get(target.slot(name), name)
            for name in key.references or next(iter(target.key_columns("primary")), ())
        )
        return ForeignKey(key.columns, target.label, references)

    def _forget(self, draft: TableDraft) -> None:
        del self._drafts[draft]
        del self._by_name[draft.path[-1].casefold()][self._identity(draft.path)]

    def _identity(self, path: Path) -> Path:
        if len(path) > 1 and path[-2].casefold() in DEFAULT_SCHEMAS:
            path = (*path[:-2], "", path[-1]) if len(path) > 2 else path[-1:]
        keeps_case = self.dialect in ("postgres", "oracle", "snowflake", "clickhouse", "bigquery", "mysql")
        return path if keeps_case else tuple(part.casefold() for part in path)


def _type_name(written: str) -> str:
    return written.rpartition(".")[2].strip('"').casefold()


def _namespaces(draft: TableDraft) -> set[Path]:
    """The names by which a DROP DATABASE or DROP SCHEMA reaches a table."""
    namespace = tuple(part.casefold() for part in draft.path[:-1])
    return {namespace, namespace[:1], namespace[-1:]}
