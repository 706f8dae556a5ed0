"""`${name}` placeholders, the only thing that is ever substituted into stored SQL."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.errors import Invalid
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import BACKSLASH_ESCAPES, Parameter, as_text, escape, literal
from counterfoil.sql.tokens import Misread, tokenize

__all__ = ["PLACEHOLDER", "Parameter", "Rendered", "parameter_names", "render", "substitute"]

PLACEHOLDER = re.compile(r"\$\{(?P<name>[A-Za-z_]\w*)(?P<shift>[+-]\d{1,6})?(?::(?P<format>%[\w%:. /-]{1,64}))?\}")

QUOTED = {TokenType.STRING, TokenType.NATIONAL_STRING, TokenType.BYTE_STRING}
RAW = {TokenType.RAW_STRING, TokenType.HEREDOC_STRING}
# The grammar demands a literal after these words, so an unknown value needs a sample there.
SAMPLES: dict[str, Parameter] = {
    **dict.fromkeys(("DATE", "TIMESTAMP", "TIMESTAMPTZ", "DATETIME"), "2024-03-15"),
    **dict.fromkeys(("INTERVAL", "LIMIT", "OFFSET", "TOP", "FIRST", "NEXT"), 1),
}


@dataclass(frozen=True, slots=True)
class Rendered:
    """SQL with its placeholders replaced, and the way back to the stored text."""

    text: str
    spans: tuple[tuple[int, int, int, int], ...] = ()
    """The start and end of each replacement in `text`, then of what it replaced."""

    def stored_offset(self, offset: int, *, last: bool = False) -> int:
        """Within a replacement, the first character of what it replaced, or the last."""
        index = bisect_right(self.spans, offset, key=lambda span: span[0])
        if not index:
            return offset
        _, end, stored_start, stored_end = self.spans[index - 1]
        if offset >= end:
            return offset - end + stored_end
        return stored_end - 1 if last else stored_start


@dataclass(frozen=True, slots=True)
class _Site:
    """A token that is a placeholder, or a string literal that holds some."""

    token: Token
    after: str
    placeholders: list[re.Match[str]]


def substitute(sql: str, dialect: Dialect, values: Mapping[str, Parameter]) -> str:
    """Replace each placeholder by a typed literal or, inside a string literal, by escaped text."""
    if missing := sorted(parameter_names(sql, dialect) - values.keys()):
        names = ", ".join(f"${{{name}}}" for name in missing)
        raise Invalid("missing_parameter", f"no value was given for {names}; add it to the parameters")
    return render(sql, dialect, values).text


def parameter_names(sql: str, dialect: Dialect) -> frozenset[str]:
    """The names that need a value. One in a comment does not."""
    return frozenset(match["name"] for site in _sites(sql, dialect) for match in site.placeholders)


def render(sql: str, dialect: Dialect, values: Mapping[str, Parameter], unset: str = "NULL") -> Rendered:
    """Substitutes values for a check. `unset` stands for a literal whose value is not known, and may use `{name}`."""
    pieces: list[str] = []
    spans = []
    read = written = 0
    for site in _sites(sql, dialect):
        start, end = site.token.start, site.token.end + 1
        text = _replacement(sql, site, dialect, values, unset)
        # Spaces keep a value from fusing with its neighbours, as 'a' and 'b' would into 'a''b'.
        if _fuses(sql[start - 1 : start]):
            text = f" {text}"
        if _fuses(sql[end : end + 1]):
            text = f"{text} "
        pieces += sql[read:start], text
        written += start - read + len(text)
        spans.append((written - len(text), written, start, end))
        read = end
    return Rendered("".join((*pieces, sql[read:])), tuple(spans))


def misplaced(placeholder: str, offset: int) -> Misread:
    message = f"{placeholder} can stand only for a value or inside a plain string, never for a name; write the name out"
    return Misread("misplaced_parameter", message, offset)


def _sites(sql: str, dialect: Dialect) -> Sequence[_Site]:
    return _remembered_sites(sql, dialect) if "${" in sql else ()


@lru_cache(maxsize=64)
def _remembered_sites(sql: str, dialect: Dialect) -> tuple[_Site, ...]:
    """One check asks about the same statements many times, and tokenizing it is slow."""
    return tuple(_find_sites(sql, dialect))


def _find_sites(sql: str, dialect: Dialect) -> Iterator[_Site]:
    # Masked as words of the same length, placeholders fall into tokens in every dialect, and no offset moves.
    masked = PLACEHOLDER.sub(lambda match: "_" * len(match[0]), sql)
    after = ""
    for token in tokenize(masked, dialect):
        start, end = token.start, token.end + 1
        is_string = token.token_type in QUOTED | RAW
        # Hive and Spark would fill in what is left, even in a string, from their own settings and environment.
        stray = masked.find("${", start, end + (not is_string))
        if stray >= 0 and (dialect in ("hive", "spark") or not (is_string or token.token_type == TokenType.IDENTIFIER)):
            message = "this is not a placeholder; write ${name}, ${bizdate-3} or ${bizdate:%Y%m%d}"
            raise Misread("malformed_parameter", message, stray)
        placeholders = list(PLACEHOLDER.finditer(sql, start, end))
        if placeholders and token.token_type != TokenType.HINT:
            is_bare = placeholders[0].span() == (start, end) and "." not in (after, sql[end : end + 1])
            if not (is_string or is_bare):
                raise misplaced(placeholders[0][0], placeholders[0].start())
            yield _Site(token, after, placeholders)
        after = "" if is_string else masked[start:end].upper()


def _replacement(sql: str, site: _Site, dialect: Dialect, values: Mapping[str, Parameter], unset: str) -> str:
    token = site.token
    missing = [match["name"] for match in site.placeholders if match["name"] not in values]
    if missing and site.after not in SAMPLES:
        return unset.format(name=missing[0])

    def value(match: re.Match[str]) -> Parameter:
        return _value(match, values[match["name"]]) if match["name"] in values else SAMPLES[site.after]

    written = sql[token.start : token.end + 1]
    if token.token_type in RAW:
        # Nothing can be escaped between raw quotes, so the literal becomes a plain one.
        closing = written.index("$", 1) + 1 if written[0] == "$" else (len(written) - len(token.text)) // 2
        body = written[-closing - len(token.text) : -closing]
        return literal(PLACEHOLDER.sub(lambda match: as_text(value(match)), body), dialect)
    if token.token_type in QUOTED:
        backslashes = token.token_type == TokenType.BYTE_STRING or dialect in BACKSLASH_ESCAPES
        if backslashes and re.search(r"\\\w{0,8}\$\{", re.sub(r"\\[\\nrt'\"]", " ", written)):
            message = "a backslash before a placeholder would make an escape of its value; double the backslash"
            raise Misread("misplaced_parameter", message, token.start)
        return PLACEHOLDER.sub(lambda match: escape(as_text(value(match)), dialect, written[-1], backslashes), written)
    bare = value(site.placeholders[0])
    return literal(as_text(bare) if isinstance(SAMPLES.get(site.after), str) else bare, dialect)


def _value(match: re.Match[str], value: Parameter) -> Parameter:
    if not (match["shift"] or match["format"]):
        return value
    try:
        day = value if isinstance(value, date) else date.fromisoformat(str(value))
        day += timedelta(days=int(match["shift"] or 0))
    except (ValueError, OverflowError):
        message = f"{match[0]} shifts or formats a date, and cannot do so with {value!r}; give a date as YYYY-MM-DD"
        raise Invalid("invalid_parameter", message) from None
    return day.strftime(match["format"]) if match["format"] else day


def _fuses(neighbour: str) -> bool:
    return neighbour.isalnum() or neighbour in ("'", '"', "`", "_", "$", "@", "&")
