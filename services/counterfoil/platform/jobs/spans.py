"""Sets of days, kept as ranges so that years of them stay short."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

Span = tuple[date, date]
"""A first and a last day, both included."""


def spans_of(days: Iterable[date]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for day in sorted(set(days)):
        follows = spans and (day - spans[-1][1]).days == 1
        spans.append((spans.pop()[0] if follows else day, day))
    return tuple(spans)


def days_in(spans: Iterable[Span]) -> Iterator[date]:
    return (first + timedelta(number) for first, last in spans for number in range((last - first).days + 1))


def includes(spans: Iterable[Span], day: date) -> bool:
    return any(first <= day <= last for first, last in spans)


def spelled(spans: Iterable[Span]) -> str:
    return ", ".join(str(first) if first == last else f"{first} to {last}" for first, last in spans)
