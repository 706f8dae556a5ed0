"""The casts that an engine makes unasked, written out, because DuckDB makes few."""

from sqlglot import exp

from counterfoil.sql.binding.inference import alternatives
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.translation.nodes import MOMENTS, NUMBERS, kind_of, rewrap, typed
from counterfoil.sql.translation.semantics import SEMANTICS

COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Between, exp.In)
ON_NUMBERS = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg, exp.Sum, exp.Avg, exp.Abs, exp.Round)
ON_TEXT = (exp.Substring, exp.Left, exp.Right, exp.Length, exp.Like, exp.ILike, exp.Pad, exp.Replace, exp.RegexpReplace)
ON_MOMENTS = (
    *(exp.DateAdd, exp.DateSub, exp.AddMonths, exp.DateTrunc, exp.TimestampTrunc, exp.LastDay),
    *(exp.DateDiff, exp.TimestampDiff, exp.Hour, exp.Minute, exp.Second),
)
AS_NUMBER = {
    "strictly": "CAST($1 AS DOUBLE)",
    "to_null": "TRY_CAST($1 AS DOUBLE)",
    "by_prefix": r"CAST(REGEXP_REPLACE(REGEXP_EXTRACT($1, '^\s*([-+]?\d*\.?\d+)', 1), '^$', '0') AS DOUBLE)",
}


def coerce(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    if SEMANTICS[dialect].coerces == "never":
        return node
    if isinstance(node, COMPARISONS) and not (node.arg_key == "expressions" and _assigns(node.parent)):
        _compare(node, dialect)
    elif isinstance(node, ON_NUMBERS):
        _calculate(node, dialect)
    elif isinstance(node, ON_TEXT) and kind_of(node.this) in (*NUMBERS, *MOMENTS):
        rewrap(node.this, "CAST($1 AS VARCHAR)", "text")
    elif isinstance(node, ON_MOMENTS):
        is_difference = isinstance(node, exp.DateDiff | exp.TimestampDiff)
        for operand in (node.this, node.expression) if is_difference else (node.this,):
            if kind_of(operand) == "text":
                as_moment(operand, dialect)
    elif isinstance(node, exp.Coalesce | exp.Case | exp.If) and not isinstance(node.parent, exp.Case):
        _choose(node, dialect)
    return node


def as_moment(text: exp.Expr, dialect: Dialect) -> None:
    is_day = text.is_string and len(text.name) <= len("2024-03-15")
    cast = "CAST" if SEMANTICS[dialect].coerces == "strictly" else "TRY_CAST"
    moment = f"{cast}($1 AS TIMESTAMP)"
    if dialect in ("mysql", "doris", "starrocks", "tsql"):
        moment = f"COALESCE(TRY_STRPTIME($1, '%Y%m%d'), {moment})"
    rewrap(text, f"CAST({moment} AS DATE)" if is_day else moment, "date" if is_day else "timestamp")


def as_number(text: exp.Expr, dialect: Dialect) -> None:
    rewrap(text, AS_NUMBER[SEMANTICS[dialect].coerces], "float")


def _assigns(parent: exp.Expr | None) -> bool:
    return isinstance(parent, exp.Update | exp.OnConflict | exp.Partition)


def _compare(node: exp.Expr, dialect: Dialect) -> None:
    operands = list(node.iter_expressions())
    kinds = {kind_of(operand) for operand in operands}
    for operand in operands:
        if operand.is_int and kinds & set(MOMENTS) and dialect == "mysql":
            operand = operand.replace(typed(exp.Literal.string(operand.name), "text"))
        if kind_of(operand) != "text" or operand.arg_key == "query":
            continue
        if kinds & set(MOMENTS):
            as_moment(operand, dialect)
        elif kinds & set(NUMBERS) and not (operand.is_string and operand.name.isdigit()):
            as_number(operand, dialect)


def _calculate(node: exp.Expr, dialect: Dialect) -> None:
    operands = [node.this, *([node.expression] if isinstance(node, exp.Binary) else [])]
    if isinstance(node.this, exp.Distinct):
        operands = list(node.this.expressions)
    if dialect == "tsql" and isinstance(node, exp.Add) and all(kind_of(operand) == "text" for operand in operands):
        return
    shifts = any(isinstance(operand, exp.Interval) for operand in operands)
    for operand in operands:
        if kind_of(operand) == "text":
            (as_moment if shifts else as_number)(operand, dialect)
        elif kind_of(operand) == "boolean":
            rewrap(operand, "CAST($1 AS INTEGER)", "integer")
        elif kind_of(operand) == "date" and dialect == "mysql" and not shifts:
            rewrap(operand, "CAST(STRFTIME($1, '%Y%m%d') AS BIGINT)", "integer")


def _choose(node: exp.Expr, dialect: Dialect) -> None:
    branches = alternatives(node)
    if dialect in ("hive", "spark", "mysql") and any(kind_of(branch) == "text" for branch in branches):
        for branch in branches:
            if kind_of(branch) in (*NUMBERS, *MOMENTS):
                rewrap(branch, "CAST($1 AS VARCHAR)", "text")
        node.meta["kind"] = "text"
