"""Switch a job's schedule on."""

from typing import Literal

from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import Start
from counterfoil.platform.operations.targets import job_as_it_is


class StartRequest(OperationRequest):
    action: Literal["start"]


def plan(planning: Planning, request: StartRequest) -> Draft:
    target = planning.find(job_as_it_is, request)
    settings = planning.settings_of(target)
    job = planning.examine(target, settings, settings.parameters)
    job.require_as_published()
    description = f"Start {target.name} on {target.scheduler} from its next tick, and read it back"
    return Draft([Start(description=description, subject=job.subject)], [job])


ACTION = Action("start", "switches its schedule on", StartRequest, plan)
