"""Run a job, and if asked all the jobs that wait for it, once for each day in a range."""

from datetime import date
from typing import Literal

from pydantic import Field

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.jobs.spans import days_in, require_range
from counterfoil.platform.operations.backfills import MOST_RUNS, draft_of, examine_member, run_days
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.planning import Action, Draft, Examined, Planning
from counterfoil.platform.operations.requests import Repeat, Rewind, WithUpstream
from counterfoil.platform.operations.targets import job_as_it_is


class BackfillRequest(WithUpstream):
    action: Literal["backfill"]
    to: date | None = Field(None, title="Last bizdate", description="A backfill's last bizdate, included.")
    downstream: bool = Field(
        False,
        title="Also backfill the jobs that wait for this one",
        description="Also backfill the jobs that wait for this one.",
    )
    repeat: Repeat = False
    rewind: Rewind = False


def plan(planning: Planning, request: BackfillRequest) -> Draft:
    target = planning.find(job_as_it_is, request)
    settings = planning.settings_of(target)
    job = planning.examine(target, settings, request.parameters_over(settings))
    job.require_as_published()
    first, last = _range(request)
    if not request.rewind:
        planning.require_not_behind(job, first)

    days = list(days_in([(first, last)]))
    jobs = [job, *(_downstream(planning, job.subject.name, len(days)) if request.downstream else [])]
    options = {"repeat": request.repeat, "rewind": request.rewind, "ignore_upstream": request.ignore_upstream}
    if (step := run_days(planning, jobs, {each.subject.name: days for each in jobs}, **options)) is None:
        cause = f"{job.subject.job} is not safe to run twice, and has or may have loaded all of these days"
        raise Conflict("already_loaded", f"{cause}; delete their rows first, and then give `repeat`")
    return draft_of(step.model_copy(update={"waive": request.waive}), jobs)


def _range(request: BackfillRequest) -> tuple[date, date]:
    first, last = request.given_bizdate(), request.to
    if first is None or last is None:
        raise Invalid("invalid_request", "backfill needs `from` and `to`: its first and last bizdates")
    require_range(first, last)
    return first, last


def _downstream(planning: Planning, name: str, days: int) -> list[Examined]:
    with planning.store.read() as db:
        names = Chains(db, planning.actor).downstream_in_order(name)
    if days * (len(names) + 1) > MOST_RUNS:
        cause = f"{len(names) + 1:,} jobs for {days:,} days are more than {MOST_RUNS:,} runs"
        raise Invalid("range_too_long", f"{cause}; split the range into several backfills")
    return [examine_member(planning, each) for each in names]


ACTION = Action("backfill", "runs it once for each day in a range", BackfillRequest, plan)
