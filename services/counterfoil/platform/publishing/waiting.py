"""Runs that wait for upstream jobs. They hold no worker and no place in a queue, so they block nothing else."""

from collections.abc import Collection, Iterator
from datetime import date, datetime, timedelta

import sqlalchemy as sa

from counterfoil.platform.publishing.ledger import RUNS, Ledger
from counterfoil.platform.publishing.models import Settings, Terms
from counterfoil.platform.publishing.schedule import bizdate_of
from counterfoil.platform.publishing.tables import jobs, operations, runs
from counterfoil.platform.publishing.turns import turn_of
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Row, Store

_WAITING_TICKS = runs.select().where(runs.c.status == "queued", runs.c.waiting_for.is_not(None))
_WAITING_OPERATIONS = operations.select().where(operations.c.status == "running", operations.c.waiting_for.is_not(None))


class Waiting:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store = store
        self._ledger = ledger

    def release(self) -> None:
        """Queue again whatever has news. Whoever takes it up decides whether it runs, fails or waits on."""
        with self._store.read() as db:
            ticks = [run for run in db.execute(_WAITING_TICKS.order_by(runs.c.id)).all() if _tick_has_news(db, run)]
            asked = [each for each in db.execute(_WAITING_OPERATIONS).all() if _operation_has_news(db, each)]
        for run in ticks:
            with self._store.write() as db:
                if _wake(db, runs, run):
                    self._ledger.queues.enqueue(db, RUNS, run.id, partition=run.job)
        for operation in asked:
            with self._store.write() as db:
                if _wake(db, operations, operation):
                    self._ledger.resume(db, operation)


def awaited(db: Db, after: Collection[str], bizdate: date, *, whole_day: bool = False) -> tuple[str, ...]:
    """Those whose newest run for the day is not a success. An old success does not count during or after a rerun."""
    if not after:
        return ()
    newest = _newest_runs(db, after, bizdate, bizdate)
    return tuple(job for job in after if not _releases(newest.get((job, bizdate)), whole_day=whole_day))


def tick_waits_for(db: Db, job: Row, run: Row) -> tuple[str, ...] | None:
    """None if it need not wait. Empty if it waits only behind an earlier tick, so that days stay in order."""
    if missing := awaited(db, job.settings.after, run.bizdate, whole_day=True):
        return missing
    return () if db.execute(_WAITING_TICKS.where(runs.c.job == job.name, runs.c.id < run.id)).first() else None


def is_overdue(since: datetime, settings: Settings) -> bool:
    return now() >= since + timedelta(seconds=settings.after_timeout_seconds)


def gave_up(missing: Collection[str], bizdate: date, settings: Settings) -> str:
    return f"{', '.join(missing)} did not succeed for {bizdate} within {settings.after_timeout_seconds:,} s"


def upstream_notes(db: Db, terms: Terms) -> Iterator[str]:
    """For whoever approves a run or a backfill."""
    after = sorted({job for member in terms.members for job in member.settings.after if not terms.of(job)})
    if not (after and terms.bizdate):
        return
    days = [terms.bizdate + timedelta(number) for number in range(terms.day_count)]
    newest = _newest_runs(db, after, days[0], days[-1])
    for job in after:
        if lacking := [day for day in days if not _releases(newest.get((job, day)))]:
            more = f" and {len(lacking) - 1:,} more of these days" * (len(lacking) > 1)
            then = (
                "This runs regardless"
                if terms.ignore_upstream
                else "This waits for it, unless `ignore_upstream` is set"
            )
            yield f"{job} has not succeeded for {lacking[0]}{more}. {then}."


def _newest_runs(db: Db, names: Collection[str], first: date, last: date) -> dict[tuple[str, date], Row]:
    begun = runs.c.job.in_(names), runs.c.bizdate.between(first, last), runs.c.waiting_for.is_(None)
    began_at = sa.func.coalesce(runs.c.started_at, runs.c.created_at).label("began_at")
    found = sa.select(*runs.c["job", "bizdate", "status", "tick"], began_at, jobs.c.settings).join_from(runs, jobs)
    found = found.where(*begun, runs.c.created_at >= jobs.c.created_at)
    return {(run.job, run.bizdate): run for run in db.execute(found.order_by(began_at))}


def _releases(run: Row | None, *, whole_day: bool = False) -> bool:
    """A run that someone asked for before its bizdate had ended saw only a part of that day."""
    if run is None or run.status != "succeeded":
        return False
    return bool(not whole_day or run.tick or bizdate_of(run.began_at, run.settings.timezone) >= run.bizdate)


def _tick_has_news(db: Db, run: Row) -> bool:
    job = db.execute(jobs.select().filter_by(name=run.job)).one()
    has_lapsed = not job.started or (run.waiting_for and is_overdue(run.created_at, job.settings))
    return bool(has_lapsed or tick_waits_for(db, job, run) != run.waiting_for)


def _operation_has_news(db: Db, operation: Row) -> bool:
    turn = turn_of(operation)
    has_lapsed = is_overdue(operation.waiting_since, turn.terms.settings)
    return bool(has_lapsed or awaited(db, turn.after, turn.bizdate) != operation.waiting_for)


def _wake(db: Db, table: sa.Table, row: Row) -> bool:
    """True for one worker only."""
    asleep = table.update().where(table.c.id == row.id, table.c.waiting_for.is_not(None))
    return bool(db.execute(asleep.values(waiting_for=None)).rowcount)
