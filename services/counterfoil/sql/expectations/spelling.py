"""A part of a statement as its author wrote it, with its placeholders, so that it serves for any day."""

from collections.abc import Mapping, Sequence
from itertools import product

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import Token

from counterfoil.sql.script import Script

_REACH = sorted(product(range(8), repeat=2), key=sum)
"""How many keywords and brackets may stand before a part's first name or literal, and after its last."""


def spelled(script: Script, node: exp.Expr, renamed: Mapping[exp.Expr, str] = {}) -> str | None:
    """`renamed` gives other text for some of its parts. Returns None if the part cannot be found in the text."""
    if (span := _span(script, node)) is None:
        return None if any(part.meta_get("start") is not None for part in node.walk()) else _generated(script, node)
    parts = [part for part in node.walk(prune=renamed.__contains__) if part in renamed]
    places = [(place, renamed[part]) for part in parts if (place := _span(script, part))]
    if len(places) < len(parts):
        return None
    text, read = "", span[0]
    for (start, end), replacement in sorted(places):
        text, read = text + script.sql[read:start] + replacement, end
    return text + script.sql[read : span[1]]


def _generated(script: Script, node: exp.Expr) -> str | None:
    return node.sql(script.dialect) if isinstance(node, exp.Boolean | exp.Null) else None


def _span(script: Script, node: exp.Expr) -> tuple[int, int] | None:
    """Only names and literals know their place. The tokens around them are added until they parse as the node."""
    starts = [start for part in node.walk() if (start := part.meta_get("start")) is not None]
    statement = next((each for each in script.statements if each.tree is node.root()), None)
    if not starts or statement is None:
        return None
    tokens = statement.tokens
    inside = [place for place, token in enumerate(tokens) if min(starts) <= token.start <= max(starts)]
    for before, after in _REACH if inside else ():
        candidate = tokens[max(inside[0] - before, 0) : inside[-1] + after + 1]
        if _parsed(script, candidate) == node:
            return candidate[0].start, candidate[-1].end + 1
    return None


def _parsed(script: Script, tokens: Sequence[Token]) -> exp.Expr | None:
    try:
        return sqlglot.Dialect.get_or_raise(script.dialect).parser().parse(list(tokens), script.sql)[0]
    except Exception:  # sqlglot trips over some fragments in its own ways.
        return None
