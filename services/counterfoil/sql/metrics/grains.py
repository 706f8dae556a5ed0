"""The first day of a period, as a date, in each dialect. Weeks start on Monday."""

from typing import get_args

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.metrics.model import Grain

_DAY = "CAST({0} AS DATE)"


def _each(template: str, *units: str, day: str = _DAY) -> tuple[str, ...]:
    return (day, *(template.replace("UNIT", unit) for unit in units or get_args(Grain)[1:]))


_STANDARD = _each("CAST(DATE_TRUNC('UNIT', {0}) AS DATE)")
_STARTS: dict[Dialect, tuple[str, ...]] = {
    "bigquery": _each(f"DATE_TRUNC({_DAY}, UNIT)", "ISOWEEK", "MONTH", "QUARTER", "YEAR"),
    "clickhouse": _each("toUNIT({0})", "Monday", "StartOfMonth", "StartOfQuarter", "StartOfYear", day="toDate({0})"),
    "doris": _each("CAST(DATE_TRUNC({0}, 'UNIT') AS DATE)"),
    "hive": (
        _DAY,
        "DATE_SUB(NEXT_DAY({0}, 'MO'), 7)",
        *_each("CAST(TRUNC({0}, 'UNIT') AS DATE)", "MM", "Q", "YYYY")[1:],
    ),
    "mysql": (
        "DATE({0})",
        "DATE_SUB(DATE({0}), INTERVAL WEEKDAY({0}) DAY)",
        "DATE_SUB(DATE({0}), INTERVAL (DAYOFMONTH({0}) - 1) DAY)",
        "DATE_ADD(MAKEDATE(YEAR({0}), 1), INTERVAL (QUARTER({0}) - 1) QUARTER)",
        "MAKEDATE(YEAR({0}), 1)",
    ),
    "oracle": _each("TRUNC({0}, 'UNIT')", "IW", "MM", "Q", "YYYY", day="TRUNC({0})"),
    "snowflake": (_DAY, f"DATEADD(DAY, 1 - DAYOFWEEKISO({{0}}), {_DAY})", *_STANDARD[2:]),
    "spark": _each("TRUNC({0}, 'UNIT')"),
    "sqlite": (
        "DATE({0})",
        "DATE({0}, '-6 days', 'weekday 1')",
        "DATE({0}, 'start of month')",
        "DATE({0}, 'start of month', '-' || ((CAST(STRFTIME('%m', {0}) AS INTEGER) - 1) % 3) || ' months')",
        "DATE({0}, 'start of year')",
    ),
    "tsql": (
        _DAY,
        f"DATEADD(DAY, -((DATEPART(WEEKDAY, {{0}}) + @@DATEFIRST - 2) % 7), {_DAY})",
        "DATEFROMPARTS(YEAR({0}), MONTH({0}), 1)",
        "DATEFROMPARTS(YEAR({0}), DATEPART(QUARTER, {0}) * 3 - 2, 1)",
        "DATEFROMPARTS(YEAR({0}), 1, 1)",
    ),
}


def period_start(moment: str, grain: Grain, dialect: Dialect) -> str:
    return _STARTS.get(dialect, _STANDARD)[get_args(Grain).index(grain)].format(moment)
