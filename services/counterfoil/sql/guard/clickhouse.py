"""What a query may say on ClickHouse. It has too many ways out to list, so only what is listed here is let in."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.tokens import Misread, words_of

_TABLE_FUNCTIONS = frozenset({"numbers"})
_COMBINATOR = re.compile(r"(if|array|map|distinct|ornull|ordefault|(simple)?state|merge|foreach|resample|argm(in|ax))$")
_TYPES = re.compile(
    r"nullable|lowcardinality|decimal(32|64|128|256)?|numeric|datetime(64)?|time(64)?|fixedstring|enum(8|16)?|varchar"
)
_SYNTAX = re.compile(
    r"select|distinct|all|from|join|on|using|where|prewhere|having|qualify|(\w+ )?by|as|over|filter|in|exists|between"
    r"|case|when|then|else|union|intersect|except|limit|offset|interval|rollup|cube|grouping( sets)?|div|is|to|step"
    r"|substring|for|dateadd|date_add|datesub|date_sub|timestamp_?(add|sub)|regexp"
)
"""Words that a bracket may follow. None is a function, except `in`, whose operands are judged on their own."""
_REFUSED = {
    "SETTINGS": "a query cannot change a setting",
    "FORMAT": "a query cannot choose its format",
    "APPLY": "APPLY hides which function is called",
    "PARALLEL": "a query is one statement",
}
_STATEMENTS = frozenset({"EXPLAIN", "DESCRIBE", "DESC", "SHOW"})
_VALUES = frozenset({"'s'", "0", "-", "[", "NULL", "TRUE", "FALSE"})
_TAKES_FUNCTION = re.compile(r"array\w+|map\w+")


def is_listed(function: str) -> bool:
    scalars, aggregates = _functions()
    name = function.lower()
    if name in scalars or name in _TABLE_FUNCTIONS:
        return True
    while name not in aggregates and (suffix := _COMBINATOR.search(name)):
        name = name[: suffix.start()]
    return name in aggregates


def require_listed(tokens: Sequence[Token], tree: exp.Expr) -> None:
    """Raises `Misread`. It goes by the tokens wherever it can, because a tree can lose a call."""
    words = ["", *words_of(tokens), "", ""]
    for at, token in enumerate(tokens, 1):
        before, word = words[at - 1 : at + 1]
        if word in _REFUSED and before != ".":
            advice = "remove it, and quote a column of that name"
            raise Misread("unsupported_syntax", f"{_REFUSED[word]}; {advice}", token.start)
        if word in _STATEMENTS and before == "(":
            raise Misread("system_catalog", f"{word} reads the server's own state; use SELECT", token.start)
        if word == "IN" and not _lists_values(words[at + 1 :]):
            message = "ClickHouse would take a name after IN for a table; write IN (SELECT ...), values, or has()"
            raise Misread("hidden_table", message, token.start)
    for cte in tree.find_all(exp.CTE):
        # The name of a value would reach into the subqueries that hold the masks and filters.
        alias = cte.args.get("alias")
        if cte.args.get("scalar") or not (alias and isinstance(alias.this, exp.Identifier)):
            start = min((each.meta_get("start") or 0 for each in cte.find_all(exp.Identifier)), default=0)
            raise Misread("unsupported_syntax", "WITH may only name a query; write this value where it is used", start)
    for table in tree.find_all(exp.Table):
        if isinstance(table.this, exp.Func) and (table.db or table.this.name.lower() not in _TABLE_FUNCTIONS):
            message = "the tables that a table function reads cannot be told; select from them directly"
            raise Misread("table_function", message, table.this.meta_get("start") or 0)
    for before, token in _calls(tokens):
        name = token.text.lower()
        is_syntax = token.token_type != TokenType.IDENTIFIER and (_SYNTAX.fullmatch(name) or _TYPES.fullmatch(name))
        if before == "." or not (is_syntax or is_listed(name)):
            message = f"{token.text}() is not among the functions that a query may call on ClickHouse; remove it"
            raise Misread("unvetted_function", message, token.start)


def called_names(tokens: Sequence[Token]) -> frozenset[str]:
    """In lower case. A function such as arrayMap calls a bare name that is its first argument."""
    names = {token.text.lower() for _, token in _calls(tokens) if not _SYNTAX.fullmatch(token.text.lower())}
    for at, token in enumerate(tokens[:-2]):
        if _TAKES_FUNCTION.fullmatch(token.text.lower()) and tokens[at + 1].token_type == TokenType.L_PAREN:
            first = next((each for each in tokens[at + 2 :] if each.text not in ("(", "+")), token)
            names |= {first.text.lower()} if first.token_type != TokenType.STRING else set()
    return frozenset(names)


def _calls(tokens: Sequence[Token]) -> Iterator[tuple[str, Token]]:
    """Each word that a bracket follows, with the word before it. The name of a CTE that lists its columns is none."""
    words = ["", *words_of(tokens), ""]
    for at, token in enumerate(tokens, 1):
        is_word = token.token_type == TokenType.IDENTIFIER or re.match(r"[^\W\d]|\d+[^\W\d]", words[at])
        if is_word and words[at + 1] == "(":
            closing = words.index(")", at) if ")" in words[at:] else at
            if words[closing + 1 : closing + 3] != ["AS", "("] or words[at - 1] not in ("WITH", "RECURSIVE", ","):
                yield words[at - 1], token


def _lists_values(words: Sequence[str]) -> bool:
    """Whether what follows an IN is a query, or a list in which no item starts with a name."""
    if words[0] != "(":
        return words[0] == "["
    depth, opens_item = 0, True
    for at, word in enumerate(words):
        if opens_item and words[at + 1 : at + 2] == ["."]:
            return False
        if opens_item and word in ("SELECT", "WITH"):  # Alone, even these are names to ClickHouse.
            return depth == at and words[at + 1] not in (")", ",", "AS") and _is_one_item(words[at:], depth)
        if opens_item and word != "(":
            is_typed = word in ("DATE", "TIMESTAMP") and words[at + 1] == "'s'"
            if not (word in _VALUES or is_typed or words[at + 1 : at + 2] == ["("]) or word == "+":
                return False
            opens_item = False
        depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(word, 0)
        if depth == 0:
            return True
        opens_item = opens_item or (word == "," and depth == 1)
    return False


def _is_one_item(words: Sequence[str], depth: int) -> bool:
    """Whether a query that starts inside so many brackets is all that they hold."""
    lowest = depth
    for word in words:
        depth += {"(": 1, ")": -1}.get(word, 0)
        if depth == 0:
            return True
        if depth < lowest and word == ",":
            return False
    return False


@cache
def _functions() -> tuple[frozenset[str], frozenset[str]]:
    text = (files(__package__) / "clickhouse_functions.txt").read_text(encoding="utf-8")
    _, scalars, aggregates = re.split(r"# (?:Scalar|Aggregate)\n", text)
    return frozenset(scalars.split()), frozenset(aggregates.split())
