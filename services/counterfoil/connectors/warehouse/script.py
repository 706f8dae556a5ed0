"""Run a script's statements, and say truthfully how that ended."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from threading import Lock, Thread
from typing import TYPE_CHECKING, Literal

from counterfoil.connectors.addresses import address_of, describe
from counterfoil.connectors.warehouse.session import Rollback, Session
from counterfoil.connectors.warehouse.transactions import commits_itself
from counterfoil.sql.dialects import Dialect

if TYPE_CHECKING:
    from sqlalchemy import URL

GRACE_SECONDS = 10.0
"""How long a cancelled statement may take to stop."""
Step = str | Callable[[Session], int]
"""A statement, or work that stays inside the session's transaction and returns how many rows it wrote."""
Fence = Callable[[], None]
"""Called before each statement and before the commit. If it raises, the script is rolled back."""


@dataclass(frozen=True, slots=True)
class ScriptResult:
    status: Literal["succeeded", "failed", "unknown"]
    """`unknown`: the engine's last answer was lost, so the writes may or may not stand."""
    rows: tuple[int, ...] = ()
    """How many rows each statement changed. Empty unless it succeeded."""
    error: str | None = None
    """The cause, and what became of the writes. It holds no password."""
    partial: bool = False
    """It failed, and yet some writes stand. Only MySQL does that."""

    @property
    def rows_affected(self) -> int:
        return sum(self.rows)

    @property
    def nothing_committed(self) -> bool:
        return self.status == "failed" and not self.partial


def run_script(
    url: str, dialect: Dialect, statements: Sequence[Step], timeout: float, fence: Fence = lambda: None
) -> ScriptResult:
    """Sends each statement byte for byte, in one transaction where `has_transaction` says so. Never raises.

    `timeout` is in seconds, for the whole script. It blocks for at most that and `GRACE_SECONDS`.
    """
    try:
        run = _Run(address_of(url, dialect), dialect, statements, timeout, time.monotonic() + timeout, fence)
    except ValueError as error:
        return ScriptResult("failed", error=f"{error}. Nothing was run")
    # A dead network can hold a driver for hours, so the waiting is done outside it.
    Thread(target=run.perform, daemon=True).start()
    with suppress(TimeoutError):
        return run.result.result(timeout)
    Thread(target=run.keep_cancelling, daemon=True).start()
    with suppress(TimeoutError):
        return run.result.result(GRACE_SECONDS)
    return run.abandon()


@dataclass
class _Run:
    url: "URL"
    dialect: Dialect
    statements: Sequence[Step]
    timeout: float
    deadline: float
    fence: Fence
    result: Future[ScriptResult] = field(default_factory=Future)
    _session: Session | None = None
    _sent: int = 0
    _rows: list[int] = field(default_factory=list)
    _committing: bool = False
    _lock: Lock = field(default_factory=Lock)
    """Nothing is sent past the deadline. The lock makes that true of whatever `abandon` reports."""

    def perform(self) -> None:
        result = None
        try:
            engine = import_module(f"{__package__}.{self.dialect}")
            with engine.connect(self.url, self.timeout) as session:
                self._session = session
                result = self._transact(session)
        except ImportError:
            result = self._failure(f"no driver is installed; run pip install 'counterfoil[{self.dialect}]'", "whole")
        except Exception as error:  # drivers share no base class
            if self._session is None:
                result = self._failure(f"cannot connect: {describe(error, self.url)}; check write_url", "whole")
            # A failure to close changes nothing that was already known.
            result = result or self._failure(describe(error, self.url), "unknown")
        self.result.set_result(result)

    def keep_cancelling(self) -> None:
        """A cancel that arrives just before its statement does nothing, so it is repeated."""
        while not self.result.done() and time.monotonic() < self.deadline + GRACE_SECONDS:
            with suppress(Exception):
                if self._session and not self._committing:
                    self._session.cancel()
            time.sleep(0.25)

    def abandon(self) -> ScriptResult:
        with self._lock:
            in_doubt = self._committing or (self.dialect == "mysql" and self._sent)
            return self._failure(f"no answer came within {self.timeout:g} s", "unknown" if in_doubt else "whole")

    def _transact(self, session: Session) -> ScriptResult:
        try:
            for statement in self.statements:
                self._advance()
                self._rows.append(session.execute(statement) if isinstance(statement, str) else statement(session))
            self._advance()
            session.commit()
        except Exception as error:
            rollback = "unknown" if self._committing and not session.is_refusal(error) else session.roll_back()
            late = time.monotonic() >= self.deadline
            cause = f"cancelled after its timeout of {self.timeout:g} s" if late else describe(error, self.url)
            return self._failure(cause, rollback)
        return ScriptResult("succeeded", tuple(self._rows))

    def _advance(self) -> None:
        self.fence()
        with self._lock:
            if time.monotonic() >= self.deadline:
                raise TimeoutError
            self._committing = self._sent == len(self.statements)
            self._sent += not self._committing

    def _failure(self, cause: str, rollback: Rollback) -> ScriptResult:
        if self._committing or (self._sent and isinstance(self.statements[self._sent - 1], str)):
            cause = f"{'commit' if self._committing else f'statement {self._sent}'}: {cause}"
        if rollback == "unknown":
            advice = "Its writes may or may not stand; look at the tables before running it again"
            return ScriptResult("unknown", error=f"{cause}. {advice}")
        sent = [(n, sql) for n, sql in enumerate(self.statements[: self._sent], 1) if isinstance(sql, str)]
        # A statement that commits does so for those before it, even if it then fails.
        kept = max((min(n, len(self._rows)) for n, sql in sent if commits_itself(self.dialect, sql)), default=0)
        if rollback == "partial":
            return ScriptResult("failed", error=f"{cause}. Writes to non-transactional tables stand", partial=True)
        if kept:
            effect = f"MySQL commits at DDL and TRUNCATE, so take the writes up to statement {kept} as standing"
            return ScriptResult("failed", error=f"{cause}. {effect}", partial=True)
        return ScriptResult("failed", error=f"{cause}. Nothing was committed")
