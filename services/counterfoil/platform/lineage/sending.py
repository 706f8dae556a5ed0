"""Send the start and the end of each run, at least once, for as long as the run is recent."""

from collections.abc import Callable
from datetime import timedelta

import sqlalchemy as sa
import structlog

from counterfoil.errors import CounterfoilError
from counterfoil.platform.config import Config
from counterfoil.platform.lineage.tables import lineage_events
from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.columns import now, upsert
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.records import all_records

GIVE_UP_AFTER = timedelta(days=1)
TRY_AGAIN_AFTER = timedelta(minutes=1)
BATCH = 500

log = structlog.get_logger()


class Lineage:
    def __init__(self, store: Store, config: Callable[[], Config]) -> None:
        self._store = store
        self._config = config

    def send_due_events(self) -> None:
        """It stops at the first that fails, so a dead endpoint costs one call each time."""
        config = self._config()
        if config.openlineage is None or not (due := self._due_runs()):
            return
        try:
            from counterfoil.platform.lineage.events import Endpoint, event_of

            with Endpoint(config.openlineage) as endpoint:
                for run, is_end in due:
                    if self._claim(run.id, is_end):
                        with self._store.read() as db:
                            event = event_of(db, config, run, is_end=is_end)
                        endpoint.send(event)
                        self._mark_delivered(run.id, is_end)
        except ModuleNotFoundError:
            log.error("lineage_undelivered", reason="its client is missing; pip install 'counterfoil[openlineage]'")
        except CounterfoilError as error:
            log.warning("lineage_undelivered", reason=error.message)
        with self._store.write() as db:
            # A run may go on for a week, and its start is not sent again meanwhile.
            old = lineage_events.c.tried_at < now() - 10 * GIVE_UP_AFTER
            db.execute(lineage_events.delete().where(old))

    def _due_runs(self) -> list[tuple[RunRecord, bool]]:
        """Each run with whether its end is meant. An end waits until its start has been delivered."""
        events = lineage_events.c
        is_settled = events.delivered | (events.tried_at > now() - TRY_AGAIN_AFTER)
        start = sa.exists().where(events.run == runs.c.id, ~events.is_end)
        end = sa.exists().where(events.run == runs.c.id, events.is_end)
        has_ended = runs.c.status.in_(("succeeded", "failed", "unknown")) & (runs.c.ended_at > now() - GIVE_UP_AFTER)
        of_jobs = runs.select().where(runs.c.job.is_not(None)).order_by(runs.c.id).limit(BATCH)
        starts = of_jobs.where((runs.c.status == "running") | has_ended, ~start.where(is_settled))
        ends = of_jobs.where(has_ended, start.where(events.delivered), ~end.where(is_settled))
        with self._store.read() as db:
            begun, ended = all_records(db, RunRecord, starts), all_records(db, RunRecord, ends)
        return [(run, True) for run in ended] + [(run, False) for run in begun]

    def _claim(self, run: str, is_end: bool) -> bool:
        """True for one worker, until it is time to try again."""
        is_due = ~lineage_events.c.delivered & (lineage_events.c.tried_at <= now() - TRY_AGAIN_AFTER)
        with self._store.write() as db:
            insert = upsert(db, lineage_events).values(run=run, is_end=is_end, tried_at=now(), delivered=False)
            claim = insert.on_conflict_do_update(
                index_elements=["run", "is_end"], set_={"tried_at": now()}, where=is_due
            )
            return db.execute(claim.returning(lineage_events.c.run)).first() is not None

    def _mark_delivered(self, run: str, is_end: bool) -> None:
        with self._store.write() as db:
            db.execute(lineage_events.update().filter_by(run=run, is_end=is_end).values(delivered=True))
