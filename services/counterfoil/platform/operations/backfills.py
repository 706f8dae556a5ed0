"""The step that runs chosen days of several jobs, for any action that needs one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date

from counterfoil.errors import Invalid
from counterfoil.platform.jobs.days import runs_by_day
from counterfoil.platform.jobs.spans import Span, days_in, spans_of, spelled
from counterfoil.platform.operations.planning import Examined, Planning
from counterfoil.platform.operations.steps import RunDays

MOST_RUNS = 100_000


def run_days(
    planning: Planning,
    jobs: Sequence[Examined],
    wanted: Mapping[str, Collection[date]],
    *,
    repeat: bool = False,
    ignore_upstream: bool = False,
) -> RunDays | None:
    """Takes the jobs upstream first, and the days that each should run. Returns None if that comes to no run.

    A job that is unsafe to run twice leaves out the days that it has loaded, unless `repeat` is set. A job that is left
    with no day is no subject of the step.

    Runs go on after the request, so an operation that is planned again keeps the days that its approver saw.
    """
    if (count := sum(map(len, wanted.values()))) > MOST_RUNS:
        raise Invalid("range_too_long", f"these are {count:,} runs, and the most is {MOST_RUNS:,}; split the range")
    loaded = _loaded_unsafely(planning, jobs, wanted)
    left_out = {} if repeat else loaded
    days = {
        name: spans
        for name in (job.subject.name for job in jobs)
        if (spans := spans_of(set(wanted.get(name, ())) - set(days_in(left_out.get(name, ())))))
    }
    approved = approved_step(planning)
    named = {*days, *(subject.name for subject in approved.jobs)} if approved else set(days)
    running = [job for job in jobs if job.subject.name in named]
    if approved:
        return approved.model_copy(update={"jobs": tuple(job.subject for job in running)})
    if not running:
        return None
    whole = min(spans[0][0] for spans in days.values()), max(spans[-1][1] for spans in days.values())
    return RunDays(
        description="\n".join((*_schedule(running, days, whole), *_omissions(left_out))),
        jobs=tuple(job.subject for job in running),
        bizdate=whole[0],
        to=whole[1],
        days=days,
        repeats=loaded if repeat else {},
        ignore_upstream=ignore_upstream,
    )


def approved_step(planning: Planning) -> RunDays | None:
    """The step as it was approved, if the operation is being planned again."""
    steps = planning.approved.steps if planning.approved else ()
    return next((step for step in steps if isinstance(step, RunDays)), None)


def _loaded_unsafely(
    planning: Planning, jobs: Sequence[Examined], wanted: Mapping[str, Collection[date]]
) -> dict[str, tuple[Span, ...]]:
    """The wanted days that a run has written, may have, or is about to, of the jobs that are unsafe to run twice."""
    unsafe = [job.subject.name for job in jobs if not job.subject.is_rerunnable and wanted.get(job.subject.name)]
    loaded = {}
    with planning.store.read() as db:
        for name in unsafe:
            days = set(wanted[name])
            found = runs_by_day(db, [name], min(days), max(days))[name]
            loaded[name] = spans_of(day for day in days if any(run.status != "failed" for run in found.get(day, ())))
    return {name: spans for name, spans in loaded.items() if spans}


def _schedule(jobs: Sequence[Examined], days: Mapping[str, tuple[Span, ...]], whole: Span) -> Iterator[str]:
    for job in jobs:
        subject = job.subject
        only = "" if days[subject.name] == (whole,) else f", only for {spelled(days[subject.name])}"
        if job is jobs[0]:
            each = f"For each day from {whole[0]} to {whole[1]}, in order and until a run fails"
            yield f"{each}, run {subject.job} ({job.label}) on {subject.scheduler}{only}"
        else:
            yield f"then {subject.job} ({job.label}, sha256 {subject.sha256}){only}"


def _omissions(left_out: Mapping[str, tuple[Span, ...]]) -> Iterator[str]:
    for name, spans in left_out.items():
        yield f"{name} is not safe to run twice, so the days that it has loaded are left out: {spelled(spans)}"
