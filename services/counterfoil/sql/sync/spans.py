"""The stretch of time in which a query's filters leave one of its outputs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta, tzinfo

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference, Scope
from counterfoil.sql.logic.syntax import bare, filters, not_null_tested, ordering, references, sides

DAY, INSTANT = timedelta(days=1), timedelta(microseconds=1)
_UNITS = {"DAY": DAY, "HOUR": timedelta(hours=1), "MINUTE": timedelta(minutes=1)}
_DAY_FORMATS = ("%Y-%m-%d", "%Y%m%d", "%Y/%m/%d")


@dataclass(frozen=True, slots=True)
class Span:
    start: datetime = datetime.min
    end: datetime = datetime.max
    """The span does not include its end."""

    def __and__(self, other: "Span") -> "Span":
        return Span(max(self.start, other.start), min(self.end, other.end))

    def __str__(self) -> str:
        start, end = (str(moment).removesuffix(" 00:00:00") for moment in (self.start, self.end))
        return f"from {start} until before {end}"


class _Unreadable(Exception):
    """A condition on the output that is not a plain bound."""


def span_of(bound: Bound, scope: Scope, place: int, zone: tzinfo | None) -> Span | None:
    """Returns local times, or None unless both ends are certain. A time with an offset is certain only given `zone`."""
    return _certain(lambda: _span(bound, scope, place, zone))


def span_of_column(bound: Bound, scope: Scope, column: Reference) -> Span | None:
    """The same, for a column that the scope reads."""
    return _certain(lambda: _filtered(bound, scope, column, None))


def _certain(find: Callable[[], Span]) -> Span | None:
    try:
        span = find()
    except (_Unreadable, ValueError, OverflowError):
        return None
    return span if datetime.min < span.start and span.end < datetime.max else None


def _span(bound: Bound, scope: Scope, place: int, zone: tzinfo | None) -> Span:
    if scope.node.args.get("limit"):
        raise _Unreadable
    if scope.branches:
        spans = {_span(bound, branch, place, zone) for branch in scope.branches}
        if len(spans) > 1:
            raise _Unreadable
        return spans.pop()
    output = scope.outputs[place]
    if output.expression and (day := _moment(output.expression, zone)):
        return Span(day, day + DAY)
    subject = output.source or (output.expression and _subject(bound, output.expression)[0])
    if not subject:
        raise _Unreadable
    return _filtered(bound, scope, subject, zone)


def _filtered(bound: Bound, scope: Scope, subject: Reference | exp.Expr, zone: tzinfo | None) -> Span:
    span = Span()
    if isinstance(subject, Reference) and subject.relation and subject.relation.scope:
        span = _span(bound, subject.relation.scope, subject.relation.fields.index(subject.field), zone)
    for condition in filters(scope):
        limits = list(_limits(bound, condition, subject, zone))
        if not limits and subject in references(bound, condition) and not not_null_tested(condition):
            raise _Unreadable
        for limit in limits:
            span &= limit
    return span


def _limits(bound: Bound, condition: exp.Expr, subject: Reference | exp.Expr, zone: tzinfo | None) -> Iterator[Span]:
    for small, large, strict in _orderings(condition):
        for operand, other, is_upper in (small, large, True), (large, small, False):
            found, step = _subject(bound, operand)
            if found != subject:
                continue
            if (moment := _moment(other, zone)) is None or (step == DAY and moment.time() != time()):
                raise _Unreadable
            if is_upper:
                yield Span(end=moment if strict else moment + step)
            else:
                yield Span(start=moment + step if strict else moment)


def _orderings(condition: exp.Expr) -> list[tuple[exp.Expr, exp.Expr, bool]]:
    if isinstance(condition, exp.Between):
        return [(condition.args["low"], condition.this, False), (condition.this, condition.args["high"], False)]
    if isinstance(condition, exp.EQ):
        return [(left, right, False) for left, right in sides(condition)]
    return [found] if (found := ordering(condition)) else []


def _subject(bound: Bound, node: exp.Expr) -> tuple[Reference | exp.Expr, timedelta]:
    """What it is the day of, or else itself, and the step from one of its values to the next."""
    inner = node = bare(node)
    while _takes_the_day(inner):
        inner = bare(inner.this)
    is_instant = inner is node and bound.type_of(node).kind == "timestamp"
    return bound.reference(inner) or inner, INSTANT if is_instant else DAY


def _takes_the_day(node: exp.Expr) -> bool:
    if isinstance(node, exp.Cast):
        return node.to.is_type("date")
    if isinstance(node, exp.TimeToStr):
        return node.text("format") in _DAY_FORMATS
    if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
        return node.text("unit").upper() == "DAY"
    is_conversion = isinstance(node, exp.Date | exp.TsOrDsToDate | exp.TsOrDsToTimestamp)
    return is_conversion and len(list(node.iter_expressions())) == 1


def _moment(node: exp.Expr, zone: tzinfo | None) -> datetime | None:
    """The value of a constant, as a local time."""
    node = bare(node)
    if isinstance(node, exp.Literal):
        if not re.match(r"\d{4}([-/]?)\d\d\1\d\d", node.name):
            return None
        moment = datetime.fromisoformat(node.name.replace("/", "-"))
        if moment.tzinfo is None:
            return moment
        return moment.astimezone(zone).replace(tzinfo=None) if zone else None
    if isinstance(node, exp.Add | exp.Sub | exp.DateAdd | exp.DateSub):
        start, shift = _moment(node.this, zone), _shift(bare(node.expression), node.text("unit"))
        sign = -1 if isinstance(node, exp.Sub | exp.DateSub) else 1
        return start + sign * shift if start and shift is not None else None
    if _takes_the_day(node):
        return (inner := _moment(node.this, zone)) and datetime.combine(inner, time())
    return _moment(node.this, zone) if isinstance(node, exp.Cast) else None


def _shift(amount: exp.Expr, unit: str) -> timedelta | None:
    if isinstance(amount, exp.Interval):
        amount, unit = amount.this, amount.text("unit")
    step = _UNITS.get(unit.upper().removesuffix("S") or "DAY")
    return step * int(amount.name) if step and isinstance(amount, exp.Literal) else None
