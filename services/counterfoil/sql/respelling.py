"""Statements that sqlglot cannot parse as written, respelled as ones that touch the same tables and columns."""

from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.dialects import Dialect

AGGREGATIONS = frozenset(
    {"SUM", "MIN", "MAX", "REPLACE", "REPLACE_IF_NOT_NULL", "HLL_UNION", "BITMAP_UNION", "QUANTILE_UNION"}
)
STORAGE = frozenset({"AGGREGATE", "AUTO", "DISTRIBUTED", "PARTITION BY"})
NAMES_A_SOURCE = {TokenType.SELECT, TokenType.ALIAS, TokenType.LIKE}


def respelled(tokens: list[Token], dialect: Dialect) -> list[Token]:
    first = tokens[0]
    if first.token_type == TokenType.REPLACE and dialect in ("mysql", "sqlite"):
        words = TokenType.INSERT, TokenType.OR, TokenType.REPLACE
        return [*(Token(word, word.name, start=first.start, end=first.end) for word in words), *tokens[1:]]
    is_create = first.token_type == TokenType.CREATE and dialect in ("doris", "starrocks")
    if is_create and not any(token.token_type in NAMES_A_SOURCE for token in tokens):
        return _without_storage(tokens)
    return tokens


def _without_storage(tokens: list[Token]) -> list[Token]:
    """Drops a Doris table's partitions and buckets, and how each of its columns aggregates."""
    kept: list[Token] = []
    depth, closed = 0, False
    for token in tokens:
        if closed and depth == 0 and token.token_type != TokenType.STRING and token.text.upper() in STORAGE:
            break
        follows_a_type = depth == 1 and kept[-1].token_type not in (TokenType.L_PAREN, TokenType.COMMA)
        if not (follows_a_type and token.token_type != TokenType.STRING and token.text.upper() in AGGREGATIONS):
            kept.append(token)
        depth += (token.token_type == TokenType.L_PAREN) - (token.token_type == TokenType.R_PAREN)
        closed |= token.token_type == TokenType.R_PAREN
    return kept
