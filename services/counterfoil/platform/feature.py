"""The one record in which a feature says what it adds to the platform. `registry.py` lists them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from counterfoil.home import Home
from counterfoil.platform.config import Config
from counterfoil.platform.integrity import Rule
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.periodic import Periodic
from counterfoil.platform.store.queue import Queues
from counterfoil.platform.store.shutdown import Shutdown
from counterfoil.platform.store.signals import Signals
from counterfoil.platform.store.worker import Handler
from counterfoil.platform.tools.tool import Tool

T = TypeVar("T")
RESTORED = "the store was restored from a backup that was taken before this ended"


@dataclass(frozen=True)
class Services:
    """What a feature builds its tools and its background work from. `services[Catalogs]` is the shared `Catalogs`.

    Only a `feature.py` takes this, and only while the platform starts. All other code is given just what it uses.
    """

    home: Home
    config: Callable[[], Config]
    store: Store
    queues: Queues
    signals: Signals
    shutdown: Shutdown
    _by_class: dict[type, object] = field(default_factory=dict)

    def add(self, service: T) -> T:
        self._by_class[type(service)] = service
        return service

    def __getitem__(self, kind: type[T]) -> T:
        return cast(T, self._by_class[kind])


@dataclass(frozen=True)
class Background:
    """What each worker does for a feature."""

    queues: Mapping[str, Handler] = field(default_factory=dict)
    """The handler of each queue, by the queue's name."""
    periodic: Sequence[Periodic] = ()


@dataclass(frozen=True)
class Restoring:
    """The transaction that restores a backup, after its rows have been copied in.

    The service went on after the backup was taken, so any unfinished work in it may since have been done. A backup
    holds no queue, which keeps that work from being done again. A restore hook ends it, so that its users can see why.
    """

    store: Store
    db: Db
    queues: Queues
    signals: Signals
    keep_started: bool
    """Whether schedules go on from now. Otherwise they are paused."""


@dataclass(frozen=True)
class Feature:
    tools: Callable[[Services], Iterable[Tool[Any]]] = lambda _: ()
    background: Callable[[Services], Background] = lambda _: Background()
    integrity: Sequence[Rule] = ()
    restore: Callable[[Restoring], Mapping[str, list[str]]] = lambda _: {}
    """Returns what it ended or paused, as fields of `backups.restore.Settled`."""
