"""Make the warehouse agree with one revision's definitions. It is a release of that alone."""

from typing import Literal

from counterfoil.errors import Invalid
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.releasing.definitions import plan_definitions
from counterfoil.platform.operations.releasing.fitting import bystanders_of, fitting_of
from counterfoil.platform.operations.releasing.keys import follow_keys
from counterfoil.platform.operations.requests import WithBizdate, WithSettings
from counterfoil.platform.operations.steps import Trust
from counterfoil.platform.operations.targets import Target, named_revision


class ApplyRequest(WithSettings, WithBizdate):
    action: Literal["apply"]


def plan(planning: Planning, request: ApplyRequest) -> Draft:
    if request.scheduler not in (None, EMBEDDED):
        how = "leave out `scheduler`, or create the table yourself and accept its definition"
        raise Invalid("unsupported", f"apply runs only through the source's write_url; {how}")
    with planning.store.read() as db:
        target = Target(None, EMBEDDED, named_revision(db, planning.actor, request))
        live = list(Chains(db, planning.actor).live.values())
    revision, settings = target.revision, request.settings_over(planning.settings_of(target))
    if settings.cron or settings.after or settings.expect:
        raise Invalid("invalid_request", "apply runs once, and loads no rows; leave out `cron`, `after` and `expect`")
    bizdate = request.bizdate_in(settings.timezone)
    pinned = request.model_copy(update={"revision": revision.revision, "from_": bizdate, "confirm": []})
    values = {**settings.parameters, "bizdate": bizdate}
    defined = plan_definitions(planning, revision.source, [revision], values, [revision.artifact])
    if not defined.steps:
        script = planning.look_up(target)
        description = f"Do nothing: the warehouse already has what {script.label} defines"
        nothing = Trust(description=description, source=revision.source, definitions=(script.subject,))
        return Draft([nothing], [script], needs_approval=False, request=pinned)
    follow_keys(planning, revision.source, defined.future)
    jobs = bystanders_of(planning, fitting_of(planning, revision.source, defined, live), live)
    return Draft(
        [*jobs.pauses, *defined.steps, *jobs.resumptions],
        [*defined.examined, *jobs.examined],
        expects=defined.expects,
        writes=defined.writes,
        breaks=jobs.breaks,
        irreversible=defined.irreversible,
        request=pinned,
    )


ACTION = Action("apply", "makes the warehouse agree with a DDL artifact", ApplyRequest, plan)
