"""Operators and functions that exist in DuckDB with another meaning. Each rule returns the node to use instead."""

from collections.abc import Callable

from sqlglot import exp

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.translation.coercions import as_moment, as_number
from counterfoil.sql.translation.functions import date_style
from counterfoil.sql.translation.nodes import MOMENTS, NUMBERS, build, kind_of, rewrap, typed
from counterfoil.sql.translation.program import Untranslatable
from counterfoil.sql.translation.semantics import SEMANTICS
from counterfoil.sql.translation.types import held_as

EXACT = "CAST($1 AS DECIMAL(38, 12))"
"""DuckDB divides decimals as floats, so 2.01 / 2 would round down."""
DAYS_OR_MORE = frozenset({"DAY", "WEEK", "MONTH", "QUARTER", "YEAR"})
UNIT_NAMES = {"MM": "MONTH", "MON": "MONTH", "YY": "YEAR", "YYYY": "YEAR", "DD": "DAY", "Q": "QUARTER"}
PLAIN_PARTS = frozenset({"YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE"})


def divide(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    semantics = SEMANTICS[dialect]
    divisor = "NULLIF($2, 0)" if semantics.null_on_zero or node.args.get("safe") else "$2"
    if isinstance(node, exp.Mod):
        template = f"$1 % {divisor}"
    elif isinstance(node, exp.IntDiv):
        template = f"CAST(TRUNC($1 // {divisor}) AS BIGINT)"
    elif kind_of(node.this) == "interval":
        template = "$1 / $2"
    else:
        # DuckDB's // truncates only between integers and, unlike its /, refuses to divide by zero.
        template = f"$1 // {divisor}" if semantics.whole_division else f"CAST($1 AS DOUBLE) // {divisor}"
    return build(template, node.this, node.expression)


def add(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    kinds = kind_of(node.this), kind_of(node.expression)
    if dialect == "tsql" and isinstance(node, exp.Add) and kinds == ("text", "text"):
        return build("$1 || $2", node.this, node.expression)
    if isinstance(node.expression, exp.Interval):
        return _keep_date(node, node.expression.text("unit"), dialect)
    if dialect in ("oracle", "tsql") and kinds[0] in MOMENTS and kinds[1] in NUMBERS:
        rewrap(node.expression, "TO_SECONDS($1 * 86400)", "interval")
    elif dialect == "oracle" and set(kinds) <= set(MOMENTS):
        return build("(EPOCH($1) - EPOCH($2)) / 86400", node.this, node.expression)
    return node


def shift(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    unit = node.text("unit").upper() or "DAY"
    if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        unit = UNIT_NAMES.get(unit, unit)
        if unit.startswith("WEEK") and dialect in ("bigquery", "tsql", "oracle", "clickhouse"):
            raise Untranslatable("the day on which a week starts differs between engines")
        typed(node, "timestamp").set("unit", exp.var(unit))
        if dialect in ("hive", "spark"):
            return node
    elif dialect in ("hive", "spark") and isinstance(node, exp.TsOrDsAdd | exp.AddMonths):
        return typed(build("CAST($1 AS DATE)", node), "date")
    return _keep_date(node, unit, dialect)


def _keep_date(node: exp.Expr, unit: str, dialect: Dialect) -> exp.Expr:
    if kind_of(node.this) == "date" and unit.upper().rstrip("S") in DAYS_OR_MORE:
        return node if SEMANTICS[dialect].widens_dates else typed(build("CAST($1 AS DATE)", node), "date")
    return node


def cast(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    target, source = held_as(node.args["to"], dialect), kind_of(node.this)
    if target is None:
        raise Untranslatable(f"the type {node.args['to'].sql(dialect)} has no faithful translation")
    if node.args.get("format"):
        return node
    length = node.args["to"].expressions[0].name if target == "VARCHAR" and node.args["to"].expressions else ""
    if source == "text" and dialect == "mysql" and target.startswith(("BIGINT", "HUGEINT", "DECIMAL", "DOUBLE")):
        as_number(node.this, dialect)
    elif source == "text" and target in ("DATE", "TIMESTAMP") and dialect in ("mysql", "tsql", "doris", "starrocks"):
        as_moment(node.this, dialect)
    elif source == "text" and target == "DATE" and dialect in ("postgres", "redshift") and _may_be_digits(node.this):
        rewrap(node.this, r"REGEXP_REPLACE($1, '^(\d{4})(\d\d)(\d\d)$', '\1-\2-\3')", "text")
    if target.endswith(("INTEGER", "INT")) and source not in ("integer", "boolean", *MOMENTS):
        if SEMANTICS[dialect].truncates or (source, dialect) == ("text", "mysql"):
            rewrap(node.this, "TRUNC(TRY_CAST($1 AS DECIMAL(38, 12)))", "decimal")
        elif source == "decimal":
            rewrap(node.this, EXACT, "decimal")
    elif target.startswith("DECIMAL") and source == "decimal":
        rewrap(node.this, EXACT, "decimal")
    converted = build(f"{'TRY_CAST' if isinstance(node, exp.TryCast) else 'CAST'}($1 AS {target})", node.this)
    return build(f"LEFT($1, {length})", converted) if length.isdigit() and dialect != "spark" else converted


def _may_be_digits(text: exp.Expr) -> bool:
    return not text.is_string or text.name.isdigit()


def convert(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    value = node.expression
    if isinstance(node, exp.Convert) and (pattern := date_style(node)):
        if kind_of(value) not in MOMENTS:
            raise Untranslatable("CONVERT with a style has a faithful translation only for a date")
        value = typed(build(f"STRFTIME($1, '{pattern}')", value), "text")
    return cast(exp.Cast(this=value, to=node.this), dialect)


def truncate(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    """Redshift's TRUNC of a timestamp is its date."""
    is_day = dialect == "redshift" and kind_of(node.this) in MOMENTS
    return typed(build("CAST($1 AS DATE)", node.this), "date") if is_day else node


def round_exactly(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    if kind_of(node.this) == "integer" and dialect == "postgres":
        rewrap(node.this, "CAST($1 AS DECIMAL(38, 0))", "decimal")  # so that dividing it does not truncate
    elif isinstance(node, exp.Round) and (kind_of(node.this) == "decimal" or dialect in ("hive", "spark")):
        rewrap(node.this, EXACT, "decimal")
    return node


def aggregate(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    is_whole = kind_of(node.this) == "integer"
    whole = node.parent if isinstance(node.parent, exp.Window | exp.Filter) else None
    if isinstance(node, exp.Avg) and is_whole and dialect in ("tsql", "redshift"):
        if whole:
            raise Untranslatable("a windowed average of integers has no faithful translation")
        return build("CAST(TRUNC($1) AS BIGINT)", node)
    if isinstance(node, exp.Sum) and dialect == "postgres" and node.meta_get("sums_bigint"):
        operand = node.this.expressions[0] if isinstance(node.this, exp.Distinct) else node.this
        rewrap(operand, "CAST($1 AS DECIMAL(38, 0))", "decimal")
    return node


def extract(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    part = node.name.upper()
    if dialect == "postgres":
        if part in ("SECOND", "SECONDS"):
            return build("EXTRACT(MICROSECOND FROM $1) / 1000000", node.expression)
        return build("CAST($1 AS DOUBLE)", node)
    if part not in PLAIN_PARTS:
        raise Untranslatable(f"EXTRACT({part}) has no faithful translation")
    return node


def substring(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    start = node.args.get("start")
    if start is None or (start.is_int and start.to_py() > 0):
        return node
    if dialect in ("postgres", "redshift", "tsql"):
        length = node.args.get("length") or exp.Literal.number(2**30)
        return build("SUBSTRING($1, GREATEST($2, 1), GREATEST($3 + LEAST($2, 1) - 1, 0))", node.this, start, length)
    zero = 2**30 if dialect in ("mysql", "trino", "doris", "starrocks", "clickhouse") else 1
    rewrap(start, f"CASE WHEN $1 = 0 THEN {zero} ELSE $1 END", "integer")
    return node


def like(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    if dialect == "tsql" and "[" in node.expression.name:
        raise Untranslatable("a character class in LIKE has no faithful translation")
    if SEMANTICS[dialect].ignores_case:
        node, original = exp.ILike(**node.args), node
        if isinstance(original.parent, exp.Escape):
            return node
    if node.expression.is_string and "\\" in node.expression.name and not isinstance(node.parent, exp.Escape):
        escapes = dialect in ("postgres", "redshift", "mysql", "hive", "spark", "bigquery", "doris", "starrocks")
        return exp.Escape(this=node, expression=exp.Literal.string("\\")) if escapes else node
    return node


def search(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    if not SEMANTICS[dialect].ignores_case:
        return node
    if isinstance(node, exp.RegexpLike):
        return build("REGEXP_MATCHES($1, $2, 'i')", node.this, node.expression)
    for operand in (node.this, node.args["substr"]):
        rewrap(operand, "LOWER($1)", "text")
    return node


def length(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    if node.args.get("binary") and dialect in ("mysql", "doris", "starrocks", "clickhouse"):
        return build("STRLEN($1)", node.this)
    return build("LENGTH(RTRIM($1))", node.this) if dialect == "tsql" else node


def in_oracle(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    """Oracle has no empty string: it is NULL, which || skips."""
    if dialect != "oracle":
        return node
    if isinstance(node, exp.DPipe):
        return build("NULLIF(CONCAT($1, $2), '')", node.this, node.expression)
    return exp.null() if node.is_string and not node.name else node


def epoch(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    if kind_of(node.this) in MOMENTS:
        return build("CAST(EPOCH($1) AS BIGINT)", node.this)
    return build("CAST(TRY($1) AS BIGINT)", node)


RULES: dict[type[exp.Expr], Callable[[exp.Expr, Dialect], exp.Expr]] = {
    **dict.fromkeys((exp.Div, exp.IntDiv, exp.Mod), divide),
    **dict.fromkeys((exp.Add, exp.Sub), add),
    **dict.fromkeys((exp.DateAdd, exp.DateSub, exp.TsOrDsAdd, exp.AddMonths, exp.DateTrunc, exp.TimestampTrunc), shift),
    **dict.fromkeys((exp.Cast, exp.TryCast), cast),
    **dict.fromkeys((exp.Round, exp.Floor, exp.Ceil), round_exactly),
    **dict.fromkeys((exp.Sum, exp.Avg), aggregate),
    **dict.fromkeys((exp.RegexpLike, exp.StrPosition), search),
    **dict.fromkeys((exp.Literal, exp.DPipe), in_oracle),
    exp.Convert: convert,
    exp.Trunc: truncate,
    exp.EqualNull: lambda node, _: build("$1 IS NOT DISTINCT FROM $2", node.this, node.expression),
    exp.DateStrToDate: lambda node, _: typed(node, "date"),
    exp.Extract: extract,
    exp.Substring: substring,
    exp.Like: like,
    exp.Length: length,
    exp.StrToUnix: epoch,
    exp.DayOfWeek: lambda node, _: build("DAYOFWEEK(CAST($1 AS DATE)) + 1", node.this),
    exp.ArraySize: lambda node, _: build("COALESCE(LEN($1), -1)", node.this),
}
