"""Write runs to the store. A run that has ended never changes its status again."""

from dataclasses import asdict
from datetime import date, datetime

from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.platform.runs.models import UNFINISHED_RUN
from counterfoil.platform.runs.reading import stored_run
from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.columns import new_id, now
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import one_record
from counterfoil.wording import counted

LOST = "its worker stopped before the end was recorded. It is not run again: look at the warehouse, then request a run"


def add_run(
    db: Db,
    *,
    job: str | None,
    scheduler: str,
    operation: str | None,
    sha256: str | None,
    bizdate: date | None,
    remote_id: str | None = None,
    tick: datetime | None = None,
) -> RunRecord:
    """Without a `remote_id`, its scheduler knows it by its own id."""
    run_id = new_id("run")
    identity = runs.insert().values(id=run_id, job=job, scheduler=scheduler, remote_id=remote_id or run_id)
    queued = identity.values(status="queued", operation=operation, sha256=sha256, bizdate=bizdate, tick=tick)
    return one_record(db, RunRecord, queued.returning(runs))


def record_state(db: Db, run_id: str, seen: RemoteRun) -> RunRecord | None:
    """Returns the run as it now stands, or None if it had already ended."""
    run = stored_run(db, run_id, lock=True)
    if run.has_ended:
        return None
    update = runs.update().filter_by(id=run_id)
    update = update.values(
        status=seen.status,
        rows=seen.rows,
        **asdict(seen.counts) if seen.counts else {},
        expectations=seen.expectations,
        tries=run.tries if seen.tries is None else seen.tries,
        error=_storable(seen.error),
        waiting_for=None,
        started_at=seen.started_at or run.started_at,
        ended_at=None if seen.status in UNFINISHED_RUN else seen.ended_at or now(),
    )
    return one_record(db, RunRecord, update.returning(runs))


def record_late_end(db: Db, run_id: str, seen: RemoteRun) -> None:
    """From a worker that was only thought dead. The run stays `unknown`, as people may have acted on that."""
    end = seen.error or f"it committed, and changed {counted(seen.rows or 0, 'row')}. Do not run it again"
    lost = runs.update().filter_by(id=run_id, status="unknown", error=LOST)
    db.execute(lost.values(error=_storable(f"its worker was thought dead, and reported later: {end}")))


def _storable(error: str | None) -> str | None:
    """An engine's message may quote any bytes of a row, at any length."""
    return error and error[:4_000].replace("\0", "\ufffd").encode(errors="replace").decode()
