"""What a query's author typed in: values that it returns without reading them, and the numbers in its conditions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, build_scope
from sqlglot.optimizer.simplify import simplify

from counterfoil.sql.logic.syntax import conjuncts, sides

_PERCENTAGE = re.compile(r"(?i)pct|percent")
_ON_A_CALENDAR = re.compile(r"(?i)date|time|day|week|month|year|extract|interval|unix")


@dataclass(frozen=True)
class Typed:
    """Of one output column."""

    always: bool
    """Whether none of its values is read from a table."""
    literals: frozenset[str] = frozenset()
    """The constants that it can return as they stand, such as the branches of a CASE or a UNION."""
    offsets: frozenset[str] = frozenset()
    """The constants that are added to what was read, or taken from it."""
    factors: frozenset[str] = frozenset()
    """The constants that multiply or divide what was read."""


READ = Typed(always=False)


def typed_columns(tree: exp.Expr, columns: Sequence[str]) -> list[Typed]:
    if (scope := build_scope(tree)) is None:
        return [Typed(always=tree.find(exp.Table) is None)] * len(columns)
    tracer = _Tracer()
    return [tracer.output(scope, name.casefold(), index) for index, name in enumerate(columns)]


def condition_numbers(tree: exp.Expr) -> Iterator[Decimal]:
    """Returns the numbers that a column is compared with, the spans and the limits.

    A percentage also gives its ratio.
    """
    for node in tree.find_all(exp.Predicate, exp.Interval, exp.Limit):
        names = [column.name for column in node.find_all(exp.Column)]
        if isinstance(node, exp.Predicate) and not names and not node.find(exp.AggFunc):
            continue
        for literal in node.walk(prune=lambda part: isinstance(part, exp.Query)):
            if isinstance(literal, exp.Literal) and (
                found := re.fullmatch(r"[-+]?(\d{1,30}(?:\.\d{1,30})?)(?: [A-Za-z]+)?", literal.name)
            ):
                yield Decimal(found[1])
                if any(map(_PERCENTAGE.search, names)):
                    yield Decimal(found[1]) / 100


def fixed_columns(tree: exp.Expr) -> Iterator[tuple[str, str]]:
    """Each column that the outermost WHERE holds to one value, with that value, if no other test uses the column."""
    where = tree.args.get("where")
    uses = Counter(column.name.lower() for test in tree.find_all(exp.Predicate) for column in test.find_all(exp.Column))
    for test in conjuncts(where.this if where else None):
        for column, value in sides(test) if isinstance(test, exp.EQ) else ():
            if isinstance(column, exp.Column) and isinstance(value, exp.Literal) and uses[column.name.lower()] == 1:
                yield column.name, value.name


@dataclass
class _Tracer:
    _outputs: dict[tuple[int, str, int | None], Typed] = field(default_factory=dict)

    def output(self, scope: Scope, name: str, position: int | None = None) -> Typed:
        key = id(scope.expression), name, position
        if key not in self._outputs:
            self._outputs[key] = Typed(always=True)  # What a recursive query adds to itself.
            self._outputs[key] = self._output(scope, name, position)
        return self._outputs[key]

    def _output(self, scope: Scope, name: str, position: int | None) -> Typed:
        query = scope.expression.unnest()
        if not isinstance(query, exp.Query):
            return Typed(always=query.find(exp.Column, exp.Table) is None)
        names = _names(scope)
        if position is None or query.is_star:
            position = names.index(name) if name in names else None
        if isinstance(query, exp.SetOperation):
            return _either(self.output(branch, name, position) for branch in scope.set_operation_scopes)
        if position is None or position >= len(query.selects):
            return self._column(scope, "", name)
        return self._value(scope, query.selects[position].unalias())

    def _value(self, scope: Scope, node: exp.Expr) -> Typed:
        if isinstance(node, exp.Literal):
            return Typed(True, frozenset({node.name}))
        if isinstance(node, exp.Column):
            return self._column(scope, node.table, node.name.casefold())
        if isinstance(node, exp.Subquery):
            inner = [each for each in scope.subquery_scopes if each.expression is node.unnest()]
            return self.output(inner[0], "", 0) if inner else READ
        if choices := _choices(node):
            return _either(self._value(scope, choice) for choice in choices)
        if isinstance(node, exp.Window) and node.this.find(exp.Column, exp.Literal):
            return self._value(scope, node.this)
        if isinstance(node, exp.Count | exp.Window | exp.Star) and _reads_tables(scope):
            return READ
        operands = [self._value(scope, part) for part in node.iter_expressions()]
        parts = _either(operands)
        # SUM(1) counts rows, and the mean of a flag is a rate, unlike AVG(42).
        weighs_rows = isinstance(node, exp.Sum) or (isinstance(node, exp.AggFunc) and len(parts.literals) > 1)
        if weighs_rows and _reads_tables(scope):
            return replace(READ, offsets=parts.offsets, factors=parts.factors | parts.literals)
        if isinstance(node, exp.Binary) and not node.find(exp.Column, exp.AggFunc) and parts.always:
            return Typed(True, frozenset(literal.name for literal in simplify(node.copy()).find_all(exp.Literal)))
        return Typed(True, parts.literals) if parts.always or _cancels(node) else _mixed(node, operands)

    def _column(self, scope: Scope, table: str, name: str) -> Typed:
        sources = [
            source for alias, (_, source) in scope.selected_sources.items() if table.lower() in ("", alias.lower())
        ]
        derived = [source for source in sources if isinstance(source, Scope)]
        if having := [source for source in derived if name in _names(source)]:
            return self.output(having[0], name)
        if any(map(_is_table, sources)):
            return READ
        if starred := [source for source in derived if "*" in _names(source)]:
            return _either(self.output(source, name) for source in starred)
        return Typed(always=not _reads_tables(scope.parent if scope.is_subquery and scope.parent else scope))


def _names(scope: Scope) -> list[str]:
    query = scope.expression.unnest()
    own = [select.output_name for select in query.selects] if isinstance(query, exp.Query) else []
    return [name.casefold() for name in scope.outer_columns or own]


def _either(branches: Iterable[Typed]) -> Typed:
    found = list(branches)
    return Typed(
        all(each.always for each in found),
        frozenset(text for each in found for text in each.literals),
        frozenset(text for each in found for text in each.offsets),
        frozenset(text for each in found for text in each.factors),
    )


def _mixed(node: exp.Expr, operands: Sequence[Typed]) -> Typed:
    """Finds the constants in a value that is partly read.

    Those that test or bucket rows, or shift a date, do not count.
    """
    name = node.name if isinstance(node, exp.Anonymous) else node.key
    if isinstance(node, exp.Predicate | exp.Mod) or _ON_A_CALENDAR.search(name):
        return READ
    parts = _either(operands)
    typed = _either(each for each in operands if each.always).literals
    adds = isinstance(node, exp.Add | exp.Sub) and not any(isinstance(n, exp.Interval) for n in node.iter_expressions())
    scales = isinstance(node, exp.Mul | exp.Div | exp.IntDiv | exp.SafeDivide)
    return replace(
        READ,
        offsets=parts.offsets | typed if adds else parts.offsets,
        factors=parts.factors | typed if scales else parts.factors,
    )


def _choices(node: exp.Expr) -> list[exp.Expr]:
    """The expressions of which this one returns one, more or less as it is."""
    if isinstance(node, exp.Case):
        found = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
    elif isinstance(node, exp.If):
        found = [node.args["true"], node.args.get("false")]
    elif isinstance(node, exp.Coalesce | exp.Greatest | exp.Least):
        found = [node.this, *node.expressions]
    elif isinstance(node, exp.Paren | exp.Cast | exp.Neg | exp.Round | exp.Max | exp.Min | exp.AnyValue):
        found = [node.this]
    else:
        found = []
    return [choice for choice in found if choice is not None]


def _cancels(node: exp.Expr) -> bool:
    if isinstance(node, exp.Mul):
        return any(side.is_number and side.to_py() == 0 for side in (node.left.unnest(), node.right.unnest()))
    return isinstance(node, exp.Sub | exp.Div) and node.left.unnest() == node.right.unnest()


def _is_table(source: object) -> bool:
    return isinstance(source, exp.Table) and isinstance(source.this, exp.Identifier) and source.name.lower() != "dual"


def _reads_tables(scope: Scope) -> bool:
    waiting, seen = [scope], {id(scope.expression)}
    while waiting:
        current = waiting.pop()
        sources = [source for _, source in current.selected_sources.values()]
        for source in *sources, *current.set_operation_scopes, *current.subquery_scopes:
            if _is_table(source):
                return True
            if isinstance(source, Scope) and id(source.expression) not in seen:
                seen.add(id(source.expression))
                waiting.append(source)
    return False
