"""Follow an output through subqueries and CTEs, down to aggregates over stored columns."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from operator import add, mul, sub, truediv

from sqlglot import exp

from counterfoil.sql.binding.aggregates import bare_call, is_aggregate
from counterfoil.sql.binding.model import Bound, Reference, Relation, Scope
from counterfoil.sql.logic.syntax import bare, conjuncts, filters, relations_used, sides
from counterfoil.sql.metrics.algebra import Condition, Operand, Polynomial, StoredAggregate, Unfollowed
from counterfoil.sql.metrics.conditions import read_condition
from counterfoil.sql.metrics.counting import counted_rows, counted_values

MOST_STEPS = 20_000
MOST_CHARACTERS = 10_000
_ARITHMETIC: dict[type, Callable[[Polynomial, Polynomial], Polynomial]] = {
    exp.Add: add,
    exp.Sub: sub,
    exp.Mul: mul,
    exp.Div: truediv,
    exp.SafeDivide: truediv,
}
_ONE = Polynomial.of()


class OutputTracer:
    def __init__(self, bound: Bound) -> None:
        self._bound = bound
        self._steps = 0
        self._operands: dict[int, tuple[exp.Expr, Operand]] = {}
        """By the identity of a node, which is kept alive. Each column meets the same filters and group keys."""

    def trace(self, scope: Scope, position: int) -> Polynomial:
        self._steps = 0
        return self._output(scope, position)

    def _output(self, scope: Scope, position: int) -> Polynomial:
        if position >= len(scope.outputs):
            raise Unfollowed
        if scope.branches:
            # Facts are often stacked, each with NULL or 0 in the columns of the others.
            values = {value for branch in scope.branches if (value := self._output(branch, position)).terms}
            if len(values) != 1 or scope.node.args.get("by_name") or not (value := values.pop()).measures:
                raise Unfollowed
            return value
        output = scope.outputs[position]
        if output.source:
            return self._column(output.source)
        if output.expression is None:
            raise Unfollowed
        return self._value(scope, output.expression)

    def _value(self, scope: Scope, node: exp.Expr) -> Polynomial:
        self._step()
        node = self._unwrapped(node)
        if isinstance(node, exp.Column) and (reference := self._bound.reference(node)):
            return (
                self._column(reference)
                if node.name.casefold() == reference.field.name.casefold()
                else self._opaque(node)
            )
        if isinstance(node, exp.Null) or (isinstance(node, exp.Literal) and node.is_number and len(node.name) < 40):
            return Polynomial.of(weight=_number(node))
        if isinstance(node, exp.Neg):
            return Polynomial() - self._value(scope, node.this)
        if operation := _ARITHMETIC.get(type(node)):
            return operation(self._value(scope, node.this), self._value(scope, node.expression))
        if is_aggregate(bare_call(node)):
            return self._aggregate(scope, node)
        if isinstance(node, exp.Subquery) and (inner := self._bound.scope_of(node)):
            return self._output(inner, 0)
        if chosen := _choice(node):
            value = self._value(scope, chosen[1])
            # Around an aggregate, this guards a division.
            return value if value.measures else value * self._tests(chosen[0])
        return self._tests(node) if isinstance(node, exp.Predicate) else self._opaque(node)

    def _unwrapped(self, node: exp.Expr) -> exp.Expr:
        while True:
            if isinstance(node, exp.Paren | exp.Alias | exp.Round) or (
                (isinstance(node, exp.Cast) and self._bound.type_of(node).is_numeric)
                or (isinstance(node, exp.Coalesce) and all(map(_is_nothing, node.expressions)))
                or (isinstance(node, exp.Nullif) and _is_nothing(node.expression))
            ):
                node = node.this
            else:
                return node

    def _column(self, reference: Reference) -> Polynomial:
        self._step()
        relation, field = reference.relation, reference.field
        if relation is None:
            return self._output(reference.scope, reference.scope.outputs.index(field))
        if relation.table:
            name = f"{relation.table.qualified_name}.{field.name}"
            return Polynomial.of(Operand(name, frozenset({name})))
        if relation.scope is None or relation.recursive or field not in relation.fields:
            raise Unfollowed
        value = self._output(relation.scope, relation.fields.index(field))
        return self._narrowed(value, reference.scope, {relation})

    def _opaque(self, node: exp.Expr) -> Polynomial:
        return Polynomial.of(self._operand(node))

    def _operand(self, node: exp.Expr) -> Operand:
        if id(node) not in self._operands:
            self._operands[id(node)] = node, self._over_stored_columns(node)
        return self._operands[id(node)][1]

    def _over_stored_columns(self, node: exp.Expr) -> Operand:
        holder = exp.Paren(this=node.copy())
        columns: set[str] = set()
        for original, copy in list(zip(node.walk(), holder.this.walk(), strict=True)):
            if isinstance(original, exp.Window) or (
                is_aggregate(original) and original.parent_select is node.parent_select
            ):
                raise Unfollowed
            if isinstance(original, exp.Column):
                if not (reference := self._bound.reference(original)) or (value := self._column(reference)).measures:
                    raise Unfollowed
                columns |= value.columns
                member = "" if original.name.casefold() == reference.field.name.casefold() else f".{original.name}"
                copy.replace(exp.Var(this=value.written(bracketed=True) + member))
        if len(text := holder.this.sql(self._bound.script.dialect, comments=False)) > MOST_CHARACTERS:
            raise Unfollowed
        return Operand(text, frozenset(columns))

    def _tests(self, condition: exp.Expr) -> Polynomial:
        return Polynomial.of(*(read_condition(self._bound, part, self._operand) for part in conjuncts(condition)))

    def _aggregate(self, scope: Scope, whole: exp.Expr) -> Polynomial:
        call = bare_call(whole)
        argument = call.this if isinstance(call.this, exp.Expr) else exp.Star()
        if distinct := isinstance(argument, exp.Distinct):
            argument = argument.expressions[0] if len(argument.expressions) == 1 else exp.Star()
        extras = [part for part in call.iter_expressions() if part is not call.this]
        if (
            extras
            or not isinstance(call, exp.AggFunc)
            or whole.find(exp.WithinGroup)
            or (distinct and argument.is_star)
        ):
            raise Unfollowed
        value = _ONE if argument.is_star else self._value(scope, argument)
        if value.measures:
            return _aggregated_again(scope, call, value, distinct)
        tests = self._tests(whole.expression) if isinstance(whole, exp.Filter) else _ONE
        if isinstance(call, exp.Sum | exp.CountIf) and not distinct:
            result = self._sum(scope, value * tests)
        else:
            # An ELSE 0 is counted, and averaged, like any other value.
            if (chosen := _choice(bare(argument))) and not chosen[2]:
                argument, tests = chosen[1], tests * self._tests(chosen[0])
                value = self._value(scope, argument)
            result = self._other(scope, call, bare(argument), value, distinct, frozenset(_conditions(tests)))
        return self._narrowed(result, scope, relations_used(self._bound, scope, whole))

    def _sum(self, scope: Scope, value: Polynomial) -> Polynomial:
        total = Polynomial()
        for factors, weight in value.terms:
            tests = frozenset(factor for factor in factors if isinstance(factor, Condition))
            product = Polynomial.of(*(factor for factor in factors if factor not in tests))
            what = ("COUNT", counted_rows(self._bound, scope)) if product == _ONE else ("SUM", product.written())
            total += Polynomial.of(_measure(*what, product, tests), weight=weight)
        return total

    def _other(
        self,
        scope: Scope,
        call: exp.Func,
        argument: exp.Expr,
        value: Polynomial,
        distinct: bool,
        tests: frozenset[Condition],
    ) -> Polynomial:
        if not (isinstance(call, exp.Count) or (isinstance(call, exp.Avg) and not distinct)):
            return Polynomial.of(
                _measure(call.sql_name(), ("DISTINCT " if distinct else "") + value.written(), value, tests)
            )
        reference = self._bound.reference(argument)
        counted = counted_values(self._bound, scope, reference, distinct) if reference else None
        if distinct and not counted:
            counted = f"DISTINCT {value.written()}", frozenset()
        what, also = counted or (counted_rows(self._bound, scope), frozenset())
        count = Polynomial.of(replace(_measure("COUNT", what, value, tests), also=also))
        return count if isinstance(call, exp.Count) else self._sum(scope, value * Polynomial.of(*tests)) / count

    def _narrowed(self, value: Polynomial, scope: Scope, measured: set[Relation]) -> Polynomial:
        """Adds the conditions that a query puts on the rows which it measures."""
        if not value.measures:
            return value
        found, grouped = list(self._row_tests(scope, measured)), self._group_columns(scope)
        slices = {test for test, beside in found if beside or test.about_time or test.columns <= grouped}
        rest = {test for test, _ in found} - slices
        return value.with_measures(lambda it: replace(it, filters=it.filters | rest, slices=it.slices | slices))

    def _row_tests(
        self, scope: Scope, measured: set[Relation], beside: bool = False
    ) -> Iterator[tuple[Condition, bool]]:
        """Each with whether it stands `beside` the rows: in a subquery that they are only matched with."""
        self._step()
        binding = [each for each in scope.relations if each.join != "left" or each in measured]
        for part in (*filters(scope), *(part for relation in binding for part in conjuncts(relation.condition))):
            if not self._is_join(scope, part):
                with suppress(Unfollowed):
                    yield read_condition(self._bound, part, self._operand), beside
            for query in part.find_all(exp.Select):
                if inner := self._bound.scope_of(query):
                    yield from self._row_tests(inner, set(), True)
        for relation in binding:
            if (inner := relation.scope) and not (inner.is_grouped and relation in measured):
                yield from self._row_tests(inner, set(inner.relations), beside or inner.is_grouped)

    def _is_join(self, scope: Scope, node: exp.Expr) -> bool:
        if not isinstance(node, exp.EQ | exp.NullSafeEQ):
            return False
        left, right = (relations_used(self._bound, scope, side) for side in sides(node)[0])
        return bool(left and right and left != right)

    def _group_columns(self, scope: Scope) -> frozenset[str]:
        columns: frozenset[str] = frozenset()
        for key in scope.group_by:
            with suppress(Unfollowed):
                columns |= (self._column(key) if isinstance(key, Reference) else self._operand(key)).columns
        return columns

    def _step(self) -> None:
        """CTEs that each use the one before twice would take exponential time."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise Unfollowed


