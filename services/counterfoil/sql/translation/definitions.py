"""Tables and rows as the scratch database holds them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import groupby

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Row, Value
from counterfoil.sql.literals import quoted
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.translation.clock import reads_clock, stopped, stopped_in_sqlite
from counterfoil.sql.translation.functions import portable
from counterfoil.sql.translation.nodes import write
from counterfoil.sql.translation.program import UNFAITHFUL, Untranslatable
from counterfoil.sql.translation.semantics import SEMANTICS, is_translated
from counterfoil.sql.translation.types import column_type


def name_of(table: Table, dialect: Dialect) -> str:
    return quoted(table.name if dialect == "sqlite" else table.qualified_name)


def collation(column: Column, dialect: Dialect) -> str:
    ignores_case = SEMANTICS[dialect].ignores_case and column_type(column.type, dialect) == "VARCHAR"
    return " COLLATE NOCASE" if ignores_case else ""


@lru_cache(maxsize=256)
def definition(table: Table, dialect: Dialect, now: datetime) -> tuple[str, ...]:
    """Keys hold where the source's engine enforces them. Foreign keys never do, so an example needs no parent rows."""
    name = name_of(table, dialect)
    if dialect != "sqlite" and (untyped := [column.name for column in table.columns if not column.type]):
        raise Untranslatable(f"the type of {table.name}.{untyped[0]} is not known")
    parts = [_column(table, column, dialect, now) for column in table.columns]
    if SEMANTICS[dialect].enforces_keys:
        computed = {column.name for column in table.columns if column.generated and dialect != "sqlite"}
        for key in (key for key in table.keys if not computed.intersection(key)):
            parts.append(f"{'PRIMARY KEY' if key == table.primary_key else 'UNIQUE'} ({', '.join(map(quoted, key))})")
    if dialect == "sqlite":
        return (f"CREATE TABLE {name} ({', '.join(parts)})",)
    sequences = [f"CREATE TEMP SEQUENCE IF NOT EXISTS {_sequence(table, c)}" for c in table.columns if c.identity]
    return (*sequences, f"CREATE TEMP TABLE {name} ({', '.join(parts)})")


def insertion(table: Table, rows: Sequence[Row], dialect: Dialect) -> Iterator[str]:
    """A column that a row leaves out takes its default."""
    name = name_of(table, dialect)
    for names, alike in groupby(rows, lambda row: [*row]):
        values = [f"({', '.join(constant(value, dialect) for value in row.values())})" for row in alike]
        if names:
            yield f"INSERT INTO {name} ({', '.join(map(quoted, names))}) VALUES {', '.join(values)}"
        else:
            yield from (f"INSERT INTO {name} DEFAULT VALUES" for _ in values)
    for column in table.columns if dialect != "sqlite" else ():
        if column.identity:
            sequence = constant(_sequence(table, column), dialect)
            yield f"SELECT setval({sequence}, (SELECT GREATEST(MAX({quoted(column.name)}), 1)::BIGINT FROM {name}))"


def constant(value: Value, dialect: Dialect) -> str:
    """DuckDB reads a quoted constant as the type of its column, so nothing is lost to floating point."""
    if value is None:
        return "NULL"
    if isinstance(value, bool) or (dialect == "sqlite" and not isinstance(value, str)):
        return str(value)
    return "'" + str(value).replace("'", "''") + "'"


def _sequence(table: Table, column: Column) -> str:
    return quoted(f"{table.qualified_name} {column.name}".replace('"', "").replace(".", " "))


def _column(table: Table, column: Column, dialect: Dialect, now: datetime) -> str:
    required = "" if column.nullable else " NOT NULL"
    if dialect == "sqlite":
        held = f"{quoted(column.name)} {column.type}"
        if column.generated and column.expression:
            return f"{held} AS ({column.expression})"
        return held + required + (f" DEFAULT ({stopped_in_sqlite(column.default, now)})" if column.default else "")
    held = f"{quoted(column.name)} {column_type(column.type, dialect)}"
    if column.generated and not column.identity:
        return f"{held} AS ({_computed(column, column.expression, dialect, now)})"
    if column.identity:
        default = f" DEFAULT nextval({constant(_sequence(table, column), dialect)})"
    else:
        default = f" DEFAULT ({_computed(column, column.default, dialect, now)})" if column.default else ""
    return held + collation(column, dialect) + required + default


def _computed(column: Column, text: str | None, dialect: Dialect, now: datetime) -> str:
    """An expression that cannot be translated stops only a statement that needs its value."""
    try:
        holder = exp.Paren(this=sqlglot.parse_one(text or "", dialect))
        for node in reversed(list(holder.this.dfs())):
            if reads_clock(node):
                node.replace(stopped(node, now))
            elif isinstance(node, exp.Cast) and not declared_type(node.to.sql(dialect), dialect).is_known:
                node.replace(node.this)  # pg_dump casts a default to the column's enum
            elif isinstance(node, exp.Div) and SEMANTICS[dialect].whole_division:
                node.replace(exp.IntDiv(this=node.this, expression=node.expression))
            elif is_translated(dialect):
                node.replace(portable(node, dialect))
        return write(holder.this)
    except (SqlglotError, Untranslatable):
        return f"error({constant(f'{UNFAITHFUL}how {column.name} is computed has no faithful translation', dialect)})"
