"""The type of an expression, from the types of its operands."""

from collections.abc import Callable
from functools import cache

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder
from counterfoil.sql.binding.columns import member_type
from counterfoil.sql.binding.types import (
    BOOLEAN,
    DATE,
    DECIMAL,
    FLOAT,
    INTEGER,
    INTERVAL,
    NULL,
    QUOTED,
    TEXT,
    TIMESTAMP,
    UNKNOWN,
    Type,
    common_type,
    written_type,
)

Rule = Callable[[Binder, exp.Expr], Type]


def infer(binder: Binder, node: exp.Expr) -> Type:
    """The operands must have been typed already."""
    node_class: type = type(node)
    rule = _rule_for(node_class)
    return rule if isinstance(rule, Type) else rule(binder, node)


def alternatives(node: exp.Expr) -> list[exp.Expr]:
    """The expressions that a CASE, IF, COALESCE, GREATEST or LEAST chooses between."""
    if isinstance(node, exp.Case):
        found = [*(branch.args.get("true") for branch in node.args["ifs"]), node.args.get("default")]
    elif isinstance(node, exp.If):
        found = [node.args.get("true"), node.args.get("false")]
    else:
        found = [node.this, *node.expressions]
    return [each for each in found if isinstance(each, exp.Expr)]


def _operand(binder: Binder, node: exp.Expr, key: str = "this") -> Type:
    return binder.bound.types.get(id(node.args.get(key)), UNKNOWN)


def _literal(_: Binder, node: exp.Expr) -> Type:
    if node.args["is_string"]:
        return QUOTED
    return INTEGER if node.name.isdigit() else DECIMAL


def _same(binder: Binder, node: exp.Expr) -> Type:
    found = _operand(binder, node)
    return TEXT if found.literal else found


def _same_number(binder: Binder, node: exp.Expr) -> Type:
    found = _operand(binder, node)
    return found if found.is_numeric or found.kind == "interval" else UNKNOWN


def _distinct(binder: Binder, node: exp.Expr) -> Type:
    return binder.bound.type_of(node.expressions[0]) if len(node.expressions) == 1 else UNKNOWN


def _choice(binder: Binder, node: exp.Expr) -> Type:
    types = [binder.bound.type_of(each) for each in alternatives(node)]
    found = common_type(types)
    # Only PostgreSQL always reads a quoted constant as the other branches' type; elsewhere text may win.
    mixed = binder.dialect != "postgres" and found.kind != "text" and any(each.literal for each in types)
    return UNKNOWN if mixed else found


def _sum(binder: Binder, node: exp.Expr) -> Type:
    found = _same_number(binder, node)
    if found.kind == "integer" and binder.dialect == "mysql":
        return DECIMAL
    if found.kind == "integer" and binder.dialect == "postgres" and _is_bigint(binder, node.this):
        return DECIMAL
    return found


def _is_bigint(binder: Binder, node: exp.Expr) -> bool:
    reference = binder.bound.reference(node)
    origin = reference.field.origin if reference else None
    if origin and origin.column:
        return origin.column.type.lower() in ("bigint", "int8", "bigserial")
    computed = origin.expression if origin else node
    return isinstance(computed, exp.Count | exp.Sum) or (isinstance(computed, exp.Cast) and computed.is_type("bigint"))


def _average(binder: Binder, node: exp.Expr) -> Type:
    found = _same_number(binder, node)
    if found.kind != "integer" or binder.dialect in ("tsql", "redshift"):
        return found
    return DECIMAL if binder.dialect in ("postgres", "mysql", "snowflake", "oracle") else FLOAT


def _arithmetic(binder: Binder, node: exp.Expr) -> Type:
    left, right = _operand(binder, node), _operand(binder, node, "expression")
    if binder.dialect == "postgres" and (left.is_numeric or right.is_numeric):
        left, right = (right if left.literal else left), (left if right.literal else right)
    if left.is_numeric and right.is_numeric:
        found = common_type([left, right])
        if found.kind == "integer" and isinstance(node, exp.Div) and not binder.traits.integer_division:
            return DECIMAL if binder.dialect in ("mysql", "snowflake", "oracle") else FLOAT
        return found
    kinds = {left.kind, right.kind}
    if isinstance(node, exp.Mul | exp.Div):
        return INTERVAL if "interval" in kinds and (left.is_numeric or right.is_numeric) else UNKNOWN
    if kinds == {"interval"}:
        return INTERVAL
    if kinds == {"timestamp", "interval"}:
        return TIMESTAMP
    if binder.dialect not in ("postgres", "duckdb", "redshift"):
        return UNKNOWN
    if kinds in ({"date", "interval"}, {"date", "time"}):
        return TIMESTAMP
    if kinds == {"date", "integer"}:
        return DATE
    if isinstance(node, exp.Sub) and kinds <= {"date", "timestamp"}:
        return INTEGER if kinds == {"date"} else INTERVAL
    return UNKNOWN


