"""The functions that keep their meaning in DuckDB. Any other makes a script untranslatable."""

from sqlglot import exp

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.translation.nodes import build, typed
from counterfoil.sql.translation.program import Untranslatable

PORTABLE = frozenset(
    """
    And Or Xor Case If Cast TryCast Coalesce EqualNull Nullif Nvl2 DecodeCase Exists Greatest Least
    Abs Ceil Floor Round Trunc Sign Pow Sqrt Exp Ln SafeDivide
    Count CountIf Sum Avg Min Max AnyValue ArgMax ArgMin LogicalAnd LogicalOr GroupConcat Grouping
    StddevPop StddevSamp VariancePop PercentileCont PercentileDisc ArrayAgg ArrayUniqueAgg
    RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue LastValue NthValue
    Upper Lower Trim Length Substring Left Right Concat ConcatWs Replace Pad Repeat Reverse StrPosition SplitPart
    StartsWith EndsWith Initcap MD5 RegexpLike RegexpILike RegexpReplace RegexpExtract RegexpSplit StringToArray
    Array ArraySize ArrayContains Explode Unnest GenerateSeries ExplodingGenerateSeries JSONExtractScalar
    Date Timestamp TsOrDsToDate TsOrDsToTimestamp TimeStrToTime DateStrToDate StrToDate StrToTime TimeToStr
    DateAdd DateSub TsOrDsAdd TimestampAdd TimestampSub DatetimeAdd DatetimeSub AddMonths DateDiff TimestampDiff
    DateTrunc TimestampTrunc DatetimeTrunc LastDay Extract Year Quarter Month Day DayOfMonth DayOfYear DayOfWeek
    Hour Minute Second DateFromParts UnixToTime UnixToStr StrToUnix Uuid
    """.split()  # noqa: SIM905
)
# What these mean depends on the engine, and they have been compared only with the engines listed.
ONLY_IN: dict[str, tuple[Dialect, ...]] = {
    "DayOfWeek": ("hive", "spark", "mysql"),
    "RegexpReplace": ("hive", "spark", "postgres"),
    "RegexpExtract": ("hive", "spark"),
    "RegexpLike": ("hive", "spark", "postgres", "mysql"),
    "JSONExtractScalar": ("hive", "spark", "postgres"),
    "Initcap": ("postgres",),
    "ArraySize": ("spark", "hive"),
}
BY_NAME = {
    ("PMOD", 2): "(($1 % NULLIF($2, 0)) + $2) % NULLIF($2, 0)",
    ("WEEKDAY", 1): "(ISODOW(CAST($1 AS DATE)) - 1)",
    ("ADDDATE", 2): "CAST($1 AS TIMESTAMP) + TO_DAYS($2)",
    ("SUBDATE", 2): "CAST($1 AS TIMESTAMP) - TO_DAYS($2)",
    ("UNIX_TIMESTAMP", 1): "CAST(EPOCH(CAST($1 AS TIMESTAMP)) AS BIGINT)",
}
DATE_STYLES = {"23": "%Y-%m-%d", "112": "%Y%m%d", "120": "%Y-%m-%d %H:%M:%S"}
UNPORTABLE = (exp.TableSample, exp.Collate, exp.Parameter, exp.SessionParameter, exp.PropertyEQ, exp.Connect, exp.Pivot)


def date_style(node: exp.Convert) -> str | None:
    """The pattern in which T-SQL's CONVERT writes a date as text, for the styles that follow no language."""
    is_text = isinstance(node.this, exp.DataType) and node.this.is_type(*exp.DataType.TEXT_TYPES)
    return DATE_STYLES.get(node.text("style")) if is_text else None


def portable(node: exp.Expr, dialect: Dialect) -> exp.Expr:
    if isinstance(node, exp.Anonymous):
        name = node.name.upper()
        if template := BY_NAME.get((name, len(node.expressions))):
            return build(template, *node.expressions)
        if (name, dialect) == ("TRUNC", "oracle") and len(node.expressions) == 1:
            return typed(build("DATE_TRUNC('day', $1)", *node.expressions), "timestamp")
        if name != "VALUES":  # an upsert's incoming row
            raise Untranslatable(f"the function {name} has no faithful translation")
    elif isinstance(node, exp.Func):
        name = type(node).__name__
        is_plain_cast = isinstance(node, exp.Convert) and (not node.args.get("style") or date_style(node) is not None)
        if (name not in PORTABLE and not is_plain_cast) or dialect not in ONLY_IN.get(name, (dialect,)):
            raise Untranslatable(f"the function {node.sql_name()} has no faithful translation")
    elif isinstance(node, UNPORTABLE) or _differs(node, dialect):
        raise Untranslatable(f"{node.sql(dialect)[:60].strip()} has no faithful translation")
    return node


def _differs(node: exp.Expr, dialect: Dialect) -> bool:
    if dialect == "clickhouse":  # pads an outer join with zeros, not NULL
        return isinstance(node, exp.Join) and bool(node.side or node.kind in ("ANY", "ASOF", "ARRAY"))
    if dialect == "oracle":
        return isinstance(node, exp.Column) and bool(node.args.get("join_mark"))
    return False
