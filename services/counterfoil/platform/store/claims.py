"""Who holds which piece of work. DBOS keeps that in a table, and has no call that reads it inside our transaction."""

from contextvars import Context, ContextVar
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.platform.store.database import Db


@dataclass(frozen=True)
class Claim:
    work: str
    token: str | None
    """New each time that the work is taken from its queue."""

    @classmethod
    def current(cls) -> "Claim":
        """Call this inside the workflow."""
        from dbos import DBOS
        from dbos._context import current_owner_xid

        assert DBOS.workflow_id
        return cls(DBOS.workflow_id, current_owner_xid(DBOS.workflow_id))

    def context(self) -> Context:
        """For its handler. It holds nothing else."""
        context = Context()
        context.run(_claim.set, self)
        return context


_claim: ContextVar[Claim | None] = ContextVar("claim", default=None)


def was_taken_over(db: Db) -> bool:
    """Whether the caller's work has passed on. A worker that was only thought dead must not take it back: nothing
    would be left in the queue to recover it from."""
    if (claim := _claim.get()) is None:
        return False
    work = _work(db)
    return bool(db.scalar(sa.select(work.c.owner_xid).where(work.c.workflow_uuid == claim.work)) != claim.token)


def holders(db: Db) -> set[str]:
    """The workers that have taken work and not finished it."""
    work = _work(db)
    # A literal, as in the condition of its partial index.
    return set(db.scalars(sa.select(work.c.executor_id).where(sa.text("status = 'PENDING'")).distinct()))


def _work(db: Db) -> sa.TableClause:
    columns = [sa.column(name, sa.Text) for name in ("workflow_uuid", "executor_id", "owner_xid")]
    return sa.table("workflow_status", *columns, schema="dbos" if db.dialect.name == "postgresql" else None)
