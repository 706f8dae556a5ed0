"""What a condition says about the rows that pass it."""

from collections.abc import Hashable
from functools import reduce
from operator import and_

from sqlglot import exp

from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import Facts, not_null, together
from counterfoil.sql.logic.keys.history import assume_current, assume_valid_then
from counterfoil.sql.logic.keys.latest import assume_none_later, assume_same_row
from counterfoil.sql.logic.syntax import (
    bare,
    conjuncts,
    not_null_tested,
    null_tested,
    ordering,
    sides,
    strict_columns,
    whole_number,
)

_POSITIONS = (exp.RowNumber, exp.Rank, exp.DenseRank)


def assume(block: Block, conditions: list[exp.Expr], when: Facts) -> None:
    """Record what follows for two rows that both pass all the conditions, which `when` stands for."""
    if not conditions:
        return
    required = 0
    for condition in conditions:
        required |= _required(block, condition)
        _assume(block, condition, when)
        assume_current(block, condition, when)
    block.dependencies.add(when, not_null(required))
    assume_valid_then(block, conditions, when)
    assume_none_later(block, conditions, when)


def _required(block: Block, condition: exp.Expr) -> Facts:
    """The attributes that are not NULL where the condition is true."""
    if isinstance(condition, exp.Or):
        return reduce(and_, (_required(block, option) for option in conjuncts(condition, exp.Or)))
    if isinstance(condition, exp.And):
        return together(_required(block, part) for part in conjuncts(condition))
    return block.attributes(strict_columns(not_null_tested(condition) or condition))


def _assume(block: Block, condition: exp.Expr, when: Facts) -> None:
    if isinstance(condition, (exp.EQ, exp.NullSafeEQ)):
        _equal(block, bare(condition.this), bare(condition.expression), when)
    elif isinstance(condition, exp.In):
        _member(block, condition, when)
    elif isinstance(condition, exp.Or):
        _either(block, conjuncts(condition, exp.Or), when)
    elif tested := null_tested(condition):
        attribute = block.value(tested).attribute
        block.dependencies.add(when, attribute)
        for side in block.sides:
            if side.required & attribute:
                block.dependencies.add(when, side.attributes | side.matched)
    elif isinstance(condition, exp.Is) and not condition.args.get("negate"):
        _equal(block, bare(condition.this), bare(condition.expression), when)
    elif isinstance(condition, exp.Between):
        _at_most(block, bare(condition.this), whole_number(condition.args["high"]), when)
        if condition.args["low"] == condition.args["high"]:
            _equal(block, bare(condition.this), condition.args["low"], when)
    elif compared := ordering(condition):
        smaller, larger, is_strict = compared
        if (limit := whole_number(larger)) is not None:
            _at_most(block, smaller, limit - is_strict, when)
    elif isinstance(flag := condition.this if isinstance(condition, exp.Not) else condition, exp.Column):
        block.dependencies.add(when, block.value(flag).attribute)


def _equal(block: Block, left: exp.Expr, right: exp.Expr, when: Facts) -> None:
    if isinstance(left, exp.Tuple) and isinstance(right, exp.Tuple):
        for one, other in zip(left.expressions, right.expressions, strict=False):
            _equal(block, one, other, when)
            block.dependencies.add(when, not_null(block.attributes((one, other))))
    elif isinstance(right, exp.Any):
        if query := right.find(exp.Query):
            _among(block, left, query, when)
    elif isinstance(left, exp.Tuple) and isinstance(right, exp.Query):
        _among(block, left, right, when)
    else:
        for one, other in (left, right), (right, left):
            _at_most(block, one, whole_number(other), when)
            if (found := block.bound.reference(other)) and found.relation and found.relation.scope:
                assume_same_row(block, one, found.relation.scope, found.field, when)
        block.dependencies.equate(_operand(block, left), _operand(block, right), when)


def _operand(block: Block, node: exp.Expr) -> Facts:
    """No facts for a literal, on which all rows agree."""
    return 0 if isinstance(node, exp.Literal) else block.value(block.undisguised(node)).attribute


def _at_most(block: Block, node: exp.Expr, limit: int | None, when: Facts) -> None:
    if limit is None or not isinstance(node, (exp.Column, exp.Window)):
        return
    value = block.value(node)
    if isinstance(value.node, exp.Window) and isinstance(value.node.this, _POSITIONS):
        block.picks.append(value.node)
        if limit <= 1:
            block.dependencies.add(when, value.attribute)


def _member(block: Block, condition: exp.In, when: Facts) -> None:
    if query := condition.args.get("query"):
        _among(block, bare(condition.this), query, when)
    elif len(condition.expressions) == 1:
        _equal(block, bare(condition.this), bare(condition.expressions[0]), when)


def _among(block: Block, left: exp.Expr, query: exp.Expr, when: Facts) -> None:
    """A row that passes has a witness in the subquery, and shares what is known of it."""
    scope = block.bound.scope_of(query)
    if scope not in block.shapes:
        return
    witness = block.place(block.shapes[scope]).values()
    members = left.expressions if isinstance(left, exp.Tuple) else [left]
    for member, value, output in zip(members, witness, scope.outputs, strict=False):
        own = block.value(member)
        block.dependencies.equate(own.attribute, value.attribute, when)
        block.dependencies.add(when, not_null(own.attribute | value.attribute))
        assume_same_row(block, member, scope, output, when)


def _meaning(block: Block, test: exp.Expr) -> Hashable:
    """The same for `a = b` and `b = a`."""
    return block.attributes(sides(test)[0]) if isinstance(test, exp.EQ) else id(test)


def _either(block: Block, options: list[exp.Expr], when: Facts) -> None:
    """What every option says, and two idioms: `a = b OR (a IS NULL AND b IS NULL)`, `rn = 1 OR rn IS NULL`."""
    tests = [{_meaning(block, part): part for part in conjuncts(option)} for option in options]
    for meaning, part in tests[0].items():
        if all(meaning in others for others in tests[1:]):
            _assume(block, part, when)
    if len(options) != 2:
        return
    for test, fallback in (options, options[::-1]):
        nulls = [null_tested(part) for part in conjuncts(fallback)]
        if not all(nulls):
            continue
        absent = block.attributes(filter(None, nulls))
        if isinstance(test, exp.EQ) and absent == block.attributes(sides(test)[0]):
            _equal(block, *sides(test)[0], when)
        for side in block.sides:
            if side.required & absent:
                before = len(block.dependencies.rules)
                assume(block, conjuncts(test), when | not_null(side.matched))
                for given, follows in block.dependencies.rules[before:]:
                    block.dependencies.add(given & ~not_null(side.matched) | side.matched, follows & side.attributes)
