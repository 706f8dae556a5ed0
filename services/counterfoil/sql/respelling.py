"""Statements that sqlglot cannot parse as written, respelled as ones that do the same to the same tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tokens import tokenize, words_of


@dataclass(frozen=True, slots=True)
class Respelling:
    dialects: str
    pattern: str
    """Over `words_of` the tokens, one space apart."""
    replacement: str
    """Words, among which a number stands for the tokens of that group."""


NAME = r"(?:# )?\S+(?: \. \S+){0,3}"
# fmt: off
RESPELLINGS = (
    Respelling("mysql", r"^(INSERT|REPLACE|UPDATE|DELETE)(?: (?:(?:LOW|HIGH)_PRIORITY|DELAYED|QUICK))+", "1"),
    Respelling("mysql", r"^(UPDATE|DELETE) IGNORE", "1"),
    Respelling("mysql", r"^(DELETE \S+) \. \*", "1"),
    Respelling("mysql sqlite", r"^REPLACE", "INSERT OR REPLACE"),
    Respelling("postgres", r"(?<= )OVERRIDING SYSTEM VALUE", ""),
    Respelling("postgres", r"(?<= )ON COMMIT (?:DROP|PRESERVE ROWS)", ""),
    Respelling("duckdb postgres sqlite", rf"^(ALTER TABLE {NAME} RENAME) (\S+ TO \S+)$", "1 COLUMN 2"),
    Respelling("duckdb mysql postgres", r"^(ALTER TABLE .* ADD) (CHECK)(?= \()", "1 CONSTRAINT unnamed 2"),
    Respelling("doris starrocks", r"^(INSERT (?:(?!SELECT |WITH )\S+ )+)WITH LABEL (?!AS |\( )\S+", "1"),
    Respelling("doris starrocks", r"(?<= )(JOIN) \[ (?:BROADCAST|SHUFFLE|BUCKET|COLOCATE|UNREORDER) \]", "1"),
    Respelling("doris starrocks", rf"^(DELETE FROM {NAME} PARTITION) ([^\s(]+)", "1 ( 2 )"),
    Respelling("clickhouse", r"^(?!.* UNION )((?:SELECT|WITH) .* LIMIT 0 BY \S+(?: [,.] \S+){0,40}) (LIMIT 0)$",
               "SELECT * FROM ( 1 ) 2"),
    Respelling("spark", r"(?<= )(DIRECTORY (?:'s'|\"q\")) USING \S+(?: OPTIONS \( [^()]* \))?", "1"),
    Respelling("oracle", rf"^(TRUNCATE TABLE {NAME}) (?:REUSE|DROP(?: ALL)?) STORAGE", "1"),
    Respelling("tsql", r"^(SET \w+) (ON|OFF)$", "1 = 2"),
    Respelling("tsql", r"^(UPDATE|DELETE) TOP \( (0) \) (?!PERCENT )(.+)", "1 3 LIMIT 2"),
    Respelling("tsql", rf"^(DELETE FROM {NAME}) (OUTPUT (?:(?!FROM )\S+ )+?)(WHERE .+)", "1 3 2"),
    Respelling("tsql", rf"^(DELETE) FROM ({NAME} FROM)", "1 2"),
    Respelling("tsql", rf"(?<!\S)(INSERT(?: INTO)? {NAME}) WITH \( \w+(?: , \w+)* \)", "1"),
    Respelling("tsql", r"^(CREATE(?: UNIQUE)?) (?:NON)?CLUSTERED INDEX", "1 INDEX"),
    Respelling("tsql", rf"^IF OBJECT_ID \( 's'(?: , 's')? \) IS NOT NULL (DROP (?:TABLE|VIEW)) ({NAME})$",
               "1 IF EXISTS 2"),
)
# fmt: on
AGGREGATIONS = frozenset(
    {"SUM", "MIN", "MAX", "REPLACE", "REPLACE_IF_NOT_NULL", "HLL_UNION", "BITMAP_UNION", "QUANTILE_UNION"}
)
STORAGE = frozenset({"AGGREGATE", "AUTO", "DISTRIBUTED", "PARTITION BY"})
NAMES_A_SOURCE = frozenset({"SELECT", "AS", "LIKE"})
COMPOUND_OPERATORS = frozenset("+-*/%&|^")
ENDS_AN_ASSIGNMENT = frozenset({",", "FROM", "LIMIT", "OPTION", "OUTPUT", "WHEN", "WHERE"})


def respelled(tokens: list[Token], dialect: Dialect) -> list[Token]:
    """Each token keeps its place in the text, and a new one takes the place of what it replaces."""
    words = words_of(tokens)
    for pattern, replacement in _respellings(dialect):
        if matches := list(pattern.finditer(" ".join(words))):
            tokens = list(_replaced(tokens, words, matches, replacement, dialect))
            words = words_of(tokens)
    if dialect == "tsql":
        return list(_with_plain_assignments(_with_quoted_aliases(tokens, words), words))
    if dialect == "spark" and "WINDOW" in words:
        return _with_time_windows(tokens, words)
    if dialect in ("doris", "starrocks") and words[:1] == ["CREATE"] and NAMES_A_SOURCE.isdisjoint(words):
        return _without_storage(tokens, words)
    return tokens


@cache
def _respellings(dialect: Dialect) -> list[tuple[re.Pattern[str], str]]:
    chosen = (each for each in RESPELLINGS if dialect in each.dialects.split())
    return [(re.compile(rf"{each.pattern}(?!\S)"), each.replacement) for each in chosen]


def _replaced(
    tokens: list[Token], words: list[str], matches: list[re.Match[str]], replacement: str, dialect: Dialect
) -> Iterator[Token]:
    starts = list(accumulate((len(word) + 1 for word in words[:-1]), initial=0))
    done = 0
    for match in matches:
        spans = [slice(bisect_left(starts, start), bisect_left(starts, end)) for start, end in match.regs]
        yield from tokens[done : spans[0].start]
        for word in replacement.split():
            yield from tokens[spans[int(word)]] if word.isdigit() else [_new(word, tokens[spans[0].start], dialect)]
        done = spans[0].stop
    yield from tokens[done:]


def _with_quoted_aliases(tokens: list[Token], words: list[str]) -> list[Token]:
    """T-SQL's `SELECT 'Total' = ...` names an output."""
    neighbours = zip(["", *words], words, [*words[1:], ""], strict=False)
    return [
        _retyped(token, TokenType.IDENTIFIER) if around in (("SELECT", "'s'", "="), (",", "'s'", "=")) else token
        for token, around in zip(tokens, neighbours, strict=True)
    ]


