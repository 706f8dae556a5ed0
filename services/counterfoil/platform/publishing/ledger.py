"""The only code that changes the status of an operation or a run. Callers hold the row's lock."""

from dataclasses import dataclass

import sqlalchemy as sa
import structlog

from counterfoil.connectors.schedulers.scheduler import RemoteRun
from counterfoil.errors import CounterfoilError
from counterfoil.platform.commands.commands import ATTEMPTS
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.commands.models import Awaited, Operated
from counterfoil.platform.commands.reading import locked_command, waited_for
from counterfoil.platform.notifications import notices
from counterfoil.platform.notifications.models import Notice
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.publishing.models import PENDING, UNFINISHED_RUN, ReadBack, Status, Terms
from counterfoil.platform.publishing.permissions import scope_of
from counterfoil.platform.publishing.reading import asked_run, progress_of, stored_operation
from counterfoil.platform.publishing.tables import jobs, operations, runs
from counterfoil.platform.publishing.turns import Turn, operation_id_in, was_asked
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import new_id, now
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.queue import Queues
from counterfoil.platform.store.signals import Signals
from counterfoil.wording import counted

OPERATIONS = "operations"
"""The queue. Its partitions are jobs, so operations on one job take turns."""
RUNS = "runs"
"""The embedded scheduler's queue. Its partitions are jobs, so a job's runs never overlap."""
LOST = "its worker stopped before the end was recorded. It is not run again: look at the warehouse, then request a run"

log = structlog.get_logger()


