"""Make the catalog follow a change of definitions, from what the warehouse then says."""

from collections.abc import Callable, Mapping

from counterfoil.connectors.warehouses.defining import read_back
from counterfoil.errors import Unavailable
from counterfoil.platform.artifacts.new_tables import NewTables
from counterfoil.platform.artifacts.tables import applied
from counterfoil.platform.catalog.sources import find_source
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.catalog.versions import current_record, follow
from counterfoil.platform.config import Config
from counterfoil.platform.operations.concerns import keep_confirmed
from counterfoil.platform.operations.ledger import Ended
from counterfoil.platform.operations.models import ReadBack
from counterfoil.platform.operations.steps import Define, Trust
from counterfoil.platform.operations.tables import OperationRecord
from counterfoil.platform.store.columns import upsert
from counterfoil.platform.store.database import Db, Store
from counterfoil.sql.catalog import table_key
from counterfoil.sql.schema.live import Live
from counterfoil.sql.tables import Table


class Trusting:
    def __init__(self, store: Store, config: Callable[[], Config], catalogs: Catalogs, new_tables: NewTables) -> None:
        self._store = store
        self._config = config
        self._catalogs = catalogs
        self._new_tables = new_tables

    def perform(self, operation: OperationRecord, step: Trust) -> ReadBack:
        # An apply of format 1 named its tables only in its review.
        is_format_1 = any(isinstance(each, Define) and not each.statements for each in operation.terms.steps)
        if not (names := list(operation.review.writes if is_format_1 else step.columns)):
            return ReadBack()
        live, found = self._read(step.source, [*names, *self._heirs(step.source, names)])
        unplanned = [name for name, columns in step.columns.items() if not _is_as_planned(found[name], columns)]
        with self._store.write() as db:
            follow(db, step.source, operation.requester, found, step.renamed)
            versions = {name: each.version for name in names if (each := current_record(db, step.source, name))}
            keep_confirmed(db, operation.concerns, versions)
            _record_applied(db, step, live, unplanned)
        self._new_tables.recheck_waiting(step.source)
        read = ReadBack(tables={name: live.hashes[name] for name in names})
        if unplanned:
            cause = (
                f"the warehouse does not show {', '.join(unplanned[:5])} as planned, and the catalog has followed it"
            )
            raise Ended("failed", f"{cause}; plan again to see what is left to do", read)
        return read

    def follow_so_far(self, operation: OperationRecord) -> None:
        """For an operation that has stopped between two statements that each commit."""
        step = next(step for step in operation.steps_left if isinstance(step, Trust))
        _, found = self._read(step.source, list(step.columns))
        renamed = {
            name: {old: new for old, new in names.items() if new in _column_names(found.get(name))}
            for name, names in step.renamed.items()
        }
        with self._store.write() as db:
            follow(db, step.source, operation.requester, found, renamed)
        self._new_tables.recheck_waiting(step.source)

    def _heirs(self, name: str, tables: list[str]) -> list[str]:
        """A partition changes with its table."""
        with self._store.read() as db:
            source = find_source(db, name)
            assert source, "a source with an open operation is never removed"
            catalog = self._catalogs.trusted(db, source).catalog
        keys = set(map(table_key, tables))
        heirs = (table.qualified_name for table in catalog if not keys.isdisjoint(map(table_key, table.inherits)))
        return [heir for heir in heirs if table_key(heir) not in keys]

    def _read(self, name: str, tables: list[str]) -> tuple[Live, Mapping[str, Table | None]]:
        source = self._config().sources.get(name)
        if not (source and (url := source.writing())):
            raise Unavailable("no_write_url", f"{name} has no write_url; add one to counterfoil.yaml")
        return read_back(url, source.dialect, tables)


def _is_as_planned(table: Table | None, columns: tuple[str, ...] | None) -> bool:
    if table is None or columns is None:
        return table is None and columns is None
    return not columns or {name.casefold() for name in columns} == {name.casefold() for name in _column_names(table)}


def _column_names(table: Table | None) -> list[str]:
    return [column.name for column in table.columns] if table else []


def _record_applied(db: Db, step: Trust, live: Live, unplanned: list[str]) -> None:
    for name, texts in step.texts.items():
        there = live.named[tuple(name.split("."))]
        state = {"shape": there.shape if there else "", "renamed": step.renamed.get(name, {})}
        for text in texts if name not in unplanned else ():
            row = upsert(db, applied).values(source=step.source, sha256=text, name=table_key(name), **state)
            changed = {field: value for field, value in state.items() if value or field == "shape"}
            db.execute(row.on_conflict_do_update(index_elements=["source", "sha256", "name"], set_=changed))
