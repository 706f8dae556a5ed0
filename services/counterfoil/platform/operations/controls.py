"""Cancel an operation that is under way, or take up a backfill where it stopped."""

from dataclasses import replace

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.ledger import Ended, Ledger, receipt_of
from counterfoil.platform.operations.models import OPEN, PENDING, Resumption
from counterfoil.platform.operations.reading import visible_operation
from counterfoil.platform.operations.steps import RunDays
from counterfoil.platform.operations.tables import OperationRecord, operations
from counterfoil.platform.operations.turns import Turn, find_turn, save_progress, turn_of
from counterfoil.platform.receipts import write_receipt
from counterfoil.platform.runs.reading import requested_run
from counterfoil.platform.runs.tables import RunRecord
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Store

RESUMABLE = "failed", "unknown"


class Controls:
    def __init__(self, store: Store, executor: Executor, ledger: Ledger) -> None:
        self._store = store
        self._executor = executor
        self._ledger = ledger

    def cancel(self, actor: Actor, operation_id: str) -> None:
        """No further run starts. One that has begun goes on, and the operation ends with it.

        A backfill that has stopped is closed, so that nobody can resume it.
        """
        with self._store.write() as db:
            operation = _controlled(db, actor, operation_id, "cancel", lock=True)
            if operation.status in PENDING:
                raise Conflict("not_running", "this operation has not been approved; reject it instead")
            if operation.cancelled_by:
                return
            runs_a_job = (turn := find_turn(db, operation)) is not None and turn.subject.job is not None
            has_stopped = operation.status in RESUMABLE and turn is not None and isinstance(turn.step, RunDays)
            if not has_stopped and (operation.status != "running" or not (runs_a_job or operation.is_postponed)):
                what = "a backfill, a run, or an operation that waits for its warehouse"
                raise Conflict("not_running", f"only {what} can be cancelled, and only until it has ended")
            db.execute(operations.update().filter_by(id=operation_id).values(cancelled_by=actor.name))
            write_receipt(db, actor.name, None, receipt_of("cancel", operation))
            if has_stopped:
                self._ledger.move(db, operation, "cancelled", f"closed by {actor.name}")
            else:
                self._ledger.enqueue(db, operation)

    def resume(self, actor: Actor, operation_id: str, request: Resumption) -> None:
        """It goes on under the approval that it began with, so only while that is unexpired and its terms hold."""
        with self._store.read() as db:
            stopped = _controlled(db, actor, operation_id, "resume")
            stopped_at = find_turn(db, stopped)
        actor.require_person("resume a backfill")
        self._require_resumable(stopped, stopped_at)
        with self._store.write() as db:
            operation = _controlled(db, actor, operation_id, "resume", lock=True)
            if operation.ended_at != stopped.ended_at:
                raise Conflict("not_resumable", "someone has just resumed this backfill; look at it again")
            turn, evidence = turn_of(db, operation), None
            # Without a run, the turn keeps its id: if the scheduler did get the trigger, that run is followed.
            if run := requested_run(db, operation.id, turn.id):
                is_skipped = _is_skipped(run, request)
                done = turn.progress.done + 1 if is_skipped else turn.progress.done
                save_progress(db, replace(turn.progress, done=done, repeated=turn.progress.repeated + 1))
                evidence = f"{'skip' if is_skipped else 'repeat'} {run.id}"
            write_receipt(db, actor.name, None, receipt_of("resume", operation, evidence))
            self._ledger.move(db, operation, "running")

    def _require_resumable(self, operation: OperationRecord, turn: Turn | None) -> None:
        if turn is None or not isinstance(turn.step, RunDays):
            raise Conflict("not_resumable", f"only a backfill can be resumed; request the {operation.action} again")
        if operation.status in (*OPEN, "succeeded"):
            status = operation.status.replace("_", " ")
            raise Conflict("not_resumable", f"this backfill is {status}; nothing stopped it")
        afresh = f"request a new backfill from {turn.bizdate} to {turn.step.to}, or a reload"
        if operation.status not in RESUMABLE or operation.cancelled_by or not operation.began_at:
            raise Conflict("not_resumable", f"this backfill has no approval that still stands; {afresh}")
        if operation.expires_at <= now():
            raise Conflict("not_resumable", f"its approval has expired; {afresh}")
        try:
            self._executor.require_same_terms(operation)
        except Ended as ended:
            cause = ended.reason.removesuffix("; request it again")
            raise Conflict("not_resumable", f"{cause}; {afresh}" if ended.status == "void" else cause) from None


def _controlled(db: Db, actor: Actor, operation_id: str, verb: str, *, lock: bool = False) -> OperationRecord:
    operation = visible_operation(db, actor, operation_id, lock=lock)
    actor.require("author")
    if actor.name != operation.requester:
        if not actor.holds("approver"):
            raise Forbidden("requester_required", f"only {operation.requester} or an approver can {verb} this")
        actor.require_person(f"{verb} another's operation")
    return operation


def _is_skipped(run: RunRecord, request: Resumption) -> bool:
    if run.status == "unknown" and request.unknown is None:
        cause = f"the run of {run.job} for {run.bizdate} may have written its tables"
        raise Conflict("unknown_run_end", f"{cause}; look at them, then resume with `unknown` as repeat or skip")
    if run.status != "unknown" and request.unknown == "skip":
        raise Conflict("not_resumable", f"the run for {run.bizdate} failed, and only an unknown one can be skipped")
    return request.unknown == "skip"
