"""SQL text as tokens, each of which knows its place in the text."""

import re
from functools import cache

import sqlglot
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token
from sqlglot.tokens import Tokenizer

from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect

LINE_BREAK = re.compile(r"\r\n?|\n")


class Misread(Invalid):
    """A fault at one offset of the text that was being read."""

    def __init__(self, code: str, message: str, offset: int) -> None:
        super().__init__(code, message)
        self.offset = offset


def tokenize(sql: str, dialect: Dialect) -> list[Token]:
    if unreadable := re.search("[\0\ud800-\udfff]", sql):
        message = f"the SQL holds the character U+{ord(unreadable[0]):04X}, which is not text; remove it"
        raise Misread("syntax", message, unreadable.start())
    tokenizer = _tokenizer_class(dialect)(dialect)
    try:
        return tokenizer.tokenize(f" {sql[1:]}" if sql.startswith("\ufeff") else sql)
    except TokenError:
        read = tokenizer.tokens[-1].end + 1 if tokenizer.tokens else 0
        message = "a string, quoted name or comment that starts here is malformed or never closed"
        raise Misread("syntax", message, len(sql) - len(sql[read:].lstrip())) from None


@cache
def _tokenizer_class(dialect: Dialect) -> type[Tokenizer]:
    # sqlglot folds all that follows a word such as REPLACE into one token, which loses its places and its strings.
    base = sqlglot.Dialect.get_or_raise(dialect).tokenizer_class
    quotes = [*base.IDENTIFIERS, "`"] if dialect == "duckdb" else base.IDENTIFIERS
    return type(base.__name__, (base,), {"COMMANDS": set(), "IDENTIFIERS": quotes})
