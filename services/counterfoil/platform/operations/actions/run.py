"""Run a job once, for one bizdate."""

from datetime import date
from typing import Literal

from counterfoil.errors import Invalid
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import WithUpstream
from counterfoil.platform.operations.steps import RunOnce
from counterfoil.platform.operations.targets import job_as_it_is


class RunRequest(WithUpstream):
    action: Literal["run"]
    to: date | None = None
    """It may only repeat `from`."""


def plan(planning: Planning, request: RunRequest) -> Draft:
    if request.to not in (None, request.from_):
        raise Invalid("invalid_request", "a run has one bizdate; ranges of days go with the action backfill")
    target = planning.find(job_as_it_is, request)
    settings = planning.settings_of(target)
    bizdate = request.bizdate_in(settings.timezone)
    job = planning.examine(target, settings, request.parameters_over(settings))
    job.require_as_published()
    planning.require_not_behind(job, bizdate)

    description = f"Run {target.name} ({job.label}) once on {target.scheduler}, for {bizdate}"
    step = RunOnce(
        description=description,
        subject=job.subject,
        bizdate=bizdate,
        ignore_upstream=request.ignore_upstream,
        waive=request.waive,
    )
    return Draft([step], [job])


ACTION = Action("run", "runs it once", RunRequest, plan)
