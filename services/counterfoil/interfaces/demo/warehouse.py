"""A shop's warehouse with retried payments, late refunds and tier history, and its totals worked out without SQL."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import duckdb

CUSTOMERS, ORDERS, DAYS = 30, 300, 14
WITH_A_TIER = 24
"""The others have none, although the table's comment says that every customer has one."""


class Tier(NamedTuple):
    customer_id: int
    tier: str
    valid_from: datetime
    valid_to: datetime | None


class Order(NamedTuple):
    order_id: int
    customer_id: int
    ordered_at: datetime
    is_test: bool


class Payment(NamedTuple):
    payment_id: int
    order_id: int
    status: str
    amount: Decimal
    paid_at: datetime


class Refund(NamedTuple):
    refund_id: int
    order_id: int
    amount: Decimal
    refunded_at: datetime


@dataclass
class DemoWarehouse:
    last_day: date
    tiers: list[Tier] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    payments: list[Payment] = field(default_factory=list)
    refunds: list[Refund] = field(default_factory=list)

    def __post_init__(self) -> None:
        chance = random.Random(7)
        end = datetime.combine(self.last_day + timedelta(days=1), time())

        def moment() -> datetime:
            return end - timedelta(minutes=chance.randrange(180, DAYS * 24 * 60))

        for customer in range(1, WITH_A_TIER + 1):
            starts = [end - timedelta(days=400), *sorted({moment() for _ in range(chance.randrange(3))})]
            for tier, since, until in zip(("basic", "silver", "gold"), starts, [*starts[1:], None], strict=False):
                self.tiers.append(Tier(customer, tier, since, until))
        for order in range(1, ORDERS + 1):
            at, amount = moment(), Decimal(chance.randrange(500, 30_000)) / 100
            self.orders.append(Order(order, chance.randint(1, CUSTOMERS), at, chance.random() < 0.04))
            tries = chance.choices(["s", "fs", "ss", "fss", "ff"], weights=[60, 15, 12, 5, 8])[0]
            for result in tries:
                at += timedelta(minutes=chance.randrange(1, 55))
                status = "succeeded" if result == "s" else "failed"
                self.payments.append(Payment(len(self.payments) + 1, order, status, amount, at))
            [refunds] = chance.choices([0, 1, 2], weights=[75, 18, 7])
            for _ in range(refunds if "s" in tries else 0):
                if (refunded_at := at + timedelta(days=chance.randint(1, 9))) < end:
                    self.refunds.append(Refund(len(self.refunds) + 1, order, round(amount / 3, 2), refunded_at))

    def write(self, path: Path, ddl: str) -> None:
        tables: dict[str, Sequence[tuple[object, ...]]] = {
            "customers": [(number, ("north", "south")[number % 2]) for number in range(1, CUSTOMERS + 1)],
            "customer_tiers": self.tiers,
            "orders": self.orders,
            "payments": self.payments,
            "refunds": self.refunds,
        }
        with duckdb.connect(path) as database:
            database.execute(ddl)
            for table, rows in tables.items():
                marks = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
                database.execute(f"INSERT INTO {table} VALUES {marks}", [value for row in rows for value in row])

    def net_revenue(self) -> dict[tuple[date, str], Decimal]:
        """By pay day and the tier at that time, without test orders."""
        totals: dict[tuple[date, str], Decimal] = {}
        for order in self.orders:
            successes = [p for p in self.payments if p.order_id == order.order_id and p.status == "succeeded"]
            if successes and not order.is_test:
                paid = min(successes, key=lambda payment: payment.paid_at)
                held = [t for t in self.tiers if t.customer_id == order.customer_id and t.valid_from <= paid.paid_at]
                key = paid.paid_at.date(), max(held, key=lambda tier: tier.valid_from).tier if held else "basic"
                refunded = sum(refund.amount for refund in self.refunds if refund.order_id == order.order_id)
                totals[key] = totals.get(key, Decimal()) + paid.amount - refunded
        return totals

    def describe(self) -> str:
        successes = Counter(payment.order_id for payment in self.payments if payment.status == "succeeded")
        twice = sum(times > 1 for times in successes.values())
        return (
            f"{len(self.orders)} orders, of which {twice} logged their payment twice; {len(self.refunds)} refunds on "
            f"later days; {len(self.tiers) - WITH_A_TIER} changes of tier; "
            f"{CUSTOMERS - WITH_A_TIER} customers with no tier, which no definition mentions."
        )
