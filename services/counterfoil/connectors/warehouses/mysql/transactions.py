"""Whether MySQL will undo a script whose connection is lost. It keeps what was written to MyISAM and its like."""

from collections.abc import Sequence

import pymysql
from sqlglot.tokenizer_core import TokenType

from counterfoil.connectors.warehouses.mysql import commits_itself
from counterfoil.sql.tokens import tokenize

_VALUES = {TokenType.STRING, TokenType.NATIONAL_STRING, TokenType.HEX_STRING, TokenType.NUMBER}
_WITHOUT_TRANSACTIONS = """
    SELECT table_name FROM information_schema.tables
    WHERE (table_schema = DATABASE() OR table_schema IN %(words)s)
      AND table_schema NOT IN ('information_schema', 'performance_schema')
      AND engine NOT IN (SELECT engine FROM information_schema.engines WHERE transactions = 'YES')
"""
_INDIRECT = """
    SELECT 1 FROM information_schema.views WHERE table_name IN %(words)s
    UNION ALL SELECT 1 FROM information_schema.triggers WHERE event_object_table IN %(words)s
    UNION ALL SELECT 1 FROM information_schema.routines WHERE routine_name IN %(words)s
"""


def is_undoable(cursor: pymysql.cursors.Cursor, statements: Sequence[str]) -> bool:
    """Returns False if they name such a table, or could reach one through a view, a trigger or a routine."""
    if any(map(commits_itself, statements)):
        return False
    words = {token.text for sql in statements for token in tokenize(sql, "mysql") if token.token_type not in _VALUES}
    named = {"words": ("", *words)}
    cursor.execute(_WITHOUT_TRANSACTIONS, named)
    if not (tables := {name.lower() for (name,) in cursor.fetchall()}):
        return True
    return tables.isdisjoint(map(str.lower, words)) and not cursor.execute(_INDIRECT, named)
