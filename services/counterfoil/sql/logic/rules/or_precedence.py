"""AND and OR mixed without brackets, so that a condition that was meant for every option binds to one."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.loads import constant_day
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.syntax import nodes_of, ordering, references
from counterfoil.sql.logic.wording import all_of, finding, quoted


def or_precedence(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    for scope in derivation.blocks:
        for node in nodes_of(scope, exp.Or):
            if not isinstance(node.parent, (exp.Where, exp.Join, exp.If)):
                continue
            options = [_unbracketed(option, exp.And) for option in _unbracketed(node, exp.Or)]
            before, after = options[0][:-1], options[-1][1:]
            meant = [options[0][-1], *(option[0] for option in options[1:])]
            if len(options) > 2 and any(len(option) > 1 for option in options[1:-1]):
                continue
            if (before or after) and _is_a_slip(bound, before, meant, after):
                repaired = exp.and_(*before, exp.paren(exp.or_(*meant, wrap=False)), *after, wrap=False)
                common, escaping = (before, meant[-1]) if before else (after, meant[0])
                message = (
                    f"AND binds before OR, so a row with {quoted(bound, escaping)} "
                    f"passes without {all_of(bound, common[:3], quoted)}"
                )
                suggestion = "put brackets around the OR or, if this is meant, around the AND"
                found = finding(bound, "or_precedence", "risk", node, message, suggestion)
                yield Repair(
                    found,
                    node,
                    repaired,
                    "with brackets around the OR",
                    row_hint=exp.and_(escaping, exp.not_(common[0])),
                )


def _unbracketed(node: exp.Expr, connector: type[exp.Connector]) -> list[exp.Expr]:
    found = []
    while isinstance(node, connector):
        found.append(node.expression)
        node = node.this
    return [node, *reversed(found)]


def _is_a_slip(bound: Bound, before: list[exp.Expr], meant: list[exp.Expr], after: list[exp.Expr]) -> bool:
    """The tests on each side of the OR are about one column, or only one side is held to the load's day."""
    first, last = _columns(bound, [*before, meant[0]]), _columns(bound, [meant[-1], *after])
    if first == last or _is_tie_break(meant) or _are_opposites(meant):
        return False
    if len({frozenset(_columns(bound, [test])) for test in meant}) == 1:
        return not (before and after and _columns(bound, before) & _columns(bound, after))
    return _has_day(bound, before) and not _has_day(bound, [*meant[1:], *after]) and not _has_day(bound, meant[:1])


def _columns(bound: Bound, tests: list[exp.Expr]) -> set[Reference]:
    return {reference for test in tests for reference in references(bound, test)}


def _is_tie_break(meant: list[exp.Expr]) -> bool:
    """Whether the OR breaks a tie, as in `a > x OR a = x AND b > y`."""
    operands = {frozenset((test.this, test.expression)) for test in meant if isinstance(test, exp.Binary)}
    return len(operands) == 1 and any(map(ordering, meant)) and any(isinstance(test, exp.EQ) for test in meant)


def _are_opposites(meant: list[exp.Expr]) -> bool:
    """Whether brackets would make the OR say nothing, as in `kind <> 'x' OR kind = 'x' AND amount > 0`."""
    tests = [test.this if isinstance(test, exp.Not) else test for test in meant]
    operands = {(test.this, test.expression) for test in tests if isinstance(test, exp.Binary)}
    negations = [isinstance(test, exp.Not | exp.NEQ) or bool(test.args.get("negate")) for test in meant]
    return len(operands) == 1 and sorted(negations) == [False, True]


def _has_day(bound: Bound, tests: list[exp.Expr]) -> bool:
    return any(constant_day(bound, side) for test in tests for side in test.iter_expressions())
