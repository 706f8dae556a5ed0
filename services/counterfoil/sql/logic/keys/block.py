"""One query block's relations, and the attribute of each expression in it."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Field, Reference, Relation, Scope
from counterfoil.sql.logic.keys.dependencies import Dependencies, Facts, not_null, together
from counterfoil.sql.logic.keys.shape import Origin, RelationShape, RowPart, ShapeValue, Term
from counterfoil.sql.logic.syntax import ARITHMETIC, bare, relations_used, strict_columns

_VOLATILE = (exp.Rand, exp.Uuid, exp.Star)
_LITERALS = (exp.Literal, exp.Boolean)
_SHIFTS = (exp.Add, exp.Sub, exp.DateAdd, exp.DateSub, exp.TsOrDsAdd)


@dataclass(frozen=True, slots=True)
class PlacedShape:
    """A shape whose attributes were copied into a block."""

    shape: RelationShape
    offset: int
    attributes: Facts

    def move(self, facts: Facts) -> Facts:
        return facts << self.offset

    @property
    def row(self) -> Facts:
        return self.shape.row << self.offset

    def value(self, position: int) -> ShapeValue:
        return self.shape.values[position].renumbered(self.move)

    def values(self) -> list[ShapeValue]:
        return [value.renumbered(self.move) for value in self.shape.values]


class OuterSide(NamedTuple):
    """Relations that an outer join may fill with NULL."""

    matched: Facts
    """An attribute that is NULL exactly then."""
    attributes: Facts
    required: Facts
    """The attributes that are NULL only when the join fills this side with NULL."""


class Block:
    """A rule that holds only from some clause on is guarded by that clause's stage, so a question names its stage."""

    def __init__(self, bound: Bound, scope: Scope, shapes: dict[Scope, RelationShape]) -> None:
        self.bound = bound
        self.scope = scope
        self.shapes = shapes
        self.dependencies = Dependencies()
        self.row = self.dependencies.attribute()
        self.same_call = self.dependencies.attribute()
        """Both rows come from one evaluation of a correlated subquery."""
        self.filtered = self.dependencies.attribute()
        self.grouped = self.filtered | self.dependencies.attribute()
        self.finished = self.grouped | self.dependencies.attribute()
        self.group_keys: Facts = 0
        self.placed: dict[Relation, PlacedShape] = {}
        self.parts: list[RowPart] = []
        self.sides: list[OuterSide] = []
        self.parameters: list[tuple[exp.Expr, Facts]] = []
        self.computed: dict[int, ShapeValue] = {}
        """By `id(node)`: aggregates, windows and generators, which are not functions of the row's columns."""
        self.picks: list[exp.Window] = []
        """The uses of ROW_NUMBER, here or in a subquery, by which it filters."""
        self.conventions: list[tuple[exp.Expr, str]] = []
        """Conditions that are taken to choose one version from a history table, with the table's name."""
        self.merged: dict[Reference, ShapeValue] = {}
        """The columns that USING merges in a FULL JOIN."""
        self._values: dict[Hashable, ShapeValue] = {}
        self._nodes: dict[int, ShapeValue] = {}
        self._uses: dict[int, set[Relation]] = {}
        self._closures: dict[tuple[Facts, int], Facts] = {}

    def place(self, shape: RelationShape) -> PlacedShape:
        offset = self.dependencies.include(shape.dependencies)
        placed = PlacedShape(shape, offset, self.dependencies.attributes_since(offset))
        for column, attribute in shape.parameters:
            self.dependencies.equate(placed.move(attribute), self.value(column).attribute, 0)
        return placed

    def follows(self, known: Facts) -> Facts:
        """The closure of `known`, remembered until the next rule is added."""
        key = known, len(self.dependencies)
        if key not in self._closures:
            self._closures[key] = self.dependencies.closure(known)
        return self._closures[key]

    def attributes(self, nodes: Iterable[exp.Expr | Reference]) -> Facts:
        return together(self.value(node).attribute for node in nodes)

    def output(self, field: Field) -> ShapeValue:
        source = field.expression or field.source
        return self.value(source) if source else self._unknown(field)

    def value(self, node: exp.Expr | Reference) -> ShapeValue:
        """Two expressions that are spelled alike share an attribute. Only columns come with their terms."""
        if isinstance(node, Reference):
            return self.merged.get(node) or self.column(node)
        if (value := self._nodes.get(id(node))) is None:
            value = self._nodes[id(node)] = self._evaluate(bare(node))
        return value

    def relations_used(self, node: exp.Expr) -> set[Relation]:
        if id(node) not in self._uses:
            self._uses[id(node)] = relations_used(self.bound, self.scope, node)
        return self._uses[id(node)]

    def _evaluate(self, node: exp.Expr) -> ShapeValue:
        if reference := self.bound.reference(node):
            return self._named(node, reference)
        if id(node) in self.computed:
            return self.computed[id(node)]
        if isinstance(node, exp.Column):
            return self._unknown(node.sql())
        if isinstance(node, exp.Query):
            return self._scalar(node)
        if isinstance(node, exp.Coalesce):
            return self.coalesced([self.value(part) for part in (node.this, *node.expressions)])
        return self._expression(node)

    def column(self, reference: Reference) -> ShapeValue:
        if reference not in self._values:
            relation, field = reference.relation, reference.field
            if relation is None:
                self._values[reference] = self._unknown(field)  # an alias may mention itself
                self._values[reference] = self.output(field)
            elif relation in self.placed and field in relation.fields:
                value = self.placed[relation].value(relation.fields.index(field))
                self._values[reference] = value if relation.table or relation.scope else self._element(relation, value)
            else:
                self._values[reference] = self._unknown(reference, self.placed.get(relation))
        return self._values[reference]

    def _element(self, relation: Relation, value: ShapeValue) -> ShapeValue:
        """What a function makes of a row, such as an array's element, is measured once for each such row."""
        rows = together(self.placed[each].row for each in self.relations_used(relation.node) if each in self.placed)
        terms = (Term(tuple(o._replace(identity=o.identity | rows) for o in t.origins), t.when) for t in value.terms)
        return value._replace(terms=tuple(terms))

    def coalesced(self, values: list[ShapeValue], in_any_order: bool = False) -> ShapeValue:
        """The keys that a FULL JOIN equates merge to the same value in any order."""
        attributes = tuple(value.attribute for value in values)
        unordered = frozenset(attributes)
        key = unordered if in_any_order or unordered in self._values else attributes
        if key not in self._values:
            result, first = self.dependencies.attribute(), attributes[0]
            self._values[key] = ShapeValue(result)
            self.dependencies.define(together(key), result)
            self.dependencies.define(first | not_null(first), result)
            self.dependencies.define(result | not_null(first), first)
            self.dependencies.triggers.append((not_null(together(key)), not_null(result)))
        return self._values[key]

    def undisguised(self, node: exp.Expr) -> exp.Expr:
        """What is left without the operations that keep distinct values distinct, such as `id + 1`."""
        while self._keeps_distinct(node := bare(node)):
            node = node.this
        return node

    def _keeps_distinct(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Cast):
            before, after = self.bound.type_of(node.this).kind, self.bound.type_of(node).kind
            if after == "date" and _is_a_day_each(self.bound.reference(node.this)):
                return True
            return after == "text" or (before in ("integer", "date", "uuid") and after != "boolean")
        is_shift = isinstance(node, _SHIFTS) and isinstance(node.expression, (exp.Literal, exp.Interval))
        # The last four days of January all fall on one day a month later.
        return is_shift and not node.expression.find(exp.Column) and not any(map(_is_months, node.find_all(exp.Var)))

    def _named(self, node: exp.Expr, reference: Reference) -> ShapeValue:
        if reference.scope is not self.scope:
            if reference not in self._values:
                self._values[reference] = ShapeValue(attribute := self.dependencies.attribute())
                self.parameters.append((node, attribute))
                self.dependencies.define(self.same_call, attribute)
            return self._values[reference]
        is_qualified = bool(node.args.get("table"))
        value = self.column(reference) if is_qualified else self.value(reference)
        if reference.field.type.kind == "struct" and node.name.casefold() != reference.field.name.casefold():
            member = self._unknown((reference, node.sql()))
            self.dependencies.define(value.attribute, member.attribute)
            return ShapeValue(member.attribute, value.terms)
        return value

    def _unknown(self, key: Hashable, owner: PlacedShape | None = None) -> ShapeValue:
        if key not in self._values:
            self._values[key] = ShapeValue(attribute := self.dependencies.attribute())
            self.dependencies.define(owner.row if owner else self.row, attribute)
        return self._values[key]

    def _scalar(self, query: exp.Expr) -> ShapeValue:
        scope = self.bound.scope_of(query)
        shape = self.shapes.get(scope) if scope else None
        inputs = self.attributes(column for column, _ in shape.parameters) if shape else self.row
        attribute = self.dependencies.attribute()
        self.dependencies.define(inputs, attribute)
        terms = (Term((Origin(inputs, "the subquery"),)),) if inputs else ()
        self.computed[id(query)] = ShapeValue(
            attribute, terms, None, shape.values[0].node if shape and shape.values else None
        )
        return self.computed[id(query)]

    def _expression(self, root: exp.Expr) -> ShapeValue:
        spelling: list[object] = []
        inputs, is_total, pending = 0, True, [root]
        while pending:
            node = bare(pending.pop())
            if isinstance(node, (exp.Column, exp.Query)) or id(node) in self.computed:
                spelling.append(attribute := self.value(node).attribute)
                inputs |= attribute
                continue
            if isinstance(node, _VOLATILE):
                inputs |= self.row
            is_total = is_total and isinstance(node, (*_LITERALS, *ARITHMETIC, exp.Cast, exp.DataType))
            words = (str(arg).casefold() for arg in node.args.values() if isinstance(arg, (str, bool, exp.DType)))
            spelling += (type(node), node.this) if isinstance(node, exp.Literal) else (type(node), *words)
            pending += node.iter_expressions()
        key = tuple(spelling)
        if key not in self._values:
            result = self.dependencies.attribute()
            self._values[key] = ShapeValue(result, node=root if isinstance(root, _LITERALS) else None)
            self.dependencies.define(inputs, result)
            if is_total:
                self.dependencies.define(not_null(inputs), not_null(result))
            if inputs and (strict := self.attributes(strict_columns(root))):
                self.dependencies.define(not_null(result), not_null(strict))
            if inputs and (inner := self.undisguised(root)) is not root:
                self.dependencies.define(result, self.value(inner).attribute)
        return self._values[key]


def _is_a_day_each(reference: Reference | None) -> bool:
    """PostgreSQL's date spine: a series of timestamps that are at least a day apart."""
    relation = reference.relation if reference else None
    series = relation.node.find(exp.GenerateSeries) if relation and not (relation.table or relation.scope) else None
    step = series.args.get("step") if series else None
    return (
        step is not None and re.search(r"'[1-9]\d*'? ?(day|week|month|year)s?\b(?! ?-)", step.sql(), re.I) is not None
    )


def _is_months(unit: exp.Var) -> bool:
    return unit.name.upper().startswith(("MONTH", "QUARTER", "YEAR"))
