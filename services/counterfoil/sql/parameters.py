"""`${name}` placeholders, the only thing that is ever substituted into stored SQL."""

import re
from collections.abc import Mapping
from datetime import date, timedelta

from sqlglot import exp

from counterfoil.sql.dialects import Dialect

Parameter = str | int | float | bool | date
PLACEHOLDER = re.compile(r"\$\{(?P<name>[A-Za-z_]\w*)(?P<shift>[+-]\d+)?(?::(?P<format>%[^}]*))?\}")


def parameter_names(sql: str, dialect: Dialect) -> frozenset[str]:
    return frozenset(match["name"] for match in PLACEHOLDER.finditer(sql))


def substitute(sql: str, dialect: Dialect, values: Mapping[str, Parameter]) -> str:
    """Replace each placeholder by a typed literal or, inside a string literal, by escaped text."""

    def literal(match: re.Match[str]) -> str:
        value = values[match["name"]]
        if isinstance(value, date):
            value += timedelta(days=int(match["shift"] or 0))
            value = value.strftime(match["format"]) if match["format"] else value
        if sql.count("'", 0, match.start()) % 2:
            return exp.Literal.string(str(value)).sql(dialect)[1:-1]
        return exp.convert(value).sql(dialect)

    return PLACEHOLDER.sub(literal, sql)
