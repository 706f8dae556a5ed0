"""A live engine knows tables and rows that the reader may not, so its messages keep only what the reader knows."""

import re

import sqlglot

from counterfoil.sql.footprint.trace import Trace
from counterfoil.sql.script import Script

WORD = re.compile(r"\w+")
# Engines set names and values off by quotes; a dot or an underscore gives away the rest.
QUOTED = re.compile(r"""(?<!\w)(['"`]).*?\1(?!\w)|\b\w+(?:[._]\w+)+""", re.DOTALL)


def redacted(message: str, script: Script, trace: Trace) -> str:
    texts = [script.sql, *map(str, script.values.values()), "field list clause statement"]
    texts += sqlglot.Dialect.get_or_raise(script.dialect).tokenizer_class.KEYWORDS
    for table in {use.table for use in trace.uses if use.table}:
        texts += table.qualified_name, *(f"{column.name} {column.type}" for column in table.columns)
    known = set(WORD.findall(" ".join(texts).lower()))

    def mask(span: re.Match[str]) -> str:
        return WORD.sub(lambda word: word[0] if word[0].lower() in known else "…", span[0])

    return QUOTED.sub(mask, message)
