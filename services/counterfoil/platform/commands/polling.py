"""Notice what other processes do to the commands that this one waits on, in one query however many they are."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import sqlalchemy as sa

from counterfoil.platform.accounts.authenticator import ACCESS_REVISION
from counterfoil.platform.commands.journal import status_topic
from counterfoil.platform.commands.models import ACTIVE
from counterfoil.platform.commands.tables import attempts, commands
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.signals import Signals

PAUSE_SECONDS = 0.2
PAUSE_A_COMMAND = 0.001
"""Watching many takes no larger a share of the time than watching a few."""
IDS_A_QUERY = 10_000

_MARKS = (
    sa.select(commands.c.id, attempts.c.status, commands.c.last_event, ACCESS_REVISION)
    .join_from(commands, attempts, attempts.c.id == commands.c.attempt)
    .where(commands.c.id.in_(sa.bindparam("ids", expanding=True)))
)


class _Mark(NamedTuple):
    status: str
    last_event: int
    access_revision: str
    """It is watched too, because a stream must end when its token is revoked."""


class CommandPoller:
    def __init__(self, store: Store, signals: Signals) -> None:
        self._store = store
        self._signals = signals
        self._lock = threading.Lock()
        self._watched = Counter[str]()
        self._is_polling = False

    @contextmanager
    def watching(self, command_id: str) -> Iterator[None]:
        with self._lock:
            self._watched[command_id] += 1
            if not self._is_polling:
                self._is_polling = True
                threading.Thread(target=self._poll, daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                self._watched[command_id] -= 1
                if not self._watched[command_id]:
                    del self._watched[command_id]

    def _poll(self) -> None:
        marks: dict[str, _Mark] = {}
        while watched := self._next_round():
            earlier, marks = marks, self._marks(watched)
            for command_id in watched:
                mark = marks.get(command_id)
                if mark is None or mark != earlier.get(command_id):
                    self._signals.send(command_id, None)
                if mark is None or mark.status not in ACTIVE:
                    self._signals.send(status_topic(command_id), None)

    def _next_round(self) -> list[str]:
        time.sleep(max(PAUSE_SECONDS, PAUSE_A_COMMAND * len(self._watched)))
        with self._lock:
            self._is_polling = bool(self._watched)
            return list(self._watched)

    def _marks(self, ids: list[str]) -> dict[str, _Mark]:
        """Empty while the store is away. Each waiter then reads it, and tells its own caller of the fault."""
        parts = (ids[start : start + IDS_A_QUERY] for start in range(0, len(ids), IDS_A_QUERY))
        try:
            with self._store.read() as db:
                return {row[0]: _Mark(*row[1:]) for part in parts for row in db.execute(_MARKS, {"ids": part}).all()}
        except sa.exc.SQLAlchemyError:
            return {}
