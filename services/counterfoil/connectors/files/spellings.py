"""The ways in which people write a value, as patterns for DuckDB, and a survey of which of them a column holds."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import duckdb

from counterfoil.connectors.duck import literal
from counterfoil.connectors.files.models import Order

_BLANKS = " \t\u00a0\u3000"
SIGN = "[-+−]?"
WHOLE = r"(?:0|[1-9]\d*)"
SPACES = " '’\u00a0\u202f\u2009"
EXPONENT = r"(?:[eE][-+]\d{1,3})"
SCIENTIFIC = rf"{SIGN}(?:\d+{EXPONENT}|\d*MARK\d+[eE][-+]?\d{{1,3}})"
"""This does not match `12E34`, which is as likely a code."""


def grouped(separators: str, least: int = 1) -> str:
    """Gives a pattern for digits that are grouped in thousands, or with commas in lakhs."""
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if "," in separators else ""
    return rf"(?:[1-9]\d{{0,2}}(?:[{separators}]\d{{3}}){{{least},}}{lakhs})"


NUMBERS = {
    "integer": rf"[-−]?{WHOLE}|\+[1-9]\d{{0,5}}",  # A longer one with a plus is a telephone number.
    "dot_then_three": rf"{SIGN}[1-9]\d{{0,2}}\.\d{{3}}",
    "comma_then_three": rf"{SIGN}[1-9]\d{{0,2}},\d{{3}}",
    "point": rf"{SIGN}(?:{WHOLE}|{grouped(',' + SPACES)})?\.\d+",
    "comma": rf"{SIGN}(?:{WHOLE}|{grouped('.' + SPACES)})?,\d+",
    "commas": SIGN + grouped(",", 2),
    "dots": SIGN + grouped(".", 2),
    "spaces": SIGN + grouped(SPACES),
    "scientific": SCIENTIFIC.replace("MARK", r"\."),
    "scientific_comma": SCIENTIFIC.replace("MARK", ","),
}

YEAR = r"(?:[1-9]\d{3}|0001)"
ISO_DATE = rf"{YEAR}-\d\d-\d\d"
_ISO_TIME = r"[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6}0*)?)?"
ISO = {"iso": f"{ISO_DATE}(?:{_ISO_TIME})?", "zoned": rf"{ISO_DATE}{_ISO_TIME} ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)"}
CLOCK = r"(?:,?[ T]+(\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?) ?([AaPp][Mm])?)?"
_CLOCKS = "", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"
ORDERS: tuple[Order, ...] = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class DateSpelling:
    pattern: str
    """The pattern has a group for each of the three parts."""
    formats: Mapping[Order | None, tuple[str, ...]]
    """Under None if it can be read in only one order."""

    def parsed(self, value: str, order: Order | None) -> str:
        formats = self.formats.get(order) or self.formats.get(None)
        if not formats:
            return "NULL::TIMESTAMP"
        parts = rf"trim(regexp_replace({value}, '^{self.pattern}{CLOCK}$', '\1-\2-\3 \4 \5'))"
        return f"try_strptime({parts}, {[date + clock for date in formats for clock in _CLOCKS]})"


_NAME = "([A-Za-z]{3,9})"
DATES = {
    "year_first": DateSpelling(rf"({YEAR})[-/.年](\d\d?)[-/.月](\d\d?)日?", {None: ("%Y-%m-%d",)}),
    "day_name": DateSpelling(rf"(\d\d?)[-./ ]+{_NAME}[-.,/ ]+({YEAR})", {None: ("%d-%b-%Y", "%d-%B-%Y")}),
    "name_day": DateSpelling(rf"{_NAME}[-./ ]+(\d\d?)[-,/ ]+({YEAR})", {None: ("%b-%d-%Y", "%B-%d-%Y")}),
    "day_name_short": DateSpelling(rf"(\d\d?)[- ]{_NAME}[- ](\d\d)", {None: ("%d-%b-%y",)}),
    "dotted": DateSpelling(rf"(\d\d?)\.(\d\d?)\.({YEAR})", {"dmy": ("%d-%m-%Y",), "mdy": ("%m-%d-%Y",)}),
    "year_last": DateSpelling(rf"(\d\d?)[-/](\d\d?)[-/]({YEAR})", {"dmy": ("%d-%m-%Y",), "mdy": ("%m-%d-%Y",)}),
    "short": DateSpelling(
        r"(\d\d?)[-/](\d\d?)[-/](\d\d)", {"dmy": ("%d-%m-%y",), "mdy": ("%m-%d-%y",), "ymd": ("%y-%m-%d",)}
    ),
    "dotted_short": DateSpelling(r"(\d\d)\.(\d\d)\.(\d\d)", {"dmy": ("%d-%m-%y",), "ymd": ("%y-%m-%d",)}),
}
OTHERS = {
    "boolean": "(?i:true|false)",
    "time": r"(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?",
    "padded": r"0\d+",
    "unit": r"[-(]?[$€£¥￥] ?-?\d[\d., ]*\)?|-?\d[\d., ]*[\x{a0}]?[%$€£元]",
}
PATTERNS = NUMBERS | ISO | {name: date.pattern + CLOCK for name, date in DATES.items()} | OTHERS


@dataclass(frozen=True)
class Seen:
    """What some values of one spelling, in one column, have in common."""

    spelling: str
    example: str
    whole: int
    """The most digits before the last dot or comma."""
    fraction: int
    fits_double: bool
    timed: bool
    orders: int
    """A bit for each of ORDERS in which all are real dates."""
    order_matters: bool
    untidy: bool
    accounting: bool
    """Some are negative as (5) or 5-."""
    ends_in_zero: bool
    """Some have several decimals, of which the last is a zero."""


def survey(db: duckdb.DuckDBPyConnection, query: str) -> dict[int, list[Seen]]:
    """Surveys a query's columns c0, c1 and so on, by position. Blank values are passed over."""
    spelling = " ".join(f"WHEN {matches('v', pattern)} THEN '{name}'" for name, pattern in PATTERNS.items())
    moments = ", ".join(f"{_moment(order)} AS {order}" for order in ORDERS)
    valid = " + ".join(f"({order} IS NOT NULL)::INT * {1 << bit}" for bit, order in enumerate(ORDERS))
    seen = defaultdict(list)
    for name, *facts in db.execute(rf"""
        WITH cells AS (
            SELECT name, value, {narrowed("value")} AS written, {sign_first("value")} AS v
            FROM ({query}) UNPIVOT (value FOR name IN (COLUMNS(*)))
        ),
        spelled AS (SELECT *, CASE {spelling} ELSE 'text' END AS spelling FROM cells WHERE v <> ''),
        measured AS (
            SELECT *, {moments}, coalesce(dmy <> mdy OR dmy <> ymd OR mdy <> ymd, false) AS differs,
                length(regexp_extract(v, '[.,](\d+)$', 1)) AS fraction
            FROM spelled
        )
        SELECT name, spelling, arg_max(v, differs), max(length(regexp_replace(v, '\D+', '', 'g')) - fraction),
            max(fraction), bool_and({fits_double("v")}), bool_or(contains(v, ':')), bit_and({valid}), bool_or(differs),
            bool_or(v <> value), bool_or(v <> written), bool_or(fraction > 1 AND suffix(v, '0'))
        FROM measured GROUP BY ALL ORDER BY count(*) DESC, spelling
    """).fetchall():
        seen[int(name[1:])].append(Seen(*facts))
    return seen


