"""A job may create or rebuild its own table. Once it has run, the catalog follows what the warehouse then has."""

from collections.abc import Callable

import sqlalchemy as sa
import structlog

from counterfoil.connectors.warehouses.defining import can_define, read_back
from counterfoil.errors import CounterfoilError
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.artifacts.saving import on_versions
from counterfoil.platform.artifacts.tables import artifacts
from counterfoil.platform.catalog.versions import current_record, follow
from counterfoil.platform.config import Config
from counterfoil.platform.drift.published import Published, published_jobs
from counterfoil.platform.jobs.reading import stored_job
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.store.database import Store

_PROPOSES = jobs.c.artifact.in_(sa.select(artifacts.c.id).where(artifacts.c.proposes))
_HAS_RUN = sa.exists().where(runs.c.job == jobs.c.name, runs.c.status == "succeeded", runs.c.sha256 == jobs.c.sha256)

log = structlog.get_logger()


def follow_rebuilt_tables(store: Store, config: Callable[[], Config], on_change: Callable[[str], None]) -> None:
    with store.read() as db:
        due = [job for job in published_jobs(db, _PROPOSES, _HAS_RUN) if job.evidence.definitions]
    for job in due:
        try:
            if _follow(store, config(), job):
                on_change(job.source)
        except CounterfoilError as error:
            log.warning("source_unread", source=job.source, reason=error.message)


def _follow(store: Store, config: Config, job: Published) -> bool:
    source = config.sources.get(job.source)
    if not (source and can_define(source.dialect) and (url := source.writing() or source.reading())):
        return False
    _, found = read_back(url, source.dialect, [change.name for change in job.evidence.definitions])
    with store.write() as db:
        if (stored := stored_job(db, job.name, lock=True)).report_id != job.report_id:
            return False
        follow(db, job.source, stored.owner, found)
        versions = {name: each.version for name in found if (each := current_record(db, job.source, name))}
        # What the job itself made is no drift of it, and no longer a proposal.
        revision = reported_revision(db, job.report_id)
        made = revision.model_copy(update={"evidence": job.evidence.model_copy(update={"creates": (), "changes": ()})})
        db.execute(jobs.update().filter_by(name=job.name).values(report_id=on_versions(db, made, versions).report_id))
    return True
