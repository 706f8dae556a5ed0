"""Remove a job from its scheduler. Its history stays, and its name is free again."""

from typing import Literal

from counterfoil.platform.operations.actions.stop import pause
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import Remove
from counterfoil.platform.operations.targets import job_as_it_is


class RetireRequest(OperationRequest):
    action: Literal["retire"]


def plan(planning: Planning, request: RetireRequest) -> Draft:
    target = planning.find(job_as_it_is, request)
    job = planning.examine_unchecked(target)
    description = f"Remove {target.name} from {target.scheduler}, and keep its history"
    return Draft([pause(job.subject), Remove(description=description, subject=job.subject)], [job])


ACTION = Action("retire", "removes a job", RetireRequest, plan)
