"""What is known about a relation's rows: its dependencies, and where each of its values was measured."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp

from counterfoil.sql.binding.model import Relation, Scope
from counterfoil.sql.logic.keys.dependencies import Dependencies, Facts, not_null, together
from counterfoil.sql.tables import Column, Table

Renumber = Callable[[Facts], Facts]


class Origin(NamedTuple):
    """The row at which a value was measured."""

    identity: Facts
    name: str
    shared: bool = False
    """It stands for rows that several subtotals hold, so only adding those up counts them twice."""


class Term(NamedTuple):
    """One addend of a value. A product is counted once if any of its origins is: quantity times list price."""

    origins: tuple[Origin, ...]
    when: Facts = 0
    """What holds of the rows to which it applies, as under CASE WHEN."""


class StoredColumn(NamedTuple):
    """The stored column that a value repeats unchanged."""

    table: Table
    column: Column
    row: Facts


class ShapeValue(NamedTuple):
    attribute: Facts
    terms: tuple[Term, ...] = ()
    cell: StoredColumn | None = None
    node: exp.Expr | None = None
    """The literal, aggregate or window that it repeats unchanged."""

    def renumbered(self, move: Renumber) -> "ShapeValue":
        terms = tuple(
            [
                Term(tuple([Origin(move(each.identity), *each[1:]) for each in term.origins]), move(term.when))
                for term in self.terms
            ]
        )
        cell = self.cell and StoredColumn(self.cell.table, self.cell.column, move(self.cell.row))
        return ShapeValue(move(self.attribute), terms, cell, self.node)

    @property
    def facts(self) -> Facts:
        measured = together(origin.identity | term.when for term in self.terms for origin in term.origins)
        return self.attribute | not_null(self.attribute) | measured | (self.cell.row if self.cell else 0)


class RowPart(NamedTuple):
    """A relation, at any depth, that helps to make a row. A repeat is blamed on one of these."""

    relation: Relation
    scope: Scope
    shape: "RelationShape"
    row: Facts
    inside: Facts
    """The attributes that came in with it."""
    columns: Facts = 0
    """For a table with no key, these are the attributes of its columns, in order."""
    when: Facts = 0
    """The branches of UNION ALL that it lies in."""

    def renumbered(self, move: Renumber) -> "RowPart":
        return RowPart(*self[:3], move(self.row), move(self.inside), move(self.columns), move(self.when))


@dataclass(frozen=True, slots=True)
class RelationShape:
    dependencies: Dependencies
    row: Facts
    values: Sequence[ShapeValue]
    parts: Sequence[RowPart] = ()
    parameters: Sequence[tuple[exp.Expr, Facts]] = ()
    """The columns of outer queries that it uses."""
    opaque: bool = False
    """It may have keys that could not be derived."""

    def key(self) -> list[int] | None:
        """The positions of a smallest set of values that identifies a row, preferring the first ones."""
        closure, values = self.dependencies.closure, self.values
        chosen: list[int] = []
        known = closure(together(attribute for _, attribute in self.parameters))
        start = known
        for position, value in enumerate(values):
            if not known & (self.row | value.attribute):
                chosen.append(position)
                known = closure(known | value.attribute)
        if not known & self.row:
            return None
        for position in chosen[-2::-1]:
            if closure(start | together(values[other].attribute for other in chosen if other != position)) & self.row:
                chosen.remove(position)
        return chosen


def fresh_shape(width: int, name: str, opaque: bool = False) -> RelationShape:
    """A relation of which nothing is known yet but that each row has its own values."""
    dependencies = Dependencies()
    row = dependencies.attribute()
    terms = measured_at(row, name)
    values = [ShapeValue(dependencies.attribute(), terms) for _ in range(width)]
    dependencies.add(0, not_null(row))
    dependencies.add(row, dependencies.attributes_since(0))
    return RelationShape(dependencies, row, values, opaque=opaque)


@lru_cache(maxsize=512)
def table_shape(table: Table) -> RelationShape:
    blank = fresh_shape(len(table.columns), table.name)
    pairs = list(zip(table.columns, blank.values, strict=True))
    attributes = {column.name: value.attribute for column, value in pairs}
    required = together(value.attribute for c, value in pairs if not c.nullable or c.name in table.primary_key)
    blank.dependencies.add(0, not_null(required))
    for key in table.keys:
        if all(name in attributes for name in key):
            columns = together(attributes[name] for name in key)
            blank.dependencies.add(columns | not_null(columns), blank.row)
    values = [value._replace(cell=StoredColumn(table, column, blank.row)) for column, value in pairs]
    return RelationShape(blank.dependencies, blank.row, values)


def measured_at(row: Facts, name: str) -> tuple[Term, ...]:
    return (Term((Origin(row | not_null(row), name),)),)
