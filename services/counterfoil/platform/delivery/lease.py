"""A worker's hold on an attempt. It commits only while it still has it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from counterfoil.errors import TooMany
from counterfoil.harness.budget import Exhausted
from counterfoil.harness.transcript import Entry, Turn
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.roles import Role
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.commands.attempts import locked_epoch
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.commands.models import MetricCommand
from counterfoil.platform.commands.spending import overspent
from counterfoil.platform.config.user_limits import UserLimits
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.signals import Signals
from counterfoil.platform.tools.tool import Assignment

T = TypeVar("T")


class LeaseLost(Exception):
    """The attempt was cancelled, or another worker has taken it over."""


@dataclass
class Allowance:
    """Whether the user may spend more. It is read in transactions that happen anyway: the start, and each turn."""

    user: str
    limits: Callable[[], UserLimits]
    unpriced_models: Callable[[], set[str]]
    refusal: TooMany | None = None

    def read(self, db: Db) -> None:
        self.refusal = overspent(db, self.user, self.limits().of(self.user), self.unpriced_models())


@dataclass(frozen=True)
class Lease:
    """The loop also uses it as its journal."""

    store: Store
    signals: Signals
    authenticator: Authenticator
    assignment: Assignment
    epoch: int
    user: str
    role: Role
    source: str | None
    snapshot: str
    allowance: Allowance
    trace: str | None
    metric_command: MetricCommand | None

    @contextmanager
    def transaction(self) -> Iterator[JournalWriter]:
        with self.store.write() as db:
            yield self._journal(db)

    async def commit(self, write: Callable[[JournalWriter], T]) -> T:
        """`transaction`, for the event loop."""
        return await self.store.commit(lambda db: write(self._journal(db)))

    def at(self, step: str) -> "Lease":
        """The same hold, for one step of a team."""
        return replace(self, assignment=replace(self.assignment, step=step))

    def actor(self, db: Db) -> Actor:
        """The requester's permissions now, held by an agent: a model can neither approve, confirm nor accept."""
        return self.authenticator.actor(db, self.user, self.role, agent=True)

    def admit_call(self) -> None:
        if self.allowance.refusal:
            raise Exhausted(self.allowance.refusal.message, self.allowance.refusal.code)

    async def record(self, entry: Entry) -> None:
        def write(journal: JournalWriter) -> None:
            journal.append(entry)
            if isinstance(entry, Turn):
                journal.spend(self.user, entry.usage, entry.model)
                self.allowance.read(journal.db)

        await self.commit(write)

    def stream(self, text: str) -> None:
        self.signals.send(self.assignment.command, text)

    def _journal(self, db: Db) -> JournalWriter:
        work = self.assignment
        if locked_epoch(db, work.command) != self.epoch:
            raise LeaseLost
        return JournalWriter(db, self.signals, work.command, work.attempt, work.step)
