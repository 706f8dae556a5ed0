"""Give a job to another user, or to a group, so that it outlasts the person who published it."""

from typing import Literal

from pydantic import Field

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.accounts.owners import Owners
from counterfoil.platform.models import Name
from counterfoil.platform.operations.permissions import may_run
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import Transfer
from counterfoil.platform.operations.targets import job_as_it_is


class TransferRequest(OperationRequest):
    action: Literal["transfer"]
    owner: Name | None = Field(None, title="New owner: a user or a group", description="A user or a group.")


def plan(planning: Planning, request: TransferRequest) -> Draft:
    target = planning.find(job_as_it_is, request)
    examined, job = planning.examine_unchecked(target), target.job
    assert job
    if request.owner is None:
        raise Invalid("invalid_request", "transfer needs `owner`, the name of a user or a group")
    if request.owner == (former := job.owned_by.name):
        raise Conflict("same_owner", f"{former} already owns {job.name}; name another user or group")
    with planning.store.read() as db:
        owners = Owners(db, planning.authenticator)
        owner = owners.named(request.owner, job.owner)
        if obstacle := owners.obstacle(owner, may_run(db, job)):
            raise Conflict("owner_cannot_run", f"{job.name} would stop, because {obstacle}")
    whose = f"the group {owner.name}, and run it as a member" if owner.group else f"{owner.name}, and run it as them"
    description = f"Transfer {job.name} from {former} to {whose}"
    step = Transfer(description=description, subject=examined.subject, owner=owner.name, former_owner=former)
    return Draft([step], [examined], needs_scheduler=False)


ACTION = Action("transfer", "gives it to another owner", TransferRequest, plan)
