"""What each engine does when two types meet."""

import re
from datetime import date
from typing import Literal

from sqlglot import exp

from counterfoil.sql.binding.types import Type
from counterfoil.sql.dialects import Dialect

Outcome = Literal["fine", "converted", "refused"]
"""`converted`: the engine plans it, and reads text as a number row by row."""
Combination = Literal["compared", "merged", "assigned"]
"""In a comparison; as alternatives of CASE or UNION; or as a value and the column that it is written to."""

_FAMILIES = {"integer": "number", "decimal": "number", "float": "number", "timestamp": "date"}
_PLAIN = frozenset({"number", "text", "date", "boolean"})
_NESTED = frozenset({"array", "map", "struct"})
_NUMBER = re.compile(r"[+-]?((\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf(inity)?|0[xob][\da-f_]+)", re.I)
_INTEGER = re.compile(r"[+-]?(\d[\d_]*|0[xob][\da-f_]+)", re.I)
_DAY = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)")
_COMPACT_DAY = re.compile(r"(\d\d|\d{4})(\d\d)(\d\d)")
_NO_DATE = re.compile(r"\d{1,4}|\d{4}-\d\d?|.*%.*|\D*", re.S)
_DATE_WORDS = re.compile(r"epoch|[+-]?infinity|now|today|tomorrow|yesterday", re.I)
_DIGIT_FORMAT = re.compile(r"(%-?[YymdHMSj](strict)?|(?i:YYYY|MM|DD|HH24|MI|SS|Q))+")
_TRUTHS = ("true", "false", "yes", "no", "on", "off", "1", "0")
_UUID = re.compile(r"\{?([\da-f]{4}-?){8}\}?", re.I)


def combine(dialect: Dialect, combination: Combination, one: Type, other: Type) -> Outcome:
    """For an assignment, `one` is the value and `other` the column."""
    if one.kind == other.kind or not one.is_known or not other.is_known or dialect == "sqlite":
        return "fine"
    source, target = _FAMILIES.get(one.kind, one.kind), _FAMILIES.get(other.kind, other.kind)
    if source == target:
        return "fine"
    quoted = one.literal or other.literal
    if _refuses(dialect, combination, source, target, quoted):
        return "refused"
    reads_text = (source, target) == ("text", "number") or (
        combination == "compared" and {source, target} == {"text", "number"}
    )
    return "converted" if reads_text and not quoted and combination != "merged" else "fine"


def _refuses(dialect: Dialect, combination: Combination, source: str, target: str, quoted: bool) -> bool:
    pair = {source, target}
    if dialect == "postgres":
        converts = combination == "assigned" and (target == "text" or (source, target) == ("date", "time"))
        return not (quoted or converts or pair == {"time", "interval"})
    if dialect in ("spark", "hive", "trino", "bigquery") and pair & _NESTED and pair & _PLAIN:
        return True
    if not pair <= _PLAIN:
        return False
    if dialect in ("trino", "bigquery"):
        return not (quoted and "date" in pair and dialect == "bigquery")
    if dialect == "spark" and combination == "assigned":
        return target != "text"
    if dialect == "spark" and "boolean" in pair:
        return "date" in pair or (combination == "merged" and "number" in pair)
    return pair == {"number", "date"} and dialect in ("spark", "snowflake", "oracle")


def is_digits(text: exp.Expr) -> bool:
    """Whether text is always a number, as a date written `20240315` is."""
    form = text.args.get("format") if isinstance(text, exp.TimeToStr | exp.ToChar | exp.UnixToStr) else None
    return form is not None and form.is_string and bool(_DIGIT_FORMAT.fullmatch(form.name))


def is_misspelled(constant: exp.Expr, wanted: Type, dialect: Dialect) -> bool:
    """Whether a quoted constant certainly is no value of the type. Engines read dates in many forms."""
    if not constant.is_string:
        return False
    text = constant.name.strip()
    if wanted.is_numeric:
        return not (_INTEGER if wanted.kind == "integer" and dialect == "postgres" else _NUMBER).fullmatch(text)
    if wanted.kind in ("date", "timestamp"):
        if day := _DAY.match(text):
            return not _is_day(*map(int, day.groups())) and not (dialect == "mysql" and "-00" in text)
        if dialect == "postgres" and (day := _COMPACT_DAY.fullmatch(text)):
            return not _is_day(int(day[1]) or 2000, int(day[2]), int(day[3]))
        return dialect == "postgres" and bool(_NO_DATE.fullmatch(text)) and not _DATE_WORDS.match(text)
    if dialect != "postgres":
        return False
    if wanted.kind == "boolean":
        return not (text and any(word.startswith(text.lower()) for word in _TRUTHS))
    if wanted.kind == "array":
        return not text.startswith(("{", "["))
    if wanted.kind == "interval":
        return not re.search(r"\d|infinity", text, re.I)
    return wanted.kind == "uuid" and not _UUID.fullmatch(text)


def _is_day(year: int, month: int, day: int) -> bool:
    try:
        date(year, month, day)
    except ValueError:
        return False
    return True
