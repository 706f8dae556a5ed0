"""How large SQL may be. Each limit lies above what people write, and keeps the checks' time in bounds."""

from collections.abc import Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.tokens import Misread

MAX_CHARACTERS = 500_000
MAX_STATEMENTS = 1_000
MAX_NESTING = 64
MAX_CHAIN = 1_000
"""Operators, UNIONs or CTEs in a row."""
MAX_JOINS = 128
MAX_OUTPUTS = 4_096

OPENERS = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
CLOSERS = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END}


def check_length(sql: str) -> None:
    if len(sql) > MAX_CHARACTERS:
        raise _too_large(f"the SQL is longer than {MAX_CHARACTERS:,} characters; split it", 0)


def check_statements(statements: Sequence[Sequence[Token]]) -> None:
    if len(statements) > MAX_STATEMENTS:
        message = f"the script has more than {MAX_STATEMENTS:,} statements; split it"
        raise _too_large(message, statements[MAX_STATEMENTS][0].start)
    for tokens in statements:
        depth = 0
        for token in tokens:
            kind = token.token_type
            if kind in OPENERS:
                depth += 1
                if depth > MAX_NESTING:
                    raise too_nested(token.start)
            elif kind in CLOSERS and depth:
                depth -= 1


def check_tree(tree: exp.Expr, tokens: Sequence[Token]) -> None:
    start = tokens[0].start
    level = [tree] if len(tokens) > 2 * MAX_JOINS else []
    for _ in range(MAX_CHAIN + MAX_NESTING):
        if any(type(node) is exp.With and len(node.expressions) > MAX_CHAIN for node in level):
            raise _too_large(f"a query has more than {MAX_CHAIN:,} CTEs; split it into steps", start)
        for select in (node for node in level if type(node) is exp.Select):
            if len(select.args.get("joins") or ()) > MAX_JOINS:
                raise _too_large(f"a query has more than {MAX_JOINS} joins; split it into steps", start)
            if len(select.expressions) > MAX_OUTPUTS:
                raise _too_large(f"a query has more than {MAX_OUTPUTS:,} columns; split it", start)
        level = [child for node in level for child in node.iter_expressions()]
        if not level:
            return
    raise _too_large(f"more than {MAX_CHAIN:,} operators or UNIONs follow each other; use IN, VALUES or a table", start)


def node_budget(tokens: Sequence[Token]) -> int:
    """The parser backtracks, and on some nestings takes exponential time unless it is stopped."""
    return 20_000 + 10 * len(tokens)


def too_nested(offset: int) -> Misread:
    return _too_large(
        f"the SQL nests too deeply (at most {MAX_NESTING} levels); move the inner parts into CTEs", offset
    )


def too_tangled(offset: int) -> Misread:
    message = "this takes too long to parse; give each JOIN its ON, and move deeply nested calls into CTEs"
    return _too_large(message, offset)


def _too_large(message: str, offset: int) -> Misread:
    return Misread("too_large", message, offset)
