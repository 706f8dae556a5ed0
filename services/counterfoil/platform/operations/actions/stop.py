"""Switch a job's schedule off. A run that has begun goes on to its end."""

from typing import Literal

from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import Pause, Subject
from counterfoil.platform.operations.targets import job_as_it_is


class StopRequest(OperationRequest):
    action: Literal["stop"]


def plan(planning: Planning, request: StopRequest) -> Draft:
    job = planning.examine_unchecked(planning.find(job_as_it_is, request))
    return Draft([pause(job.subject)], [job])


def pause(job: Subject) -> Pause:
    return Pause(description=f"Pause {job.name} on {job.scheduler}, and read it back", subject=job)


ACTION = Action("stop", "switches its schedule off", StopRequest, plan)
