"""Where ClickHouse ignores a session's time zone: in the calendar functions of a DateTime column that names no zone."""

import re
from collections.abc import Iterator
from functools import cache
from zoneinfo import available_timezones

from sqlglot.tokenizer_core import TokenType

from counterfoil.sql.literals import literal
from counterfoil.sql.tokens import Misread, tokenize

_CALENDAR = re.compile(
    r"to(Date(32)?|(StartOf|LastDayOf|DayOf|YYYY|ISO|Relative)\w+|Monday|Year|YearWeek|Quarter|Month|Week|Hour)"
    r"|date(_?trunc|_format|Name)?|formatDateTime\w*|year|quarter|month|week|day(of\w+)?|hour|extract",
    re.IGNORECASE,
)
_DEPTHS = {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}
_zones = cache(available_timezones)


def zoneless_columns_query(sql: str) -> str | None:
    """A query for those columns of the statement's tables. None if it has no call that could read one."""
    try:
        names = set(_read_by_the_calendar(sql))
    except Misread:
        return None
    if not names:
        return None
    words = {token.text for token in tokenize(sql, "clickhouse") if token.token_type != TokenType.STRING}
    columns, tables = (", ".join(literal(name, "clickhouse") for name in sorted(each)) for each in (names, words))
    is_zoneless = "type LIKE '%DateTime%' AND type NOT LIKE '%''%'"
    return f"SELECT name FROM system.columns WHERE table IN ({tables}) AND name IN ({columns}) AND {is_zoneless}"


def _read_by_the_calendar(sql: str) -> Iterator[str]:
    """The words inside each such call that is given no zone, and each word that is cast to a date."""
    tokens = tokenize(sql, "clickhouse")
    words = [token.text.upper() for token in tokens]
    for at, token in enumerate(tokens):
        if words[at + 1 : at + 3] == ["::", "DATE"] or words[at + 1 : at + 4] == ["AS", "DATE", ")"]:
            yield token.text
        if words[at + 1 : at + 2] != ["("] or not _CALENDAR.fullmatch(token.text):
            continue
        inside, depth = [], 0
        for each in tokens[at + 1 :]:
            if not (depth := depth + _DEPTHS.get(each.token_type, 0)):
                break
            inside.append(each)
        if not any(each.token_type == TokenType.STRING and each.text in _zones() for each in inside):
            yield from (each.text for each in inside if each.token_type not in (TokenType.STRING, *_DEPTHS))
