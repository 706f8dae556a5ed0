"""Run a revision's defining statements on the warehouse, and trust the tables that they create."""

from typing import Literal

from counterfoil.errors import Invalid
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.requests import WithBizdate, WithSettings
from counterfoil.platform.operations.steps import RunOnce, Trust
from counterfoil.platform.operations.targets import Target, named_revision


class ApplyRequest(WithSettings, WithBizdate):
    action: Literal["apply"]


def plan(planning: Planning, request: ApplyRequest) -> Draft:
    if request.scheduler not in (None, EMBEDDED):
        how = "leave out `scheduler`, or create the table yourself and accept its definition"
        raise Invalid("unsupported", f"apply runs only through the source's write_url; {how}")
    with planning.store.read() as db:
        target = Target(None, EMBEDDED, named_revision(db, planning.actor, request))
    settings = request.settings_over(planning.settings_of(target))
    if settings.cron or settings.after:
        raise Invalid("invalid_request", "apply runs once; leave out `cron` and `after`")
    # With no job to keep them, the parameters belong to the run alone.
    script = planning.examine(target, settings.model_copy(update={"parameters": {}}), settings.parameters)
    planning.require_new_tables_absent(script)

    define = RunOnce(
        description=f"Run the defining statements of {script.label} on the warehouse",
        subject=script.subject,
        bizdate=request.bizdate_in(settings.timezone),
        only_definitions=True,
    )
    return Draft([define, Trust(description="Trust the tables that it created", subject=script.subject)], [script])


ACTION = Action("apply", "creates the tables of a DDL artifact", ApplyRequest, plan)
