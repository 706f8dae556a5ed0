"""Put a revision on a scheduler as a new job, paused."""

from typing import Literal

from counterfoil.errors import Conflict
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import WithSettings
from counterfoil.platform.operations.steps import Publish
from counterfoil.platform.operations.targets import is_name_taken, new_job


class CreateRequest(WithSettings):
    action: Literal["create"]


def plan(planning: Planning, request: CreateRequest) -> Draft:
    request.refuse_bizdate()
    target = planning.find(new_job, request)
    settings = request.settings_over(planning.settings_of(target))
    job = planning.examine(target, settings, settings.parameters, rehearse=True)
    planning.require_new_tables_absent(job)
    with planning.store.read() as db:
        is_taken = is_name_taken(db, target.name)
    if is_taken or job.remote:
        whose = ", and Counterfoil did not create it" if job.remote and job.remote.origin == "foreign" else ""
        raise Conflict("job_exists", f"the job {target.name} exists{whose}; overwrite it, or choose another name")

    description = f"Put {job.label} on {target.scheduler} as {target.name}, paused, and read it back"
    # A paused job does no harm. But if the scheduler cannot be read, this may replace a job that is there.
    needs_approval = planning.config.publishing.approve_create or job.unreachable is not None
    step = Publish(description=description, subject=job.subject, report=job.report_hash)
    return Draft([step], [job], needs_approval=needs_approval, needs_scheduler=False)


ACTION = Action("create", "makes a paused job and runs nothing", CreateRequest, plan)
