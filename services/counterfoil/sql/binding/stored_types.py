"""The type that a column gets when CREATE TABLE AS or SELECT INTO makes it from a query's output."""

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Field
from counterfoil.sql.binding.types import Kind

_PLAIN: dict[Kind, str] = {
    "boolean": "BOOLEAN",
    "integer": "INT",
    "decimal": "DECIMAL(38, 9)",
    "float": "DOUBLE",
    "text": "TEXT",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
}
_COUNTS = (exp.Count, exp.CountIf, exp.Sum, exp.RowNumber, exp.Rank, exp.DenseRank)
_PASS_ON = (
    exp.Paren,
    exp.Window,
    exp.Filter,
    exp.Max,
    exp.Min,
    exp.AnyValue,
    exp.FirstValue,
    exp.LastValue,
    exp.Lag,
    exp.Lead,
)


def stored_type(bound: Bound, output: Field) -> str:
    """Exact for a column, a cast, or a choice among a column's values. Otherwise it is a roomy type of the right kind.

    It is empty when the kind is unknown.
    """
    origin, dialect = output.origin, bound.script.dialect
    if origin.column:
        return origin.column.type
    value = origin.expression
    while isinstance(value, _PASS_ON):
        value = value.this
    if isinstance(value, exp.Cast):
        return value.to.sql(dialect)
    if isinstance(value, exp.Column) and (reference := bound.reference(value)) and reference.field.name == value.name:
        return stored_type(bound, reference.field)
    name = _plain_type(bound, output.type.kind, value)
    return exp.DataType.build(name).sql(dialect) if name else ""


def _plain_type(bound: Bound, kind: Kind, value: exp.Expr | None) -> str | None:
    dialect = bound.script.dialect
    references = map(bound.reference, value.find_all(exp.Column) if value else ())
    inputs = " ".join(column.type.lower() for each in references if each and (column := each.field.origin.column))
    if kind == "integer" and (value is None or value.find(*_COUNTS) or "bigint" in inputs or "int8" in inputs):
        return "BIGINT"
    if kind == "decimal" and dialect == "postgres":
        return "DECIMAL"
    if kind == "timestamp" and dialect in ("duckdb", "postgres"):
        is_zoned = "tz" in inputs or "with time zone" in inputs or (value and value.find(exp.CurrentTimestamp))
        return "TIMESTAMPTZ" if is_zoned else "TIMESTAMP"
    return _PLAIN.get(kind)
