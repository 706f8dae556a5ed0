"""One sync, as a single step of a run: the target's transaction, timeout and account of the ending are the run's."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from threading import Event
from typing import Any

from counterfoil.connectors.sync.conversion import Conversion
from counterfoil.connectors.sync.window import window_condition
from counterfoil.connectors.waiting import cancelling
from counterfoil.connectors.warehouses.addresses import address_of, describe
from counterfoil.connectors.warehouses.batches import Batch, as_columns, row_count
from counterfoil.connectors.warehouses.registry import BY_DIALECT
from counterfoil.connectors.warehouses.scripts import RunOptions, ScriptResult, run_script
from counterfoil.connectors.warehouses.session import Session
from counterfoil.connectors.warehouses.sync import STAGE, LiveColumn, SourceQuery, SourceRows, Upsert
from counterfoil.sql.ddl.render import quote_name, quote_path
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.expectations.bounds import Condition
from counterfoil.sql.expectations.running import ProbedRun
from counterfoil.sql.sync.definition import Sync
from counterfoil.sql.sync.mapping import find_name, map_columns
from counterfoil.sql.zones.zone import Zone


@dataclass(frozen=True, slots=True)
class Side:
    dialect: Dialect
    url: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Transfer:
    sync: Sync
    source: Side
    target: Side
    table: tuple[str, ...]
    """The target's namespace and name, from its trusted definition."""
    probes: Callable[[Condition | None], ProbedRun] | None = None
    """Gives the run's probes, for the rows that the condition selects or else for the whole target."""


def run_sync(
    transfer: Transfer, query: str, bizdate: date, timeout: float, options: RunOptions | None = None
) -> ScriptResult:
    """Never raises. Until the one commit at its end, the target is as it was.

    The query runs in the zone of the options, which also serves a header that names none. Without one, both are UTC.
    """
    options = options or RunOptions()
    zone = options.zone or Zone("UTC")
    sync = transfer.sync.model_copy(update={"timezone": transfer.sync.timezone or zone.name})
    copying = _Copying(replace(transfer, sync=sync), query, bizdate, time.monotonic() + timeout, zone, options.stop)
    options = replace(options, zone=None, probes=lambda: copying.probes)
    return run_script(transfer.target.url, transfer.target.dialect, [copying.perform], timeout, options)


@dataclass
class _Copying:
    transfer: Transfer
    query: str
    bizdate: date
    deadline: float
    zone: Zone
    stop: Event
    probes: ProbedRun | None = None
    _read: int = 0

    def perform(self, session: Session[Any]) -> int:
        sync, dialect = self.transfer.sync, self.transfer.target.dialect
        table = quote_path(self.transfer.table, dialect)
        writer = BY_DIALECT[dialect].sync.open_table(session, self.transfer.table)
        columns = {column.name: column for column in writer.columns}
        with ExitStack() as stack:
            rows = self._open_source(stack)
            places = map_columns(sync, [column.name for column in rows.columns], columns)
            conversion = Conversion(rows.columns, [(place, columns[name]) for name, place in places.items()], sync.zone)
            written = {quote_name(name, dialect): columns[name].domain for name in places}
            key = [quote_name(find_name(name, columns, sync.into), dialect) for name in sync.key]
            upsert = writer.upsert(table, list(written), key) if key else None
            window = self._window(columns, writer.utc_suffix)
            where = f" WHERE {window.sql}" if window else ""
            deleted = session.execute(upsert.create_stage if upsert else f"DELETE FROM {table}{where}")
            filled = STAGE if upsert else table
            taken = writer.append(filled, written, self._converted(rows.batches, conversion))
        if taken != self._read:
            raise ValueError(f"the target took {taken:,} of {self._read:,} rows; look for a trigger or a rule on it")
        # In a job's run, the default guard says this, and a person can waive it.
        if deleted and not taken and not (sync.allow_empty or self.transfer.probes):
            raise ValueError("the query gave no rows, so none was deleted; if that is meant, set allow_empty: true")
        # The condition that deleted is the one that counts, so what a run writes is what its rerun replaces.
        if where and (outside := taken - _count(session, f"SELECT COUNT(*) FROM {filled}{where}")):
            raise ValueError(f"{abs(outside):,} of the rows lie outside the window; make the query's filter match it")
        texts = [name for name in key if name in written and written[name].kind == "text"]
        updated = _merge(session, upsert, texts) if upsert else 0
        if self.transfer.probes:
            named = tuple(find_name(name, columns, sync.into) for name in sync.key)
            self.probes = self.transfer.probes(Condition(upsert.has_staged_key, named) if upsert else window)
            self.probes.record_load(taken - updated, updated, deleted)
        return taken

    def _window(self, columns: Mapping[str, LiveColumn], utc_suffix: str) -> Condition | None:
        sync = self.transfer.sync
        if sync.window is None:
            return None
        column = columns[find_name(sync.window.column, columns, sync.into)]
        condition = window_condition(column.name, column.domain, sync.window, self.bizdate, sync.zone, utc_suffix)
        return Condition(condition, (column.name,))

    def _open_source(self, stack: ExitStack) -> SourceRows:
        source = self.transfer.source
        with self._blaming_the_source():
            warehouse, url = BY_DIALECT[source.dialect], address_of(source.url, source.dialect, "url")
            session = stack.enter_context(warehouse.connect(url, "read", self._seconds_left()))
            stack.enter_context(cancelling(session.cancel, self.stop))
            query = SourceQuery(self.query, self._seconds_left(), self.zone, self.stop)
            return stack.enter_context(warehouse.sync.read(session, query))

    def _seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.001)

    def _converted(self, batches: Iterator[Batch], conversion: Conversion) -> Iterator[Batch]:
        while True:
            with self._blaming_the_source():
                batch = next(batches, None)
            if self.stop.is_set() or time.monotonic() >= self.deadline:
                raise TimeoutError
            if batch is None:
                return
            yield batch if conversion.is_needless else conversion.apply(as_columns(batch), self._read)
            self._read += row_count(batch)

    @contextmanager
    def _blaming_the_source(self) -> Iterator[None]:
        source = self.transfer.source
        try:
            yield
        except Exception as error:  # Drivers share no base class.
            cause = describe(error, address_of(source.url, source.dialect, "url"))
            raise ValueError(f"reading the source: {cause}") from None


def _merge(session: Session[Any], upsert: Upsert, text_keys: list[str]) -> int:
    """Returns how many of the staged rows overwrote one."""
    if faulty := _count(session, upsert.count_faulty_keys):
        raise ValueError(f"{faulty:,} of the keys are repeated or NULL; make the query give one row for each")
    if text_keys and (respelled := _count(session, upsert.count_respelled_keys(text_keys))):
        cause = f"{respelled:,} of the keys would overwrite a row whose key is spelled otherwise"
        advice = "give the key a collation that tells case and accents apart, or spell it alike in the query"
        raise ValueError(f"{cause}; {advice}")
    known = _count(session, upsert.count_known_keys)
    for statement in upsert.merge:
        session.execute(statement)
    return known


def _count(session: Session[Any], sql: str) -> int:
    return int(session.fetch(sql)[0][0])
