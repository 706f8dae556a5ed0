"""What a request is about: its job, its revision and its scheduler."""

from dataclasses import dataclass

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import stored_revision, visible_revision
from counterfoil.platform.publishing.models import EMBEDDED, Action, NewOperation
from counterfoil.platform.publishing.permissions import sees_job
from counterfoil.platform.publishing.reading import unknown_job
from counterfoil.platform.publishing.requests import PLACING
from counterfoil.platform.publishing.tables import jobs
from counterfoil.platform.store.database import Db, Row


@dataclass(frozen=True)
class Subject:
    action: Action
    """For a preview, the action that it shows."""
    scheduler: str
    revision: Revision
    job: Row | None = None
    live: Revision | None = None
    """The job's revision."""
    name_taken: bool = False

    def __post_init__(self) -> None:
        if self.revision.kind == "report":
            advice = "export it with `counterfoil report export`"
            raise Conflict("other_kind", f"{self.revision.name} is a report, which cannot run as a job; {advice}")


def find_subject(db: Db, actor: Actor, request: NewOperation) -> Subject:
    row = db.execute(jobs.select().filter_by(name=request.job)).first() if request.job else None
    taken = row is not None and not row.retired
    job = row if row and taken and sees_job(actor, row) else None
    action = request.action
    if action == "preview":
        action = request.of or ("overwrite" if job else _first_action(db, actor, request))

    if action == "apply":
        if request.scheduler not in (None, EMBEDDED):
            how = "leave out `scheduler`, or create the table yourself and accept its definition"
            raise Invalid("unsupported", f"apply runs only through the source's write_url; {how}")
        return Subject(action, EMBEDDED, _named_revision(db, actor, request))
    if request.job is None:
        raise Invalid("invalid_request", f"{action} needs `job`, the job's name")
    if action == "create" or (action == "overwrite" and not taken and request.artifact):
        # Without a job of ours, an overwrite takes over one that only the scheduler has.
        return Subject(action, request.scheduler or EMBEDDED, _named_revision(db, actor, request), name_taken=taken)
    if job is None:
        if row and sees_job(actor, row):
            actor.require_write(row.source, row.writes)
            raise Conflict("job_retired", f"the job {row.name} is retired; create it again")
        raise unknown_job(request.job)
    return _of_live_job(db, actor, request, action, job)


def _first_action(db: Db, actor: Actor, request: NewOperation) -> Action:
    return "apply" if _named_revision(db, actor, request).kind == "ddl" else "create"


def _named_revision(db: Db, actor: Actor, request: NewOperation) -> Revision:
    if request.artifact is None:
        raise Invalid("invalid_request", f"{request.action} needs `artifact`; see `counterfoil artifact list`")
    return visible_revision(db, actor, request.artifact, request.revision)


def _of_live_job(db: Db, actor: Actor, request: NewOperation, action: Action, job: Row) -> Subject:
    if request.scheduler not in (None, job.scheduler):
        raise Invalid("other_scheduler", f"{job.name} is on {job.scheduler}; to move it, retire it and create it again")
    revision = live = stored_revision(db, job.artifact, job.revision)
    if request.artifact not in (None, job.artifact) or request.revision not in (None, job.revision):
        revision = visible_revision(db, actor, request.artifact or job.artifact, request.revision)
    elif action in PLACING and request.artifact and not request.revision:
        revision = visible_revision(db, actor, job.artifact)
    if revision.source != job.source:
        raise Invalid("other_source", f"{job.name} runs on {job.source}; create another job for {revision.source}")
    if action not in PLACING and revision is not live:
        actor.require_write(job.source, job.writes)
        cause = f"{job.name} holds {live.name} revision {live.revision}"
        raise Conflict("other_revision", f"{cause}; overwrite it first, or leave out `artifact` and `revision`")
    return Subject(action, job.scheduler, revision, job, live, name_taken=True)
