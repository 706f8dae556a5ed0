"""What is certain of each row that a write leaves, such as that its day is the bizdate."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Field, Scope, Write
from counterfoil.sql.binding.types import Type, declared_type
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.expectations.spelling import spelled
from counterfoil.sql.logic.syntax import bare, conjuncts, filters, sides
from counterfoil.sql.tables import Column

RANGES = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
CLOCKS = (exp.CurrentDate, exp.CurrentTimestamp, exp.CurrentDatetime, exp.CurrentTime, exp.Localtimestamp)
_NOT_CONSTANT = (exp.Column, exp.Query, exp.AggFunc, exp.Window, exp.Star, exp.Rand, exp.Uuid, exp.Anonymous, *CLOCKS)
_EXACT = ("date", "timestamp", "text", "integer")


@dataclass(frozen=True, order=True, slots=True)
class Condition:
    sql: str
    """On the target's own columns, without its name."""
    columns: tuple[str, ...]
    fixed: tuple[str, ...] = ()
    """Those of them that it holds to one value."""


def bounds_of(bound: Bound, write: Write, insert: Write | None = None) -> set[Condition]:
    """`insert` is the one whose conflicts an upsert's update resolves."""
    found = {each for item in write.assignments for each in _Column(bound, item.column).of(item.value, _source(write))}
    if write.kind == "insert" or write.scope is None:
        return found
    assigned = {item.column.name for item in write.assignments}
    if insert:
        kept = (_conflict_key(write) - assigned) | _taken_from_the_new_row(write)
        return found | {each for each in bounds_of(bound, insert) if each.columns[0] in kept}
    for field in write.target.fields:
        if field.column and field.column.name not in assigned:
            found.update(_Column(bound, field.column).matched(write, field))
    return found


def _source(write: Write) -> Scope | None:
    return write.source or write.scope


def _conflict_key(write: Write) -> set[str]:
    """The columns that the old row certainly shares with the new one."""
    table = write.target.table
    named = {key.unnest().name.casefold() for key in write.node.args.get("conflict_keys") or ()}
    if table is None or not (named or table.keys):
        return set()
    if named:
        return {column.name for column in table.columns if column.name.casefold() in named}
    return set.intersection(*map(set, table.keys))


def _taken_from_the_new_row(write: Write) -> set[str]:
    return {
        item.column.name
        for item in write.assignments
        if (node := item.value.expression)
        and (
            (isinstance(node, exp.Column) and node.table.casefold() == "excluded" and node.name == item.column.name)
            or (node.name.upper() == "VALUES" and [each.name for each in node.expressions] == [item.column.name])
        )
    }


