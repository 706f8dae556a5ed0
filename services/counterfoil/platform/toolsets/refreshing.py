"""Keep each toolset read. Reading happens in a thread of its own, so one that is down holds up little."""

import asyncio
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import structlog

from counterfoil.connectors.toolsets.toolset import Lost, NotSent
from counterfoil.errors import CounterfoilError
from counterfoil.platform.config.toolsets import ToolsetConfig
from counterfoil.platform.toolsets.indexing import IndexedToolset, index_toolset

FIRST_PATIENCE_SECONDS = 10
PATIENCE_SECONDS = 2
"""From the start of a reading, after which callers go on with what there is."""
RETRY_SECONDS = 5

log = structlog.get_logger()


@dataclass
class ToolsetRefresher:
    """Keeps one entry of the configuration read. A changed entry gets a new refresher."""

    name: str
    config: ToolsetConfig
    on_read: Callable[[str, IndexedToolset], None]
    indexed: IndexedToolset | None = None
    fault: str | None = "it is still being read"
    _due: float = 0
    _deadline: float = 0
    _done: threading.Event | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def begin_if_due(self) -> None:
        with self._lock:
            if self._done is None or (self._done.is_set() and time.monotonic() >= self._due):
                self._deadline = time.monotonic() + (PATIENCE_SECONDS if self._done else FIRST_PATIENCE_SECONDS)
                self._done = threading.Event()
                threading.Thread(target=self._read, args=(self._done,), daemon=True).start()

    def wait(self, *, to_the_end: bool = False) -> None:
        if self._done:
            self._done.wait(None if to_the_end else max(self._deadline - time.monotonic(), 0))

    def expire(self) -> None:
        self._due = 0

    def _read(self, done: threading.Event) -> None:
        try:
            indexed = index_toolset(self.name, self.config.description, asyncio.run(self.config.read()))
            if self.indexed and self.indexed.tools == indexed.tools and [*self.indexed.tools] == [*indexed.tools]:
                indexed.vectors = self.indexed.vectors
            self.indexed, self.fault = indexed, None
        except (NotSent, Lost, CounterfoilError) as error:
            self.fault = str(error)
        except Exception as error:  # Its message might quote a credential.
            self.fault = f"internal error ({type(error).__name__})"
        if self.fault:
            log.warning("toolset_unread", toolset=self.name, reason=self.fault)
        self._due = time.monotonic() + min(self.config.refresh_seconds, RETRY_SECONDS if self.fault else float("inf"))
        done.set()
        if self.indexed:
            self.on_read(self.name, self.indexed)
