"""Run a job, and if asked all the jobs that wait for it, once for each day in a range."""

from datetime import date
from typing import Literal

from pydantic import Field

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.jobs.spans import days_in
from counterfoil.platform.operations.backfills import MOST_RUNS, run_days
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.concerns import unconfirmed
from counterfoil.platform.operations.planning import Action, Draft, Examined, Planning
from counterfoil.platform.operations.requests import WithUpstream
from counterfoil.platform.operations.targets import job_as_it_is

MOST_DAYS = 3_660


class BackfillRequest(WithUpstream):
    action: Literal["backfill"]
    to: date | None = Field(None, title="Last bizdate", description="A backfill's last bizdate, included.")
    downstream: bool = Field(
        False,
        title="Also backfill the jobs that wait for this one",
        description="Also backfill the jobs that wait for this one.",
    )
    repeat: bool = Field(
        False,
        title="Load loaded days again, even if that may double their rows",
        description="Also run the loaded days of a job that is not safe to run twice.",
    )


def plan(planning: Planning, request: BackfillRequest) -> Draft:
    job = _examine(planning, request)
    first, last = _range(request)
    jobs = [job, *(_downstream(planning, job.subject.name, (last - first).days + 1) if request.downstream else [])]
    wanted = {each.subject.name: list(days_in([(first, last)])) for each in jobs}
    step = run_days(planning, jobs, wanted, repeat=request.repeat, ignore_upstream=request.ignore_upstream)
    if step is None:
        cause = f"{job.subject.job} is not safe to run twice, and has or may have loaded all of these days"
        raise Conflict("already_loaded", f"{cause}; delete their rows first, and then give `repeat`")
    return Draft(
        [step.model_copy(update={"waive": request.waive})], [each for each in jobs if each.subject in step.jobs]
    )


def _examine(planning: Planning, request: BackfillRequest) -> Examined:
    target = planning.find(job_as_it_is, request)
    settings = planning.settings_of(target)
    job = planning.examine(target, settings, request.parameters_over(settings))
    job.require_as_published()
    return job


def _range(request: BackfillRequest) -> tuple[date, date]:
    first, last = request.given_bizdate(), request.to
    if first is None or last is None:
        raise Invalid("invalid_request", "backfill needs `from` and `to`: its first and last bizdates")
    if last < first:
        raise Invalid("invalid_request", f"`to` ({last}) is before `from` ({first}); swap them")
    if (days := (last - first).days + 1) > MOST_DAYS:
        cause = f"a backfill covers at most {MOST_DAYS:,} days, and this has {days:,}"
        raise Invalid("range_too_long", f"{cause}; check the years, or split it")
    return first, last


def _downstream(planning: Planning, name: str, days: int) -> list[Examined]:
    """Each job is examined as if it had been asked for alone."""
    with planning.store.read() as db:
        names = Chains(db, planning.actor).downstream_in_order(name)
    if days * (len(names) + 1) > MOST_RUNS:
        cause = f"{len(names) + 1:,} jobs for {days:,} days are more than {MOST_RUNS:,} runs"
        raise Invalid("range_too_long", f"{cause}; split the range into several backfills")
    jobs = [_examine(planning, BackfillRequest(action="backfill", job=each)) for each in names]
    for job in jobs:
        if codes := ", ".join(dict.fromkeys(concern.code for concern in unconfirmed(job.concerns))):
            how = "confirm that with an operation on that job, then request this again"
            raise Conflict("unconfirmed", f"the downstream job {job.subject.job} needs confirming ({codes}); {how}")
    return jobs


ACTION = Action("backfill", "runs it once for each day in a range", BackfillRequest, plan)
