"""Pause a job at once, with no approval. One person on call can then stop a bad job, and cannot start it again."""

from typing import Annotated, Literal

from pydantic import Field

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.models import Text
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import Hold
from counterfoil.platform.operations.targets import job_as_it_is


class HoldRequest(OperationRequest):
    action: Literal["hold"]
    reason: Annotated[Text, Field(max_length=2_000)] | None = Field(
        None, title="Why, for whoever starts it again", description="Why a job is held."
    )


def plan(planning: Planning, request: HoldRequest) -> Draft:
    target, actor = planning.find(job_as_it_is, request), planning.actor
    assert target.job
    actor.require_person("hold a job")
    if not ((owner := target.job.owned_by).includes(actor) or actor.holds("approver")):
        cause = f"only its owner, {owner.name}, or an approver can hold {target.name}"
        raise Forbidden("owner_required", f"{cause}; ask one of them, or request a stop")
    job = planning.look_up(target)
    if job.remote and job.remote.origin == "foreign":
        raise Conflict("job_drifted", f"someone else's job now has the name {target.name}; request a stop")
    description = f"Pause {target.name} on {target.scheduler} at once, and cancel its approved runs that have not begun"
    step = Hold(description=description, subject=job.subject, reason=request.reason)
    return Draft([step], [job], needs_approval=False, needs_scheduler=False)


ACTION = Action("hold", "is refused to you: tell the user to hold the job in person", HoldRequest, plan)
