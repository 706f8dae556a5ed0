"""The definitions of a release as texts: what each defines, their order, and whether the warehouse already holds it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Self

from sqlglot import exp

from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.tables import applied
from counterfoil.platform.store.database import Db
from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.ddl.cursor import Path
from counterfoil.sql.footprint.trace import Trace, trace
from counterfoil.sql.parameters import Parameter, substitute
from counterfoil.sql.schema.comparing import matters_to_sql, replaced
from counterfoil.sql.schema.following import follow, is_followed
from counterfoil.sql.schema.live import Live
from counterfoil.sql.schema.model import Unalterable
from counterfoil.sql.schema.written import WrittenTable
from counterfoil.sql.script import Script, parse_script


@dataclass(frozen=True, eq=False)
class DefinitionFile:
    revision: Revision
    script: Script
    """With its placeholders filled in."""
    trace: Trace
    """Against today's catalog."""

    @classmethod
    def read(cls, revision: Revision, catalog: Catalog, values: Mapping[str, Parameter]) -> Self:
        script = parse_script(substitute(revision.sql, catalog.dialect, values), catalog.dialect)
        return cls(revision, script, trace(script, catalog))

    def paths(self, *actions: str) -> set[Path]:
        """Of the lasting tables and views that its defining statements `create`, `write` or `read`."""
        uses = (use for each in self.trace.statements if each.only_defines for use in each.uses)
        return {tuple(use.name.split(".")) for use in uses if use.action in actions and use.origin != "temporary"}

    @property
    def defined(self) -> set[Path]:
        return self.paths("create", "write")

    def has(self, kind: str) -> bool:
        return any(each.kind == kind for each in self.trace.statements)

    @property
    def is_a_step(self) -> bool:
        """It says what to do, as an ALTER does, and not how things should be. Doing that twice may do harm."""
        does = any(self.has(kind) for kind in ("alter_table", "alter_view", "drop_table", "drop_view", "drop_index"))
        return does and not any(self.has(kind) for kind in ("create_table", "create_view"))

    def column_orders(self) -> Iterator[tuple[str, list[str]]]:
        """By the table's key, the names that each CREATE TABLE lists."""
        for each in self.trace.statements:
            if each.kind == "create_table" and (names := [column.name for column in _columns(each.statement.tree)]):
                yield from ((table_key(use.name), names) for use in each.uses if use.action == "create")


def in_order(files: Sequence[DefinitionFile]) -> list[DefinitionFile]:
    """Each comes after those that create what it uses, and after those that change what it only reads."""
    makers = defaultdict[str, list[tuple[Path, DefinitionFile]]](list)
    for file in files:
        for path in file.defined:
            makers[path[-1].casefold()].append((path, file))
    schemas = [file for file in files if file.has("create_schema") and not file.paths("read")]
    places = {file: place for place, file in enumerate(files)}

    def needed(file: DefinitionFile) -> Iterator[DefinitionFile]:
        created, defined = file.paths("create"), file.defined
        yield from schemas if file not in schemas else ()
        for path in (defined | file.paths("read")) - created:
            for made, other in makers[path[-1].casefold()]:
                comes_first = path not in defined or made in other.paths("create") or places[other] < places[file]
                if other is not file and comes_first and _may_be(path, made):
                    yield other

    try:
        return list(TopologicalSorter({file: list(needed(file)) for file in files}).static_order())
    except CycleError as error:
        names = " and ".join(dict.fromkeys(file.revision.name for file in error.args[1]))
        raise Conflict("cycle", f"{names} each use what the other defines; move one of them to a third file") from None


class Applied:
    """Which texts the warehouse is known to hold."""

    def __init__(self, db: Db, source: str, live: Live) -> None:
        self._live = live
        shapes = {_key(path): found.shape if found else "" for path, found in live.named.items()}
        rows = [row for row in db.execute(applied.select().filter_by(source=source)) if row.name in shapes]
        self._standing = {(row.sha256, row.name) for row in rows if shapes[row.name] == row.shape}
        # A table that is gone, and is about to be made again, has taken none of its steps.
        self._taken = {(row.sha256, row.name) for row in rows if shapes[row.name] or not row.shape}
        self._renamed = defaultdict[str, dict[str, str]](dict)
        for row in sorted(rows, key=lambda each: shapes[each.name] == each.shape):
            self._renamed[row.name] |= row.renamed

    def is_outlived(self, file: DefinitionFile) -> bool:
        """Whether it is a step that was taken, and its tables have changed since."""
        return file.is_a_step and _holds(self._taken, file) and not _holds(self._standing, file)

    def settled(self, files: Sequence[DefinitionFile]) -> set[DefinitionFile]:
        """The steps that were taken, the definitions that still stand, and those that add up to a table as it is."""
        found = {file for file in files if _holds(self._taken if file.is_a_step else self._standing, file)}
        altering = defaultdict[Path, list[DefinitionFile]](list)
        for file in files:
            if len(file.defined) == 1 and (file.has("create_table") or file.has("alter_table")):
                altering[min(file.defined)].append(file)
        for path, together in altering.items():
            if len(together) > 1 and not found.issuperset(together):
                found.update(self._already_made(path, together))
        return found

    def renames_in(self, path: Path) -> Mapping[str, str]:
        """Those that changes to this table have declared, by the old name."""
        return self._renamed.get(_key(path), {})

    def _already_made(self, path: Path, files: Sequence[DefinitionFile]) -> Sequence[DefinitionFile]:
        """Of a CREATE and the ALTERs that follow it in other files: those up to the table as the warehouse has it."""
        there, dialect = self._live.named.get(path), files[0].script.dialect
        made: Sequence[DefinitionFile] = ()
        with suppress(Unalterable):
            today = WrittenTable.read(there.create, dialect).table() if there and there.kind == "table" else None
            table = None
            for count, file in enumerate(files if today else (), 1):
                for each in file.trace.statements:
                    if each.kind == "create_table":
                        table = replace(WrittenTable.read(each.statement.text, dialect).table(), name=path[-1])
                    elif table and each.kind == "alter_table" and is_followed(each.statement.tree):
                        table = follow(table, each.statement.text, each.statement.tree, dialect).after
                if today and table and not matters_to_sql(replaced(today, table, dialect), dialect):
                    made = files[:count]
        return made


def _holds(texts: set[tuple[str, str]], file: DefinitionFile) -> bool:
    return bool(file.defined) and all((file.revision.sha256, _key(path)) in texts for path in file.defined)


def _columns(create: exp.Expr) -> list[exp.ColumnDef]:
    return [each for each in create.this.expressions if isinstance(each, exp.ColumnDef)]


def _key(path: Path) -> str:
    return table_key(".".join(path))


def _may_be(one: Path, other: Path) -> bool:
    return all(a.casefold() == b.casefold() for a, b in zip(reversed(one), reversed(other), strict=False))
