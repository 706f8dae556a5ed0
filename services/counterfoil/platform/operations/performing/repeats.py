"""A backfill repeats a day of a load that is unsafe to run twice only if its approver was shown that."""

from counterfoil.platform.jobs.days import DayRun, runs_by_day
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
