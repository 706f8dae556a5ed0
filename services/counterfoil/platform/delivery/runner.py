"""Run one attempt: take it, prefetch, loop until the gate, a question or the budget stops it."""

import asyncio
from collections.abc import Callable
from functools import partial

import structlog

from counterfoil.errors import CounterfoilError
from counterfoil.harness.budget import Exhausted
from counterfoil.harness.protocols import Accepted, ModelFailed
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.commands.attempts import attempt_record, fail_attempt, held_epochs
from counterfoil.platform.commands.journal import JournalWriter, journal_entries
from counterfoil.platform.commands.models import ACTIVE, Refused, Started
from counterfoil.platform.commands.reading import answers, locked_command, status_of
from counterfoil.platform.commands.spending import has_free_place
from counterfoil.platform.config.user_limits import UserLimits
from counterfoil.platform.delivery.calls import ReceiptGate
from counterfoil.platform.delivery.gate import Claim
from counterfoil.platform.delivery.host import AgentResources, AttemptHost
from counterfoil.platform.delivery.lease import Allowance, Lease, LeaseLost
from counterfoil.platform.delivery.metric_commands import deliver_metrics
from counterfoil.platform.delivery.opening import open_attempt
from counterfoil.platform.delivery.snapshots import Snapshots
from counterfoil.platform.delivery.waiting import NoPlace, WaitingLines
from counterfoil.platform.store.claims import was_taken_over
from counterfoil.platform.store.database import OUTAGES, Db, Store
from counterfoil.platform.store.signals import Signals
from counterfoil.platform.telemetry import measures
from counterfoil.platform.tools.tool import Assignment

MOST_STARTS = 50

log = structlog.get_logger()


