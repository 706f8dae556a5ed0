"""Find runs in the store."""

from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import first_record, one_record


def stored_run(db: Db, run_id: str, *, lock: bool = False) -> RunRecord:
    query = runs.select().filter_by(id=run_id)
    return one_record(db, RunRecord, query.with_for_update(key_share=True) if lock else query)


def requested_run(db: Db, operation: str, remote_id: str) -> RunRecord | None:
    return first_record(db, RunRecord, runs.select().filter_by(operation=operation, remote_id=remote_id))


def newest_run(db: Db, operation: str) -> RunRecord | None:
    newest = runs.select().filter_by(operation=operation).order_by(runs.c.id.desc()).limit(1)
    return first_record(db, RunRecord, newest)
