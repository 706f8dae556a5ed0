"""SQL text as tokens, each of which knows its place in the text."""

import re
from collections.abc import Sequence
from functools import cache

import sqlglot
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import Token, TokenType
from sqlglot.tokens import Tokenizer

from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect

LINE_BREAK = re.compile(r"\r\n?|\n")
MASKS = {
    **{kind: "'s'" for kind in TokenType if kind.name.endswith("STRING")},
    **dict.fromkeys((TokenType.NUMBER, TokenType.HEX_STRING, TokenType.BIT_STRING), "0"),
    TokenType.IDENTIFIER: '"q"',
}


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


def words_of(tokens: Sequence[Token]) -> list[str]:
    """The tokens in upper case, with 's' for a string, "q" for a quoted name and 0 for a number."""
    return [MASKS.get(token.token_type) or token.text.upper() for token in tokens]


@cache
def _tokenizer_class(dialect: Dialect) -> type[Tokenizer]:
    # sqlglot folds all that follows a word such as REPLACE into one token, which loses its places and its strings.
    base = sqlglot.Dialect.get_or_raise(dialect).tokenizer_class
    quotes = [*base.IDENTIFIERS, "`"] if dialect == "duckdb" else base.IDENTIFIERS
    return type(base.__name__, (base,), {"COMMANDS": set(), "IDENTIFIERS": quotes})
