"""Rewrite other tools' placeholders as ours. Only a person says which day one means."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from counterfoil.errors import Invalid
from counterfoil.sql import limits
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.foreign.spellings import FOREIGN, RENDERS_NOTHING, Placeholder, placeholder
from counterfoil.sql.parameters import PLACEHOLDER, QUOTED, RAW
from counterfoil.sql.script import position
from counterfoil.sql.tokens import Misread, tokenize

KEEP = "keep"
TEXT = "text:"
_BEFORE_A_TABLE = frozenset({"FROM", "JOIN", "INTO", "TABLE", "UPDATE", "USE", "EXISTS", "."})
_DAY_FORMAT = re.compile(r"(%[YymdjHMSbBaAuUVWGF]|[\d_:. /T-])+")


@dataclass(frozen=True, slots=True)
class PlaceholderUse:
    placeholder: Placeholder
    start: int
    end: int
    line: int
    is_name: bool
    """It stands for a name or a part of one, as no parameter may."""

    @property
    def evident_meaning(self) -> str | None:
        """A parameter is safe to assume, because nothing runs until someone gives its value."""
        if RENDERS_NOTHING.match(self.placeholder.spelling):
            return TEXT
        return None if self.is_name or self.placeholder.may_be_a_date else self.placeholder.name


def find_uses(sql: str, dialect: Dialect, *, is_ours: bool = False) -> list[PlaceholderUse]:
    """Outside comments. In SQL that `is_ours`, or that shows it is, what is spelt as ours needs no meaning."""
    limits.check_length(sql)
    is_ours = is_ours or any(own["name"] == "bizdate" != own[0][2:-1] for own in PLACEHOLDER.finditer(sql))
    uses = []
    for match, is_name in _outside_comments(sql, dialect):
        line = position(sql, match.start())[0]
        if match["logic"]:
            advice = "import what it compiles to, such as the output of `dbt compile`"
            raise Invalid("template_logic", f"line {line} holds Jinja logic, which Counterfoil does not run; {advice}")
        if not (is_ours and PLACEHOLDER.fullmatch(match[0])):
            uses.append(PlaceholderUse(placeholder(match[0]), *match.span(), line, is_name))
    return uses


def rewrite(sql: str, uses: list[PlaceholderUse], meanings: Mapping[str, str]) -> str:
    """`meanings` is by spelling. Every other character stays as it was."""
    pieces: list[str] = []
    read = 0
    for use in uses:
        if (meaning := meanings.get(use.placeholder.spelling, KEEP)) != KEEP:
            pieces += sql[read : use.start], meaning[len(TEXT) :] if meaning.startswith(TEXT) else f"${{{meaning}}}"
            read = use.end
    return "".join((*pieces, sql[read:]))


def valid_meaning(meaning: str) -> str:
    if meaning.startswith(TEXT):
        return meaning
    own = PLACEHOLDER.fullmatch(meaning if meaning.startswith("${") else f"${{{meaning}}}")
    if own and _DAY_FORMAT.fullmatch(own["format"] or "%F"):
        return own[0][2:-1]
    choices = f"a day (bizdate, bizdate-1, bizdate+1:%Y%m%d), a parameter's name, {TEXT}SOME_TEXT or {KEEP}"
    raise Invalid("invalid_meaning", f'"{meaning}" is not a meaning for a placeholder; give {choices}')


def _outside_comments(sql: str, dialect: Dialect) -> Iterator[tuple[re.Match[str], bool]]:
    if not (matches := list(FOREIGN.finditer(sql))):
        return
    # Masked as words of the same length, placeholders fall into tokens, and the quotes inside them close nothing.
    masked = FOREIGN.sub(lambda match: "_" * len(match[0]), sql)
    try:
        tokens = tokenize(masked, dialect)
    except Misread:  # The report will say why.
        yield from ((match, False) for match in matches)
        return
    starts = [token.start for token in tokens]
    for match in matches:
        index = bisect_right(starts, match.start()) - 1
        if index >= 0 and match.start() <= (token := tokens[index]).end:
            before = masked[tokens[index - 1].start : tokens[index - 1].end + 1].upper() if index else ""
            is_whole = (token.start, token.end + 1) == match.span() and masked[match.end() : match.end() + 1] != "."
            yield match, token.token_type not in QUOTED | RAW and (before in _BEFORE_A_TABLE or not is_whole)
