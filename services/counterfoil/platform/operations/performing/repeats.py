"""A day is repeated, or gone back to, only if that is safe or its approver was shown it."""

from datetime import date

from counterfoil.errors import Conflict
from counterfoil.platform.jobs.day_runs import DayRun, require_not_behind, runs_by_day
from counterfoil.platform.jobs.reading import find_job
from counterfoil.platform.jobs.spans import includes
from counterfoil.platform.operations.ledger import Ended
from counterfoil.platform.operations.steps import RunDays
from counterfoil.platform.operations.turns import Turn
from counterfoil.platform.store.database import Db


def unshown_runs(db: Db, turn: Turn) -> list[DayRun]:
    """The runs that others have made for the turn's job and day, if the turn may not repeat them."""
    step, job, day = turn.step, turn.subject.name, turn.bizdate
    if not isinstance(step, RunDays) or turn.subject.is_rerunnable or includes(step.repeats.get(job, ()), day):
        return []
    found = runs_by_day(db, [job], day, day)[job].get(day, [])
    return [run for run in found if run.operation != turn.progress.operation]


def is_loaded_meanwhile(db: Db, turn: Turn) -> bool:
    """Whether to pass over the turn. The operation ends if nobody can tell."""
    statuses = {run.status for run in unshown_runs(db, turn)}
    if "unknown" in statuses and "succeeded" not in statuses:
        cause = f"another run may have loaded this day, and {turn.subject.job} is not safe to run twice"
        raise Ended("failed", f"nothing was run: {cause}; look at its tables, and request a new backfill")
    return "succeeded" in statuses


def require_day_may_run(db: Db, name: str | None, day: date, turn: Turn | None) -> None:
    """The last look before a run begins, since others may have run while it was queued. A tick has no turn."""
    job = find_job(db, name)
    rewinds = turn is not None and isinstance(turn.step, RunDays) and turn.step.rewinds
    if job and job.day_dependence.order == "forward" and not rewinds:
        require_not_behind(db, job.name, day)
    if turn and any(run.status in ("succeeded", "unknown") for run in unshown_runs(db, turn)):
        cause = f"another run has just been made for {day}, and {name} is not safe to run twice"
        raise Conflict("already_loaded", f"{cause}; resume the backfill to go on after that day")
