"""The dialects that a source may have. Each name is also sqlglot's."""

from typing import Literal, get_args

Dialect = Literal[
    "bigquery",
    "clickhouse",
    "doris",
    "duckdb",
    "hive",
    "mysql",
    "oracle",
    "postgres",
    "redshift",
    "snowflake",
    "spark",
    "sqlite",
    "starrocks",
    "trino",
    "tsql",
]
DIALECTS: tuple[Dialect, ...] = get_args(Dialect)
HAS_DUAL = frozenset({"doris", "mysql", "oracle", "snowflake", "starrocks"})
"""These have a table of one row that no dump defines."""
