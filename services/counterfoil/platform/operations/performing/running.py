"""Ask a scheduler for each run of a step, and follow it to its end."""

from contextlib import suppress
from dataclasses import replace

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import (
    CannotTell,
    RemoteRun,
    RemoteRunRequest,
    Scheduler,
    SchedulerRefused,
)
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.jobs.schedulers import Schedulers
from counterfoil.platform.jobs.upstream import awaited, gave_up, is_overdue
from counterfoil.platform.operations.expecting import is_as_expected
from counterfoil.platform.operations.ledger import Ended, Ledger
from counterfoil.platform.operations.models import ReadBack, Status
from counterfoil.platform.operations.performing.repeats import is_loaded_meanwhile, require_day_may_run, unshown_runs
from counterfoil.platform.operations.permissions import requester_of
from counterfoil.platform.operations.reading import has_status, operations_where, stored_operation
from counterfoil.platform.operations.statements import definition_of
from counterfoil.platform.operations.steps import Subject
from counterfoil.platform.operations.tables import OperationRecord, operations, run_progress
from counterfoil.platform.operations.turns import Turn, save_progress, turn_of
from counterfoil.platform.runs.models import UNFINISHED_RUN
from counterfoil.platform.runs.reading import newest_run, requested_run
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Store

_WAITS = run_progress.c.waiting_for.is_not(None)


class Running:
    def __init__(self, store: Store, authenticator: Authenticator, schedulers: Schedulers, ledger: Ledger) -> None:
        self._store = store
        self._authenticator = authenticator
        self._schedulers = schedulers
        self._ledger = ledger

    def perform(self, operation: OperationRecord) -> ReadBack | None:
        """Returns None while it waits. Progress moves only past a recorded success, so a crash skips no run."""
        while True:
            with self._store.read() as db:
                operation = stored_operation(db, operation.id)
                turn = turn_of(db, operation)
                if operation.status != "running":
                    return None
                if turn.is_past_the_last:
                    return last_success(db, operation)
                is_open = requested_run(db, operation.id, turn.id) is not None
                is_loaded = not is_open and is_loaded_meanwhile(db, turn)
            if not is_loaded and not ((is_open or self._trigger(operation, turn)) and self._has_succeeded(turn)):
                return None
            with self._store.write() as db:
                progress = turn_of(db, stored_operation(db, operation.id, lock=True)).progress
                if (progress.step, progress.done) == (turn.progress.step, turn.progress.done):
                    save_progress(db, replace(progress, done=progress.done + 1))

    def release_waiting(self) -> None:
        """Queue again each operation whose upstream jobs have news. Meanwhile it holds no worker."""
        waits = sa.exists().where(run_progress.c.operation == operations.c.id, _WAITS)
        with self._store.read() as db:
            waiting = operations_where(db, has_status(["running"]), waits)
            due = [operation for operation in waiting if _has_news(db, turn_of(db, operation))]
        for operation in due:
            with self._store.write() as db:
                woken = run_progress.update().filter_by(operation=operation.id).where(_WAITS).values(waiting_for=None)
                if db.execute(woken).rowcount:  # Only one worker wakes it.
                    self._ledger.enqueue(db, operation)

    def _trigger(self, operation: OperationRecord, turn: Turn) -> bool:
        """Returns False while the run waits for upstream jobs. A trigger whose answer is lost is not sent again."""
        subject = turn.subject
        scheduler = self._schedulers.get(subject.scheduler)
        seen = RemoteRun(turn.id, "queued")
        if scheduler.read_run(subject.name, turn.id) is None:
            with self._store.read() as db:
                job = definition_of(db, subject)
                requester_of(db, self._authenticator, operation)
            if operation.cancelled_by:
                raise Ended("cancelled", f"cancelled by {operation.cancelled_by}")
            self._require_unchanged(scheduler, operation, subject)
            if (turn.after or not subject.is_rerunnable) and self._waits(operation):
                return False
            with self._store.read() as db:
                require_day_may_run(db, subject.job, turn.bizdate, turn)
            try:
                scheduler.trigger(job, RemoteRunRequest(turn.id, turn.bizdate, subject.parameters, turn.step.waive))
            except SchedulerRefused as error:
                seen = RemoteRun(turn.id, "failed", error=str(error))
            except CannotTell as error:
                seen = _after_lost_trigger(scheduler, job.name, turn.id, error)
        with self._store.write() as db:
            run = self._ledger.open_run(db, turn)
            if seen.status not in UNFINISHED_RUN:
                self._ledger.record_run(db, run.id, seen)
        return True

    def _require_unchanged(self, scheduler: Scheduler, operation: OperationRecord, subject: Subject) -> None:
        """A job's turn may come long after the approval."""
        if subject.job is None:
            return
        try:
            remote = scheduler.read(subject.job)
        except CannotTell as error:
            raise Ended("failed", f"nothing was run: {error}") from None
        with self._store.read() as db:
            if remote is None or not is_as_expected(db, operation, subject, remote):
                raise Ended("void", f"{subject.job} has changed since this was requested; request it again")

    def _has_succeeded(self, turn: Turn) -> bool:
        """Returns False while the run goes on. If it has ended otherwise, so does the operation."""
        with self._store.read() as db:
            run = requested_run(db, turn.progress.operation, turn.id)
            was_cancelled = stored_operation(db, turn.progress.operation).cancelled_by is not None
        if run is None or not run.has_ended:
            return False
        if run.status == "succeeded":
            return True
        status: Status = "unknown"
        if run.status == "failed":
            status = "cancelled" if was_cancelled else "failed"
        reason = run.error or f"the run's status is {run.status}; see its scheduler"
        raise Ended(status, reason, ReadBack(run=run.as_remote()))

    def _waits(self, operation: OperationRecord) -> bool:
        with self._store.write() as db:
            turn = turn_of(db, stored_operation(db, operation.id, lock=True))
            since, settings = turn.progress.waiting_since or now(), turn.subject.settings
            if is_loaded_meanwhile(db, turn):
                self._ledger.enqueue(db, operation)
                return True
            missing = _awaited(db, turn)
            if missing and is_overdue(since, settings):
                raise Ended("failed", f"nothing was run: {gave_up(missing, turn.bizdate, settings)}")
            save_progress(
                db, replace(turn.progress, waiting_for=missing or None, waiting_since=since if missing else None)
            )
        return bool(missing)


def last_success(db: Db, operation: OperationRecord) -> ReadBack:
    """It holds no run if a person skipped the last one."""
    run = newest_run(db, operation.id)
    return ReadBack(run=run.as_remote() if run and run.status == "succeeded" else None)


def _awaited(db: Db, turn: Turn) -> tuple[str, ...]:
    """Its upstream jobs and, while another run may be about to load a day that must not be repeated, its own job."""
    is_taken = any(run.ended_at is None for run in unshown_runs(db, turn))
    return *awaited(db, turn.after, turn.bizdate), *([turn.subject.name] if is_taken else [])


def _has_news(db: Db, turn: Turn) -> bool:
    since = turn.progress.waiting_since
    has_lapsed = since is not None and is_overdue(since, turn.subject.settings)
    return has_lapsed or _awaited(db, turn) != turn.progress.waiting_for


def _after_lost_trigger(scheduler: Scheduler, job: str, run_id: str, error: CannotTell) -> RemoteRun:
    with suppress(CannotTell, SchedulerRefused):
        if scheduler.read_run(job, run_id):
            return RemoteRun(run_id, "queued")
    return RemoteRun(run_id, "unknown", error=f"{error}. The run may have started; look at the scheduler")
