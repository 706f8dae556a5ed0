"""The clock stands still during a run, so that examples give the same result on any day."""

from datetime import datetime

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from counterfoil.sql.tokens import tokenize
from counterfoil.sql.translation.nodes import build, typed

NOW = frozenset({exp.CurrentTimestamp, exp.CurrentDatetime, exp.Localtimestamp, exp.UtcTimestamp, exp.Systimestamp})
TODAY = frozenset({exp.CurrentDate, exp.UtcDate})
NOW_NAMES = frozenset(
    {"NOW", "SYSDATE", "GETDATE", "GETUTCDATE", "SYSUTCDATETIME", "CLOCK_TIMESTAMP", "STATEMENT_TIMESTAMP"}
    | {"TRANSACTION_TIMESTAMP", "GET_CURRENT_TIMESTAMP", "CURRENT_LOCALTIMESTAMP"}
)
SQLITE_DATE_FUNCTIONS = frozenset({"DATE", "TIME", "DATETIME", "JULIANDAY", "UNIXEPOCH", "STRFTIME"})


def reads_clock(node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous):
        return node.name.upper() in NOW_NAMES or (node.name.upper() == "UNIX_TIMESTAMP" and not node.expressions)
    return type(node) in NOW or type(node) in TODAY


def stopped(node: exp.Expr, now: datetime) -> exp.Expr:
    """The constant for a node that reads the clock."""
    if type(node) in TODAY:
        return typed(build("CAST($1 AS DATE)", exp.Literal.string(now.date())), "date")
    if node.name.upper() == "UNIX_TIMESTAMP":
        return typed(exp.Literal.number(int((now - datetime(1970, 1, 1)).total_seconds())), "integer")
    return typed(build("CAST($1 AS TIMESTAMP)", exp.Literal.string(now)), "timestamp")


def stopped_in_sqlite(sql: str, now: datetime) -> str:
    """SQLite runs the text as it was written, so only these tokens change."""
    constants = {
        TokenType.CURRENT_TIMESTAMP: now,
        TokenType.CURRENT_DATE: now.date(),
        TokenType.CURRENT_TIME: now.time(),
    }
    pieces, read, calls, previous = [], 0, [""], ""
    for token in tokenize(sql, "sqlite"):
        constant = constants.get(token.token_type)
        if token.token_type == TokenType.L_PAREN:
            calls.append(previous)
        elif token.token_type == TokenType.R_PAREN:
            calls.pop()
        elif token.token_type == TokenType.STRING and token.text.lower() == "now":
            constant = now if calls[-1] in SQLITE_DATE_FUNCTIONS else None
        if constant:
            pieces += [sql[read : token.start], f"'{constant}'"]
            read = token.end + 1
        previous = token.text.upper()
    return "".join((*pieces, sql[read:]))
