"""What a request names: a job, a revision and a scheduler.

Refusals come in the order 404, 403, 409, so that nothing is learned about a job before permission is shown.
"""

from dataclasses import dataclass

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.archiving import require_unarchived
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import stored_revision, visible_revision
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.jobs.reading import find_job, sees_job, unknown_job
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.publications import Publications
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.store.database import Db


@dataclass(frozen=True)
class Target:
    name: str | None
    scheduler: str
    revision: Revision
    job: JobRecord | None = None
    """The job that has the name now."""
    live: Revision | None = None
    """That job's revision."""

    def __post_init__(self) -> None:
        require_unarchived(self.revision)
        handler = handler_of(self.revision)
        if handler.action is None:
            cause = f"{self.revision.name} is {handler.described}, which cannot run as a job"
            raise Conflict("other_kind", f"{cause}; export it with `counterfoil {handler.name} export`")


def is_name_taken(db: Db, name: str | None) -> bool:
    """Whether or not the actor may see the job that has it."""
    job = find_job(db, name)
    return job is not None and not job.retired


def named_revision(db: Db, actor: Actor, request: OperationRequest) -> Revision:
    if request.artifact is None:
        raise Invalid("invalid_request", f"{request.action} needs `artifact`; see `counterfoil artifact list`")
    return chosen_revision(db, actor, request.artifact, request.revision, request.job)


def chosen_revision(db: Db, actor: Actor, artifact: str, number: int | None, job: str | None) -> Revision:
    """Without a number it is the newest, but never one that was rejected or rolled back."""
    revision = visible_revision(db, actor, artifact, number)
    if number is None and (default := Publications(db, artifact).required_default(revision, job)) != revision.revision:
        return visible_revision(db, actor, artifact, default)
    return revision


def new_job(db: Db, actor: Actor, request: OperationRequest) -> Target:
    return Target(_name(request), request.scheduler or EMBEDDED, named_revision(db, actor, request))


def replaced_job(db: Db, actor: Actor, request: OperationRequest) -> Target:
    """A live job, with the revision that the request would give it."""
    job = live_job(db, actor, request)
    revision = live = stored_revision(db, job.artifact, job.revision)
    artifact = request.artifact or job.artifact
    if (request.artifact or request.revision) and (artifact, request.revision) != (job.artifact, job.revision):
        revision = chosen_revision(db, actor, artifact, request.revision, job.name)
    _require_same_source(job, revision)
    return Target(job.name, job.scheduler, revision, job, live)


def job_as_it_is(db: Db, actor: Actor, request: OperationRequest) -> Target:
    """A live job with its own revision. A request may name that revision, and no other."""
    job = live_job(db, actor, request)
    live = stored_revision(db, job.artifact, job.revision)
    if request.artifact not in (None, job.artifact) or request.revision not in (None, job.revision):
        _require_same_source(job, visible_revision(db, actor, request.artifact or job.artifact, request.revision))
        actor.require_write(job.source, job.writes)
        cause = f"{job.name} holds {live.name} revision {live.revision}"
        raise Conflict("other_revision", f"{cause}; overwrite it first, or leave out `artifact` and `revision`")
    request.require_no_change_to(job.settings)
    return Target(job.name, job.scheduler, live, job, live)


def live_job(db: Db, actor: Actor, request: OperationRequest) -> JobRecord:
    job = find_job(db, _name(request))
    if job is None or not sees_job(actor, job):
        raise unknown_job(request.job)
    if job.retired:
        actor.require_write(job.source, job.writes)
        raise Conflict("job_retired", f"the job {job.name} is retired; create it again")
    if request.scheduler not in (None, job.scheduler):
        raise Invalid("other_scheduler", f"{job.name} is on {job.scheduler}; to move it, retire it and create it again")
    return job


def _name(request: OperationRequest) -> str:
    if request.job is None:
        raise Invalid("invalid_request", f"{request.action} needs `job`, the job's name")
    return request.job


def _require_same_source(job: JobRecord, revision: Revision) -> None:
    if revision.source != job.source:
        raise Invalid("other_source", f"{job.name} runs on {job.source}; create another job for {revision.source}")
