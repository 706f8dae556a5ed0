"""SQL's operators and common functions on single values, as far as choosing rows needs them."""

import json
import operator
import re
from calendar import monthrange
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from sqlglot import exp

from counterfoil.sql.rows.domains import as_moment, as_number, as_text, midnight

MAX_TEXT = 1_000
EPOCH = datetime(1970, 1, 1)
SECONDS = {"SECOND": 1, "MINUTE": 60, "HOUR": 3600, "DAY": 86400, "WEEK": 604800}
MONTHS = {"MONTH": 1, "MM": 1, "MON": 1, "QUARTER": 3, "YEAR": 12, "YY": 12, "YYYY": 12}


def aligned(left: Any, right: Any) -> tuple[Any, Any]:
    for kind, convert in ((datetime, as_moment), (Decimal, as_number)):
        if isinstance(left, kind) or isinstance(right, kind):
            return convert(left), convert(right)
    return left, right


def comparison(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool | None]:
    def compare(left: Any, right: Any) -> bool | None:
        left, right = aligned(left, right)
        return None if left is None or right is None else test(left, right)

    return compare


def moment(value: object) -> datetime:
    if (found := as_moment(value)) is None:
        raise ValueError(value)
    return found


def shifted(value: object, amount: object, unit: str) -> datetime:
    start, count, unit = moment(value), Decimal(str(amount)), unit.upper().removesuffix("S") or "DAY"
    if unit in SECONDS:
        return start + timedelta(seconds=int(count * SECONDS[unit]))
    year, month = divmod(start.year * 12 + start.month - 1 + int(count) * MONTHS[unit], 12)
    return start.replace(year=year, month=month + 1, day=min(start.day, monthrange(year, month + 1)[1]))


def truncated(value: object, unit: str) -> datetime:
    day, unit = midnight(moment(value)), unit.upper()
    if unit in MONTHS:
        return day.replace(month=day.month - (day.month - 1) % MONTHS[unit], day=1)
    hour = moment(value).replace(minute=0, second=0)
    return {"DAY": day, "DD": day, "WEEK": day - timedelta(days=day.weekday()), "HOUR": hour}[unit]


def part(value: object, unit: str) -> Decimal:
    when = moment(value)
    return Decimal((when.month + 2) // 3 if unit.upper() == "QUARTER" else getattr(when, unit.lower()))


def difference(later: object, earlier: object, unit: str) -> Decimal:
    end, start, unit = moment(later), moment(earlier), unit.upper() or "DAY"
    if unit in MONTHS:
        return Decimal(((end.year - start.year) * 12 + end.month - start.month) // MONTHS[unit])
    span = midnight(end) - midnight(start) if unit == "DAY" else end - start
    return Decimal(int(span.total_seconds()) // SECONDS[unit])


def plus(left: Any, right: Any, sign: int = 1) -> object:
    if isinstance(right, tuple):  # an interval
        return shifted(left, sign * Decimal(right[0]), right[1])
    if isinstance(left, datetime):
        return difference(left, right, "DAY") if isinstance(right, datetime) else shifted(left, sign * right, "DAY")
    return Decimal(left) + sign * Decimal(right)


def like(value: object, pattern: str, flags: int = 0) -> bool:
    # Between wildcards the earliest match is as good as any, so the search never backtracks.
    first, *rest = (re.escape(piece).replace("_", ".") for piece in pattern.split("%"))
    middle = "".join(f"(?>.*?{piece})" for piece in rest[:-1])
    return bool(re.fullmatch(first + middle + (f".*{rest[-1]}" if rest else ""), as_text(value), flags))


def member(document: object, *path: str) -> str | None:
    found: object = _as_object(document)
    for key in path:
        found = found.get(key) if isinstance(found, dict) else None
    return None if found is None else str(found)


def with_member(document: object, path: Sequence[str], value: str) -> str:
    root = holder = _as_object(document)
    for key in path[:-1]:
        holder[key] = holder[key] if isinstance(holder.get(key), dict) else {}
        holder = holder[key]
    holder[path[-1]] = value
    return json.dumps(root)


def sqlite_moment(value: object, *modifiers: str) -> datetime:
    when = moment(value)
    for modifier in modifiers:
        amount, _, unit = modifier.rpartition(" ")
        when = truncated(when, unit) if amount == "start of" else shifted(when, amount, unit) if amount else when
    return when


def _as_object(document: object) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(parsed := json.loads(str(document)), dict):
            return parsed
    return {}


def _sqlite_date(value: object, *modifiers: str) -> str:
    return sqlite_moment(value, *modifiers).date().isoformat()


def _sqlite_datetime(value: object, *modifiers: str) -> str:
    return sqlite_moment(value, *modifiers).isoformat(" ")


def _sqlite_days(value: object, *modifiers: str) -> Decimal:
    return Decimal((sqlite_moment(value, *modifiers) - EPOCH).total_seconds()) / 86400


def _concatenated(*values: object) -> str:
    return "".join(map(as_text, values))[:MAX_TEXT]


def _replaced(value: object, old: str, new: str = "") -> str:
    return as_text(value).replace(old, new[:MAX_TEXT])[:MAX_TEXT]


def _substring(value: object, start: Decimal, length: Decimal | None = None) -> str:
    return as_text(value)[max(int(start) - 1, 0) :][: None if length is None else int(length)]


COMPARISONS = {
    exp.EQ: comparison(operator.eq),
    exp.NEQ: comparison(operator.ne),
    exp.GT: comparison(operator.gt),
    exp.GTE: comparison(operator.ge),
    exp.LT: comparison(operator.lt),
    exp.LTE: comparison(operator.le),
}
FUNCTIONS: dict[type[exp.Expr], Callable[..., object]] = {
    exp.Not: operator.not_,
    exp.Add: plus,
    exp.Sub: lambda left, right: plus(left, right, -1),
    exp.Mul: lambda left, right: Decimal(left) * Decimal(right),
    exp.Div: lambda left, right: Decimal(left) / Decimal(right),
    exp.Mod: lambda left, right: Decimal(left) % Decimal(right),
    exp.Neg: lambda value: -Decimal(value),
    exp.Abs: lambda value: abs(Decimal(value)),
    exp.Greatest: max,
    exp.Least: min,
    exp.Upper: lambda value: as_text(value).upper(),
    exp.Lower: lambda value: as_text(value).lower(),
    exp.Length: lambda value: Decimal(len(as_text(value))),
    exp.Substring: _substring,
    exp.Left: lambda value, length: as_text(value)[: int(length)],
    exp.StartsWith: lambda value, start: as_text(value).startswith(start),
    exp.Like: like,
    exp.ILike: lambda value, pattern: like(value, pattern, re.IGNORECASE),
    exp.LastDay: lambda value: shifted(truncated(value, "MONTH"), 1, "MONTH") - timedelta(days=1),
    exp.AddMonths: lambda value, months: shifted(value, months, "MONTH"),
    exp.UnixToTime: lambda seconds: EPOCH + timedelta(seconds=int(seconds)),
    exp.Concat: _concatenated,
    exp.DPipe: _concatenated,
    exp.Replace: _replaced,
    exp.RegexpReplace: _replaced,
}
BY_NAME: dict[str, Callable[..., object]] = {
    "DATE": _sqlite_date,
    "DATETIME": _sqlite_datetime,
    "JULIANDAY": _sqlite_days,
    "ADDDATE": lambda value, days: plus(moment(value), days),
    "SUBDATE": lambda value, days: plus(moment(value), days, -1),
    "WEEKDAY": lambda value: Decimal(moment(value).weekday()),
    "TRUNC": lambda value: midnight(moment(value)),
}