def _concatenation(binder: Binder, node: exp.Expr) -> Type:
    sides = _operand(binder, node), _operand(binder, node, "expression")
    scalars = all(side.is_known and side.kind not in ("array", "json", "binary", "map") for side in sides)
    return TEXT if scalars else UNKNOWN


def _text(binder: Binder, node: exp.Expr) -> Type:
    """Infers the type for functions that also work on arrays, bytes or ranges."""
    return TEXT if _operand(binder, node).kind == "text" else UNKNOWN


def _extract(binder: Binder, _: exp.Expr) -> Type:
    return INTEGER if binder.dialect in ("mysql", "snowflake", "trino", "tsql") else UNKNOWN


def _array(binder: Binder, node: exp.Expr) -> Type:
    return Type("array", common_type([binder.bound.type_of(each) for each in node.expressions]))


def _collected(binder: Binder, node: exp.Expr) -> Type:
    return Type("array", _same(binder, node))


def _quantified(binder: Binder, node: exp.Expr) -> Type:
    """The type of each value that ANY or ALL ranges over."""
    found = _operand(binder, node)
    each = found.element if found.kind == "array" else found if binder.bound.scope_of(node.this) else None
    return each if each and each.kind != "array" else UNKNOWN


def _subscript(binder: Binder, node: exp.Expr) -> Type:
    holder = _operand(binder, node)
    if binder.dialect == "postgres" or any(isinstance(index, exp.Slice) for index in node.expressions):
        return UNKNOWN  # A PostgreSQL array's declared dimensions mean nothing.
    return holder.element or UNKNOWN


def _member(binder: Binder, node: exp.Expr) -> Type:
    if not isinstance(node.expression, exp.Identifier):
        return UNKNOWN
    return member_type(binder, node, _operand(binder, node), [node.expression.name])


_RULES: tuple[tuple[tuple[type, ...], Type | Rule], ...] = (
    ((exp.Literal,), _literal),
    ((exp.Null,), NULL),
    ((exp.Any, exp.All), _quantified),
    ((exp.Predicate, exp.Connector, exp.Not, exp.Boolean, exp.LogicalAnd, exp.LogicalOr), BOOLEAN),
    ((exp.Cast,), lambda _, node: written_type(node.args.get("to"))),
    ((exp.Paren, exp.Alias, exp.Ordered, exp.Order, exp.Escape, exp.Collate), _operand),
    ((exp.Window, exp.Filter, exp.IgnoreNulls, exp.RespectNulls), _operand),
    ((exp.Max, exp.Min, exp.AnyValue, exp.First, exp.Last, exp.FirstValue, exp.LastValue, exp.NthValue), _same),
    ((exp.Lag, exp.Lead, exp.Nullif), _same),
    ((exp.Neg, exp.Abs, exp.Round), _same_number),
    ((exp.Distinct,), _distinct),
    ((exp.Case, exp.If, exp.Coalesce, exp.Greatest, exp.Least), _choice),
    ((exp.Sum,), _sum),
    ((exp.Avg,), _average),
    ((exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod), _arithmetic),
    ((exp.Count, exp.CountIf, exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile, exp.IntDiv), INTEGER),
    ((exp.Length, exp.StrPosition, exp.Year, exp.Quarter, exp.Month, exp.Day, exp.Hour, exp.DateDiff), INTEGER),
    ((exp.PercentRank, exp.CumeDist), FLOAT),
    ((exp.DPipe,), _concatenation),
    ((exp.Upper, exp.Lower, exp.Trim, exp.Substring, exp.Left, exp.Right, exp.Replace), _text),
    ((exp.TimeToStr, exp.ToChar, exp.ConcatWs, exp.GroupConcat, exp.JSONExtractScalar), TEXT),
    ((exp.CurrentDate,), DATE),
    ((exp.CurrentTimestamp,), TIMESTAMP),
    ((exp.Interval,), INTERVAL),
    ((exp.Extract,), _extract),
    ((exp.Array,), _array),
    ((exp.ArrayAgg, exp.ArrayUniqueAgg), _collected),
    ((exp.Split, exp.RegexpSplit), Type("array", TEXT)),
    ((exp.Bracket,), _subscript),
    ((exp.Dot,), _member),
)


@cache
def _rule_for(node_class: type) -> Type | Rule:
    return next((rule for classes, rule in _RULES if issubclass(node_class, classes)), UNKNOWN)
