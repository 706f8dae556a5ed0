"""Sixty days of a chain of three jobs on PostgreSQL, with a bad day every few and one person on call.

The clock is set and the queue is worked by hand. A killed worker is a real process that takes one run and is sent
SIGKILL at the warehouse's commit. The tables that should result are computed in Python, from the orders alone.
"""

import os
import random
import signal
from collections import Counter
from datetime import UTC, datetime, time, timedelta
from itertools import accumulate

import pytest

from counterfoil.bootstrap import Platform
from counterfoil.connectors.warehouses.postgres.session import PostgresSession
from counterfoil.errors import Conflict
from counterfoil.home import Home
from counterfoil.platform.artifacts.models import NewRevision
from counterfoil.platform.runs.reading import stored_run
from counterfoil.platform.scheduling.embedded.runner import JobRunner
from counterfoil.platform.scheduling.embedded.ticker import Ticker
from counterfoil.platform.scheduling.embedded.waiting import RUNS
from counterfoil.platform.scheduling.lateness import Lateness
from counterfoil.platform.store import columns
from tests.clock import Clock, clock
from tests.connectors.sync.conftest import Database
from tests.forks import processes
from tests.platform.publishing.layers import Layers
from tests.service import configure

__all__ = ["clock"]

TABLES = """
CREATE TABLE landed (order_id int NOT NULL, day date NOT NULL, store int NOT NULL, cents int NOT NULL, paid bool);
CREATE TABLE sales (order_id int NOT NULL, day date NOT NULL, store int NOT NULL, cents int NOT NULL);
CREATE TABLE stores (day date, store int, cents bigint NOT NULL, PRIMARY KEY (day, store));
CREATE TABLE revenue (day date PRIMARY KEY, cents bigint NOT NULL, so_far bigint NOT NULL)
"""
SALES = """DELETE FROM sales WHERE day = ${bizdate};
INSERT INTO sales SELECT order_id, day, store, cents FROM landed WHERE day = ${bizdate} AND paid"""
STORES = """DELETE FROM stores WHERE day = ${bizdate};
INSERT INTO stores SELECT day, store, SUM(cents) FROM sales WHERE day = ${bizdate} GROUP BY day, store"""
REVENUE = """DELETE FROM revenue WHERE day = ${bizdate};
INSERT INTO revenue
SELECT day, SUM(cents), SUM(cents) + COALESCE((SELECT r.so_far FROM revenue r WHERE r.day = ${bizdate-1}), 0)
FROM stores WHERE day = ${bizdate} GROUP BY day"""

LATE_ROWS = {7: 4, 38: 20, 52: 50}
"""On each of these days, more orders arrive for an earlier one."""
DOUBLED = 12, 41
MISSING, FOUND = (20, 21), 24
BAD_REVISION, HOLD, ROLLBACK = 27, 30, 33
KILLS = {4: ("sales", "before"), 16: ("stores", "after"), 45: ("revenue", "after"), 57: ("sales", "after")}
"""The job whose worker dies that night, before or after the warehouse's commit."""


def die_in_a_run(path, offset, run, when):
    commit = PostgresSession.commit

    def fatal(session):
        if when == "after":
            commit(session)
        os.kill(os.getpid(), signal.SIGKILL)

    columns.datetime, PostgresSession.commit = Clock(offset), fatal
    Platform(Home(path)).services[JobRunner].try_once(run)


class Shop(Layers):
    def __init__(self, home, database, clock, seed):
        super().__init__(home)
        self.database, self.clock, self.chance = database, clock, random.Random(seed)
        self.days = [columns.now().date() + timedelta(number) for number in range(60)]
        self.orders, self.notices = [], []
        self.platform.notifications.notify = lambda _, notice: self.notices.append(notice)
        database.run(*TABLES.split(";"))
        configure(home, "sources", "shop", {"dialect": "postgres", "url": database.url, "write_url": database.url})
        self.platform.sources.declare(self.platform.config().sources)
        self.platform.definitions.refresh(self.admin, "shop")
        self.place("sales", SALES, expect=[{"unique": ["order_id"]}, {"rows": {"min": 1}}])
        self.place("stores", STORES, after=["sales"])
        self.place("revenue", REVENUE, after=["stores"], deadline="06:00")

    def place(self, job, sql, **settings):
        self.succeed("create", job, artifact=self.save(sql, "shop").artifact, cron="0 2 * * *", **settings)
        self.succeed("start", job)

    def succeed(self, action, job, **fields):
        operation = self.do(action, job, **fields)
        assert operation.status == "succeeded", operation.reason

    def sell(self, number, count):
        made = [
            (
                len(self.orders) + each,
                self.days[number],
                self.chance.randrange(5),
                self.chance.randrange(1, 9_000),
                each % 4 != 3,
            )
            for each in range(count)
        ]
        self.orders += made
        return made

    def land(self, orders):
        values = ", ".join(f"({key}, '{day}', {store}, {cents}, {paid})" for key, day, store, cents, paid in orders)
        self.database.run(f"INSERT INTO landed VALUES {values}")

    def go_to(self, number, hour):
        """The hour of the morning after that day."""
        self.clock.go_to(datetime.combine(self.days[number] + timedelta(1), time(hour, 1), UTC))
        self.platform.services[Ticker].catch_up()

    def kill_the_next_run(self, job, when):
        """The run stays in the queue, as it does when a worker dies, and the next worker finds it there."""

        def is_next():
            queue, subject = self.queue[0] if self.queue else (None, None)
            with self.platform.store.read() as db:
                run = stored_run(db, subject) if queue == RUNS else None
            return (
                run
                and run.job == job
                and all(self.states(other)[run.bizdate] == "loaded" for other in self.job(job).after)
            )

        self.work(until=is_next)
        worker = processes.Process(
            target=die_in_a_run, args=(self.platform.home.path, self.clock.offset, self.queue[0][1], when)
        )
        worker.start()
        worker.join()
        assert worker.exitcode == -signal.SIGKILL

    def states(self, job):
        return {day.bizdate: day.state for day in self.platform.calendar.of_job(self.admin, job).days}

    def in_state(self, job, state):
        return [self.days.index(day) for day, found in self.states(job).items() if found == state]

    def tables(self):
        return [sorted(self.database.run(f"SELECT * FROM {name}")) for name in ("sales", "stores", "revenue")]

    def right_tables(self):
        sales = sorted(order[:4] for order in self.orders if order[4])
        stores, days = Counter(), Counter()
        for _, day, store, cents in sales:
            stores[day, store] += cents
            days[day] += cents
        order = sorted(days)
        so_far = accumulate(days[day] for day in order)
        revenue = [(day, days[day], total) for day, total in zip(order, so_far, strict=True)]
        return [sales, sorted((*key, cents) for key, cents in stores.items()), revenue]