def fits_double(value: str) -> str:
    """It has at most 15 digits that count, or is just what a double prints as."""
    plain = f"replace({value}, ',', '.')"
    short = rf"length(trim(regexp_replace({value}, '\D+', '', 'g'), '0')) <= 15"
    return f"(length({value}) < 16 OR coalesce(TRY_CAST({plain} AS DOUBLE)::VARCHAR = {plain}, false) OR {short})"


def zoned(value: str) -> str:
    padded = rf"regexp_replace({value}, '^(.{{16}})( ?[-+ZU])', '\1:00\2')"
    return rf"TRY_CAST(regexp_replace({padded}, ' ([-+Z])', '\1') AS TIMESTAMPTZ)"


def matches(value: str, pattern: str) -> str:
    return f"regexp_full_match({value}, {literal(pattern)})"


def is_filled(value: str) -> str:
    return f"(trim({value}, '{_BLANKS}') <> '')"


def narrowed(value: str) -> str:
    """Trimmed, and without the full-width digits of an East Asian keyboard."""
    narrow = "0123456789.,-+/:"
    wide = "".join(chr(ord(char) + 0xFEE0) for char in narrow)
    return f"translate(trim({value}, '{_BLANKS}'), '{wide}', '{narrow}')"


def sign_first(value: str) -> str:
    return rf"regexp_replace({narrowed(value)}, '^\((\d[\d.,]*)\)$|^(\d[\d.,]*)-$', '-\1\2')"


def _moment(order: Order) -> str:
    dates = " ".join(f"WHEN '{name}' THEN {date.parsed('v', order)}" for name, date in DATES.items())
    return (
        f"CASE spelling WHEN 'iso' THEN TRY_CAST(v AS TIMESTAMP) WHEN 'zoned' THEN {zoned('v')}::TIMESTAMP {dates} END"
    )
