"""Rows in the making: their cells, what must hold between them, and the keys that the DDL adds."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from itertools import combinations

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Row
from counterfoil.sql.logic.conventions import declares_nulls
from counterfoil.sql.rows.domains import DAY, MOMENT, domain_of
from counterfoil.sql.rows.reading import TermReader, compare
from counterfoil.sql.rows.search import fitted, search
from counterfoil.sql.rows.terms import OPAQUE, Cell, Term, Variable, any_of, is_known, is_not_false, parts, shortfall
from counterfoil.sql.tables import ForeignKey, Table

ROUNDS = 12
MAX_SLOTS = 300
AMOUNTS = (100, 30, 7, 250, 45, 12, 600, 85, 3, 140)
"""No two cancel out, so a fault in a sum or a difference shows."""
CHECK_WEIGHT = 3
COUNTS = (2, 3, 5, 7, 11)
BEYOND_THE_SEQUENCE = 1_000
"""On a real engine, rows that the script inserts are numbered from 1, whatever the table was given."""
LARGE = (100_003, 101)
"""Factors for amounts, so that they outlast rounding and a change of unit. The first that fits is taken."""
NAMED_LIKE_A_DAY = re.compile(r"(^|_)(dt|ds|pt|day|date)$", re.IGNORECASE)
NAMED_LIKE_A_MOMENT = re.compile(r"_(at|time|ts)$", re.IGNORECASE)


class TooIntricate(Exception):
    pass


@dataclass(eq=False, slots=True)
class DraftRow:
    """One row. It has a cell only for the columns that something mentions."""

    table: Table
    dialect: Dialect
    day: datetime
    """The day from which this row's dates start."""
    sparse: bool = False
    """It prefers NULL wherever that is allowed."""
    cells: dict[str, Cell] = field(default_factory=dict)

    def has(self, name: str) -> bool:
        return any(column.name.casefold() == name.casefold() and not column.generated for column in self.table.columns)

    def is_same_row(self, other: "DraftRow") -> bool:
        return self.table is other.table and any(_agree(self, other, key) for key in self.table.keys)

    def cell(self, name: str) -> Cell:
        if (cell := self.cells.get(name.casefold())) is None:
            column = next(column for column in self.table.columns if column.name.casefold() == name.casefold())
            is_key = any(column.name in key for key in self.table.keys)
            cell = self.cells[name.casefold()] = Cell(column, domain_of(column.type, self.dialect), is_key)
        return cell


