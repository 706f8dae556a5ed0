"""A part of a script in its author's own words, with its placeholders."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.binding.model import Bound
from counterfoil.sql.logic.wording import quoted
from counterfoil.sql.script import parse_statement
from counterfoil.sql.tokens import Misread

LONGEST = 100
MOST_KEYWORDS = 6
"""How many tokens a part may have before its first name or literal and after its last, such as `IS NOT NULL`."""
_DEPTHS = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}


def as_written(bound: Bound, node: exp.Expr) -> str:
    """On one line, and short enough for a message. A part that cannot be found in the text is written from its tree."""
    script = bound.script
    for tokens in _candidates(bound, node):
        with suppress(Misread):
            if parse_statement(script.sql, script.dialect, list(tokens)).tree == node:
                text = _text(script.sql, tokens)
                return text if len(text) <= LONGEST else f"{text[: LONGEST - 3]}..."
    return quoted(bound, node)


def _candidates(bound: Bound, node: exp.Expr) -> Iterator[Sequence[Token]]:
    """Only names and literals know their place, so the run of tokens that holds them is widened, shortest first."""
    starts = {part.meta_get("start") for part in node.walk()}
    root = node.root()
    tokens = next((each.tokens for each in bound.script.statements if each.tree is root), ())
    if not (places := [place for place, token in enumerate(tokens) if token.start in starts]):
        return
    for extra in range(MOST_KEYWORDS + 1):
        for before in range(min(extra, places[0]) + 1):
            run = tokens[places[0] - before : places[-1] + 1 + extra - before]
            if not sum(_DEPTHS.get(token.token_type, 0) for token in run):
                yield run


def _text(sql: str, tokens: Sequence[Token]) -> str:
    """Without comments. The tokens that stand for one placeholder all have its place."""
    text, end = "", tokens[0].start
    for token in tokens:
        if token.start >= end:
            text += " " * (token.start > end) + sql[token.start : token.end + 1]
            end = token.end + 1
    return " ".join(text.splitlines())
