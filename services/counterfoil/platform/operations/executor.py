"""Carry out an operation: plan it again, use its approval, then take its steps in order.

After a crash it goes on at the first step that is not recorded as done. Each step looks before it acts.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import sqlalchemy as sa
import structlog

from counterfoil.connectors.schedulers.scheduler import CannotTell, SchedulerRefused
from counterfoil.errors import Conflict, CounterfoilError, Unavailable
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.operations.approvals import begin, require_approver
from counterfoil.platform.operations.comparing import what_changed
from counterfoil.platform.operations.concerns import require_confirmed, unconfirmed
from counterfoil.platform.operations.expecting import is_as_expected
from counterfoil.platform.operations.holds import require_no_later_hold
from counterfoil.platform.operations.ledger import Ended, Ledger, Postponed
from counterfoil.platform.operations.models import Concern, ReadBack, Status
from counterfoil.platform.operations.parsing import parse_request
from counterfoil.platform.operations.performing.declaring import record_examples, record_keys
from counterfoil.platform.operations.performing.defining import Defining
from counterfoil.platform.operations.performing.job_changes import JobChanges, record_change
from counterfoil.platform.operations.performing.running import Running
from counterfoil.platform.operations.performing.transferring import record_transfer
from counterfoil.platform.operations.performing.trusting import Trusting
from counterfoil.platform.operations.permissions import permitted_requester
from counterfoil.platform.operations.planner import Planner
from counterfoil.platform.operations.reading import stored_operation
from counterfoil.platform.operations.steps import (
    UNKNOWN,
    CallTool,
    DeclareKeys,
    Define,
    JobChange,
    Pause,
    Publish,
    RunStep,
    SetExamples,
    Start,
    Step,
    Subject,
    Terms,
    Transfer,
    Trust,
)
from counterfoil.platform.operations.tables import OperationRecord, operations
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import OUTAGES, Db, Store

log = structlog.get_logger()


class WarehouseDown(Unavailable):
    """The SQL cannot be checked again just now, which says nothing against it."""

    def __init__(self, source: str) -> None:
        super().__init__("warehouse_down", f"the warehouse of {source} does not answer")


class Executor:
    def __init__(
        self,
        store: Store,
        authenticator: Authenticator,
        planner: Planner,
        ledger: Ledger,
        job_changes: JobChanges,
        running: Running,
        defining: Defining,
        trusting: Trusting,
    ) -> None:
        self._store = store
        self._authenticator = authenticator
        self._planner = planner
        self._ledger = ledger
        self._job_changes = job_changes
        self._running = running
        self._defining = defining
        self._trusting = trusting

    def execute(self, operation_id: str) -> None:
        """Returns early while a run goes on, so that a stop need not wait for it. The run's end calls this again."""
        try:
            while self._advance(self._read(operation_id)):
                pass
        except WarehouseDown as down:
            self._postpone(operation_id, Postponed(down.message))
        except Postponed as postponed:
            self._postpone(operation_id, postponed)
        except Ended as ended:
            self._end(operation_id, ended.status, ended.reason, ended.read_back)
        except (CounterfoilError, SchedulerRefused) as error:
            self._end(operation_id, "failed", str(error))
        except CannotTell as error:
            if self._read(operation_id).terms.only_holds:  # Pausing is safe to repeat, so a hold keeps trying.
                cause = f"the job is not held yet, because its scheduler does not answer: {error}"
                self._postpone(operation_id, Postponed(cause))
            else:
                self._end(operation_id, "unknown", f"{error}. It may have taken effect; look at the scheduler")
        except OUTAGES:
            raise  # The store is away. The worker calls again, as after a crash.
        except Exception as error:
            log.exception("operation_crashed", operation=operation_id)
            status: Status = "unknown" if self._read(operation_id).began_at else "failed"
            self._end(operation_id, status, f"internal error ({type(error).__name__}); see the log")

    def retry_postponed(self) -> None:
        is_due = operations.c.retry_at <= now()
        with self._store.read() as db:
            due = db.scalars(sa.select(operations.c.id).where(is_due)).all()
        for operation_id in due:
            with self._store.write() as db:
                woken = operations.update().filter_by(id=operation_id).where(is_due).values(retry_at=None)
                if db.execute(woken).rowcount:
                    self._ledger.enqueue(db, stored_operation(db, operation_id))

    def require_same_terms(self, operation: OperationRecord) -> None:
        with self._store.read() as db:
            requester = permitted_requester(db, self._authenticator, operation)
            require_no_later_hold(db, operation)
            if operation.began_at:
                require_approver(db, self._authenticator, operation)
        try:
            if self._defining.may_have_changed(operation) or any(
                not isinstance(it, RunStep) for it in operation.steps_taken
            ):
                self._require_same_subjects(requester, operation)
            else:
                self._require_same_plan(requester, operation)
        except Conflict as error:
            raise Ended("void", f"things have changed since it was requested: {error.message}") from None
        except Unavailable as error:
            if error.code == "source_unavailable":
                raise WarehouseDown(operation.scope) from None
            raise

    def _require_same_subjects(self, requester: Actor, operation: OperationRecord) -> None:
        """Once it has changed a job it cannot be planned again, so the SQL of the steps that are left is checked.

        While definitions are still to change, that SQL cannot be. Each `Define` then looks at its tables itself.
        """
        if any(isinstance(step, Trust | DeclareKeys | SetExamples) for step in operation.steps_left):
            return
        steps = (step for step in operation.steps_left if isinstance(step, Publish | Start | RunStep))
        steps = (step for step in steps if not (isinstance(step, Start) and step.resumes))
        for subject in Terms(action=operation.action, steps=tuple(steps)).subjects:
            today = self._planner.examine_again(requester, operation.terms, subject)
            _require_confirmed(operation, today.concerns)
            if today.unreachable:
                raise Ended("failed", today.unreachable)
            with self._store.read() as db:
                is_same = is_as_expected(db, operation, subject, today.remote)
            if not (is_same and _has_no_new_findings(operation, subject, today.subject)):
                raise Ended("void", f"{subject.job} or its findings changed after it was requested; request it again")

    def _require_same_plan(self, requester: Actor, operation: OperationRecord) -> None:
        today = self._planner.plan(requester, parse_request(operation.request), operation.terms)
        _require_confirmed(operation, today.concerns)
        if today.unreachable and all(each.remote_hash != UNKNOWN for each in operation.terms.subjects):
            raise Ended("failed", today.unreachable)
        if today.needs_approval and not operation.needs_approval:
            raise Ended("void", "it has come to need an approval since it was requested; request it again")
        if change := what_changed(operation.terms, today.terms):
            raise Ended("void", f"{change}; request it again")

    def _advance(self, operation: OperationRecord) -> bool:
        """Returns whether there may be more to do at once."""
        if operation.status != "running":
            return False
        if operation.began_at is None:
            if operation.cancelled_by:
                raise Ended("cancelled", f"cancelled by {operation.cancelled_by}")
            if not operation.terms.only_holds:  # Nothing that has happened since makes a hold less wanted.
                self.require_same_terms(operation)
            self._begin(operation.id)
            return True
        step = operation.terms.steps[operation.steps_done]
        if (read_back := self._perform(operation, step)) is None:
            return False
        is_last = len(operation.steps_left) == 1
        changes = [each for each in operation.steps_taken if isinstance(each, JobChange)] if is_last else []
        if changes and not isinstance(step, JobChange):
            read_back = read_back.model_copy(update={"job": self._job_changes.read_again(changes[-1])})
        with self._store.write() as db:
            current = stored_operation(db, operation.id, lock=True)
            if (current.status, current.steps_done) == ("running", operation.steps_done):
                advanced = {"steps_done": operation.steps_done + 1, "reason": None}
                db.execute(operations.update().filter_by(id=operation.id).values(advanced))
                self._record(db, operation, step, read_back)
                if is_last:
                    self._ledger.move(db, operation, "succeeded", read_back=read_back)
        return True

    def _perform(self, operation: OperationRecord, step: Step) -> ReadBack | None:
        """Returns None while the step waits for a run."""
        match step:
            case JobChange():
                return self._job_changes.perform(operation, step)
            case RunStep():
                return self._running.perform(operation)
            case Define():
                return self._defining.perform(operation, step)
            case Trust():
                return self._trusting.perform(operation, step)
            case Transfer() | DeclareKeys() | SetExamples():
                return ReadBack()
            case CallTool():
                return None  # The attempt that waits for the call sends it.

    def _record(self, db: Db, operation: OperationRecord, step: Step, read_back: ReadBack) -> None:
        """What the store learns from a step commits with the record that it is done."""
        match step:
            case JobChange():
                record_change(db, self._ledger, operation, step, read_back.job)
            case Transfer():
                record_transfer(db, self._authenticator, step)
            case DeclareKeys():
                record_keys(db, self._authenticator, operation, step)
            case SetExamples():
                record_examples(db, self._authenticator, operation, step)

    def _begin(self, operation_id: str) -> None:
        with self._store.write() as db:
            operation = stored_operation(db, operation_id, lock=True)
            if operation.status == "running" and not (operation.began_at or operation.cancelled_by):
                begin(db, self._authenticator, operation)

    def _postpone(self, operation_id: str, cause: Postponed) -> None:
        """It keeps its approval, and holds no worker, until what it needs is back or it expires."""
        with self._store.write() as db:
            operation = stored_operation(db, operation_id, lock=True)
            if operation.status != "running":
                return
            if operation.expires_at <= now():
                self._ledger.move(db, operation, "expired", f"{cause}, and it has expired; request it again")
            else:
                waiting = {
                    "reason": f"{cause}; this waits for it",
                    "retry_at": now() + timedelta(seconds=cause.seconds),
                }
                db.execute(operations.update().filter_by(id=operation_id).values(waiting))

    def _end(self, operation_id: str, status: Status, reason: str, read_back: ReadBack | None = None) -> None:
        # Whatever of this fails too, the reason says what stands.
        with suppress(Ended, CounterfoilError, SchedulerRefused, CannotTell):
            self._tidy_up(self._read(operation_id))
        with self._store.write() as db:
            if (operation := stored_operation(db, operation_id, lock=True)).status == "running":
                self._ledger.move(db, operation, status, reason, read_back)

    def _tidy_up(self, operation: OperationRecord) -> None:
        """For an operation that stops at a `Define`. If that has changed no table, its paused jobs still fit."""
        if operation.status != "running" or not isinstance(operation.steps_left[0], Define):
            return
        if self._defining.may_have_changed(operation):
            self._trusting.follow_so_far(operation)
            return
        for step in reversed(operation.steps_taken):
            assert isinstance(step, Pause), "only pauses come before the first change of definitions"
            undoing = Start(description=step.description, subject=step.subject, resumes=True)
            remote = self._job_changes.undo_pause(operation, undoing)
            with self._store.write() as db:
                current = stored_operation(db, operation.id, lock=True)
                db.execute(operations.update().filter_by(id=operation.id).values(steps_done=current.steps_done - 1))
                if remote:
                    record_change(db, self._ledger, operation, undoing, remote)

    def _read(self, operation_id: str) -> OperationRecord:
        with self._store.read() as db:
            return stored_operation(db, operation_id)


def _has_no_new_findings(operation: OperationRecord, approved: Subject, today: Subject) -> bool:
    """A release was planned on definitions as they were written, which may word a note otherwise than the real ones."""
    if operation.action != "release":
        return today.findings == approved.findings
    return all(finding in approved.findings or finding.startswith("note ") for finding in today.findings)


def _require_confirmed(operation: OperationRecord, concerns: Sequence[Concern]) -> None:
    if any(concern.outage for concern in unconfirmed(concerns)):
        raise WarehouseDown(operation.scope)
    require_confirmed(concerns)