def _measure(function: str, argument: str, value: Polynomial, tests: frozenset[Condition]) -> StoredAggregate:
    defining = frozenset(test for test in tests if not test.about_time)
    return StoredAggregate(function, argument, defining, tests - defining, defining, value.columns)


def _conditions(value: Polynomial) -> Iterator[Condition]:
    return (factor for factor in value.factors() if isinstance(factor, Condition))


def _aggregated_again(scope: Scope, call: exp.Func, value: Polynomial, distinct: bool) -> Polynomial:
    """A sum of sums is that sum, and MAX over stacked facts picks the one value of each group."""
    is_linear = all(len(factors) == 1 and isinstance(factors[0], StoredAggregate) for factors, _ in value.terms)
    functions = {"" if "DISTINCT" in measure.argument else measure.function for measure in value.measures}
    keeps = {"SUM": {"SUM", "COUNT"}, "MAX": {"MAX"}, "MIN": {"MIN"}}.get(call.sql_name(), set())
    is_stacked = all(relation.scope and relation.scope.branches for relation in scope.relations)
    if keeps and not distinct and (is_stacked or (is_linear and functions <= keeps)):
        return value
    raise Unfollowed


def _choice(node: exp.Expr) -> tuple[exp.Expr, exp.Expr, bool] | None:
    """Splits a CASE or IF into its test, its value, and whether the other rows give 0 and not NULL."""
    if isinstance(node, exp.Case) and len(node.args["ifs"]) == 1:
        branch, rest = node.args["ifs"][0], node.args.get("default")
    elif isinstance(node, exp.If):
        branch, rest = node, node.args.get("false")
    else:
        return None
    if branch is not node and node.this:
        raise Unfollowed
    if rest is None or _is_nothing(rest):
        return branch.this, branch.args["true"], isinstance(rest, exp.Literal)
    if _is_nothing(branch.args["true"]):
        raise Unfollowed
    return None


def _is_nothing(node: exp.Expr) -> bool:
    return isinstance(node, exp.Null) or (isinstance(node, exp.Literal) and node.name in ("0", "0.0", "0.00"))


def _number(node: exp.Expr) -> Fraction:
    if len(node.name.lower().partition("e")[2]) > 3:
        raise Unfollowed
    try:
        return Fraction(0 if isinstance(node, exp.Null) else node.name)
    except ValueError:
        raise Unfollowed from None
