"""Rules for backfills, whose one approval covers the runs of many days and jobs."""

from collections import Counter
from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.audit.models import Fault
from counterfoil.platform.audit.scan import fault, scan
from counterfoil.platform.publishing.tables import operations, runs
from counterfoil.platform.publishing.turns import place_of
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.database import Db

_BACKFILLS = sa.select(*operations.c["id", "terms", "status", "runs_done"]).where(operations.c.action == "backfill")


def backfills_ran_only_what_was_approved(db: Db) -> Iterator[Fault]:
    for backfill in scan(db, _BACKFILLS):
        terms, resumed = backfill.terms, _resumptions(db, backfill.id)
        unresumed = Counter[object]()
        for run in scan(db, runs.select().filter_by(operation=backfill.id).order_by(runs.c.id)):
            member = terms.of(run.job)
            if not (member and member.sha256 == run.sha256 and terms.bizdate <= run.bizdate <= terms.to):
                yield fault(runs, run, "its backfill does not list its job, hash and bizdate")
            if unresumed[run.job, run.bizdate]:
                yield fault(runs, run, "it repeats a run of its backfill, and nobody asked for that")
            unresumed[run.job, run.bizdate] += f"repeat {run.id}" not in resumed


def backfills_left_no_day_out(db: Db) -> Iterator[Fault]:
    """Only of a whole store: a counterfoil holds the runs of one job."""
    for backfill in scan(db, _BACKFILLS):
        resumed = _resumptions(db, backfill.id)
        settled = {
            (run.job, run.bizdate)
            for run in scan(db, runs.select().filter_by(operation=backfill.id))
            if run.status == "succeeded" or f"skip {run.id}" in resumed
        }
        for number in range(backfill.terms.run_count if backfill.status == "succeeded" else backfill.runs_done):
            member, bizdate = place_of(backfill.terms, number)
            if (member.job, bizdate) not in settled:
                yield fault(operations, backfill, f"it went past {member.job} for {bizdate}, which did not succeed")
                break


def _resumptions(db: Db, operation_id: str) -> set[str]:
    return set(db.scalars(sa.select(receipts.c.evidence).filter_by(kind="resume", subject=operation_id)))
