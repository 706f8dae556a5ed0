"""A person's consent to one exact operation."""

from collections.abc import Collection
from datetime import timedelta

import sqlalchemy as sa

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.config import Config
from counterfoil.platform.publishing.ledger import Ended, Ledger
from counterfoil.platform.publishing.models import PENDING, Decision
from counterfoil.platform.publishing.permissions import approver_still_may, other_approvers, scope_of
from counterfoil.platform.publishing.reading import (
    lock_waiting_command,
    stored_digest,
    stored_operation,
    visible_operation,
)
from counterfoil.platform.publishing.tables import approvals, operations
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import new_id, now
from counterfoil.platform.store.database import Db, Row, Store


class Approvals:
    def __init__(self, store: Store, authenticator: Authenticator, ledger: Ledger) -> None:
        self._store = store
        self._authenticator = authenticator
        self._ledger = ledger

    def approve(self, actor: Actor, operation_id: str, decision: Decision) -> None:
        """One that has expired or become void is left as it is, and says so."""
        with self._store.write() as db:
            lock_waiting_command(db, operation_id)
            operation = visible_operation(db, actor, operation_id, lock=True)
            actor.require("approver")
            actor.require_person("approve")
            if actor.name == operation.requester:
                self._require_sole_approver(db, operation)
            if self._has_lapsed(db, operation):
                return
            if operation.status == "awaiting_confirmation":
                raise Conflict("unconfirmed", f"{operation.requester} has yet to confirm its risks; approve it after")
            _record(db, actor, operation, "approved", decision)
            self._ledger.move(db, operation, "running")

    def reject(self, actor: Actor, operation_id: str, decision: Decision) -> None:
        """A requester may also withdraw their own."""
        with self._store.write() as db:
            lock_waiting_command(db, operation_id)
            operation = visible_operation(db, actor, operation_id, lock=True)
            is_own = actor.name == operation.requester
            actor.require("author" if is_own else "approver")
            if not is_own:
                actor.require_person("reject an operation")
            if not self._has_lapsed(db, operation):
                _record(db, actor, operation, "rejected", decision)
                reason = f"{'withdrawn' if is_own else 'rejected'} by {actor.name}"
                self._ledger.move(db, operation, "rejected", ": ".join(filter(None, [reason, decision.comment])))

    def expire(self) -> None:
        due = sa.select(operations.c.id).where(operations.c.status.in_(PENDING), operations.c.expires_at <= now())
        with self._store.read() as db:
            found = db.scalars(due).all()
        for operation_id in found:
            with self._store.write() as db:
                lock_waiting_command(db, operation_id)
                expire_if_due(db, self._ledger, stored_operation(db, operation_id, lock=True))

    def _require_sole_approver(self, db: Db, operation: Row) -> None:
        """Those who could see it at the request count too, or disabling them would be a way round."""
        scope = scope_of(operation)
        if others := other_approvers(db, self._authenticator, operation.requester, scope, operation.tables):
            raise Forbidden("own_operation", f"you cannot approve your own operation; ask {' or '.join(others[:5])}")
        if operation.had_other_approver:
            raise Forbidden("own_operation", "someone else could approve this when you requested it, so you cannot")

    def _has_lapsed(self, db: Db, operation: Row) -> bool:
        if operation.status not in (*PENDING, "expired", "void"):
            raise Conflict("not_pending", f"this operation is {operation.status}; to repeat it, request it again")
        return operation.status not in PENDING or expire_if_due(db, self._ledger, operation)


def opening_columns(
    db: Db, authenticator: Authenticator, config: Config, actor: Actor, scope: str, tables: Collection[str]
) -> dict[str, object]:
    """What every new operation states: who asks, whether anyone else could approve it, and until when."""
    return {
        "id": new_id("op"),
        "tables": tables,
        "requester": actor.name,
        "role": actor.role,
        "by_agent": actor.agent,
        "had_other_approver": bool(other_approvers(db, authenticator, actor.name, scope, tables)),
        "status": "awaiting_confirmation",
        "expires_at": now() + timedelta(hours=config.publishing.approval_hours),
    }


def begin(db: Db, authenticator: Authenticator, operation: Row) -> None:
    """Use up its approval and record it as started, before anything is done. The caller holds its lock."""
    if operation.expires_at <= now():
        raise Ended("expired", "no worker took it up before it expired; request it again")
    if operation.needs_approval and not use_approval(db, operation):
        raise Ended("void", "it has no unused approval of these terms; request it again")
    require_approver(db, authenticator, operation)
    db.execute(operations.update().filter_by(id=operation.id).values(began_at=now(), reason=None, retry_at=None))


def require_approver(db: Db, authenticator: Authenticator, operation: Row) -> None:
    if operation.needs_approval and not approver_still_may(db, authenticator, operation):
        raise Ended("void", "whoever approved it may no longer do so; request it again")


def expire_if_due(db: Db, ledger: Ledger, operation: Row) -> bool:
    is_due = operation.status in PENDING and operation.expires_at <= now()
    if is_due:
        ledger.move(db, operation, "expired", "nobody decided on it in time; request it again")
    return bool(is_due)


def use_approval(db: Db, operation: Row) -> bool:
    """True once, and only for the digest that was approved."""
    unused = approvals.update().filter_by(operation=operation.id, decision="approved", used_at=None)
    return bool(db.execute(unused.filter_by(digest=stored_digest(db, operation.id)).values(used_at=now())).rowcount)


def was_allowed(db: Db, operation: Row) -> bool:
    """Whether the operation began with an approval of its terms as they now stand."""
    used = approvals.select().filter_by(operation=operation.id, digest=stored_digest(db, operation.id))
    return (
        operation.began_at is not None and db.execute(used.where(approvals.c.used_at.is_not(None))).first() is not None
    )


def _record(db: Db, actor: Actor, operation: Row, verdict: str, decision: Decision) -> None:
    who = {"approver": actor.name, "own": actor.name == operation.requester}
    what = {"operation": operation.id, "digest": operation.digest, "decision": verdict, "comment": decision.comment}
    db.execute(approvals.insert(), who | what)
    sealed = operation.id, operation.revision, operation.sha256, f"{verdict} {operation.digest}"
    write_receipt(db, actor.name, None, Receipt("approval", *sealed))
