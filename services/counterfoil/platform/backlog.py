"""Unfinished work and live workers. They are read from the store at each scrape, so every process says the same."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from counterfoil.platform.accounts.tables import users
from counterfoil.platform.commands.models import ACTIVE
from counterfoil.platform.commands.tables import attempts
from counterfoil.platform.operations.models import PENDING
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.runs.models import UNFINISHED_RUN
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.heartbeat import PRESUMED_DEAD_AFTER, workers

_ANY_USER = attempts.c.user.in_(sa.select(users.c.name))
"""True of every attempt. It lets the index on user and status skip those that have ended."""


class Backlog(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with self._store.read() as db:
            yield _by_status(db, attempts, (*ACTIVE, "waiting"), _ANY_USER)
            yield _by_status(db, operations, (*PENDING, "running"))
            yield _by_status(db, runs, tuple(UNFINISHED_RUN))
            alive = sa.select(sa.func.count()).where(workers.c.seen_at > now() - PRESUMED_DEAD_AFTER)
            yield GaugeMetricFamily("counterfoil_workers", "Workers with a recent heartbeat.", db.scalar(alive))


def _by_status(db: Db, table: sa.Table, statuses: Sequence[str], *where: sa.ColumnElement[bool]) -> GaugeMetricFamily:
    counted = sa.select(table.c.status, sa.func.count()).where(table.c.status.in_(statuses), *where)
    counts = dict(db.execute(counted.group_by(table.c.status)).all())
    gauge = GaugeMetricFamily(f"counterfoil_unfinished_{table.name}", f"Unfinished {table.name}.", labels=["status"])
    for status in statuses:
        gauge.add_metric([status], counts.get(status, 0))
    return gauge
