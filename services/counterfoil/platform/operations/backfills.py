"""The step that runs chosen days of several jobs, for any action that needs one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.jobs.day_runs import last_day_loaded, runs_by_day
from counterfoil.platform.jobs.spans import Span, spans_of, spelled
from counterfoil.platform.operations.concerns import unconfirmed
from counterfoil.platform.operations.footprints import needs_of
from counterfoil.platform.operations.planning import Draft, Examined, Planning
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import RunDays
from counterfoil.platform.operations.targets import job_as_it_is

MOST_RUNS = 100_000


@dataclass(frozen=True)
class Choice:
    """What becomes of the days that are wanted of one job."""

    days: set[date]
    """Those that will run."""
    loaded: set[date]
    """Those that a run has written, may have, or is about to, if the job is unsafe to run twice."""
    too_old: set[date]
    """Those that a job which only goes forward has left behind."""


def examine_member(planning: Planning, name: str) -> Examined:
    """A job of a chain, as if it had been asked for alone."""
    target = planning.find(job_as_it_is, OperationRequest(action="backfill", job=name))
    job = planning.examine_published(target)
    job.require_as_published()
    return job


def draft_of(step: RunDays, jobs: Sequence[Examined]) -> Draft:
    """For an operation that is only this step. Its requester can confirm only what concerns the first job."""
    names = {subject.name for subject in step.jobs}
    running = [job for job in jobs if job.subject.name in names]
    for job in running[1:]:
        if codes := ", ".join(dict.fromkeys(concern.code for concern in unconfirmed(job.concerns))):
            how = "confirm that with an operation on that job, then request this again"
            raise Conflict("unconfirmed", f"the downstream job {job.subject.job} needs confirming ({codes}); {how}")
    return Draft([step], running)


def choose_days(planning: Planning, job: Examined, wanted: Collection[date], *, repeat: bool, rewind: bool) -> Choice:
    name, days = job.subject.name, set(wanted)
    loaded: set[date] = set()
    too_old: set[date] = set()
    with planning.store.read() as db:
        if days and job.only_goes_forward and not rewind and (reached := last_day_loaded(db, name)):
            too_old = {day for day in days if day < reached}
        if days and not job.subject.is_rerunnable:
            found = runs_by_day(db, [name], min(days), max(days))[name]
            loaded = {day for day in days - too_old if any(run.status != "failed" for run in found.get(day, ()))}
    return Choice(days - too_old - (set() if repeat else loaded), loaded, too_old)


def run_days(
    planning: Planning,
    jobs: Sequence[Examined],
    wanted: Mapping[str, Collection[date]],
    *,
    repeat: bool = False,
    rewind: bool = False,
    ignore_upstream: bool = False,
) -> RunDays | None:
    """Takes the jobs upstream first, and the days that each should run. Returns None if that comes to no run.

    A job that is unsafe to run twice leaves out the days that it has loaded, unless `repeat` is set. One that only goes
    forward leaves out the days behind it, unless `rewind` is. A job that is left with no day is no subject of the step.

    Runs go on after the request, so an operation that is planned again keeps the days that its approver saw.
    """
    if (count := sum(map(len, wanted.values()))) > MOST_RUNS:
        raise Invalid("range_too_long", f"these are {count:,} runs, and the most is {MOST_RUNS:,}; split the range")
    choices = {
        job.subject.name: choose_days(planning, job, wanted.get(job.subject.name, ()), repeat=repeat, rewind=rewind)
        for job in jobs
    }
    days = {name: spans_of(choice.days) for name, choice in choices.items() if choice.days}
    approved = approved_step(planning)
    named = {*days, *(subject.name for subject in approved.jobs)} if approved else set(days)
    running = [job for job in jobs if job.subject.name in named]
    if approved:
        return approved.model_copy(update={"jobs": tuple(job.subject for job in running)})
    if not running:
        return None
    whole = min(spans[0][0] for spans in days.values()), max(spans[-1][1] for spans in days.values())
    return RunDays(
        description="\n".join((*_schedule(running, days, whole), *omissions(choices))),
        jobs=tuple(job.subject for job in running),
        bizdate=whole[0],
        to=whole[1],
        days=days,
        repeats={name: spans for name, each in choices.items() if (spans := spans_of(each.days & each.loaded))},
        rewinds=rewind,
        needs=needs_of(
            {job.subject.name: job.footprint for job in running},
            {job.subject.name: job.subject.settings.after for job in running},
        ),
        ignore_upstream=ignore_upstream,
    )


def approved_step(planning: Planning) -> RunDays | None:
    """The step as it was approved, if the operation is being planned again."""
    steps = planning.approved.steps if planning.approved else ()
    return next((step for step in steps if isinstance(step, RunDays)), None)


def omissions(choices: Mapping[str, Choice]) -> Iterator[str]:
    for name, choice in choices.items():
        if loaded := spans_of(choice.loaded - choice.days):
            yield f"{name} is not safe to run twice, so the days that it has loaded are left out: {spelled(loaded)}"
        if too_old := spans_of(choice.too_old):
            yield f"{name} keeps a history that cannot go back, so its earlier days are left out: {spelled(too_old)}"


def _schedule(jobs: Sequence[Examined], days: Mapping[str, tuple[Span, ...]], whole: Span) -> Iterator[str]:
    for job in jobs:
        subject = job.subject
        only = "" if days[subject.name] == (whole,) else f", only for {spelled(days[subject.name])}"
        if job is jobs[0]:
            each = f"For each day from {whole[0]} to {whole[1]}, in order and until a run fails"
            yield f"{each}, run {subject.job} ({job.label}) on {subject.scheduler}{only}"
        else:
            yield f"then {subject.job} ({job.label}, sha256 {subject.sha256}){only}"