@dataclass(slots=True)
class Puzzle:
    catalog: Catalog
    now: datetime
    slots: list[DraftRow] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)
    checks: list[Term] = field(default_factory=list)
    """The conditions that the DDL sets."""
    apart: list[tuple[DraftRow, DraftRow]] = field(default_factory=list)
    """Rows that must stay two. Any others become one when their keys agree."""
    serials: Counter[str] = field(default_factory=Counter)
    varied: bool = False
    """Amounts start large, and each date of a row on a day of its own."""
    doubts_everything: bool = False
    """A sparse row has NULLs even in a table that declares no constraints, and so says nothing about them."""
    separate_ids: bool = False
    """Identifiers in different columns differ, so that no join matches by chance."""

    def add(self, table: Table, day: datetime, *, sparse: bool = False) -> DraftRow:
        if len(self.slots) >= MAX_SLOTS:
            raise TooIntricate
        sparse = sparse and (self.doubts_everything or declares_nulls(table))
        self.slots.append(slot := DraftRow(table, self.catalog.dialect, day, sparse))
        return slot

    def equate(self, left: Term, right: Term) -> None:
        if isinstance(left, Cell) and isinstance(right, Cell) and _family(left) == _family(right):
            _join(left.variable, right.variable)
            self.conditions.append(is_known(left))
        else:
            self.conditions.append(compare(exp.EQ, left, right))

    def solve(self, *, insist: bool = True) -> bool:
        """Whether every condition came true. Unless it must `insist`, it gives up early and leaves no usable rows."""
        self._merge_twins()
        for one, other in self.apart:
            for key in one.table.keys if one in self.slots and other in self.slots else ():
                self.conditions.append(any_of(*(compare(exp.NEQ, one.cell(name), other.cell(name)) for name in key)))
        completed: set[DraftRow] = set()
        while True:
            new = [slot for slot in self.slots if slot not in completed]
            completed.update(new)
            for slot in new:
                self.complete(slot)
            if not (is_solved := self.choose(ROUNDS if insist else ROUNDS // 3)) and not insist:
                return False
            # Only now is it known which foreign keys are NULL. A new parent takes another round.
            mentioned = {part for condition in self.conditions for part in parts(condition) if isinstance(part, Cell)}
            for child in tuple(self.slots):
                for foreign_key in child.table.foreign_keys:
                    self._give_parent(child, foreign_key, mentioned)
            if not self._merge_twins() and completed.issuperset(self.slots):
                break
        return is_solved and all(one in self.slots and other in self.slots for one, other in self.apart)

    def complete(self, slot: DraftRow) -> None:
        """Give a cell to each column that the DDL has something to say about."""
        keyed = {name for key in slot.table.keys for name in key}
        keyed |= {name for key in slot.table.foreign_keys for name in key.columns}
        for column in slot.table.columns:
            is_required = not column.nullable and (column.default is None or column.identity or column.name in keyed)
            if (is_required or column.partition or column.name in slot.table.primary_key) and not column.generated:
                slot.cell(column.name)
        reader = TermReader(partial(_in_check, slot), self.now)
        checks = [
            is_not_false(reader.read(tree)) for text in slot.table.checks if (tree := _parsed(text, slot.dialect))
        ]
        self.checks += checks
        self.conditions += checks * CHECK_WEIGHT

    def choose(self, rounds: int = ROUNDS) -> bool:
        for slot in self.slots:
            for cell in slot.cells.values():
                if not cell.variable.is_chosen:
                    self._start(cell.variable, slot)
        return search(self.conditions, self.now.replace(hour=12) - timedelta(days=1), rounds)

    def rows(self, without: Collection[DraftRow] = ()) -> dict[str, list[Row]] | None:
        """Returns the rows by qualified table name, or None if they would break a CHECK constraint."""
        if any(map(shortfall, self.checks)):
            return None
        rows: dict[str, list[Row]] = {slot.table.qualified_name: [] for slot in reversed(self.slots)}
        for slot in self.slots:
            if slot not in without:
                rows[slot.table.qualified_name].append(row_of(slot))
        return rows

    def _start(self, variable: Variable, slot: DraftRow) -> None:
        variable.is_chosen = True
        if slot.sparse and all(cell.column.nullable and not cell.column.partition for cell in variable.cells):
            return
        cell = max(variable.cells, key=lambda cell: (bool(cell.domain.choices), cell.is_key))
        name, domain = cell.column.name, cell.domain
        holds = next((each.holds for each in variable.cells if each.holds), None)
        self.serials[name] += 1
        number = serial = self.serials[name]
        day = slot.day + timedelta(days=self.varied * len(self.serials))
        if not (cell.is_key or len(variable.cells) > 1 or name.lower().endswith(("id", "key"))):
            series = COUNTS if domain.kind == "integer" else AMOUNTS if domain.kind != "text" or holds else (serial,)
            number = series[self.serials[str(series)] % len(series)]
            self.serials[str(series)] += domain.kind in ("integer", "decimal", "float") or holds == "number"
            if self.varied:
                number = next((number * by for by in LARGE if number * by < domain.ceiling), number)
        elif self.separate_ids:
            number += 10 * list(self.serials).index(name)
        if cell.column.identity and len(variable.cells) == 1:
            number += BEYOND_THE_SEQUENCE
        if domain.kind == "text" and not holds:
            holds = DAY if NAMED_LIKE_A_DAY.search(name) else MOMENT if NAMED_LIKE_A_MOMENT.search(name) else None
        guess = Decimal(number) if holds == "number" else day.strftime(holds) if holds else None
        options = guess, domain.sample(name, serial, number, day), str(serial)
        variable.value = next((value for option in options if (value := fitted(variable, option)) is not None), None)

    def _give_parent(self, child: DraftRow, key: ForeignKey, mentioned: set[Cell]) -> None:
        table = self.catalog.find(key.table.split("."))
        references = key.references or (table.primary_key if table else ())
        known = {column.name.casefold() for column in table.columns} if table else set()
        if table is None or len(references) != len(key.columns) or not known >= {n.casefold() for n in references}:
            return
        if any(name.casefold() not in child.cells for name in key.columns):
            return  # it stays NULL
        cells = [child.cell(name) for name in key.columns]
        if any(cell.variable.value is None for cell in cells):
            return
        parents = [slot for slot in self.slots if slot.table.qualified_name == table.qualified_name]
        pairs = list(zip(cells, references, strict=True))
        parent = next((p for p in parents if all(p.cell(n).variable.value == c.variable.value for c, n in pairs)), None)
        is_free = all(len(cell.variable.cells) == 1 and not cell.is_key and cell not in mentioned for cell in cells)
        parent = parent or (parents[0] if parents and is_free else self.add(table, child.day))
        for cell, name in pairs:
            _join(parent.cell(name).variable, cell.variable)

    def _merge_twins(self) -> bool:
        for one, other in combinations(self.slots, 2):
            if one.is_same_row(other):
                for name, cell in other.cells.items():
                    _join(one.cell(name).variable, cell.variable)
                self.slots.remove(other)
                self._merge_twins()
                return True
        return False


def row_of(slot: DraftRow) -> Row:
    cells = (cell for column in slot.table.columns if (cell := slot.cells.get(column.name.casefold())))
    return {cell.column.name: cell.domain.written(cell.variable.value) for cell in cells if not cell.column.generated}


def _in_check(slot: DraftRow, node: exp.Expr) -> Term | None:
    if not isinstance(node, exp.Column):
        return None
    return slot.cell(node.name) if slot.has(node.name) else OPAQUE


@lru_cache(maxsize=1024)
def _parsed(condition: str, dialect: Dialect) -> exp.Expr | None:
    try:
        return sqlglot.parse_one(condition, dialect)
    except SqlglotError:
        return None


def _agree(one: DraftRow, other: DraftRow, key: tuple[str, ...]) -> bool:
    for name in map(str.casefold, key):
        if name not in one.cells or name not in other.cells:
            return False
        a, b = one.cells[name].variable, other.cells[name].variable
        if a is not b and (a.value is None or a.value != b.value):
            return False
    return True


def _join(kept: Variable, dropped: Variable) -> None:
    if kept is not dropped:
        if not kept.is_chosen:
            kept.value, kept.is_chosen = dropped.value, dropped.is_chosen
        kept.cells += dropped.cells
        for cell in dropped.cells:
            cell.variable = kept


def _family(cell: Cell) -> str:
    return {"decimal": "integer", "float": "integer", "timestamp": "date"}.get(cell.domain.kind, cell.domain.kind)