@dataclass(frozen=True, slots=True)
class _Column:
    """One column of the target, and the conditions that its value is known to meet."""

    bound: Bound
    column: Column

    def of(self, value: Field, scope: Scope | None) -> set[Condition]:
        if scope is None or _adds_totals(scope):
            return set()
        if value in scope.outputs and (scope.branches or isinstance(scope.node, exp.Values)):
            return self._of_each_part(scope, scope.outputs.index(value))
        if value.expression and not value.expression.find(*_NOT_CONSTANT):
            return set(self._equal_to(value.expression))
        found = {each for test in filters(scope) for each in self._from_filter(test, value)}
        relation = value.source.relation if value.source else None
        if (
            not (value.source and relation and relation.scope)
            or relation.optional
            or relation.open
            or relation.recursive
        ):
            return found
        passed_on = dict(zip(relation.fields, relation.scope.outputs, strict=False)).get(value.source.field)
        return found | self.of(passed_on, relation.scope) if passed_on else found

    def matched(self, write: Write, field: Field) -> Iterator[Condition]:
        """For a column that an UPDATE or a MERGE leaves alone, what its WHERE or its ON asks of it."""
        assert write.scope
        tests = filters(write.scope)
        if isinstance(write.node, exp.When):
            tests = [] if write.node.args.get("source") else conjuncts(write.scope.relations[-1].condition)
        for test in tests:
            for own in test.iter_expressions():
                found = self.bound.reference(own)
                if found and found.relation is write.target and found.field is field:
                    yield from self._from_filter(test, self._field_of(own))
            for own, other in sides(test) if isinstance(test, exp.EQ) else ():
                found = self.bound.reference(own)
                if found and found.relation is write.target and found.field is field:
                    yield from self.of(self._field_of(other), write.scope)

    def _of_each_part(self, scope: Scope, place: int) -> set[Condition]:
        parts = [self.of(each.outputs[place], each) if place < len(each.outputs) else set() for each in scope.branches]
        for row in () if scope.branches else scope.node.expressions:
            cell = row.expressions[place] if place < len(row.expressions) else None
            parts.append(set(self._equal_to(cell)) if cell and not cell.find(*_NOT_CONSTANT) else set())
        return set.intersection(*parts) if parts else set()

    def _equal_to(self, constant: exp.Expr) -> Iterator[Condition]:
        """Only a day or a label tells one run's rows from another's. A constant 0 does not."""
        text, kind = spelled(self.bound.script, constant), self.bound.type_of(constant)
        if text and self._keeps(kind) and ("${" in text or constant.is_string):
            is_simple = isinstance(constant, exp.Literal | exp.Func | exp.Paren)
            yield Condition(
                f"{self._name} = {text if is_simple else f'({text})'}", (self.column.name,), (self.column.name,)
            )

    def _from_filter(self, test: exp.Expr, value: Field) -> Iterator[Condition]:
        operands = [each for each in test.iter_expressions() if each.find(*_NOT_CONSTANT)]
        if len(operands) != 1 or not isinstance(test, (exp.EQ, exp.In, *RANGES)) or not self._keeps(value.type):
            return
        (operand,) = operands
        is_same = bare(operand) == value.expression or bool(value.source and self._is(operand, value))
        if isinstance(test, exp.EQ) and is_same:
            yield from self._equal_to(test.expression if operand is test.this else test.this)
        elif operand is test.this and (is_same or self._is_day_of(value, test)):
            text = spelled(self.bound.script, test, {operand: self._name})
            if text and "${" in text:
                yield Condition(text, (self.column.name,))

    def _is(self, operand: exp.Expr, value: Field) -> bool:
        return self.bound.reference(bare(operand)) == value.source

    def _is_day_of(self, value: Field, test: exp.Expr) -> bool:
        """Times from one midnight up to another have their days in the same range."""
        day = value.expression
        if not isinstance(test, exp.GTE | exp.LT) or day is None or self.bound.type_of(day).kind == "timestamp":
            return False
        is_date = isinstance(day, exp.Date | exp.TsOrDsToDate) or (isinstance(day, exp.Cast) and day.is_type("date"))
        if not is_date or len(list(day.find_all(exp.Column, exp.Literal))) != 1 or day.find(exp.Column) != test.this:
            return False
        return all(len(each.name) <= len("2024-03-15") for each in test.expression.find_all(exp.Literal))

    def _keeps(self, value: Type) -> bool:
        """Whether the column stores such a value unchanged, and can be compared with it."""
        dialect = self.bound.script.dialect
        own = declared_type(self.column.type, dialect).kind
        fits = value.kind == own or value.literal or (value.kind, own) == ("date", "timestamp")
        return dialect == "sqlite" or (own in _EXACT and fits)

    def _field_of(self, node: exp.Expr) -> Field:
        return Field("", self.bound.type_of(node), expression=node, source=self.bound.reference(node))

    @property
    def _name(self) -> str:
        return quote_name(self.column.name, self.bound.script.dialect)


def _adds_totals(scope: Scope) -> bool:
    """The rows that ROLLUP and its like add have NULL where the others have their day."""
    group = scope.node.args.get("group")
    return bool(group and (group.args.get("totals") or group.find(exp.Rollup, exp.Cube, exp.GroupingSets)))
