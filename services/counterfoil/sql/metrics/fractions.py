"""A division in a metric keeps its fraction in every dialect, and is NULL where its divisor is zero."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.logic.syntax import bare

_FACTORS = {"postgres": "1.0", "sqlite": "1.0", "mysql": "1e0", "redshift": "1e0", "trino": "1e0", "tsql": "1e0"}
"""A factor that keeps a quotient's digits. These engines drop them all from whole numbers, or keep only a few."""
_WHOLE_AVERAGES = "redshift", "tsql"
_PASSING = exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Filter, exp.Paren, exp.Neg, exp.Round, exp.Abs, exp.Nullif
"""The size of their first argument is what they work on."""


def with_true_division(formula: exp.Expr, dialect: Dialect) -> exp.Expr:
    """Keeps the fractions in the arithmetic between aggregates."""
    for division in list(formula.find_all(exp.Div)):
        _keep_fraction(division, dialect)
    return formula


def with_true_values(aggregate: exp.Expr, dialect: Dialect) -> exp.Expr:
    """Keeps the fractions in an aggregated value.

    In a test, FLOOR, CAST or count, `day_id / 100` is meant to be whole.
    """
    for part in list(_value_parts(aggregate)):
        if isinstance(part, exp.Div):
            _keep_fraction(part, dialect)
        elif isinstance(part, exp.Avg) and dialect in _WHOLE_AVERAGES:
            value = part.this.expressions[0] if isinstance(part.this, exp.Distinct) else part.this
            value.replace(_scaled(exp.paren(value), dialect))
    return aggregate


def _value_parts(node: exp.Expr | None) -> Iterator[exp.Expr]:
    """Innermost first."""
    if node is None:
        return
    if isinstance(node, exp.Case):
        inner = [*node.args["ifs"], node.args.get("default")]
    elif isinstance(node, exp.If):
        inner = [node.args["true"], node.args.get("false")]
    elif isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.Coalesce):
        inner = list(node.iter_expressions())
    else:
        inner = [node.this] if isinstance(node, _PASSING) else []
    for each in inner:
        yield from _value_parts(each)
    yield node


def _keep_fraction(division: exp.Div, dialect: Dialect) -> None:
    divisor = division.expression
    if not (divisor.is_number or isinstance(bare(divisor), exp.Nullif)):
        division.set("expression", exp.Nullif(this=bare(divisor), expression=exp.Literal.number(0)))
    if dialect in _FACTORS and not (dialect == "mysql" and divisor.is_number):
        division.set("this", _scaled(division.this, dialect))


def _scaled(value: exp.Expr, dialect: Dialect) -> exp.Expr:
    return exp.Mul(this=exp.Literal(this=_FACTORS[dialect], is_string=False), expression=value)
