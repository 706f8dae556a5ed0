"""The steps that ask for a run and follow it. Each returns None while it waits, and is safe to repeat."""

from contextlib import suppress

from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteRun, RunRequest, Scheduler, SchedulerRefused
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.publishing.ledger import Ended, Ledger, remote_run
from counterfoil.platform.publishing.models import UNFINISHED_RUN, ReadBack, Status
from counterfoil.platform.publishing.permissions import requester_of
from counterfoil.platform.publishing.reading import asked_run, stored_operation
from counterfoil.platform.publishing.schedulers import Schedulers
from counterfoil.platform.publishing.statements import definition_of
from counterfoil.platform.publishing.tables import operations
from counterfoil.platform.publishing.turns import Turn, turn_of
from counterfoil.platform.publishing.waiting import awaited, gave_up, is_overdue
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Row, Store


class AskedRuns:
    def __init__(self, store: Store, authenticator: Authenticator, schedulers: Schedulers, ledger: Ledger) -> None:
        self._store = store
        self._authenticator = authenticator
        self._schedulers = schedulers
        self._ledger = ledger

    def backfill(self, operation: Row) -> ReadBack | None:
        """One run at a time. `runs_done` moves only past a recorded success, so a crash repeats and skips nothing."""
        read_back: ReadBack | None = ReadBack()
        while operation.runs_done < operation.terms.run_count:
            with self._store.read() as db:
                is_open = asked_run(db, turn_of(operation).id) is not None
            if not (is_open or self.trigger(operation)) or not (read_back := self.follow(operation)):
                return None
            with self._store.write() as db:
                unmoved = operations.update().filter_by(id=operation.id, runs_done=operation.runs_done)
                db.execute(unmoved.values(runs_done=operation.runs_done + 1))
                if (operation := stored_operation(db, operation.id)).status != "running":
                    return None
        return read_back

    def trigger(self, operation: Row) -> ReadBack | None:
        """A trigger whose answer is lost is not sent again."""
        turn = turn_of(operation)
        scheduler = self._schedulers.get(turn.terms.scheduler)
        seen = RemoteRun(turn.id, "queued")
        if scheduler.read_run(turn.terms.job or "", turn.id) is None:
            with self._store.read() as db:
                job = definition_of(db, turn.terms)
                requester_of(db, self._authenticator, operation)
            if operation.cancelled_by:
                raise Ended("cancelled", f"cancelled by {operation.cancelled_by}")
            _require_unchanged(scheduler, turn)
            if turn.after and self._waits(operation, turn):
                return None
            try:
                scheduler.trigger(job, RunRequest(turn.id, turn.bizdate, turn.terms.parameters))
            except SchedulerRefused as error:
                seen = RemoteRun(turn.id, "failed", error=str(error))
            except CannotTell as error:
                seen = _after_lost_trigger(scheduler, job.name, turn.id, error)
        with self._store.write() as db:
            run = self._ledger.open_run(db, turn)
            if seen.status not in UNFINISHED_RUN:
                self._ledger.record_run(db, run.id, seen)
        return ReadBack()

    def follow(self, operation: Row) -> ReadBack | None:
        with self._store.read() as db:
            run = asked_run(db, turn_of(operation).id)
            canceller = stored_operation(db, operation.id).cancelled_by
        if run is None or run.status in UNFINISHED_RUN:
            return None
        read_back = ReadBack(run=remote_run(run))
        if run.status != "succeeded":
            status: Status = "cancelled" if canceller and run.status == "failed" else run.status
            raise Ended(status, run.error or f"the run's status is {run.status}; see its scheduler", read_back)
        return read_back

    def _waits(self, operation: Row, turn: Turn) -> bool:
        with self._store.write() as db:
            since = stored_operation(db, operation.id, lock=True).waiting_since or now()
            missing = awaited(db, turn.after, turn.bizdate)
            if missing and is_overdue(since, turn.terms.settings):
                raise Ended("failed", f"nothing was run: {gave_up(missing, turn.bizdate, turn.terms.settings)}")
            waiting = {"waiting_for": missing or None, "waiting_since": since if missing else None}
            db.execute(operations.update().filter_by(id=operation.id).values(waiting))
        return bool(missing)


def _require_unchanged(scheduler: Scheduler, turn: Turn) -> None:
    """Its turn may come long after the approval."""
    if turn.terms.job is None:
        return
    try:
        remote = scheduler.read(turn.terms.job)
    except CannotTell as error:
        raise Ended("failed", f"nothing was run: {error}") from None
    if remote is None or remote.remote_hash != turn.terms.remote_hash:
        raise Ended("void", f"{turn.terms.job} has changed since this was requested; request it again")


def _after_lost_trigger(scheduler: Scheduler, job: str, run_id: str, error: CannotTell) -> RemoteRun:
    with suppress(CannotTell, SchedulerRefused):
        if scheduler.read_run(job, run_id):
            return RemoteRun(run_id, "queued")
    return RemoteRun(run_id, "unknown", error=f"{error}. The run may have started; look at the scheduler")
