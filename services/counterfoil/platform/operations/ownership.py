"""Whether owners can run their jobs: after an operation, and after a change to access."""

from collections.abc import Iterator
from dataclasses import replace

from counterfoil.errors import Forbidden
from counterfoil.platform.access.models import Stoppage
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.owners import Owners
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.operations.permissions import may_run, permitted_requester
from counterfoil.platform.operations.planning import Draft
from counterfoil.platform.operations.reading import has_status, operations_where
from counterfoil.platform.operations.steps import Publish, Start
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records


def require_groups_can_run(db: Db, authenticator: Authenticator, draft: Draft) -> None:
    """A group keeps a job that someone publishes or starts, so the requester's own grants are not enough."""
    changed = {step.subject.job for step in draft.steps if isinstance(step, Publish | Start)}
    for each in draft.examined:
        if (job := each.target.job) and job.owning_group and job.name in changed:
            sql = each.subject.model_dump(include={"artifact", "revision"})
            planned = replace(job, reads=each.reads, writes=each.writes, settings=each.subject.settings, **sql)
            Owners(db, authenticator).acting_for(job.owned_by, may_run(db, planned))


def stalled_jobs(authenticator: Authenticator, db: Db) -> Iterator[Stoppage]:
    owners = Owners(db, authenticator)
    for job in all_records(db, JobRecord, jobs.select().filter_by(started=True).order_by(jobs.c.name)):
        if reason := owners.obstacle(job.owned_by, may_run(db, job)):
            yield Stoppage(kind="job", name=job.name, owner=job.owned_by.name, reason=reason)


def stalled_operations(authenticator: Authenticator, db: Db) -> Iterator[Stoppage]:
    for operation in operations_where(db, has_status(["running"])):
        if operation.terms.call or operation.terms.only_holds:
            continue
        try:
            permitted_requester(db, authenticator, operation)
        except Forbidden as error:
            yield Stoppage(kind="operation", name=operation.id, owner=operation.requester, reason=error.message)
