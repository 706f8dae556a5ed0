"""What breaks if a column changes: follow it through views and jobs, and through what reads their tables."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from difflib import get_close_matches

from counterfoil.errors import Invalid, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.trusted import Catalogs, GrantedTables
from counterfoil.platform.drift.history import History
from counterfoil.platform.drift.models import Affected, Impact
from counterfoil.platform.drift.published import published_jobs
from counterfoil.platform.drift.readers import Reader, job_reader, view_reader
from counterfoil.platform.store.database import Store
from counterfoil.sql.flow import RESULT, ColumnUse, Place
from counterfoil.sql.table_ref import TableRef

ROWS = "*"
"""Stands for a column where the rows of a table are affected, and so all its columns."""


class Impacts:
    def __init__(self, store: Store, catalogs: Catalogs) -> None:
        self._store = store
        self._catalogs = catalogs

    def of_column(self, actor: Actor, source: str, name: str) -> Impact:
        with self._store.read() as db:
            table, column = _find_column(self._catalogs.granted(db, actor, source), name)
            history = History(db, self._catalogs)
            readers = [job_reader(history, job) for job in published_jobs(db)]
            for each in map(history.of, {source, *(used.source for reader in readers for used in reader.tables)}):
                readers += (view_reader(each, view) for view in each.trusted.catalog if view.query)
        spread = _Spread(TableRef(source, table).key, column.casefold())
        spread.through(readers)
        items = [_as_seen(actor, item) for reader, item in spread.found.items() if reader.is_seen_by(actor)]
        items.sort(key=lambda item: (item.distance, not item.breaks, item.name))
        hidden = sum(reader.kind == "job" and not reader.is_seen_by(actor) for reader in spread.found)
        return Impact(source=source, table=table, column=column, items=items, hidden_jobs=hidden)


@dataclass
class _Spread:
    origin: TableRef
    column: str
    found: dict[Reader, Affected] = field(default_factory=dict)
    _reached: dict[TableRef, set[str]] = field(default_factory=lambda: defaultdict(set))
    _distances: dict[TableRef, int] = field(default_factory=dict)
    _gone: dict[TableRef, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The names that would no longer work. ROWS here means a whole view."""

    def through(self, readers: list[Reader]) -> None:
        by_table: dict[TableRef, list[Reader]] = defaultdict(list)
        for reader in readers:
            for table in reader.tables:
                by_table[table].append(reader)
        self._reached[self.origin], self._gone[self.origin] = {self.column}, {self.column}
        self._distances[self.origin], pending = 0, deque([self.origin])
        while pending:  # A table comes again only when more of it is reached, so a cycle of jobs ends.
            table = pending.popleft()
            for reader in by_table[table]:
                if reader.may_use(table, self._reached[table] | self._gone[table]):
                    pending += self._visit(reader)

    def _visit(self, reader: Reader) -> list[TableRef]:
        """Returns the tables of which more is reached now."""
        flow = reader.flow
        uses = [use for use in flow.uses if self._is_hit(reader, use)]
        whole = [table for table in reader.reads if ROWS in self._reached[table] | self._gone[table]]
        if not (uses or whole):
            return []
        distance = 1 + min(
            self._distances[table] for table in {*whole, *(reader.table_id(u.place.table) for u in uses)}
        )
        in_broken_view = any(ROWS in self._gone[table] for table in reader.reads)
        breaks = in_broken_view or any(use.named and self._is_in(self._gone, reader, use.place) for use in uses)
        read = {use.place for use in uses if use.role != "written"}
        loses_rows = any(ROWS in self._reached[table] for table in whole)
        steered = {table for table, places in flow.steers.items() if loses_rows or read & places}
        fed = [place for place, sources in flow.feeds.items() if loses_rows or read & sources]
        affects = [*(Place(table, ROWS) for table in sorted(steered)), *(p for p in fed if p.table not in steered)]
        self.found[reader] = Affected(
            kind=reader.kind,
            name=reader.name,
            source=reader.source,
            breaks=breaks,
            distance=distance,
            through=sorted({".".join(use.place) for use in uses} or {f"{table.name}.{ROWS}" for table in whole}),
            roles=sorted({use.role for use in uses}),
            lines=sorted({reader.line_of(use) for use in uses if use.named}),
            affects=[".".join(place) for place in affects if place.table != RESULT],
        )
        grown = {table for place in affects if (table := _add(self._reached, reader, place))}
        if reader.kind == "view":
            # A name that a star passes on changes in the view too.
            passed = [place for place in flow.feeds if any(self._passes(reader, place, each) for each in uses)]
            gone = [Place(reader.name, ROWS)] if breaks else passed
            grown |= {table for place in gone if (table := _add(self._gone, reader, place))}
        for table in grown:
            self._distances.setdefault(table, distance)
        return sorted(grown)

    def _is_hit(self, reader: Reader, use: ColumnUse) -> bool:
        table = reader.table_id(use.place.table)
        if use.role == "written":
            return (table, use.place.column.casefold()) == (self.origin, self.column)
        return self._is_in(self._reached, reader, use.place)

    def _passes(self, reader: Reader, output: Place, use: ColumnUse) -> bool:
        is_same = output.column == use.place.column and use.place in reader.flow.feeds[output]
        return is_same and self._is_in(self._gone, reader, use.place)

    @staticmethod
    def _is_in(columns: dict[TableRef, set[str]], reader: Reader, place: Place) -> bool:
        return not columns[reader.table_id(place.table)].isdisjoint((ROWS, place.column.casefold()))


def _add(columns: dict[TableRef, set[str]], reader: Reader, place: Place) -> TableRef | None:
    table, column = reader.table_id(place.table), place.column.casefold()
    if place.table == RESULT or column in columns[table]:
        return None
    columns[table].add(column)
    return table


def _as_seen(actor: Actor, item: Affected) -> Affected:
    """Someone may be granted a view, and not the tables behind it."""
    granted = actor.granted(item.source)
    return item.model_copy(update={"through": [name for name in item.through if granted(name.rpartition(".")[0])]})


def _find_column(tables: GrantedTables, name: str) -> tuple[str, str]:
    table, _, column = name.rpartition(".")
    if not (table and column):
        raise Invalid("invalid_column", f'"{name}" names no column; write TABLE.COLUMN, as in orders.amount')
    version, column = tables.get(table), column.strip('`"[]')
    names = [each.name for each in version.definition.columns]
    if column in names:
        return version.name, column
    if found := [each for each in names if each.casefold() == column.casefold()]:
        return version.name, found[0]
    advice = f'did you mean "{close[0]}"?' if (close := get_close_matches(column, names, 1)) else "check its definition"
    raise NotFound("unknown_column", f'{version.name} has no column "{column}"; {advice}')
