"""One whole number divided by another, in a dialect that drops the fraction."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.binding.traits import TRAITS
from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.syntax import bare, nodes_of, sides, whole_number
from counterfoil.sql.logic.wording import finding, quoted, written


def integer_division(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    if not TRAITS[bound.script.dialect].integer_division:
        return
    for scope in derivation.blocks:
        for node in nodes_of(scope, exp.Div):
            is_whole = bound.type_of(node.this).kind == bound.type_of(node.expression).kind == "integer"
            if is_whole and not _is_meant(bound, node):
                message = f"{quoted(bound, node)} divides whole numbers, so the fraction is dropped"
                suggestion = f"1.0 * {written(bound, node)}"
                yield finding(bound, "integer_division", _severity(node), node, message, suggestion)


def _user(node: exp.Expr) -> exp.Expr | None:
    user = node.parent
    while isinstance(user, exp.Paren):
        user = user.parent
    return user


def _is_meant(bound: Bound, node: exp.Div) -> bool:
    """It is floored anyway, comes out exact, or makes buckets, as `year / 10 * 10` does."""
    user, divisor = _user(node), whole_number(node.expression)
    if isinstance(user, (exp.Floor, exp.Mod)) or (isinstance(user, exp.Cast) and bound.type_of(user).kind == "integer"):
        return True
    if isinstance(user, exp.Mul) and bare(node.expression) in sides(user)[0]:
        return True
    dividend = 0 if divisor == 1 else whole_number(node.this)
    return bool(divisor and dividend is not None and dividend % divisor == 0)


def _severity(node: exp.Div) -> Severity:
    """Dividing by a constant often converts units on purpose, unless what follows expects a fraction."""
    expects_fraction = isinstance(_user(node), (exp.Round, exp.Ceil, exp.Cast, exp.Mul)) or node.this.is_number
    return "note" if node.expression.is_number and not expects_fraction else "risk"
