"""The DuckDB type that holds a source's type."""

from functools import lru_cache

from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.binding.types import written_type
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.translation.semantics import SEMANTICS

T = exp.DType
NARROW = {T.TINYINT, T.UTINYINT, T.SMALLINT, T.USMALLINT, T.MEDIUMINT, T.UMEDIUMINT, T.INT, T.SERIAL, T.SMALLSERIAL}
PLAIN = {
    "boolean": "BOOLEAN",
    "float": "DOUBLE",
    "text": "VARCHAR",
    "binary": "BLOB",
    "date": "DATE",
    "time": "TIME",
    "interval": "INTERVAL",
    "json": "JSON",
    "uuid": "UUID",
}


@lru_cache(maxsize=4096)
def column_type(text: str, dialect: Dialect) -> str:
    """A type that DuckDB does not know, such as an enum or an address, is held as text."""
    try:
        node = exp.DataType.build(text, dialect=dialect, udt=True)
    except (SqlglotError, ValueError):
        return "VARCHAR"
    if dialect == "duckdb" and written_type(node).is_known:
        return node.sql("duckdb")
    return held_as(node, dialect) or "VARCHAR"


def held_as(node: exp.DataType, dialect: Dialect) -> str | None:
    kind = written_type(node).kind
    if node.this in (T.MONEY, T.SMALLMONEY):
        return "DECIMAL(19, 4)"
    if (node.this is T.BIT and dialect in ("tsql", "mysql")) or (kind == "boolean" and dialect == "mysql"):
        return "INTEGER"
    if kind == "integer":
        is_narrow = node.this in NARROW and dialect not in ("bigquery", "oracle", "snowflake")
        return "INTEGER" if is_narrow else "HUGEINT" if node.this is T.UBIGINT else "BIGINT"
    if kind == "decimal":
        written = [int(part.name) for part in node.expressions if part.name.isdigit()]
        precision, scale = (*written, 0)[:2] if written else SEMANTICS[dialect].decimal
        return f"DECIMAL({min(precision, 38)}, {min(scale, 18 if precision > 38 else 38)})"
    if kind == "timestamp" or (kind == "date" and dialect == "oracle"):
        return "TIMESTAMPTZ" if node.this is T.TIMESTAMPTZ and dialect in ("postgres", "redshift") else "TIMESTAMP"
    if kind in ("array", "map", "struct"):
        return node.sql("duckdb")
    return PLAIN.get(kind)