class Ended(Exception):
    """The operation ends here, without success."""

    def __init__(self, status: Status, reason: str, read_back: ReadBack | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.read_back = read_back


@dataclass(frozen=True)
class Ledger:
    queues: Queues
    signals: Signals
    notifications: Notifications

    def move(
        self, db: Db, operation: Row, status: Status, reason: str | None = None, read_back: ReadBack | None = None
    ) -> None:
        ended_at = None if status in (*PENDING, "running") else now()
        if reason and operation.began_at and (at := progress_of(operation)):
            reason = f"stopped at {at.job} for {at.bizdate}, after {at.done:,} of {at.total:,} runs: {reason}"
        change = {"status": status, "reason": reason, "read_back": read_back, "ended_at": ended_at}
        not_waiting = {"waiting_for": None, "waiting_since": None, "retry_at": None}
        db.execute(operations.update().filter_by(id=operation.id).values(change | not_waiting))
        if status == "running" and operation.action != "call":
            self.resume(db, operation)
        if status == "awaiting_approval":
            asked = {"operation": operation.id, "action": operation.action, "requester": operation.requester}
            self.notify(db, notices.approval_pending(source=scope_of(operation), job=_title(operation), **asked))
        if operation.status == "running" and _is_news(operation, status, read_back):
            ended = {"operation": operation.id, "action": operation.action, "status": status}
            self.notify(db, notices.operation_failed(source=scope_of(operation), job=_title(operation), **ended))
        if read_back:
            evidence = read_back.model_dump_json()
            receipt = Receipt("operation", operation.id, operation.revision, operation.sha256, evidence)
            write_receipt(db, operation.requester, None, receipt)
        if operation.command:
            result = Operated.model_validate({**operation._mapping, **change})
            self._tell(JournalWriter(db, self.signals, operation.command, operation.attempt), result)
        self.signals.changed(db, operation.id)
        log.info("operation_moved", operation=operation.id, status=status)

    def resume(self, db: Db, operation: Row) -> None:
        self.queues.enqueue(db, OPERATIONS, operation.id, partition=partition_of(operation.terms))

    def void_outdated(self, db: Db, job: str, remote_hash: str | None) -> None:
        """Spare approvers the operations that could no longer run."""
        is_idle = operations.c.status.in_(PENDING) | sa.and_(
            operations.c.status == "running", operations.c.waiting_for.is_not(None) | operations.c.retry_at.is_not(None)
        )
        waiting = operations.select().where(is_idle, (operations.c.job == job) | (operations.c.action == "backfill"))
        for operation in db.execute(waiting.order_by(operations.c.id).with_for_update(key_share=True)).all():
            if (terms := operation.terms.of(job)) and terms.remote_hash != remote_hash:
                self.move(db, operation, "void", f"{job} has changed since this was requested; request it again")

    def open_run(self, db: Db, turn: Turn) -> Row:
        """The one run of that turn."""
        operation = stored_operation(db, operation_id_in(turn.id), lock=True)
        identity = {"id": new_id("run"), "operation": operation.id, "remote_id": turn.id, "status": "queued"}
        subject = turn.terms.model_dump(include={"job", "scheduler", "sha256"}) | {"bizdate": turn.bizdate}
        return asked_run(db, turn.id) or db.execute(runs.insert().returning(runs), identity | subject).one()

    def record_run(self, db: Db, run_id: str, seen: RemoteRun) -> None:
        """An ended run never changes again."""
        run = db.execute(runs.select().filter_by(id=run_id).with_for_update(key_share=True)).one()
        if run.status not in UNFINISHED_RUN:
            return
        ended = seen.status not in UNFINISHED_RUN
        progress = {"status": seen.status, "rows": seen.rows, "error": _storable(seen.error), "waiting_for": None}
        times = {
            "started_at": seen.started_at or run.started_at,
            "ended_at": (seen.ended_at or now()) if ended else None,
        }
        run = db.execute(runs.update().filter_by(id=run_id).values(progress | times).returning(runs)).one()
        if not ended:
            return
        job = db.execute(jobs.select().filter_by(name=run.job)).one() if run.job else None
        user = job.owner if job and not run.operation else stored_operation(db, run.operation).requester
        write_receipt(db, user, None, Receipt("run", run.id, None, run.sha256, run.status))
        if was_asked(run):
            self.resume(db, stored_operation(db, run.operation))
        if job and run.status != "succeeded":
            which = {"source": job.source, "job": job.name, "run": run.id}
            self.notify(db, notices.run_failed(**which, bizdate=run.bizdate, status=run.status))
        log.info("run_ended", run=run.id, job=run.job, status=run.status)

    def record_late_end(self, db: Db, run_id: str, seen: RemoteRun) -> None:
        """From a worker that was only thought dead. The run stays `unknown`, as people may have acted on that."""
        end = seen.error or f"it committed, and changed {counted(seen.rows or 0, 'row')}. Do not run it again"
        lost = runs.update().filter_by(id=run_id, status="unknown", error=LOST)
        db.execute(lost.values(error=_storable(f"its worker was thought dead, and reported later: {end}")))

    def _tell(self, journal: JournalWriter, result: Operated) -> None:
        """A decision on a call also queues the attempt that waits for it, which is what sends the call."""
        if result.action == "call" and result.status in ("running", "rejected", "expired"):
            command = locked_command(journal.db, journal.command)
            if isinstance(wait := waited_for(journal.db, command), Awaited) and wait.operation == result.id:
                journal.move_to("queued", result)
                self.queues.enqueue(journal.db, ATTEMPTS, command.attempt, partition=command.conversation)
                return
        journal.append(result)

    def notify(self, db: Db, notice: Notice) -> None:
        """A counterfoil.yaml that is being edited must not keep a run's end from being recorded."""
        try:
            self.notifications.notify(db, notice)
        except CounterfoilError as error:
            log.error("notice_lost", notice=notice.event, code=error.code)


def partition_of(terms: Terms) -> str:
    """No job has a colon in its name."""
    return terms.job or f"apply:{terms.source}"


def remote_run(run: Row) -> RemoteRun:
    return RemoteRun(
        run.remote_id, run.status, run.sha256, run.bizdate, run.started_at, run.ended_at, run.rows, run.error
    )


def _is_news(operation: Row, status: Status, read_back: ReadBack | None) -> bool:
    """A call's end is told in its conversation, and a job's failed run has a notice of its own."""
    is_told = operation.action == "call" or bool(operation.terms.job and read_back and read_back.run)
    return status in ("failed", "unknown", "void", "expired") and not is_told


def _title(operation: Row) -> str:
    return str(operation.tool or operation.terms.job or f"a definition to {operation.source}")


def _storable(error: str | None) -> str | None:
    """An engine's message may quote any bytes of a row, at any length."""
    return error and error[:4_000].replace("\0", "\ufffd").encode(errors="replace").decode()
