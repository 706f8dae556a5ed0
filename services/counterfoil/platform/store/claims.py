"""Who holds which piece of work. DBOS keeps that in a table, and has no call that reads it inside our transaction."""

from contextvars import Context, ContextVar
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.platform.store.database import Db


@dataclass(frozen=True)
class WorkClaim:
    work: str
    token: str | None
    """DBOS makes a new token each time that the work is taken from its queue."""

    @classmethod
    def current(cls) -> "WorkClaim":
        """Call this inside the workflow."""
        from dbos import DBOS
        from dbos._context import current_owner_xid

        assert DBOS.workflow_id
        return cls(DBOS.workflow_id, current_owner_xid(DBOS.workflow_id))

    def context(self) -> Context:
        """Return a context for the handler, which holds this claim and nothing else."""
        context = Context()
        context.run(_claim.set, self)
        return context


_claim: ContextVar[WorkClaim | None] = ContextVar("claim", default=None)


def was_taken_over(db: Db) -> bool:
    """Tell whether another worker has taken over the caller's work.

    A worker that was wrongly thought dead must not take it back, as the queue would hold nothing to recover it from.
    """
    if (claim := _claim.get()) is None:
        return False
    work = _work(db)
    return bool(db.scalar(sa.select(work.c.owner_xid).where(work.c.workflow_uuid == claim.work)) != claim.token)


def holders(db: Db) -> set[str]:
    """Return the workers that have taken work and not finished it."""
    work = _work(db)
    # The status is a literal, so that the query matches the condition of the partial index.
    return set(db.scalars(sa.select(work.c.executor_id).where(sa.text("status = 'PENDING'")).distinct()))


def _work(db: Db) -> sa.TableClause:
    columns = [sa.column(name, sa.Text) for name in ("workflow_uuid", "executor_id", "owner_xid")]
    return sa.table("workflow_status", *columns, schema="dbos" if db.dialect.name == "postgresql" else None)
