"""What an approver is told of the loaded days that a step runs again, or leaves out of date."""

from collections.abc import Iterator
from datetime import date

from counterfoil.platform.jobs.day_runs import runs_by_day
from counterfoil.platform.jobs.reading import find_job
from counterfoil.platform.jobs.spans import Span, includes, spans_of, spelled
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.steps import RunDays, RunStep, Subject
from counterfoil.platform.store.database import Db


def loaded_day_notes(db: Db, step: RunStep) -> Iterator[str]:
    for subject in step.subjects:
        if (job := find_job(db, subject.job)) is None:
            continue
        if spans := _repeated(db, step, subject):
            yield f"{job.name} is not safe to run twice. This loads {spelled(spans)} again, which may double the rows."
        if job.day_dependence.order == "forward" and isinstance(step, RunDays) and step.rewinds:
            yield f"{job.name} keeps a history. Unless its table was reset to before these days, this misdates changes."
        if job.day_dependence.order != "any" and (spans := _left_stale(db, step, job)):
            yield f"The days of {job.name} must run in order, so this leaves {spelled(spans)} stale until a reload."


def _repeated(db: Db, step: RunStep, subject: Subject) -> tuple[Span, ...]:
    if isinstance(step, RunDays):
        return step.repeats.get(subject.name, ())
    found = {} if subject.is_rerunnable else runs_by_day(db, [subject.name], step.bizdate, step.bizdate)[subject.name]
    return spans_of(day for day, runs in found.items() if any(run.status != "failed" for run in runs))


def _left_stale(db: Db, step: RunStep, job: JobRecord) -> tuple[Span, ...]:
    spans = step.spans_of(job.name)
    later = runs_by_day(db, [job.name], spans[0][0], date.max)[job.name]
    loaded = sorted(day for day, runs in later.items() if any(run.status == "succeeded" for run in runs))
    affected = loaded[-1:] if job.day_dependence.order == "latest" else loaded
    return spans_of(day for day in affected if not includes(spans, day))
