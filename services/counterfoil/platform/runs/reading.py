"""Find runs in the store."""

import sqlalchemy as sa

from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.prepared import Prepared
from counterfoil.platform.store.records import Lookup, first_record

_BY_ID = Lookup(RunRecord, runs, "id")
_BY_REQUEST = Lookup(RunRecord, runs, "operation", "remote_id")
_QUEUED = Prepared(sa.select(sa.func.count()).where(runs.c.operation == sa.bindparam("id"), runs.c.status == "queued"))


def stored_run(db: Db, run_id: str, *, lock: bool = False) -> RunRecord:
    run = _BY_ID.find(db, run_id, lock=lock)
    assert run, "a run is never deleted"
    return run


def requested_run(db: Db, operation: str, remote_id: str) -> RunRecord | None:
    return _BY_REQUEST.find(db, operation, remote_id)


def count_queued(db: Db, operation: str) -> int:
    return int(_QUEUED.scalar(db, {"id": operation}))


def newest_run(db: Db, operation: str) -> RunRecord | None:
    newest = runs.select().filter_by(operation=operation).order_by(runs.c.id.desc()).limit(1)
    return first_record(db, RunRecord, newest)
