"""How each dialect writes comments, strings and names."""

import re
from dataclasses import dataclass
from functools import cache

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import BACKSLASH_ESCAPES

MYSQL_FAMILY = frozenset({"mysql", "doris", "starrocks"})
HIVE_FAMILY = frozenset({"hive", "spark"})
POSTGRES_FAMILY = frozenset({"postgres", "redshift", "duckdb"})
DOUBLE_QUOTED_STRINGS = MYSQL_FAMILY | HIVE_FAMILY | {"bigquery"}
BACKTICKS = DOUBLE_QUOTED_STRINGS | {"clickhouse", "sqlite"}


_FLAT_COMMENT = r"(?>/\*.*?\*/)"
_NESTED_COMMENT = rf"/\*(?>(?:[^*/]++|\*(?!/)|/(?!\*)|{_FLAT_COMMENT})*)\*/"
# MySQL runs what stands in a versioned comment, so only its markers are passed over.
_VERSION_MARKER = r"/\*M?!(?!999999)\d*|\*/"
# The ranges hold accents and vowel signs, which \w leaves out.
_WORD = r"(?:\$\{[\w:.]{1,80}\}|\$\(\w{1,80}\)|[\w$#@])[\w$#\u0300-\u167f\u3099\u309a]*+(?:(?<=\$)\{[\w:.]{1,80}\}\w*)?"


@dataclass(frozen=True, slots=True)
class Lexicon:
    comment: str
    quoted: str
    opener: str
    """Starts a comment or a quoted text. Where it matches and they do not, something is never closed."""
    gap: re.Pattern[str]
    token: re.Pattern[str]
    """Its first group is the gap before a token, and its second the token, which is empty at the end."""


@cache
def lexicon(dialect: Dialect) -> Lexicon:
    comment, (quoted, opener) = _comment(dialect), _quoted(dialect)
    gap = rf"(?>(?:[\s\ufeff\x1a]++|{comment})*)"
    word = _WORD.replace("#", "") if dialect in MYSQL_FAMILY else _WORD
    token = re.compile(
        rf"({gap})({word}|{quoted}|.|\Z)" if "$" not in opener else rf"({gap})({quoted}|{word}|.|\Z)", re.S
    )
    return Lexicon(comment, quoted, rf"{opener}|/\*", re.compile(gap, re.S), token)


def fold(name: str, dialect: Dialect, quoted: bool = False) -> str:
    """A name as the engine stores it."""
    if dialect in ("hive", "trino", "redshift") or (dialect == "postgres" and not quoted):
        return name.lower()
    return name.upper() if dialect in ("oracle", "snowflake") and not quoted else name


def _comment(dialect: Dialect) -> str:
    forms = [r"--[^\n]*+"]
    if dialect in MYSQL_FAMILY or dialect == "bigquery":
        forms.append(r"#[^\n]*+")
    if dialect == "clickhouse":
        forms.append(r"#[ !][^\n]*+")
    if dialect in ("snowflake", "clickhouse"):
        forms.append(r"(?<![:/])//[^\n]*+")
    if dialect == "mysql":
        forms.append(_VERSION_MARKER)
    nests = dialect in POSTGRES_FAMILY or dialect in ("tsql", "spark", "clickhouse")
    return "|".join([*forms, _NESTED_COMMENT if nests else _FLAT_COMMENT])


def _quoted(dialect: Dialect) -> tuple[str, str]:
    forms, openers = [], ["['\"]"]
    if dialect == "bigquery":
        forms += [r'"""(?>(?:[^"\\]++|\\.|"(?!""))*)"""', r"'''(?>(?:[^'\\]++|\\.|'(?!''))*)'''"]
    if dialect == "oracle":
        forms.append(r"(?<=[qQ])'(?:\[.*?(?:\]'|\Z)|\{.*?(?:\}'|\Z)|\(.*?(?:\)'|\Z)|!.*?(?:!'|\Z))")
    if dialect in POSTGRES_FAMILY:
        forms.append(r"(?<=\W[eE])" + _between("'", "'", backslash=True))
    if dialect in POSTGRES_FAMILY or dialect == "snowflake":
        forms.append(r"\$(?<![\w$]\$)(?P<tag>(?:[^\W\d]\w{0,62})?)\$.*?\$(?P=tag)\$")
        openers.append(r"\$(?<![\w$]\$)(?:[^\W\d]\w{0,62})?\$")
    if dialect in BACKTICKS:
        forms.append(_between("`", "`", backslash=dialect in ("clickhouse", "bigquery")))
        openers.append("`")
    if dialect in ("tsql", "sqlite"):
        forms.append(_between(r"\[", r"\]", backslash=False))
        openers.append(r"\[")
    forms.append(_between("'", "'", backslash=dialect in BACKSLASH_ESCAPES))
    forms.append(_between('"', '"', backslash=dialect in DOUBLE_QUOTED_STRINGS))
    return "|".join(forms), "|".join(openers)


def _between(start: str, end: str, backslash: bool) -> str:
    if backslash:
        return rf"{start}[^{end}\\]*+(?>(?:(?:\\.|{end}{end})[^{end}\\]*+)*){end}"
    return rf"{start}[^{end}]*+(?>(?:{end}{end}[^{end}]*+)*){end}"
