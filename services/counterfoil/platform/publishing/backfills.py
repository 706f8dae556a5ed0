"""Cancel a backfill, or take it up again where it stopped."""

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.publishing.executor import Executor
from counterfoil.platform.publishing.ledger import Ended, Ledger
from counterfoil.platform.publishing.models import PENDING, Resumption
from counterfoil.platform.publishing.reading import asked_run, visible_operation
from counterfoil.platform.publishing.tables import operations
from counterfoil.platform.publishing.turns import turn_of
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Row, Store


class Backfills:
    def __init__(self, store: Store, executor: Executor, ledger: Ledger) -> None:
        self._store = store
        self._executor = executor
        self._ledger = ledger

    def cancel(self, actor: Actor, operation_id: str) -> None:
        """Also for a single run that still waits. A run that has begun goes on, and the operation ends with it."""
        with self._store.write() as db:
            operation = _controlled(db, actor, operation_id, "cancel", lock=True)
            if operation.status in PENDING:
                raise Conflict("not_running", "this operation has not been approved; reject it instead")
            if operation.cancelled_by:
                return
            if operation.status != "running" or not (operation.action in ("backfill", "run") or operation.retry_at):
                what = "a backfill, a run, or an operation that waits for its warehouse"
                raise Conflict("not_running", f"only {what} can be cancelled, and only until it has ended")
            db.execute(operations.update().filter_by(id=operation_id).values(cancelled_by=actor.name))
            write_receipt(db, actor.name, None, Receipt("cancel", operation_id, operation.revision, operation.sha256))
            self._ledger.resume(db, operation)

    def resume(self, actor: Actor, operation_id: str, request: Resumption) -> None:
        """Under the approval that it began with, so only while that is unexpired and its terms still hold."""
        with self._store.read() as db:
            stopped = _controlled(db, actor, operation_id, "resume")
        actor.require_person("resume a backfill")
        self._require_resumable(stopped)
        with self._store.write() as db:
            operation = _controlled(db, actor, operation_id, "resume", lock=True)
            if operation.ended_at != stopped.ended_at:
                raise Conflict("not_resumable", "someone has just resumed this backfill; look at it again")
            run = asked_run(db, turn_of(operation).id)
            is_skipped = run is not None and _is_skipped(run, request)
            # Without a run, the turn keeps its id: if the scheduler did get the trigger, that run is followed.
            moved = {
                "runs_done": operation.runs_done + is_skipped,
                "runs_repeated": operation.runs_repeated + (run is not None),
            }
            db.execute(operations.update().filter_by(id=operation_id).values(moved))
            evidence = f"{'skip' if is_skipped else 'repeat'} {run.id}" if run else None
            receipt = Receipt("resume", operation_id, operation.revision, operation.sha256, evidence)
            write_receipt(db, actor.name, None, receipt)
            self._ledger.move(db, operation, "running")

    def _require_resumable(self, operation: Row) -> None:
        if operation.action != "backfill":
            raise Conflict("not_resumable", f"only a backfill can be resumed; request the {operation.action} again")
        if operation.status in (*PENDING, "running", "succeeded"):
            raise Conflict(
                "not_resumable", f"this backfill is {operation.status.replace('_', ' ')}; nothing stopped it"
            )
        afresh = f"request a new backfill from {turn_of(operation).bizdate} to {operation.terms.to}"
        if operation.status not in ("failed", "unknown") or operation.cancelled_by or not operation.began_at:
            raise Conflict("not_resumable", f"this backfill has no approval that still stands; {afresh}")
        if operation.expires_at <= now():
            raise Conflict("not_resumable", f"its approval has expired; {afresh}")
        try:
            self._executor.require_same_terms(operation)
        except Ended as ended:
            cause = ended.reason.removesuffix("; request it again")
            raise Conflict("not_resumable", f"{cause}; {afresh}" if ended.status == "void" else cause) from None


def _controlled(db: Db, actor: Actor, operation_id: str, verb: str, *, lock: bool = False) -> Row:
    operation = visible_operation(db, actor, operation_id, lock=lock)
    actor.require("author")
    if actor.name != operation.requester:
        if not actor.holds("approver"):
            raise Forbidden("requester_required", f"only {operation.requester} or an approver can {verb} this")
        actor.require_person(f"{verb} another's operation")
    return operation


def _is_skipped(run: Row, request: Resumption) -> bool:
    if run.status == "unknown" and request.unknown is None:
        cause = f"the run of {run.job} for {run.bizdate} may have written its tables"
        raise Conflict("unknown_run_end", f"{cause}; look at them, then resume with `unknown` as repeat or skip")
    if run.status != "unknown" and request.unknown == "skip":
        raise Conflict("not_resumable", f"the run for {run.bizdate} failed, and only an unknown one can be skipped")
    return request.unknown == "skip"
