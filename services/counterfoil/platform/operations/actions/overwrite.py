"""Change a job's revision or settings, or take over a job that only its scheduler has."""

from typing import Literal

from counterfoil.platform.jobs.reading import unknown_job
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import WithSettings
from counterfoil.platform.operations.steps import Publish
from counterfoil.platform.operations.targets import is_name_taken, new_job, replaced_job


class OverwriteRequest(WithSettings):
    action: Literal["overwrite"]


def plan(planning: Planning, request: OverwriteRequest) -> Draft:
    request.refuse_bizdate()
    with planning.store.read() as db:
        takes_over = request.artifact is not None and not is_name_taken(db, request.job)
    target = planning.find(new_job if takes_over else replaced_job, request)
    settings = request.settings_over(planning.settings_of(target))
    job = planning.examine(target, settings, settings.parameters, rehearse=True)
    planning.require_new_tables_absent(job)
    if takes_over and not (job.remote or job.unreachable):
        raise unknown_job(target.name)

    description = f"Replace {target.name} on {target.scheduler} by {job.label}, and read it back"
    goes_live = job.remote is not None and not job.remote.paused
    step = Publish(
        description=description, subject=job.subject, report=job.report_hash, replaces=True, goes_live=goes_live
    )
    return Draft([step], [job])


ACTION = Action("overwrite", "replaces a job's revision or settings, and keeps what you omit", OverwriteRequest, plan)
