"""How an artifact's SQL runs today, so that a new revision can be rehearsed in the same way and compared with it."""

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.artifacts.rehearsing import Rehearse
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records


def live_job_of(db: Db, actor: Actor, artifact: str) -> Rehearse | None:
    """Of several jobs, a started one comes first."""
    live = jobs.select().filter_by(artifact=artifact, retired=False).order_by(jobs.c.started.desc(), jobs.c.name)
    for job in all_records(db, JobRecord, live):
        if actor.sees_whole(job.source, job.tables):
            revision = stored_revision(db, artifact, job.revision)
            return Rehearse(zone=job.settings.timezone, parameters=job.settings.parameters, against=revision)
    return None