def _with_plain_assignments(tokens: list[Token], words: list[str]) -> Iterator[Token]:
    """T-SQL's `SET a += b`, and likewise `SELECT @a += b`, as `SET a = a + (b)`."""
    depth, target, is_open = 0, 0, False
    for at, (token, word) in enumerate(zip(tokens, words, strict=True)):
        depth += (word in ("(", "CASE")) - (word in (")", "END"))
        if depth == 0 and is_open and word in ENDS_AN_ASSIGNMENT:
            yield _new(")", token, "tsql")
            is_open = False
        if depth == 0 and (word in ("SET", "SELECT") or (word == "," and target)):
            target = at + 1
        elif depth == 0 and word in ENDS_AN_ASSIGNMENT:
            target = 0
        if depth == 0 and target and not is_open and word in COMPOUND_OPERATORS and words[at + 1 : at + 2] == ["="]:
            yield from (tokens[at + 1], *tokens[target:at], token)
        elif depth == 0 and target and not is_open and word == "=" and words[at - 1] in COMPOUND_OPERATORS:
            yield _new("(", token, "tsql")
            is_open = True
        else:
            yield token
    if is_open:
        yield _new(")", tokens[-1], "tsql")


def _with_time_windows(tokens: list[Token], words: list[str]) -> list[Token]:
    """Outside `WINDOW name AS`, Spark's `window` is a function, or the column that it makes."""
    return [
        _retyped(token, TokenType.VAR) if words[at] == "WINDOW" and words[at + 2 : at + 4] != ["AS", "("] else token
        for at, token in enumerate(tokens)
    ]


def _without_storage(tokens: list[Token], words: list[str]) -> list[Token]:
    """Drops a Doris table's partitions and buckets, and how each of its columns aggregates."""
    kept: list[Token] = []
    depth, closed = 0, False
    for at, word in enumerate(words):
        if closed and depth == 0 and word in STORAGE:
            break
        if not (depth == 1 and words[at - 1] not in ("(", ",") and word in AGGREGATIONS):
            kept.append(tokens[at])
        depth += (word == "(") - (word == ")")
        closed |= word == ")"
    return kept


def _new(word: str, place: Token, dialect: Dialect) -> Token:
    return Token(_kind_of(word, dialect), word, place.line, place.col, place.start, place.end)


@cache
def _kind_of(word: str, dialect: Dialect) -> TokenType:
    return tokenize(word, dialect)[0].token_type


def _retyped(token: Token, kind: TokenType) -> Token:
    return Token(kind, token.text, token.line, token.col, token.start, token.end)
