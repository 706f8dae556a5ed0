"""Complete the rows that a person wrote, so that they satisfy the DDL.

The SQL under test has no say in the values, or an example would bend to fit wrong SQL.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from counterfoil.sql.catalog import Catalog
from counterfoil.sql.findings import Row, Value
from counterfoil.sql.rows.domains import domain_of
from counterfoil.sql.rows.puzzle import NAMED_LIKE_A_DAY, Puzzle, row_of
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.translation.program import run_time

MAX_ATTEMPTS = 20_000


@dataclass(slots=True)
class Filler:
    """Remembers an example's rows from run to run, to keep keys unique and to find parents."""

    catalog: Catalog
    _rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    _taken: set[tuple[object, ...]] = field(default_factory=set)
    _serials: dict[str, int] = field(default_factory=lambda: defaultdict(int))

    def has_key(self, table: Table, row: Row) -> bool:
        """Whether an earlier row has this one's primary key."""
        return bool(table.primary_key) and _entry(table, table.primary_key, row) in self._taken

    def fill(self, given: Mapping[Table, Sequence[Row]], day: date) -> dict[Table, list[Row]]:
        """A column that may be left out is: it takes its default, or NULL."""
        for table, rows in given.items():
            self._taken |= {_entry(table, key, row) for row in rows for key in table.keys if set(key) <= row.keys()}
        filled: dict[Table, list[Row]] = {}
        pending = list(given)
        while pending:
            table = next((table for table in pending if not _refers_to(table, pending)), pending[0])
            pending.remove(table)
            required = [column for column in table.columns if _is_required(column, table)]
            filled[table] = [self._filled(table, required, row, day) for row in given[table]]
        return filled

    def _filled(self, table: Table, required: list[Column], given: Row, day: date) -> Row:
        missing = [column for column in required if column.name not in given]
        open_keys = [key for key in table.keys if any(column.name in key for column in missing)]
        row = given
        for attempt in range(MAX_ATTEMPTS):
            self._serials[table.qualified_name] += 1
            values = {column.name: self._value(table, column, day, attempt) for column in missing}
            parents = self._parents(table, given, attempt, open_keys)
            row = {**given, **values, **{name: value for name, value in parents.items() if name in values}}
            if table.checks and values:
                row = _within_checks(table, row, values.keys() - parents.keys(), self.catalog, day)
            entries = {_entry(table, key, row) for key in open_keys if set(key) <= row.keys()}
            if not entries & self._taken:
                self._taken |= entries
                break
        self._rows[table.qualified_name].append(row)
        return row

    def _value(self, table: Table, column: Column, day: date, attempt: int) -> Value:
        is_key = any(column.name in key for key in table.keys)
        domain = domain_of(column.type, self.catalog.dialect)
        serial = self._serials[table.qualified_name] if is_key else 1
        moment = datetime.combine(day, time(12)) - timedelta(days=attempt * is_key)
        if domain.kind == "text" and NAMED_LIKE_A_DAY.search(column.name) and domain.fit(str(moment.date())):
            return str(moment.date())
        return domain.written(domain.sample(column.name, serial, serial, moment))

    def _parents(self, table: Table, given: Row, attempt: int, open_keys: list[tuple[str, ...]]) -> Row:
        """A foreign key that is left out points to the first parent, or to the next one if it must be unique."""
        values: Row = {}
        for key in table.foreign_keys:
            parent = self.catalog.find(key.table.split("."))
            rows = self._rows[parent.qualified_name] if parent else []
            place = attempt if any(set(own) <= set(key.columns) for own in open_keys) else 0
            if parent and place < len(rows) and not given.keys() & set(key.columns):
                pairs = zip(key.columns, key.references or parent.primary_key, strict=False)
                values |= {own: rows[place][theirs] for own, theirs in pairs if theirs in rows[place]}
        return values


def _within_checks(table: Table, row: Row, free: Collection[str], catalog: Catalog, day: date) -> Row:
    puzzle = Puzzle(catalog, run_time(day))
    slot = puzzle.add(table, datetime.combine(day, time(12)))
    for column in table.columns:
        if column.name in row or column.default is None:
            cell, value = slot.cell(column.name), row.get(column.name)
            cell.variable.value = cell.domain.fit(value if isinstance(value, bool | None) else str(value))
            cell.variable.is_chosen, cell.variable.is_fixed = True, column.name not in free
    puzzle.complete(slot)
    puzzle.choose()
    return row | {name: value for name, value in row_of(slot).items() if name in free}


def _is_required(column: Column, table: Table) -> bool:
    has_no_value = not column.nullable and (column.default is None or column.identity)
    return (has_no_value or column.partition or column.name in table.primary_key) and not column.generated


def _refers_to(table: Table, others: list[Table]) -> bool:
    return any(
        key.table == other.qualified_name != table.qualified_name for key in table.foreign_keys for other in others
    )


def _entry(table: Table, key: tuple[str, ...], row: Row) -> tuple[object, ...]:
    return table.qualified_name, key, *(str(row.get(name)) for name in key)
