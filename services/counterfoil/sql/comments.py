"""A script's comments, which its trees do not show."""

import re
from collections.abc import Iterator

from sqlglot.tokenizer_core import Token

from counterfoil.sql.script import Script

EXECUTED = re.compile(r"/\*M?!")


def comments(script: Script) -> Iterator[tuple[int, str, Token | None]]:
    """The text between tokens that may hold a comment: its offset, itself, and the statement's next token."""
    if not re.search(r"--|#|/[*/]", script.sql):
        return
    end = 0
    for statement in script.statements:
        for token in statement.tokens:
            # A comment between two words such as GROUP and BY lies inside their token.
            is_phrase = token.comments and " " in token.text and script.sql[token.end].isalpha()
            start = token.end if is_phrase else token.start
            if start - end > 1:
                yield end, script.sql[end:start], token
            end = token.end + 1
    yield end, script.sql[end:], None


def executed_comments(script: Script) -> Iterator[int]:
    """The offset of each `/*! */`, whose inside MySQL runs."""
    if script.dialect in ("doris", "mysql", "starrocks") and EXECUTED.search(script.sql):
        yield from (offset + found.start() for offset, text, _ in comments(script) for found in EXECUTED.finditer(text))
