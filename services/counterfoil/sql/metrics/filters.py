"""A request's filter as a condition. Its values become literals of the dimension's type, and never SQL."""

import re
from datetime import date, datetime, timedelta

from counterfoil.errors import Invalid
from counterfoil.sql.binding.types import NUMERIC, Kind
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import literal
from counterfoil.sql.metrics.model import Filter, Value

TIMES: tuple[Kind, ...] = ("date", "timestamp")
_NUMBER = re.compile(r"-?[0-9]{1,38}(\.[0-9]{1,38})?")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


def keeps_null(wanted: Filter) -> bool:
    """`!=` keeps the rows that have no value, so that it and `=` add up to the whole."""
    return (None in wanted.values) != (wanted.op in ("!=", "not in"))


def condition(wanted: Filter, subject: str, kind: Kind, dialect: Dialect) -> str:
    """`subject` is the dimension's SQL. The result is safe beside AND."""
    values = [value for value in wanted.values if value is not None]
    if wanted.op not in ("=", "!=", "in", "not in"):
        if len(wanted.values) != 1 or not values:
            raise _refusal(wanted, f"{wanted.op} takes one value that is not null")
        return _comparison(wanted, subject, wanted.op, values[0], kind, dialect)
    if not wanted.values:
        raise _refusal(wanted, "its list is empty; give a value, or leave the filter out")
    negated = wanted.op in ("!=", "not in")
    if not values:
        return f"{subject} IS {'NOT ' if negated else ''}NULL"
    if kind == "timestamp":
        tests = [_comparison(wanted, subject, "=", value, kind, dialect) for value in values]
        test = " OR ".join(tests)
        test = f"NOT ({test})" if negated else f"({test})" if tests[1:] else test
    elif values[1:]:
        listed = ", ".join(_literal(wanted, value, kind, dialect) for value in values)
        test = f"{subject} {'NOT ' if negated else ''}IN ({listed})"
    else:
        test = _comparison(wanted, subject, "<>" if negated else "=", values[0], kind, dialect)
    return f"({test} OR {subject} IS NULL)" if keeps_null(wanted) else test


def _comparison(wanted: Filter, subject: str, op: str, value: Value, kind: Kind, dialect: Dialect) -> str:
    if kind != "timestamp":
        return f"{subject} {op} {_literal(wanted, value, kind, dialect)}"
    moment = _moment(wanted, value)
    if isinstance(moment, datetime):
        # SQLite compares times as text, which may or may not have a T in it.
        return f"{f'DATETIME({subject})' if dialect == 'sqlite' else subject} {op} {_instant(moment, dialect)}"
    if moment == date.max:
        raise _refusal(wanted, f"{moment} has no day after it; use the day before")
    # A day stands for the whole of it, and not for its midnight.
    first, after = (_instant(day, dialect) for day in (moment, moment + timedelta(days=1)))
    bounds = {"<": f"< {first}", "<=": f"< {after}", ">": f">= {after}", ">=": f">= {first}"}
    return f"{subject} {bounds.get(op) or f'>= {first} AND {subject} < {after}'}"


def _instant(moment: date, dialect: Dialect) -> str:
    # BigQuery compares no DATE with a TIMESTAMP, and reads text as whichever type it meets.
    return literal(str(moment) if dialect == "bigquery" else moment, dialect)


def _literal(wanted: Filter, value: Value, kind: Kind, dialect: Dialect) -> str:
    assert value is not None
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if "${" in text:
        raise _refusal(wanted, "a job would read ${ as a parameter; filter by a value without it")
    if kind == "date":
        if isinstance(day := _moment(wanted, value), datetime):
            raise _refusal(wanted, "it holds days; leave the time of day out")
        return literal(day, dialect)
    if kind == "boolean":
        if text.lower() not in _TRUTHS:
            raise _refusal(wanted, f'"{text[:50]}" is neither true nor false')
        return literal(_TRUTHS[text.lower()], dialect)
    if kind in NUMERIC and isinstance(value, str):
        if not _NUMBER.fullmatch(text):
            raise _refusal(wanted, f'"{text[:50]}" is not a number')
        return text
    if kind in NUMERIC:
        return literal(int(value) if isinstance(value, bool) else value, dialect)
    return literal(value if kind == "unknown" else text, dialect)


def _moment(wanted: Filter, value: Value) -> date:
    text = str(value)
    try:
        if _DAY.fullmatch(text):
            return date.fromisoformat(text)
        if _DAY.match(text) and not (moment := datetime.fromisoformat(text)).tzinfo:
            return moment
    except ValueError:
        pass
    raise _refusal(wanted, f'"{text[:50]}" is no time; write 2024-03-31 or 2024-03-31 18:00, without a zone')


def _refusal(wanted: Filter, cause: str) -> Invalid:
    return Invalid("invalid_filter", f"the filter on {wanted.dimension}: {cause}")
