"""Tell from its words alone that SQL cannot reach some columns. In doubt, it can."""

import re
from collections.abc import Collection

from counterfoil.sql.dialects import Dialect

_WORD = re.compile(r"\w+")
_COUNT_ROWS = re.compile(r"\bcount\s*\(\s*\*\s*\)")
_UNNAMED = re.compile(r"\*|\bnatural\b|\btable\b|\bu&")
_NEED_NO_STAR = ("duckdb", "clickhouse")
"""These have COLUMNS(...), and queries that start with FROM."""


def may_reach(sql: str, dialect: Dialect, table: str, columns: Collection[str]) -> bool:
    """For SQL that only reads the table. `columns` are folded."""
    text = _COUNT_ROWS.sub("", sql.casefold())
    if dialect in _NEED_NO_STAR or _UNNAMED.search(text) or not all(map(_WORD.fullmatch, (table, *columns))):
        return True
    renames_columns = re.search(rf"\b{table.casefold()}\W*\s(as\s+)?(?!(where|on|using|join)\b)\S+\s*\(", text)
    return bool(renames_columns) or not set(_WORD.findall(text)).isdisjoint(columns)