def night(shop, number):
    orders = shop.sell(number, shop.chance.randint(20, 40))
    if number not in MISSING:
        shop.land(orders * (2 if number in DOUBLED else 1))
    shop.go_to(number, 2)
    if number in KILLS:
        shop.kill_the_next_run(*KILLS[number])
    shop.work()
    shop.go_to(number, 6)
    shop.work()
    shop.platform.services[Lateness].check_deadlines()
    assert shop.database.run("SELECT COUNT(*) - COUNT(DISTINCT order_id) FROM sales") == [(0,)]


def morning(shop, number):
    """What the person on call does. They never name a day that is only downstream of the trouble."""
    day = shop.days[number]
    shop.go_to(number, 9)
    if number in KILLS:
        assert shop.states(KILLS[number][0])[day] == "unknown"
        shop.succeed("reload", "revenue")
    if number in DOUBLED:
        assert [shop.states(job)[day] for job in ("sales", "stores", "revenue")] == ["failed", "waiting", "waiting"]
        shop.database.run("DELETE FROM landed a USING landed b WHERE a.order_id = b.order_id AND a.ctid > b.ctid")
        shop.succeed("reload", "sales")
    if number == FOUND:
        assert shop.in_state("sales", "failed") == shop.in_state("revenue", "failed") == list(MISSING)
        shop.land([order for order in shop.orders if shop.days.index(order[1]) in MISSING])
        shop.succeed("reload", "stores")
    if (earlier := LATE_ROWS.get(number)) is not None:
        shop.land(shop.sell(earlier, 3))
        shop.succeed("run", "sales", from_=shop.days[earlier])
        assert (shop.in_state("stores", "stale"), shop.in_state("revenue", "stale")) == (
            [earlier],
            [*range(earlier, number + 1)],
        )
        reload = shop.approve(shop.ask("reload", "sales"))
        shop.kill_the_next_run("stores", "after")
        assert (shop.finish(reload).status, shop.resume(reload, "repeat").status) == ("unknown", "succeeded")
    if number == BAD_REVISION:
        artifact = shop.job("stores").artifact
        shop.platform.artifacts.revise(shop.admin, artifact, NewRevision(base=1, sql=STORES.replace("SUM", "MAX")))
        shop.succeed("overwrite", "stores", artifact=artifact, confirm=["history_differs"])
    if number == HOLD:
        assert shop.tables() != shop.right_tables()
        shop.succeed("hold", "stores")
    if number == ROLLBACK:
        assert shop.in_state("stores", "missing") == [*range(HOLD + 1, ROLLBACK + 1)]
        shop.succeed("rollback", "stores")
        assert shop.in_state("revenue", "stale") == [*range(BAD_REVISION + 1, HOLD + 1)]
        shop.succeed("start", "stores", missed=True)
        shop.succeed("reload", "stores")


@pytest.mark.heavy
def test_after_sixty_days_of_trouble_every_table_is_right(tmp_path, postgres_url, clock):
    clock.go_to(columns.now().replace(hour=12))
    shop = Shop(Home(tmp_path), Database("postgres", postgres_url), clock, seed=1)
    for number in range(60):
        night(shop, number)
        morning(shop, number)
        if not (MISSING[0] <= number < FOUND or BAD_REVISION < number < ROLLBACK):
            assert shop.tables() == shop.right_tables(), f"on day {number}"

    for job in "sales", "stores", "revenue":
        days = shop.platform.calendar.of_job(shop.admin, job).days
        assert [(day.bizdate, day.state, day.revision) for day in days] == [(day, "loaded", 1) for day in shop.days]
    with pytest.raises(Conflict, match="nothing to reload"):
        shop.ask("reload", "stores")
    late = [notice.data["bizdate"] for notice in shop.notices if notice.event == "job.late"]
    assert late == [
        str(shop.days[number]) for number in sorted([*KILLS, *DOUBLED, *MISSING, *range(HOLD + 1, ROLLBACK + 1)])
    ]
    assert shop.faults() == []
