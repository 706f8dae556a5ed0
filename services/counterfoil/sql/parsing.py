"""Run sqlglot's parser so that neither a comment nor a call's arguments can keep a statement from being checked."""

from collections.abc import Sequence

from sqlglot import exp
from sqlglot.errors import ParseError
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.binding.vocabulary import built_in_functions
from counterfoil.sql.dialects import Dialect

MAX_REFUSED_CALLS = 20
"""Each costs one more parse of the statement."""


def parse_tokens(parser: Parser, tokens: list[Token], sql: str, dialect: Dialect) -> list[exp.Expr | None]:
    """Parse one statement, raising what sqlglot raises.

    sqlglot builds a node for each function that it knows, and gives up on the whole statement when the arguments are
    not those that it expects. The dialect's own list is the better judge, so such a call is read as a plain one.
    """
    _drop_directives(tokens)
    for _ in range(MAX_REFUSED_CALLS):
        try:
            return parser.parse(tokens, sql)
        except RecursionError:
            raise
        except Exception as error:
            at = _failing_index(parser, tokens, error)
            if not _ends_listed_call(tokens, at, dialect) or exp.SQLGLOT_ANONYMOUS in tokens[at].comments:
                raise
            tokens[at].comments.append(exp.SQLGLOT_ANONYMOUS)
    return parser.parse(tokens, sql)


def _drop_directives(tokens: Sequence[Token]) -> None:
    """sqlglot obeys some comments. With `/* sqlglot.anonymous */` after it, a SUM would no longer be an aggregate."""
    for token in tokens:
        if token.comments:
            token.comments = [comment for comment in token.comments if "sqlglot." not in comment]


def _failing_index(parser: Parser, tokens: Sequence[Token], error: Exception) -> int:
    if isinstance(error, ParseError) and error.errors:
        place = error.errors[0].get("line"), error.errors[0].get("col")
        return next((at for at, token in enumerate(tokens) if (token.line, token.col) == place), 0)
    return min(parser._index, len(tokens) - 1)


def _ends_listed_call(tokens: Sequence[Token], end: int, dialect: Dialect) -> bool:
    if tokens[end].token_type != TokenType.R_PAREN:
        return False
    depth = 0
    for at in range(end, 0, -1):
        depth += (tokens[at].token_type == TokenType.R_PAREN) - (tokens[at].token_type == TokenType.L_PAREN)
        if depth == 0:
            return tokens[at - 1].text.lower() in built_in_functions(dialect)
    return False
