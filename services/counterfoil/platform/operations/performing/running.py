"""Ask a scheduler for each run of a step, and follow it to its end."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import (
    CannotTell,
    RemoteRun,
    RemoteRunRequest,
    Scheduler,
    SchedulerRefused,
)
from counterfoil.errors import CounterfoilError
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
from counterfoil.platform.operations.tables import OperationRecord, RunProgress, operations, run_progress
from counterfoil.platform.operations.turns import Turn, Turns, past, save_progress, turns_of
from counterfoil.platform.runs.models import UNFINISHED_RUN
from counterfoil.platform.runs.reading import newest_run
from counterfoil.platform.runs.tables import RunRecord
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db, Store

MOST_OPEN = 40
"""How many runs one step has asked for at a time. A source's `concurrent_runs` decides how many of them run."""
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
                turns = turns_of(db, operation)
                if operation.status != "running":
                    return None
                if turns.are_over:
                    return last_success(db, operation)
                asked = turns.runs(db)
                unasked = [turn for turn in turns.due if turn.number not in asked]
                behind = [number for number, run in asked.items() if run.status == "succeeded"]
                has_stopped = any(run.has_ended and run.status != "succeeded" for run in asked.values())
            if behind:
                self._move_past(turns.progress, behind)
            elif has_stopped:
                return _end_with(operation, list(asked.values()))
            elif not self._ask_for(operation, unasked[: MOST_OPEN - len(asked)], is_alone=not asked):
                return None

    def release_waiting(self) -> None:
        """Queue again each operation whose upstream jobs have news. Meanwhile it holds no worker."""
        waits = sa.exists().where(run_progress.c.operation == operations.c.id, _WAITS)
        with self._store.read() as db:
            waiting = operations_where(db, has_status(["running"]), waits)
            due = [operation for operation in waiting if _has_news(db, turns_of(db, operation))]
        for operation in due:
            with self._store.write() as db:
                woken = run_progress.update().filter_by(operation=operation.id).where(_WAITS).values(waiting_for=None)
                if db.execute(woken).rowcount:  # Only one worker wakes it.
                    self._ledger.enqueue(db, operation)

    def _move_past(self, seen: RunProgress, numbers: Sequence[int]) -> None:
        with self._store.write() as db:
            progress = turns_of(db, stored_operation(db, seen.operation, lock=True)).progress
            if progress.step == seen.step:
                save_progress(db, past(progress, numbers))

    def _ask_for(self, operation: OperationRecord, turns: Sequence[Turn], *, is_alone: bool) -> bool:
        """Returns whether there is more to do at once.

        Unless it `is_alone`, other runs are under way. The operation must not end before they do, so it leaves a
        refusal until then.
        """
        waiting: list[tuple[Turn, tuple[str, ...]]] = []
        for turn in turns:
            try:
                outcome = self._trigger(operation, turn)
            except (Ended, CounterfoilError, SchedulerRefused, CannotTell):
                if is_alone:
                    raise
                return False
            if outcome == "settled":
                return True
            if outcome == "asked":
                is_alone = False
            else:
                waiting.append((turn, outcome))
        if turns and (waiting or turns[0].progress.waiting_for):
            self._note_waiting(operation, waiting, may_give_up=is_alone)
        return False

    def _trigger(self, operation: OperationRecord, turn: Turn) -> Literal["asked", "settled"] | tuple[str, ...]:
        """Returns the jobs that the run waits for, if any. A trigger whose answer is lost is not sent again."""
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
            with self._store.read() as db:
                is_loaded = is_loaded_meanwhile(db, turn)
                if not is_loaded and (missing := _awaited(db, turn)):
                    return missing
                if not is_loaded:
                    require_day_may_run(db, subject.job, turn.bizdate, turn)
            if is_loaded:
                self._move_past(turn.progress, [turn.number])
                return "settled"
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
            return "settled" if run.has_ended or seen.status not in UNFINISHED_RUN else "asked"

    def _require_unchanged(self, scheduler: Scheduler, operation: OperationRecord, subject: Subject) -> None:
        """A job's turn may come long after the approval."""
        try:
            remote = scheduler.read(subject.name)
        except CannotTell as error:
            raise Ended("failed", f"nothing was run: {error}") from None
        with self._store.read() as db:
            if remote is None or not is_as_expected(db, operation, subject, remote):
                raise Ended("void", f"{subject.job} has changed since this was requested; request it again")

    def _note_waiting(
        self, operation: OperationRecord, waiting: Sequence[tuple[Turn, tuple[str, ...]]], *, may_give_up: bool
    ) -> None:
        with self._store.write() as db:
            progress = turns_of(db, stored_operation(db, operation.id, lock=True)).progress
            since = progress.waiting_since or now()
            for turn, missing in waiting if may_give_up else ():
                if is_overdue(since, turn.subject.settings):
                    raise Ended("failed", f"nothing was run: {gave_up(missing, turn.bizdate, turn.subject.settings)}")
            jobs = tuple(dict.fromkeys(job for _, missing in waiting for job in missing))
            save_progress(db, replace(progress, waiting_for=jobs or None, waiting_since=since if jobs else None))


def _end_with(operation: OperationRecord, asked: Sequence[RunRecord]) -> ReadBack | None:
    """One of these runs did not succeed. The operation ends once the others have ended too."""
    if not all(run.has_ended for run in asked):
        return None
    run = min(asked, key=lambda each: (each.status == "failed", each.ended_at))
    status: Status = "unknown"
    if run.status == "failed":
        status = "cancelled" if operation.cancelled_by else "failed"
    reason = run.error or f"the run's status is {run.status}; see its scheduler"
    if others := sorted(str(each.job) for each in asked if each is not run):
        reason += f"\nThese did not succeed for that day either: {', '.join(others)}"
    raise Ended(status, reason, ReadBack(run=run.as_remote()))


def last_success(db: Db, operation: OperationRecord) -> ReadBack:
    """It holds no run if a person skipped the last one."""
    run = newest_run(db, operation.id)
    return ReadBack(run=run.as_remote() if run and run.status == "succeeded" else None)


def _awaited(db: Db, turn: Turn) -> tuple[str, ...]:
    """Its upstream jobs and, while another run may be about to load a day that must not be repeated, its own job."""
    is_taken = any(run.ended_at is None for run in unshown_runs(db, turn))
    return *awaited(db, turn.after, turn.bizdate), *([turn.subject.name] if is_taken else [])


def _has_news(db: Db, turns: Turns) -> bool:
    since, asked = turns.progress.waiting_since, turns.runs(db)
    unasked = [turn for turn in turns.due if turn.number not in asked][: MOST_OPEN - len(asked)]
    has_lapsed = since is not None and any(is_overdue(since, turn.subject.settings) for turn in unasked)
    missing = {job for turn in unasked for job in _awaited(db, turn)}
    return (has_lapsed and not asked) or missing != set(turns.progress.waiting_for or ())


def _after_lost_trigger(scheduler: Scheduler, job: str, run_id: str, error: CannotTell) -> RemoteRun:
    with suppress(CannotTell, SchedulerRefused):
        if scheduler.read_run(job, run_id):
            return RemoteRun(run_id, "queued")
    return RemoteRun(run_id, "unknown", error=f"{error}. The run may have started; look at the scheduler")
