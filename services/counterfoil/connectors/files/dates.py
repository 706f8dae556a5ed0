"""Columns of dates and times: which part is the day."""

from collections.abc import Sequence
from functools import partial

from counterfoil.connectors.files.cells import shown
from counterfoil.connectors.files.column_types import Branch, Doubt, Typing, as_text, cast_to
from counterfoil.connectors.files.models import Order
from counterfoil.connectors.files.spellings import CLOCK, DATES, ISO, ISO_DATE, ORDERS, DateSpelling, Seen, zoned

_WORDS = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}


def possible_orders(seen: Sequence[Seen]) -> list[Order]:
    return [order for bit, order in enumerate(ORDERS) if all(item.orders >> bit & 1 for item in seen)]


def type_dates(seen: Sequence[Seen], given: Order | None, of_file: Order | None) -> Typing | Doubt:
    """The order is the one `given`, else the only one in which all are real dates, or that of the other columns."""
    spellings = [item.spelling for item in seen]
    if not (possible := possible_orders(seen)):
        return as_text("not all are real dates, in any one order of day and month")
    if "zoned" in spellings:
        if set(spellings) != {"zoned"}:
            return as_text("only some of its times have a zone")
        return Typing("TIMESTAMP WITH TIME ZONE", [(ISO["zoned"], zoned)])
    differing = [item for item in seen if item.order_matters]
    if given and given not in possible and differing:
        return as_text(f"not all are real dates when read as {_WORDS[given]}")
    # No country puts the month first between dots.
    usual: Order | None = "dmy" if all(item.spelling.startswith("dotted") for item in differing) else None
    settled = [order for order in (given, of_file, usual if differing else None) if order and order in possible]
    order = possible[0] if len(possible) == 1 else next(iter(settled), None)
    if order is None and differing:
        cause = f"holds {shown(differing[0].example)}, and nothing tells the day from the month"
        return Doubt("ambiguous_date", f"{cause}; set `dates` to {' or '.join(possible)}")

    timed = any(item.timed for item in seen)
    type_ = "TIMESTAMP" if timed else "DATE"
    orders = [order] if order else possible
    branches: list[Branch] = [
        (ISO["iso"] if timed else ISO_DATE, cast_to(type_))
        if spelling == "iso"
        else (DATES[spelling].pattern + CLOCK * timed, partial(_parsed, DATES[spelling], orders, type_))
        for spelling in dict.fromkeys([*spellings, "iso"])
    ]
    notes = []
    if order and any(spelling in DATES and None not in DATES[spelling].formats for spelling in spellings):
        notes.append(f"is read as {_WORDS[order]}")
    if any(spelling.endswith("short") for spelling in spellings):
        notes.append("has years of two digits, which are read as 1969 to 2068")
    return Typing(type_, branches, " and ".join(notes) or None)


def _parsed(spelling: DateSpelling, orders: Sequence[Order], type_: str, value: str) -> str:
    """While the order is still open, only a value that is the same in each fits."""
    first, *others = dict.fromkeys(spelling.parsed(value, order) for order in orders)
    agreed = " AND ".join(f"{first} = {other}" for other in others)
    return f"CASE WHEN {agreed} THEN {first} END::{type_}" if others else f"{first}::{type_}"
