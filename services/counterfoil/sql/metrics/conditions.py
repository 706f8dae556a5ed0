"""A condition in one spelling, and whether some conditions make another hold."""

import re
from collections.abc import Callable, Collection

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.logic.syntax import bare, conjuncts, not_null_tested, null_tested, ordering, sides
from counterfoil.sql.metrics.algebra import Condition, Operand

_DAY = re.compile(r"(19|20)\d\d(-\d\d(-\d\d.*)?|[01]\d[0-3]\d)")
_Membership = tuple[exp.Expr, frozenset[str], bool]


def read_condition(bound: Bound, node: exp.Expr, operand: Callable[[exp.Expr], Operand]) -> Condition:
    """`operand` writes an expression over stored columns."""
    whole, about_time = operand(node), _is_about_time(bound, node)
    if found := _membership(node):
        subject, values, negated = operand(found[0]).text, found[1], found[2]
        listed = ", ".join(sorted(values))
        test = (
            f"{'<>' if negated else '='} {listed}" if len(values) == 1 else f"{'NOT ' if negated else ''}IN ({listed})"
        )
        return Condition(f"{subject} {test}", whole.columns, subject, values, negated, about_time)
    if compared := ordering(node):
        text = f"{operand(compared[1]).text} {'>' if compared[2] else '>='} {operand(compared[0]).text}"
    elif tested := not_null_tested(node):
        text = f"{operand(tested).text} IS NOT NULL"
    else:
        text = f"({whole.text})" if isinstance(node, exp.Or) else whole.text
    return Condition(text, whole.columns, about_time=about_time)


def may_follow(wanted: Condition, given: Collection[Condition]) -> bool:
    """False only when it plainly does not: nothing tests its columns, or the tests let other values through."""
    related = [each for each in given if each.columns & wanted.columns]
    if not wanted.subject or any(each.subject != wanted.subject for each in related):
        return bool(related) or not wanted.columns
    excluded = frozenset(value for each in related if each.negated for value in each.values)
    allowed = [each.values - excluded for each in related if not each.negated]
    if wanted.negated:
        return wanted.values <= excluded or any(not values & wanted.values for values in allowed)
    return any(values <= wanted.values for values in allowed)


def _membership(node: exp.Expr) -> _Membership | None:
    node = bare(node)
    if isinstance(node, exp.Column):
        return node, frozenset("1"), False
    if isinstance(node, exp.Not) and (inner := _membership(node.this)):
        return _flag(inner[0], inner[1], not inner[2])
    if isinstance(node, exp.In) and node.expressions and all(map(_constant, node.expressions)):
        return _flag(bare(node.this), frozenset(map(_constant, node.expressions)), bool(node.args.get("negate")))
    if isinstance(node, exp.EQ | exp.NEQ | exp.Is):
        negated = isinstance(node, exp.NEQ) or bool(node.args.get("negate"))
        pairs = ((subject, _constant(value)) for subject, value in sides(node))
        return next((_flag(subject, frozenset({value}), negated) for subject, value in pairs if value), None)
    if isinstance(node, exp.Or):
        options = [_membership(option) for option in conjuncts(node, exp.Or)]
        if (first := options[0]) and all(each and each[0] == first[0] and not each[2] for each in options):
            return first[0], frozenset(value for each in options if each for value in each[1]), False
    return None


def _flag(subject: exp.Expr, values: frozenset[str], negated: bool) -> _Membership:
    """`NOT deleted`, `deleted = FALSE` and `deleted <> 1` are one test."""
    if negated and values in ({"0"}, {"1"}):
        return subject, frozenset("01") - values, False
    return subject, values, negated


def _constant(node: exp.Expr) -> str:
    if isinstance(node, exp.Boolean):
        return str(int(node.this))
    return node.sql(comments=False) if isinstance(node, exp.Literal) else ""


def _is_about_time(bound: Bound, node: exp.Expr) -> bool:
    """It chooses a period. Comparing two times of a row, or asking whether it has one, says what is measured."""
    columns = list(node.find_all(exp.Column))
    if null_tested(node) or not_null_tested(node) or not columns:
        return False
    has_day = any(_DAY.fullmatch(literal.name) for literal in node.find_all(exp.Literal))
    are_times = all(_holds_time(bound, column) for column in columns)
    is_one = len({bound.reference(column) for column in columns}) == 1
    return (is_one and (are_times or has_day)) or (are_times and node.find(exp.Select) is not None)


def _holds_time(bound: Bound, column: exp.Column) -> bool:
    """Some tables keep a date as a column for each of its parts."""
    is_part = column.name.casefold() in ("year", "quarter", "month", "week", "day")
    return is_part or bound.type_of(column).kind in ("date", "timestamp")
