"""Make a file into trusted tables: a slow preparation, then an effect that is quick to commit."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from counterfoil.connectors.files.models import MAX_FILE_SIZE, FileProgress, ParsedTable
from counterfoil.connectors.files.process import read_apart
from counterfoil.errors import Conflict, Invalid, TooLarge
from counterfoil.home import Home
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.protections import require_unprotected
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.versions import (
    NewDefinition,
    first_not_uploaded,
    inherited_keys,
    lock_catalog,
    trust,
    with_keys,
)
from counterfoil.platform.files import folder
from counterfoil.platform.files.keys import require_keys
from counterfoil.platform.files.models import FileTable, LoadedFile, LoadOptions
from counterfoil.platform.files.names import base_name, table_names
from counterfoil.platform.files.reading import current_uploads
from counterfoil.platform.files.retiring import drop, require_may_retire, retire
from counterfoil.platform.files.tables import UploadRecord, uploads
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import new_id
from counterfoil.platform.store.database import Db, Store, after_commit
from counterfoil.sql.tables import Column, Table

_WORKBOOKS = ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"
Report = Callable[[FileProgress], object]


@dataclass(frozen=True)
class PreparedFile:
    source: str
    filename: str
    options: LoadOptions
    tables: Mapping[str, ParsedTable]
    hashes: Mapping[str, str]
    """Of the Parquet files, which are in place but not yet in use. Empty in a dry run."""


class Loader:
    def __init__(
        self, store: Store, home: Home, authenticator: Authenticator, on_change: Callable[[str], None]
    ) -> None:
        """`on_change` is given a source's name after its definitions have changed."""
        self._store = store
        self._home = home
        self._authenticator = authenticator
        self._on_change = on_change

    def load(
        self,
        actor: Actor,
        source: str,
        filename: str,
        path: Path,
        options: LoadOptions,
        report: Report = lambda _: None,
    ) -> LoadedFile:
        prepared = self.prepare(actor, source, filename, path, options, report)
        with self._store.write() as db:
            # Reading can take minutes, in which a grant may have been revoked.
            return self.commit(db, self._authenticator.actor(db, actor.name, actor.role, agent=actor.agent), prepared)

    def admit(self, actor: Actor, source: str, filename: str, options: LoadOptions) -> None:
        """Refuse what can be refused before a byte is read."""
        with self._store.read() as db:
            dialect = visible_source(db, actor, source).dialect
        actor.require("author")
        name = base_name(filename, options)
        may_write_some = actor.policy.patterns(actor.name, actor.role, source, "write")
        if not (may_write_some and filename.lower().endswith(_WORKBOOKS)):  # Its sheets will name its tables.
            actor.require_write(source, [name])
        if dialect != "duckdb":
            advice = "create one with `counterfoil source create NAME --dialect duckdb`"
            raise Conflict("not_duckdb", f"{source} is {dialect}, and files go into a duckdb source; {advice}")

    def prepare(
        self,
        actor: Actor,
        source: str,
        filename: str,
        path: Path,
        options: LoadOptions,
        report: Report = lambda _: None,
    ) -> PreparedFile:
        """Read a local file, outside any transaction. A refusal may quote one of its values."""
        self.admit(actor, source, filename, options)
        if path.is_symlink() or not path.is_file():
            raise Invalid("unreadable_file", f"{filename} is not a regular file")
        if path.stat().st_size > MAX_FILE_SIZE:
            raise TooLarge("too_large", f"{filename} is larger than {MAX_FILE_SIZE // 2**30} GiB; split it")
        with folder.scratch(self._home) as scratch:
            read = read_apart(path.absolute(), filename, options, scratch, report)
            tables = dict(zip(table_names(filename, options, read), read, strict=True))
            with self._store.read() as db:
                _displaced(db, actor, source, filename, options, tables)
                declared = {name: inherited_keys(db, source, name) for name in tables}
            for name, table in tables.items():
                keyed = with_keys(_definition(name, table), declared[name])
                require_keys(keyed, scratch / table.parquet, show_count=True)
            kept = {} if options.dry_run else tables
            hashes = {name: folder.keep(self._home, scratch / table.parquet) for name, table in kept.items()}
        return PreparedFile(source, filename, options, tables, hashes)

    def commit(self, db: Db, actor: Actor, prepared: PreparedFile, attempt: str | None = None) -> LoadedFile:
        """The tables, their definitions and their receipts, in the caller's write transaction."""
        source, filename, tables = prepared.source, prepared.filename, prepared.tables
        actor.require("author")
        revision = lock_catalog(db, source)
        old = _displaced(db, actor, source, filename, prepared.options, tables)
        replaced, dropped = [row for row in old if row.name in tables], [row for row in old if row.name not in tables]
        if not prepared.options.dry_run:
            retire(db, self._home, replaced)
            drop(db, self._home, actor, attempt, source, dropped)
            trust(db, source, actor.name, [NewDefinition(_definition(*named), "file") for named in tables.items()])
            for name, table in tables.items():
                upload, sha256 = new_id("upl"), prepared.hashes[name]
                origin = {"source": source, "filename": filename, "author": actor.name, "by_agent": actor.agent}
                content = {"sha256": sha256, "rows": table.rows, "columns": table.columns, "reading": table.reading}
                db.execute(uploads.insert().values(id=upload, name=name, current=True, **origin, **content))
                write_receipt(db, actor.name, attempt, Receipt("upload", upload, sha256=sha256))
            after_commit(db, lambda: folder.settle(self._home, prepared.hashes.values()))
            if lock_catalog(db, source) != revision:
                after_commit(db, lambda: self._on_change(source))
        return LoadedFile(
            filename=filename,
            dry_run=prepared.options.dry_run,
            tables=[_shown(actor, prepared, name) for name in tables],
            replaced=[row.name for row in replaced],
            dropped=[row.name for row in dropped],
        )


def _displaced(
    db: Db, actor: Actor, source: str, filename: str, options: LoadOptions, names: Collection[str]
) -> list[UploadRecord]:
    """The uploads that these tables take the place of, if the actor may have them do so."""
    actor.require_write(source, names)
    require_unprotected(actor, source, writes=names)
    if taken := first_not_uploaded(db, source, list(names)):
        raise Conflict("table_exists", f"{source} has a table {taken} that is not from a file; set `table`")
    is_whole, may_write = not (options.table or options.sheet), actor.granted(source, "write")
    old = [
        row
        for row in current_uploads(db, source)
        if row.name in names or (is_whole and row.filename == filename and may_write(row.name))
    ]
    require_may_retire(actor, source, old)
    if not options.replace and (other := next((row for row in old if row.filename != filename), None)):
        advice = "set `replace` to take it over, or `table` to choose another name"
        raise Conflict("table_exists", f"the table {other.name} is from {other.filename}; {advice}")
    return old


def _definition(name: str, table: ParsedTable) -> Table:
    return Table(name, tuple(Column(column.name, column.type) for column in table.columns))


def _shown(actor: Actor, prepared: PreparedFile, name: str) -> FileTable:
    """These rows have passed no mask, and nobody who has one on the table gets this far."""
    table = prepared.tables[name]
    sample = None if actor.agent else table.sample
    facts = {"rows": table.rows, "columns": table.columns, "reading": table.reading}
    return FileTable.model_validate({"name": name, "filename": prepared.filename, "sample": sample, **facts})
