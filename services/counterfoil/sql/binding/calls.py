"""Function calls as they were written. The parser renames functions and reorders, drops and adds arguments."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.binding.model import Bound, WrittenCall
from counterfoil.sql.binding.types import DATE, QUOTED, TIMESTAMP, UNKNOWN, Type

_OPENERS = (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE)
_CLOSERS = (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE)
_TRAILERS = (TokenType.ORDER_BY, TokenType.SELECT, TokenType.WITH)
"""After one of these, a comma no longer separates the call's arguments."""
_KEYWORDS = frozenset({"all", "any", "some", "exists", "values", "row", "not", "distinct", "table"})
"""Before a parenthesis, the parser may take these for functions."""
_CONSTANTS = {TokenType.STRING: QUOTED, TokenType.CURRENT_DATE: DATE, TokenType.CURRENT_TIMESTAMP: TIMESTAMP}
_POSTGRES_FORMS: dict[type, tuple[str, tuple[str, ...]]] = {
    exp.GroupConcat: ("string_agg", ("this", "separator")),
    exp.Extract: ("extract", ("this", "expression")),
    exp.Substring: ("substring", ("this", "start", "length")),
    exp.Trim: ("btrim", ("this",)),
    exp.Ceil: ("ceil", ("this", "decimals")),
    exp.Floor: ("floor", ("this", "decimals")),
}
"""Calls that have a grammar of their own, and so no recorded place in the text."""


def written_call(bound: Bound, tokens: Sequence[Token], node: exp.Expr) -> WrittenCall | None:
    """Returns None when the node is an operator or other syntax. Its operands must have been typed."""
    typed = bound.script.dialect == "postgres"
    start = node.meta_get("start")
    if start is None:
        if not typed or type(node) not in _POSTGRES_FORMS:
            return None
        name, keys = _POSTGRES_FORMS[type(node)]
        return WrittenCall(name, tuple(bound.type_of(node.args[key]) for key in keys if node.args.get(key)))
    at = token_at(tokens, start)
    if at + 1 >= len(tokens) or tokens[at + 1].token_type != TokenType.L_PAREN:
        return None
    if (name := tokens[at].text.lower()) in _KEYWORDS:
        return None
    spans = argument_spans(tokens, at + 1)
    arguments = _argument_types(bound, node, spans) if typed else (UNKNOWN,) * len(spans)
    return WrittenCall(name, arguments, at > 0 and tokens[at - 1].token_type == TokenType.DOT)


def token_at(tokens: Sequence[Token], offset: int) -> int:
    return bisect_left(tokens, offset, key=attrgetter("start"))


def words_before(tokens: Sequence[Token], item: exp.Expr) -> list[str]:
    """The two words before an item of a FROM clause, in upper case. None unless the item is a named table."""
    start = item.parts[0].meta_get("start") if isinstance(item, exp.Table) and item.parts else None
    at = 0 if start is None else token_at(tokens, start)
    return [token.text.upper() for token in tokens[max(at - 2, 0) : at]]


def argument_spans(tokens: Sequence[Token], opener: int) -> list[tuple[Token, Token]]:
    """The first and last token of each argument."""
    spans, depth, first, splitting = [], 0, opener + 1, True
    for at in range(opener, len(tokens)):
        kind = tokens[at].token_type
        depth += (kind in _OPENERS) - (kind in _CLOSERS)
        if depth == 0 or (depth == 1 and splitting and kind == TokenType.COMMA):
            if at > first:
                spans.append((tokens[first], tokens[at - 1]))
            first = at + 1
        if depth == 0:
            break
        splitting &= depth > 1 or kind not in _TRAILERS
    return spans


def _argument_types(bound: Bound, node: exp.Expr, spans: list[tuple[Token, Token]]) -> tuple[Type, ...]:
    types = [_CONSTANTS.get(first.token_type, UNKNOWN) if first is last else UNKNOWN for first, last in spans]
    starts = [first.start for first, _ in spans]
    for child in node.iter_expressions():
        if isinstance(child, exp.Kwarg):
            return (UNKNOWN,) * len(spans)
        places = [place for part in child.walk() if (place := part.meta_get("start")) is not None]
        at = bisect_left(starts, min(places) + 1) - 1 if places else -1
        if at >= 0 and max(places) <= spans[at][1].end and types[at] is UNKNOWN:
            types[at] = bound.type_of(child)
    return tuple(types)
