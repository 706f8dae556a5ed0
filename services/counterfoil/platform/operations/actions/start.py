"""Switch a job's schedule on, and if asked first load the days that it missed."""

from datetime import date
from typing import Literal

from pydantic import Field

from counterfoil.errors import Conflict
from counterfoil.platform.jobs.days import days_of
from counterfoil.platform.jobs.schedule import bizdate_of
from counterfoil.platform.jobs.spans import spans_of, spelled
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.backfills import choose_days, run_days
from counterfoil.platform.operations.planning import Action, Draft, Planning
from counterfoil.platform.operations.reading import acts_on, operations_where
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import Hold, Pause, Start
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.operations.targets import job_as_it_is
from counterfoil.platform.store.database import Db
from counterfoil.wording import counted


class StartRequest(OperationRequest):
    action: Literal["start"]
    missed: bool = Field(
        False, title="First load the days that it missed", description="A start first loads the days that were missed."
    )


def plan(planning: Planning, request: StartRequest) -> Draft:
    target = planning.find(job_as_it_is, request)
    assert target.job
    name, settings = target.job.name, target.job.settings
    job = planning.examine(target, settings, settings.parameters)
    job.require_as_published()
    with planning.store.read() as db:
        unloaded = _missed_days(db, target.job)
    missed = sorted(choose_days(planning, job, unloaded, repeat=False, rewind=False).days)

    # The missed days come first, so that no tick loads a later day before them.
    catch_up = run_days(planning, [job], {name: missed}) if request.missed else None
    left = [day for day in missed if not (catch_up and catch_up.runs(name, day))]
    days = f"{counted(len(left), 'day')} ({spelled(spans_of(left))})"
    if left and request.missed and planning.approved:
        raise Conflict("days_changed", f"{name} has missed another {days}; request it again")
    notes = [f"{name} has missed {days}, which this does not load. To load them first, start it with `missed`."]
    start = Start(
        description=f"Start {name} on {target.scheduler} from its next tick, and read it back", subject=job.subject
    )
    return Draft([*filter(None, [catch_up]), start], [job], notes=notes if left else ())


def _missed_days(db: Db, job: JobRecord) -> list[date]:
    """Since it was last switched off. They include a day whose run failed just before, which is often the reason."""
    since, is_on = job.created_at, False
    changes = operations_where(db, acts_on(job.name), operations.c.began_at >= job.created_at)
    for operation in sorted(changes, key=lambda each: each.began_at or since):
        for step in operation.steps_taken:
            if isinstance(step, Start | Pause | Hold) and step.subject.job == job.name:
                if is_on or isinstance(step, Start):
                    since = operation.began_at or since
                is_on = isinstance(step, Start)
    first = bizdate_of(since, job.settings.timezone)
    days = days_of(db, job.name) if job.settings.cron else {}
    return [day for day, it in days.items() if day >= first and it.load is None and it.state in ("missing", "failed")]


ACTION = Action("start", "switches its schedule on", StartRequest, plan)
