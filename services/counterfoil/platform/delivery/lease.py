"""A worker's hold on an attempt. It commits only while it still has it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.harness.transcript import Result, Turn
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.authenticator import Authenticator
from counterfoil.platform.access.roles import Role
from counterfoil.platform.conversations.journal import JournalWriter
from counterfoil.platform.conversations.tables import commands
from counterfoil.platform.delivery.tools.tool import Assignment
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.signals import Signals

_EPOCH = sa.select(commands.c.epoch).where(commands.c.id == sa.bindparam("id")).with_for_update(key_share=True)


class LeaseLost(Exception):
    """The attempt was cancelled, or another worker has taken it over."""


@dataclass(frozen=True)
class Lease:
    """It is also the loop's journal."""

    store: Store
    signals: Signals
    authenticator: Authenticator
    assignment: Assignment
    epoch: int
    user: str
    role: Role
    source: str
    snapshot: str

    @contextmanager
    def transaction(self) -> Iterator[JournalWriter]:
        with self.store.write() as db:
            if db.scalar(_EPOCH, {"id": self.assignment.command}) != self.epoch:
                raise LeaseLost
            yield JournalWriter(db, self.signals, self.assignment.command, self.assignment.attempt)

    def actor(self, db: Db) -> Actor:
        """The requester's permissions now, held by an agent: a model can neither approve, confirm nor accept."""
        return self.authenticator.actor(db, self.user, self.role, agent=True)

    def append(self, entry: Turn | Result) -> None:
        with self.transaction() as journal:
            journal.append(entry)

    async def record(self, entry: Turn | Result) -> None:
        await asyncio.to_thread(self.append, entry)

    def stream(self, text: str) -> None:
        self.signals.send(self.assignment.command, text)
