"""Inspections in a restored backup. The old home may have taken any tick since, and may be taking them still."""

from counterfoil.platform.feature import RESTORED, Restoring
from counterfoil.platform.inspections.changing import change
from counterfoil.platform.inspections.models import ACTIVE
from counterfoil.platform.inspections.tables import inspection_runs, inspections
from counterfoil.platform.jobs.schedule import ticks
from counterfoil.platform.store.columns import now


def settle_inspections(restoring: Restoring) -> dict[str, list[str]]:
    """End the unfinished runs, and skip the past ticks and periods."""
    db, keep_started = restoring.db, restoring.keep_started
    unfinished = inspection_runs.update().where(inspection_runs.c.status.in_([*ACTIVE, "waiting"]))
    db.execute(unfinished.values(status="failed", reason=RESTORED))
    db.execute(inspection_runs.update().where(inspection_runs.c.following.is_not(None)).values(following=None))
    started = db.execute(inspections.select().where(inspections.c.next_tick.is_not(None))).all()
    for each in started:
        next_tick = next(ticks(each.cron, each.timezone, now())) if keep_started else None
        change(db, each.name, next_tick=next_tick, judged_through=None)
    return {"paused_inspections": [] if keep_started else sorted(each.name for each in started)}
