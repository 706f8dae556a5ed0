"""Where the parser is more forgiving than the engines: it takes clauses in any order, and any dialect's types."""

from collections.abc import Iterator, Sequence

from sqlglot.tokenizer_core import Token

from counterfoil.sql.structure.faults import NodeFault

_STAGES = {"WHERE": 1, "GROUP BY": 2, "HAVING": 3, "ORDER BY": 4, "LIMIT": 5}
_RESTARTS = ("SELECT", "UPDATE", "DELETE", "INSERT", "ON", "SET", "|>")
_LANDMARKS = frozenset(("(", ")", "AS", "::", *_STAGES, *_RESTARTS))
_KEEP_ORDER = ("postgres", "mysql", "sqlite", "spark", "duckdb")
_MISSING_TYPES = {
    "postgres": (
        "DATETIME DATETIME2 STRING TINYINT NUMBER VARCHAR2 NVARCHAR SIGNED UNSIGNED INT64 FLOAT64 DOUBLE LONG",
        "text, integer, numeric, double precision or timestamp",
    ),
    "mysql": (
        "TEXT STRING BIGINT SMALLINT TINYINT NUMERIC TIMESTAMP BOOLEAN BOOL VARCHAR INTERVAL",
        "CHAR, SIGNED, DECIMAL, DOUBLE, DATE or DATETIME",
    ),
    "spark": ("TEXT DATETIME SIGNED UNSIGNED NUMBER VARCHAR CHAR", "STRING, BIGINT, DECIMAL, DOUBLE or TIMESTAMP"),
}
"""What a cast cannot name, and what it can. CHAR and VARCHAR are listed where they need a length."""


def grammar_faults(dialect: str, tokens: Sequence[Token], words: Sequence[str]) -> Iterator[NodeFault]:
    """`words` are the tokens in upper case, with strings and quoted names masked."""
    openers: list[str] = [""]
    last_clauses: list[str] = [""]
    for at, word in enumerate(words):
        if word not in _LANDMARKS:
            continue
        if word == "(":
            openers.append(words[at - 1])
            last_clauses.append("")
        elif word == ")":
            if len(openers) > 1:
                del openers[-1], last_clauses[-1]
        elif word == "::" or (word == "AS" and openers[-1] in ("CAST", "TRY_CAST")):
            yield from _missing_type(dialect, tokens[at], words[at + 1 : at + 3])
        elif word in _RESTARTS:
            last_clauses[-1] = ""
        elif word in _STAGES and words[at - 1] not in ("AS", "."):
            if _STAGES.get(last_clauses[-1], 0) > _STAGES[word] and dialect in _KEEP_ORDER:
                yield NodeFault("syntax", tokens[at], f"{word} must come before {last_clauses[-1]}")
            last_clauses[-1] = word


def _missing_type(dialect: str, place: Token, following: Sequence[str]) -> Iterator[NodeFault]:
    missing, present = _MISSING_TYPES.get(dialect, ("", ""))
    name, after, *_ = (*following, "", "")
    if name in missing.split() and not (name in ("CHAR", "VARCHAR") and after == "("):
        yield NodeFault("foreign_syntax", place, f"{dialect} cannot cast to {name}; use {present}")