class Runner:
    def __init__(
        self,
        store: Store,
        signals: Signals,
        authenticator: Authenticator,
        snapshots: Snapshots,
        resources: AgentResources,
        limits: Callable[[], UserLimits],
        close_calls: Callable[[Db, str], None],
    ) -> None:
        self._store = store
        self._signals = signals
        self._authenticator = authenticator
        self._snapshots = snapshots
        self._resources = resources
        self._limits = limits
        self._close_calls = close_calls
        self._lines = WaitingLines()
        self._running: dict[asyncio.Task[None], Lease] = {}

    async def run(self, attempt_id: str) -> None:
        """The first start, the start after an answer and recovery after a crash all take this one path."""
        take = partial(self._take, attempt_id)
        try:
            lease = await self._store.commit(partial(take, first_in_line=False))
        except NoPlace as full:
            lease = await self._lines.wait(full.user, partial(self._store.commit, partial(take, first_in_line=True)))
        if lease is None:
            return
        with structlog.contextvars.bound_contextvars(command=lease.assignment.command, attempt=attempt_id):
            log.info("attempt_started", user=lease.user, source=lease.source)
            async with asyncio.TaskGroup() as group:
                task = group.create_task(self._run_or_fail(lease))
                self._running[task] = lease
                task.add_done_callback(self._running.pop)
        self._lines.place_freed(lease.user)

    def drop_lost_attempts(self) -> None:
        """Stop waiting for the model on behalf of attempts that were cancelled or taken over."""
        if running := self._running.copy():
            held = {lease.assignment.command for lease in running.values()}
            with self._store.read() as db:
                current = held_epochs(db, held)
            for task, lease in running.items():
                if current.get(lease.assignment.command) != lease.epoch:
                    task.get_loop().call_soon_threadsafe(task.cancel)

    def _take(self, attempt_id: str, db: Db, *, first_in_line: bool) -> Lease | None:
        attempt = attempt_record(db, attempt_id)
        command = locked_command(db, attempt.command)
        if command.attempt != attempt_id or (status := status_of(db, command)) not in ACTIVE:
            return None
        if status == "running" and (was_taken_over(db) or self._gave_up(db, command.id, attempt_id)):
            return None
        # An attempt that is being recovered has kept its place.
        if status == "queued" and not self._may_start(db, command.user, first_in_line):
            raise NoPlace(command.user)
        allowance = Allowance(command.user, self._limits, self._snapshots.unpriced_models)
        allowance.read(db)
        epoch = JournalWriter(db, self._signals, command.id, attempt_id).move_to("running", Started())
        assignment = Assignment(
            conversation=command.conversation,
            command=command.id,
            attempt=attempt_id,
            request=command.text,
            revise=command.revise,
            checkpoints=command.checkpoints,
            answers=answers(db, command.id),
        )
        return Lease(
            store=self._store,
            signals=self._signals,
            authenticator=self._authenticator,
            assignment=assignment,
            epoch=epoch,
            user=command.user,
            role=command.role,
            source=command.source,
            snapshot=attempt.snapshot,
            allowance=allowance,
            trace=attempt.trace,
            metric_command=command.metric_command,
        )

    def _gave_up(self, db: Db, command: str, attempt: str) -> bool:
        """It may be what kills its workers. DBOS would drop it after 100 starts, and leave it running for good."""
        if len(journal_entries(db, command, attempt, ["started"])) < MOST_STARTS:
            return False
        reason = (
            f"it was interrupted again after {MOST_STARTS} starts; see the log for what stops its workers, then retry"
        )
        self._end_as_failed(JournalWriter(db, self._signals, command, attempt), "interruptions", reason)
        return True

    def _end_as_failed(self, journal: JournalWriter, code: str, reason: str, model: str = "") -> None:
        self._close_calls(journal.db, journal.command)
        fail_attempt(journal, code, reason, model)

    def _may_start(self, db: Db, user: str, first_in_line: bool) -> bool:
        is_next = first_in_line or not self._lines.has_line(user)
        return is_next and has_free_place(db, user, self._limits().of(user))

    async def _run_or_fail(self, lease: Lease) -> None:
        with measures.attempt(lease.trace, command=lease.assignment.command, attempt=lease.assignment.attempt) as seen:
            try:
                try:
                    seen.outcome = await self._run_loop(lease)
                except (ModelFailed, CounterfoilError, Exhausted) as error:
                    seen.fail(await asyncio.to_thread(self._fail, lease, error))
                except (LeaseLost, *OUTAGES):
                    raise  # The worker takes the attempt again once the store is back.
                except Exception as error:
                    log.exception("attempt_crashed")
                    crash = CounterfoilError("internal_error", f"internal error ({type(error).__name__}); see the log")
                    seen.fail(await asyncio.to_thread(self._fail, lease, crash))
            except LeaseLost:
                seen.outcome = "interrupted"
                log.info("attempt_lost")

    async def _run_loop(self, lease: Lease) -> str:
        if request := lease.metric_command:
            await asyncio.to_thread(deliver_metrics, lease, request, self._snapshots, self._resources)
            return "succeeded"
        start = await open_attempt(lease, self._snapshots, self._resources)
        host = AttemptHost(lease, start.snapshot.contract, self._resources, start.recorded, start.earlier)
        try:
            stop = await host.run(start.snapshot.crew, start.opening)
        except Exhausted as exhausted:
            message = f"{exhausted}."
            if gaps := await asyncio.to_thread(self._open_gaps, lease, host.gate(lease)):
                message += f" Still open: {' '.join(gaps)}"
            raise Exhausted(message, exhausted.code) from None
        log.info("attempt_stopped", by=type(stop).__name__.lower())
        return "succeeded" if isinstance(stop, Accepted) else "parked"

    def _open_gaps(self, lease: Lease, gate: ReceiptGate) -> list[str]:
        """Those of the last claim if the model did nothing after it, or else those of claiming all that was saved."""
        with lease.transaction() as journal:
            steps = journal_entries(journal.db, journal.command, journal.attempt, ["refused", "saved", "conflicted"])
            if steps and isinstance(steps[-1], Refused):
                return steps[-1].gaps
            return list(gate.ruling(journal.db, Claim(summary=""), ()).gaps)

    def _fail(self, lease: Lease, error: ModelFailed | CounterfoilError | Exhausted) -> str:
        """Returns the reason's code."""
        spent, model = (error.spent, error.model) if isinstance(error, ModelFailed) else (None, "")
        with lease.transaction() as journal:
            if spent and spent.tokens:
                journal.spend(lease.user, spent)
            self._end_as_failed(journal, error.code, str(error), model)
        log.info("attempt_stopped", by="failure", reason=error.code)
        return error.code
