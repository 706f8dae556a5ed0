"""A value or a name as SQL text that means just that, and nothing more."""

import math
from datetime import date, datetime

from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect

Parameter = str | int | float | bool | date

# These read '' as two adjacent strings. The rest get a doubled quote, which closes no string in any server mode.
BACKSLASHED_QUOTES = frozenset({"bigquery", "hive", "spark"})
BACKSLASH_ESCAPES = BACKSLASHED_QUOTES | {"clickhouse", "doris", "mysql", "redshift", "snowflake", "starrocks"}


def literal(value: Parameter, dialect: Dialect) -> str:
    text = as_text(value)
    if isinstance(value, bool):
        return str(int(value)) if dialect in ("oracle", "tsql") else text.upper()
    if isinstance(value, int | float):
        # After a minus, a bare negative number would start a comment.
        return f"({text})" if text.startswith("-") else text
    string = "'" + escape(text, dialect, "'", dialect in BACKSLASH_ESCAPES) + "'"
    if isinstance(value, str):
        return f"N{string}" if dialect == "tsql" and not text.isascii() else string
    if dialect == "sqlite":
        return string
    if dialect == "tsql":
        return f"CAST({string} AS {'DATETIME2' if isinstance(value, datetime) else 'DATE'})"
    return f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} {string}"


def quoted(name: str) -> str:
    """A name for DuckDB or SQLite, in quotes whether it needs them or not."""
    return '"' + name.replace('"', '""') + '"'


def as_text(value: Parameter) -> str:
    if (isinstance(value, float) and not math.isfinite(value)) or (isinstance(value, str) and "\0" in value):
        raise Invalid("invalid_parameter", f"SQL has no literal for {value!r}; give a finite number or plain text")
    return str(value).lower() if isinstance(value, bool) else str(value)


def escape(text: str, dialect: Dialect, quote: str, backslashes: bool) -> str:
    """Text for the inside of a string literal that `quote` closes."""
    if backslashes:
        text = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
    if dialect in ("hive", "spark"):
        # These engines expand ${...} themselves, even in strings.
        text = text.replace("$", "\\u0024").replace("{", "\\u007B")
    return text.replace(quote, f"\\{quote}" if dialect in BACKSLASHED_QUOTES else quote * 2)
