"""Rows in the making: their cells, what must hold between them, and the keys that the DDL adds."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import combinations

from sqlglot import exp

from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Row
from counterfoil.sql.rows.domains import DAY, MOMENT, domain_of
from counterfoil.sql.rows.reading import compare
from counterfoil.sql.rows.search import fitted, search
from counterfoil.sql.rows.terms import Cell, Term, Variable, any_of, is_known, parts
from counterfoil.sql.tables import ForeignKey, Table

MAX_SLOTS = 300
AMOUNTS = (100, 30, 7, 250, 45, 12, 600, 85, 3, 140)
"""No two cancel out, so a fault in a sum or a difference shows."""
COUNTS = (2, 3, 5, 7, 11)
NAMED_LIKE_A_DAY = re.compile(r"(^|_)(dt|ds|pt|day|date)$", re.IGNORECASE)
NAMED_LIKE_A_MOMENT = re.compile(r"_(at|time|ts)$", re.IGNORECASE)


class TooIntricate(Exception):
    pass


@dataclass(eq=False, slots=True)
class Slot:
    """One row. It has a cell only for the columns that something mentions."""

    table: Table
    dialect: Dialect
    day: datetime
    """Where its dates start from."""
    sparse: bool = False
    """It prefers NULL wherever that is allowed."""
    cells: dict[str, Cell] = field(default_factory=dict)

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
    slots: list[Slot] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)
    apart: list[tuple[Slot, Slot]] = field(default_factory=list)
    """Rows that must stay two. Any others become one when their keys agree."""
    serials: Counter[str] = field(default_factory=Counter)

    def add(self, table: Table, day: datetime, *, sparse: bool = False) -> Slot:
        if len(self.slots) >= MAX_SLOTS:
            raise TooIntricate
        self.slots.append(slot := Slot(table, self.catalog.dialect, day, sparse))
        return slot

    def equate(self, left: Term, right: Term) -> None:
        if isinstance(left, Cell) and isinstance(right, Cell) and _family(left) == _family(right):
            _join(left.variable, right.variable)
            self.conditions.append(is_known(left))
        else:
            self.conditions.append(compare(exp.EQ, left, right))

    def solve(self) -> bool:
        """Whether every condition came true."""
        self._merge_twins()
        for slot in self.slots:  # grows as parents are added
            self.complete(slot)
            for key in slot.table.foreign_keys:
                self._give_parent(slot, key)
        self._merge_twins()
        for one, other in self.apart:
            for key in one.table.keys if one in self.slots and other in self.slots else ():
                self.conditions.append(any_of(*(compare(exp.NEQ, one.cell(name), other.cell(name)) for name in key)))
        is_solved = self.choose()
        while self._merge_twins():
            is_solved = self.choose()
        return is_solved and all(one in self.slots and other in self.slots for one, other in self.apart)

    def complete(self, slot: Slot) -> None:
        """Give a cell to each column that the DDL has something to say about."""
        keyed = {name for key in slot.table.keys for name in key}
        keyed |= {name for key in slot.table.foreign_keys for name in key.columns}
        for column in slot.table.columns:
            is_required = not column.nullable and (column.default is None or column.identity or column.name in keyed)
            if (is_required or column.partition or column.name in slot.table.primary_key) and not column.generated:
                slot.cell(column.name)

    def choose(self) -> bool:
        for slot in self.slots:
            for cell in slot.cells.values():
                if not cell.variable.is_chosen:
                    self._start(cell.variable, slot)
        return search(self.conditions, self.now.replace(hour=12) - timedelta(days=1))

    def rows(self) -> dict[str, list[Row]]:
        """By qualified name. A parent that only a foreign key asked for comes before its child."""
        rows: dict[str, list[Row]] = {slot.table.qualified_name: [] for slot in reversed(self.slots)}
        for slot in self.slots:
            rows[slot.table.qualified_name].append(row_of(slot))
        return rows

    def _start(self, variable: Variable, slot: Slot) -> None:
        variable.is_chosen = True
        if slot.sparse and all(cell.column.nullable and not cell.column.partition for cell in variable.cells):
            return
        cell = max(variable.cells, key=lambda cell: (bool(cell.domain.choices), cell.is_key))
        name, domain = cell.column.name, cell.domain
        holds = next((each.holds for each in variable.cells if each.holds), None)
        self.serials[name] += 1
        number = serial = self.serials[name]
        if not (cell.is_key or len(variable.cells) > 1 or name.lower().endswith(("id", "key"))):
            series = COUNTS if domain.kind == "integer" else AMOUNTS if domain.kind != "text" or holds else (serial,)
            number = series[self.serials[str(series)] % len(series)]
            self.serials[str(series)] += domain.kind in ("integer", "decimal", "float") or holds == "number"
        if domain.kind == "text" and not holds:
            holds = DAY if NAMED_LIKE_A_DAY.search(name) else MOMENT if NAMED_LIKE_A_MOMENT.search(name) else None
        guess = Decimal(number) if holds == "number" else slot.day.strftime(holds) if holds else None
        options = guess, domain.sample(name, serial, number, slot.day), str(serial)
        variable.value = next((value for option in options if (value := fitted(variable, option)) is not None), None)

    def _give_parent(self, child: Slot, key: ForeignKey) -> None:
        table = self.catalog.find(key.table.split("."))
        references = key.references or (table.primary_key if table else ())
        known = {column.name.casefold() for column in table.columns} if table else set()
        if table is None or len(references) != len(key.columns) or not known >= {n.casefold() for n in references}:
            return
        if any(name.casefold() not in child.cells for name in key.columns):
            return  # it stays NULL
        cells = [child.cell(name) for name in key.columns]
        if child.sparse and any(len(cell.variable.cells) == 1 and cell.column.nullable for cell in cells):
            return
        parents = [slot for slot in self.slots if slot.table.qualified_name == table.qualified_name]
        pairs = list(zip(cells, references, strict=True))
        parent = next((p for p in parents if all(p.cell(name).variable is c.variable for c, name in pairs)), None)
        is_free = all(len(cell.variable.cells) == 1 and not cell.is_key for cell in cells)
        if parent is None and parents and is_free and not self._constrained(cells):
            parent = parents[0]
        parent = parent or self.add(table, child.day)
        for cell, name in pairs:
            _join(cell.variable, parent.cell(name).variable)

    def _constrained(self, cells: list[Cell]) -> bool:
        return any(part in cells for condition in self.conditions for part in parts(condition))

    def _merge_twins(self) -> bool:
        for one, other in combinations(self.slots, 2):
            if one.table is other.table and any(_agree(one, other, key) for key in one.table.keys):
                for name, cell in other.cells.items():
                    _join(one.cell(name).variable, cell.variable)
                self.slots.remove(other)
                self._merge_twins()
                return True
        return False


def row_of(slot: Slot) -> Row:
    cells = (cell for column in slot.table.columns if (cell := slot.cells.get(column.name.casefold())))
    return {cell.column.name: cell.domain.written(cell.variable.value) for cell in cells if not cell.column.generated}


def _agree(one: Slot, other: Slot, key: tuple[str, ...]) -> bool:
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
