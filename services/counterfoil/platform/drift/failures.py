"""After a run has failed, read the definitions of its tables again. A changed table then shows as the job's drift."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta

import sqlalchemy as sa
import structlog

from counterfoil.errors import CounterfoilError
from counterfoil.platform.catalog.definitions import Definitions
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.config import Config
from counterfoil.platform.drift.history import History
from counterfoil.platform.drift.published import published_jobs
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.jobs.tables import failure_checks, jobs
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.columns import now, upsert
from counterfoil.platform.store.database import Db, Store
from counterfoil.sql.table_ref import TableRef

RECENT = timedelta(days=1)

log = structlog.get_logger()


class Failures:
    def __init__(
        self, store: Store, config: Callable[[], Config], catalogs: Catalogs, definitions: Definitions
    ) -> None:
        self._store = store
        self._config = config
        self._catalogs = catalogs
        self._definitions = definitions

    def read_tables_of_failed_jobs(self) -> None:
        """Jobs that fail together share one reading of each source."""
        with self._store.read() as db:
            failed = _unchecked_failures(db)
        if not failed:
            return
        with self._store.write() as db:
            claimed = [job for job, ended_at in failed if _claim(db, job, ended_at)]
        for source, keys in self._tables_of(claimed).items():
            if (settings := self._config().sources.get(source)) and settings.url:
                try:
                    self._definitions.refresh_unattended(source, only=keys)
                except CounterfoilError as error:
                    log.warning("source_unread", source=source, reason=error.message)

    def _tables_of(self, names: list[str]) -> dict[str, set[str]]:
        """Their keys by source, with the tables behind views and a sync's target."""
        found = defaultdict[str, set[str]](set)
        with self._store.read() as db:
            history = History(db, self._catalogs)
            for job in published_jobs(db, jobs.c.name.in_(names)):
                found[job.source].update(history.setting(job).changes)
                if job.target:
                    found[job.target].add(TableRef.parse(job.evidence.writes[0]).key.name)
        return found


def _unchecked_failures(db: Db) -> list[tuple[str, datetime]]:
    """Each job with the end of its last failure. A run that never reached the warehouse says nothing of its tables."""
    has_run = (runs.c.tries > 0) | (runs.c.scheduler != EMBEDDED)
    is_checked = sa.exists().where(failure_checks.c.job == runs.c.job, failure_checks.c.ended_at >= runs.c.ended_at)
    failed = runs.c.status == "failed", runs.c.ended_at > now() - RECENT, runs.c.job.is_not(None), has_run, ~is_checked
    newest = sa.select(runs.c.job, sa.func.max(runs.c.ended_at)).where(*failed).group_by(runs.c.job)
    return [(job, ended_at) for job, ended_at in db.execute(newest.order_by(runs.c.job))]


def _claim(db: Db, job: str, ended_at: datetime) -> bool:
    insert = upsert(db, failure_checks).values(job=job, ended_at=ended_at)
    is_new = failure_checks.c.ended_at < ended_at
    claim = insert.on_conflict_do_update(index_elements=["job"], set_={"ended_at": ended_at}, where=is_new)
    return db.execute(claim.returning(failure_checks.c.job)).first() is not None
