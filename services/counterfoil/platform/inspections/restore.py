"""Inspections in a restored backup. The old home may have taken any tick since, and may be taking them still."""

from counterfoil.platform.inspections.changing import change
from counterfoil.platform.inspections.models import ACTIVE
from counterfoil.platform.inspections.tables import inspection_runs, inspections
from counterfoil.platform.jobs.schedule import ticks
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db


def settle_inspections(db: Db, reason: str, *, keep_started: bool) -> list[str]:
    """Ends the unfinished runs, skips the past ticks and periods, and returns the names that it paused."""
    unfinished = inspection_runs.update().where(inspection_runs.c.status.in_([*ACTIVE, "waiting"]))
    db.execute(unfinished.values(status="failed", reason=reason))
    db.execute(inspection_runs.update().where(inspection_runs.c.following.is_not(None)).values(following=None))
    started = db.execute(inspections.select().where(inspections.c.next_tick.is_not(None))).all()
    for each in started:
        next_tick = next(ticks(each.cron, each.timezone, now())) if keep_started else None
        change(db, each.name, next_tick=next_tick, judged_through=None)
    return [] if keep_started else sorted(each.name for each in started)
