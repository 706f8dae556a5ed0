"""SQL and diffs as lines of markup. Colours come from the checks' tokens, so a comment is what they took for one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import pairwise, starmap
from typing import Literal

from markupsafe import Markup
from sqlglot.tokenizer_core import Token

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.parameters import PLACEHOLDER
from counterfoil.sql.tokens import LINE_BREAK, Misread, tokenize

_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff]")
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")


@dataclass(frozen=True)
class DiffLine:
    kind: Literal["hunk", "added", "removed", "same"]
    old: int | None
    new: int | None
    text: str


def listing(sql: str, dialect: Dialect | None) -> list[Markup]:
    """One item for each line, numbered as findings number them."""
    coloured = cache(_coloured)  # Most pieces are the same few words.
    return [Markup(line) for line in "".join(starmap(coloured, _pieces(sql.rstrip(), dialect))).split("\n")]


def diff_lines(unified: str) -> Iterator[DiffLine]:
    old, new = 0, 0
    for line in unified.removesuffix("\n").split("\n")[2:]:
        text = line[1:].removesuffix("\r")
        if hunk := _HUNK.match(line):
            old, new = map(int, hunk.groups())
            yield DiffLine("hunk", None, None, line)
        elif line.startswith("+"):
            yield DiffLine("added", None, new, text)
            new += 1
        elif line.startswith("-"):
            yield DiffLine("removed", old, None, text)
            old += 1
        else:
            yield DiffLine("same", old, new, text)
            old, new = old + 1, new + 1


def revealed(text: str) -> Markup:
    """Characters that hide or reorder text are spelled out, so that a reviewer reads what the engine reads."""
    return Markup(_reveal(text))


def _coloured(style: str, text: str) -> str:
    parts = map(_reveal, LINE_BREAK.split(text))
    return "\n".join(f'<span class="{style}">{part}</span>' if style and part.strip() else part for part in parts)


def _reveal(text: str) -> str:
    return _INVISIBLE.sub(lambda found: f'<span class="invisible">U+{ord(found[0]):04X}</span>', escape(text))


def _pieces(sql: str, dialect: Dialect | None) -> Iterator[tuple[str, str]]:
    try:
        tokens = tokenize(PLACEHOLDER.sub(lambda found: "_" * len(found[0]), sql), dialect) if dialect else None
    except Misread:
        tokens = None
    if tokens is None:
        yield "", sql
        return
    position = 0
    for token, following in pairwise([*tokens, None]):
        if token and token.start >= position:
            text = sql[token.start : token.end + 1]
            yield "comment", sql[position : token.start]
            yield _style(token, text, is_called=bool(following and following.text == "(")), text
            position = token.end + 1
    yield "comment", sql[position:]


def _style(token: Token, text: str, *, is_called: bool) -> str:
    kind = token.token_type.name
    if "${" in text and PLACEHOLDER.search(text):
        return "parameter"
    if kind.endswith("STRING") or kind == "NUMBER":
        return "literal"
    if kind == "VAR":
        return "function" if is_called else ""
    return "keyword" if text[:1].isalpha() else ""
