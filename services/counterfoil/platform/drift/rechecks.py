"""Check jobs again when their definitions have changed, and tell of what is new."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import sqlalchemy as sa
import structlog

from counterfoil.platform.catalog.tables import sources
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.catalog.versions import lock_catalog
from counterfoil.platform.drift.findings import Judge
from counterfoil.platform.drift.history import History
from counterfoil.platform.drift.published import Published, published_jobs
from counterfoil.platform.jobs.tables import jobs, rechecks
from counterfoil.platform.notifications import notices
from counterfoil.platform.notifications.models import Notice
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.operations.reading import changing_jobs
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.columns import upsert
from counterfoil.platform.store.database import Db, Store
from counterfoil.sql.findings import Finding

MOST_NOTICES = 10
"""More jobs than this in one source share one notice."""
TRIES = 3

_own, _target = sources.alias("own"), sources.alias("target")
_IS_DUE = ~(
    sa.select(rechecks.c.job)
    .join(_own, _own.c.catalog_revision == rechecks.c.catalog_revision)
    .outerjoin(_target, _target.c.name == rechecks.c.target)
    .where(rechecks.c.job == jobs.c.name, rechecks.c.report_id == jobs.c.report_id, _own.c.name == jobs.c.source)
    .where(rechecks.c.target_revision.is_not_distinct_from(_target.c.catalog_revision))
    .exists()
)
_STANDING = (
    sa.select(jobs.c.name, jobs.c.report_id, rechecks.c.findings)
    .outerjoin_from(jobs, rechecks, (rechecks.c.job == jobs.c.name) & (rechecks.c.report_id == jobs.c.report_id))
    .where(~jobs.c.retired)
)

log = structlog.get_logger()


class Rechecks:
    def __init__(self, store: Store, catalogs: Catalogs, notifications: Notifications) -> None:
        self._store = store
        self._catalogs = catalogs
        self._notifications = notifications
        self._one_at_a_time = threading.Lock()

    def recheck_due_jobs(self) -> None:
        """Called after each change to definitions, and by every worker in case that call never came."""
        with self._one_at_a_time:
            for _ in range(TRIES):
                if self._recheck():
                    return

    def _recheck(self) -> bool:
        """False if a catalog changed meanwhile."""
        with self._store.read() as db:
            history, judge = History(db, self._catalogs), Judge()
            due = published_jobs(db, _IS_DUE)
            # A release is about to give such a job the SQL that fits its tables. The job stays due.
            changing = changing_jobs(db, operations.c.action == "release") if due else ()
            found = [(job, _judged(judge, history, job)) for job in due if job.name not in changing]
            names = {name for job, _ in found for name in (job.source, job.target) if name}
            revisions = {name: history.of(name).trusted.source.catalog_revision for name in sorted(names)}
        if not found:
            return True
        with self._store.write() as db:
            # Under these locks, only one worker finds a finding to be new.
            if any(lock_catalog(db, name) != revision for name, revision in revisions.items()):
                return False
            for notice in drift_notices(_record(db, found, revisions), "a changed definition"):
                self._notifications.notify(db, notice)
        return True


def _judged(judge: Judge, history: History, job: Published) -> tuple[Finding, ...]:
    """One job that trips a rule must not hide the drift of the others."""
    try:
        return judge.new_findings(job, history.setting(job))
    except sa.exc.SQLAlchemyError:
        raise
    except Exception:
        log.exception("recheck_failed", job=job.name)
        message = "definitions have changed, and it could not be checked again; preview an overwrite of the job"
        return (Finding("not_rechecked", "risk", "structure", message),)


def _record(
    db: Db, found: Sequence[tuple[Published, tuple[Finding, ...]]], revisions: Mapping[str, str]
) -> list[Published]:
    """Returns the jobs that have a finding which they did not have before."""
    standing = {(row.name, row.report_id): row.findings or () for row in db.execute(_STANDING)}
    found = [(job, findings) for job, findings in found if (job.name, job.report_id) in standing]
    rows = [
        {"job": job.name, "report_id": job.report_id, "catalog_revision": revisions[job.source], "findings": findings}
        | {"target": job.target, "target_revision": job.target and revisions[job.target]}
        for job, findings in found
    ]
    if rows:
        insert = upsert(db, rechecks)
        db.execute(insert.on_conflict_do_update(index_elements=["job"], set_=dict(insert.excluded)), rows)
    return [job for job, findings in found if _places(findings) - _places(standing[job.name, job.report_id])]


def _places(findings: Sequence[Finding]) -> set[tuple[object, ...]]:
    return {(finding.code, finding.severity, finding.line, finding.column) for finding in findings}


def drift_notices(drifted: Sequence[Published], cause: str) -> Iterator[Notice]:
    by_source: dict[str, list[str]] = defaultdict(list)
    for job in drifted:
        by_source[job.source].append(job.name)
    for source, names in by_source.items():
        if len(names) > MOST_NOTICES:
            yield notices.jobs_drifted(source=source, jobs=names, cause=cause)
        else:
            change = f"is affected by {cause}"
            yield from (notices.job_changed(source=source, job=name, change=change) for name in names)
