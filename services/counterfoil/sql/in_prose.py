"""Spot SQL statements in prose, such as a model's reply."""

import re
from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import Unparsable, parse_script

MOST_CANDIDATES = 50

_OPENING = (
    r"select\s|with\s+(?:recursive\s+)?\S+\s*(?:\([^()]*\)\s*)?as\s*\(|insert\s+(?:into|overwrite|or|ignore)\s"
    r"|update\s+\S+\s+(?:\w+\s+){0,2}set\s|delete\s+from\s|(?:merge|replace)\s+into\s"
    r"|(?:create(?:\s+\w+){0,3}|alter|drop|truncate)\s+(?:table|view)\s"
)
_FENCED = re.compile(r"(```|~~~)(?:[\w+-]*[ \t]*\r?\n|sql\s)?(.*?)(?:\1|\Z)", re.DOTALL)
_IN_CODE = re.compile(rf"^\s*\(?({_OPENING})", re.IGNORECASE | re.MULTILINE)
_IN_PROSE = re.compile(rf"(?<![A-Za-z_])(?:{_OPENING})", re.IGNORECASE)
_BREAK = re.compile(r"[;`。]|\.(?:\s|\Z)|\n|\Z")


def statements_in(text: str, dialect: Dialect) -> Iterator[str]:
    """A code block counts if it opens a statement, even a broken one. In prose, one must parse and name a table."""
    for block in _FENCED.finditer(text):
        if opening := _IN_CODE.search(block[2]):
            yield block[2][opening.start(1) :]
    prose = _FENCED.sub("\n", text)
    for _, opening in zip(range(MOST_CANDIDATES), _IN_PROSE.finditer(prose), strict=False):
        if _reads_as_code(prose, opening) and (statement := _statement_at(prose, opening.start(), dialect)):
            yield statement


def holds(sql: str, quotation: str) -> bool:
    return _squeezed(quotation) in _squeezed(sql)


def _reads_as_code(prose: str, opening: re.Match[str]) -> bool:
    """ "Select one from orders" and "you can select one from orders" both parse, and both are English."""
    keyword = opening[0].split()[0]
    before = prose[: opening.start()].rstrip(" \t")[-1:]
    is_terminated = prose[opening.start() :].partition("\n")[0].rstrip().endswith(";")
    return keyword.isupper() or is_terminated or (keyword.islower() and not (before.isascii() and before.isalpha()))


def _statement_at(prose: str, start: int, dialect: Dialect) -> str | None:
    for _, end in zip(range(MOST_CANDIDATES), _BREAK.finditer(prose, start), strict=False):
        candidate = prose[start : end.start()]
        try:
            script = parse_script(candidate, dialect)
        except Unparsable:
            continue
        if any(statement.tree.find(exp.Table) for statement in script.statements):
            return candidate
    return None


def _squeezed(sql: str) -> str:
    return "".join(re.sub(r"--.*", "", sql).split()).casefold().rstrip(";")
