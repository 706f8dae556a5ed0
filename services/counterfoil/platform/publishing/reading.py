"""Read operations and jobs back. Each is visible to its author, and to anyone granted all its tables."""

import sqlalchemy as sa

from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.tables import reports
from counterfoil.platform.commands.tables import commands
from counterfoil.platform.publishing.models import (
    AnyOperation,
    Approval,
    CallOperation,
    Operation,
    OperationSummary,
    Progress,
    Run,
)
from counterfoil.platform.publishing.permissions import sees_job, sees_operation
from counterfoil.platform.publishing.tables import approvals, jobs, operations, runs
from counterfoil.platform.publishing.turns import operation_id_in, turn_of
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db, Row

SUMMARIES = sa.select(*(operations.c[name] for name in OperationSummary.model_fields), operations.c.tables)
_OPERATION = operations.select().where(operations.c.id == sa.bindparam("id"))
_LOCKED = _OPERATION.with_for_update(key_share=True)
_CALLER = sa.select(operations.c.command).where(operations.c.id == sa.bindparam("id"), operations.c.action == "call")
_LOCKED_CALLER = (
    sa.select(commands.c.id).where(commands.c.id == _CALLER.scalar_subquery()).with_for_update(key_share=True)
)


def stored_operation(db: Db, operation_id: str, *, lock: bool = False) -> Row:
    return db.execute(_LOCKED if lock else _OPERATION, {"id": operation_id}).one()


def stored_digest(db: Db, operation_id: str) -> str:
    """The hash of the terms as they now stand in the store, whatever the `digest` column says."""
    return sha256(
        db.execute(sa.select(stored_text(operations.c.terms)).where(operations.c.id == operation_id)).scalar_one()
    )


def lock_waiting_command(db: Db, operation_id: str) -> None:
    """A call's command is locked before the call, in the order that its worker and a cancel take them."""
    db.execute(_LOCKED_CALLER, {"id": operation_id})


def visible_operation(db: Db, actor: Actor, operation_id: str, *, lock: bool = False) -> Row:
    row = db.execute(_LOCKED if lock else _OPERATION, {"id": operation_id}).first()
    if row and sees_operation(actor, row):
        return row
    raise NotFound("unknown_operation", f"there is no operation {operation_id}; see `counterfoil approval list`")


def operation_view(db: Db, row: Row) -> AnyOperation:
    decided = db.execute(approvals.select().filter_by(operation=row.id)).first()
    approval = Approval.model_validate(decided) if decided else None
    if row.action == "call":
        lost = sa.select(operations.c.id).filter_by(command=row.command, tool=row.tool, status="unknown")
        return CallOperation(
            **row._mapping, approval=approval, doubts=tuple(db.scalars(lost.where(operations.c.id < row.id)))
        )
    newest = runs.select().filter_by(operation=row.id).order_by(runs.c.id.desc()).limit(1)
    run = db.execute(newest).first() if row.terms.bizdate else None
    return Operation(
        **row._mapping,
        report=db.execute(sa.select(reports.c.report).filter_by(id=row.report_id)).scalar_one(),
        approval=approval,
        run=Run.model_validate(run) if run else None,
        progress=progress_of(row),
    )


def progress_of(operation: Row) -> Progress | None:
    if operation.action != "backfill":
        return None
    turn = turn_of(operation)
    return Progress(done=operation.runs_done, total=operation.terms.run_count, job=turn.terms.job, bizdate=turn.bizdate)


def asked_run(db: Db, turn_id: str) -> Row | None:
    return db.execute(runs.select().filter_by(operation=operation_id_in(turn_id), remote_id=turn_id)).first()


def visible_job(db: Db, actor: Actor, name: str) -> Row:
    row = db.execute(jobs.select().filter_by(name=name)).first()
    if row and sees_job(actor, row):
        return row
    raise unknown_job(name)


def unknown_job(name: str | None) -> NotFound:
    return NotFound("unknown_job", f'there is no job "{name}"; create it, or see `counterfoil job list`')


def jobs_being_placed(db: Db, requester: str) -> list[str]:
    placing = sa.select(operations.c.job).filter_by(requester=requester, status="running")
    return list(db.scalars(placing.where(operations.c.action.in_(["create", "overwrite"]))))


def is_changing(db: Db, job: str) -> bool:
    """While an operation changes a job, its scheduler and the store may disagree without anything being wrong."""
    changes = operations.c.action.not_in(["run", "backfill", "apply"]) & operations.c.retry_at.is_(None)
    return (
        db.scalar(sa.select(operations.c.id).filter_by(job=job, status="running").where(changes).limit(1)) is not None
    )
