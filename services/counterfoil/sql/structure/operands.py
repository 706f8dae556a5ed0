"""Operators, conditions and casts get operands of the types that they work on."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.binding.types import Type
from counterfoil.sql.binding.vocabulary import vocabulary
from counterfoil.sql.structure.coercion import is_digits, is_misspelled
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.structure.places import shown

_ARITHMETIC: dict[type, str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.Mod: "%"}
_OPERATORS = _ARITHMETIC | {exp.Like: "~~", exp.ILike: "~~", exp.RegexpLike: "~", exp.RegexpILike: "~"}
_MEASURES = (exp.Sum, exp.Avg, exp.Stddev, exp.StddevPop, exp.StddevSamp, exp.Variance, exp.VariancePop)
_NEED_NUMBERS = frozenset((*_ARITHMETIC, *_MEASURES, exp.Abs, exp.Round))
_TAKE_CONDITIONS = frozenset((exp.Where, exp.Having, exp.Qualify, exp.And, exp.Or, exp.Not, exp.If))
_NESTED = ("array", "map", "struct")
_NO_NUMBERS = {
    "spark": ("boolean", "date", "binary", *_NESTED),
    "trino": ("boolean", "text", "date", "timestamp", *_NESTED),
    "bigquery": ("boolean", "text", "date", "timestamp", *_NESTED),
    "duckdb": ("text",),
    "hive": _NESTED,
}
"""The kinds that arithmetic and measures refuse."""
_SPARK_DATE_FUNCTIONS = (
    *("year", "quarter", "month", "day", "dayofmonth", "dayofweek", "weekofyear", "last_day", "add_months"),
    *("datediff", "date_add", "date_sub", "date_trunc", "date_format"),
)
_POSTGRES_CASTS = {
    "date": {"integer", "decimal", "float", "boolean", "interval", "time", "uuid"},
    "timestamp": {"integer", "decimal", "float", "boolean", "interval", "uuid"},
    "interval": {"integer", "decimal", "float", "boolean", "date", "timestamp"},
    "integer": {"date", "timestamp", "time", "interval", "uuid", "json"},
    "decimal": {"date", "timestamp", "time", "interval", "uuid", "boolean"},
    "float": {"date", "timestamp", "time", "interval", "uuid", "boolean"},
    "boolean": {"decimal", "float", "date", "timestamp"},
}
"""For each kind, those that it has no cast to."""
_POSTGRES_OPERANDS: dict[type, tuple[str, ...]] = {
    exp.Neg: ("integer", "decimal", "float", "interval", "time"),
    exp.JSONExtract: ("json",),
    exp.JSONExtractScalar: ("json",),
    exp.JSONBExtract: ("json",),
    exp.JSONBExtractScalar: ("json",),
    exp.Bracket: ("array", "json"),
    exp.Any: ("array",),
    exp.All: ("array",),
    exp.Is: ("boolean",),
}
"""The kinds that the first operand may have."""


def postgres_operators(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    known = vocabulary("postgres") if bound.script.dialect == "postgres" else None
    for scope in statement.scopes if known else ():
        for node in scope.nodes:
            if known and (symbol := _OPERATORS.get(type(node))) and id(node) not in statement.calls:
                operands = bound.type_of(node.this), bound.type_of(node.expression)
                if not any(signature.accepts(operands) for signature in known.functions[symbol]):
                    yield _no_operator(bound, node, *operands)
                elif operands[0].is_numeric and is_misspelled(node.expression, operands[0], "postgres"):
                    message = f"{shown(bound, node.expression)} is not a valid {operands[0].kind}; cast it, or use ||"
                    yield NodeFault("bad_literal", node.expression, message)
            elif isinstance(node, exp.DPipe):
                operands = bound.type_of(node.this), bound.type_of(node.expression)
                if all(each.is_numeric or each.kind in ("date", "timestamp", "boolean") for each in operands):
                    yield _no_operator(bound, node, *operands)
            elif isinstance(node, exp.Cast):
                yield from _postgres_cast(bound, node)
            elif type(node) in _POSTGRES_OPERANDS and id(node) not in statement.calls:
                yield from _postgres_operand(bound, node)


def numeric_operands(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    for scope in statement.scopes if dialect not in ("postgres", "sqlite") else ():
        for node in scope.nodes:
            if type(node) not in _NEED_NUMBERS:
                continue
            operands = [node.this, node.expression] if isinstance(node, exp.Binary) else [node.this]
            types = [bound.type_of(operand) for operand in operands]
            # These also move dates and, in some engines, join text.
            if isinstance(node, exp.Add | exp.Sub) and not _is_plain_sum(types, dialect):
                continue
            for operand, found in zip(operands, types, strict=True):
                if found.literal and (dialect not in ("trino", "bigquery")):
                    continue
                if found.kind in _NO_NUMBERS.get(dialect, ()):
                    yield NodeFault(
                        "type_mismatch", operand, f"{shown(bound, operand)} is {found.kind}, not a number; cast it"
                    )
                elif found.kind == "text" and not is_digits(operand):
                    message = f"{shown(bound, operand)} is text, which fails or misleads where it is no number; cast it"
                    yield NodeFault("implicit_cast", node, message, severity="risk")


def spark_dates(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    """Spark reads text as a date, but never a number."""
    if bound.script.dialect != "spark":
        return
    dates = [node.this for node, call in statement.calls.values() if call.name in _SPARK_DATE_FUNCTIONS]
    for node in (node for scope in statement.scopes for node in scope.nodes):
        moved = isinstance(node, exp.Add | exp.Sub) and isinstance(node.expression, exp.Interval)
        if moved or (isinstance(node, exp.Cast) and bound.type_of(node).kind == "date"):
            dates.append(node.this)
    for node in dates:
        while isinstance(node, exp.TsOrDsToDate | exp.TimeStrToTime) and id(node) not in statement.calls:
            node = node.this  # The parser added it.
        if bound.type_of(node).is_numeric:
            yield NodeFault(
                "type_mismatch", node, f"{shown(bound, node)} is a number, not a date; convert it with TO_DATE"
            )


def conditions(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes if bound.script.dialect in ("postgres", "spark", "trino", "bigquery") else ():
        tested = [relation.condition for relation in scope.relations if relation.condition]
        for node in scope.nodes:
            if type(node) in _TAKE_CONDITIONS and not (node.arg_key == "ifs" and node.parent and node.parent.this):
                tested += (node.this, node.expression) if isinstance(node, exp.Connector) else (node.this,)
        for node in tested:
            found = bound.type_of(node)
            if found.kind == "boolean" or not found.is_known or found.literal:
                continue
            if found.kind != "text" or bound.script.dialect != "spark":
                message = (
                    f"{shown(bound, node)} is {found.kind}, but a condition must be boolean; compare it with a value"
                )
                yield NodeFault("type_mismatch", node, message)


def _is_plain_sum(types: list[Type], dialect: str) -> bool:
    if any(each.kind in ("date", "timestamp", "time", "interval") or not each.is_known for each in types):
        return False
    return any(each.is_numeric for each in types) or dialect not in ("tsql", "redshift")


def _no_operator(bound: Bound, node: exp.Expr, left: Type, right: Type) -> NodeFault:
    message = f"{shown(bound, node)} has no meaning for {left.kind} and {right.kind}; cast one side"
    return NodeFault("type_mismatch", node, message)


def _postgres_operand(bound: Bound, node: exp.Expr) -> Iterator[NodeFault]:
    if bound.scope_of(node.this.unnest()) or (
        isinstance(node, exp.Is) and not isinstance(node.expression, exp.Boolean)
    ):
        return
    found, wanted = bound.type_of(node.this), _POSTGRES_OPERANDS[type(node)]
    if found.is_known and not found.literal and found.kind not in wanted:
        message = f"{shown(bound, node.this)} is {found.kind}, where {' or '.join(wanted[:2])} is needed; cast it"
        yield NodeFault("type_mismatch", node.this, message)


def _postgres_cast(bound: Bound, node: exp.Cast) -> Iterator[NodeFault]:
    source, target = bound.type_of(node.this), bound.type_of(node)
    if target.kind in _POSTGRES_CASTS.get(source.kind, ()):
        yield NodeFault("type_mismatch", node, f"there is no cast from {source.kind} to {target.kind}")
    elif is_misspelled(node.this, target, "postgres"):
        yield NodeFault("bad_literal", node, f"{shown(bound, node.this)} is not a valid {target.kind}")
