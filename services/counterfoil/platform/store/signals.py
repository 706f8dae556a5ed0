"""Wake whoever in this process waits on a command or an operation. Other processes' changes are found by polling."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar

from counterfoil.platform.store.database import Db, notify_after_commit

POLL_SECONDS = 0.5
T = TypeVar("T")


class Listener:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        self._texts: list[str] = []
        self._changed = False

    def deliver(self, text: str | None) -> None:
        self._loop.call_soon_threadsafe(self._receive, text)

    async def wait(self, seconds: float = POLL_SECONDS) -> tuple[str, bool]:
        """Return the text streamed since the last wait, and whether the store is worth reading again."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._woken.wait()
        result = "".join(self._texts), self._changed or not self._texts
        self._woken.clear()
        self._texts, self._changed = [], False
        return result

    def _receive(self, text: str | None) -> None:
        if text is None:
            self._changed = True
        else:
            self._texts.append(text)
        self._woken.set()


class Signals:
    def __init__(self) -> None:
        self._listeners: dict[str, frozenset[Listener]] = {}
        self._lock = threading.Lock()
        self._is_ending = False

    def end_waits(self) -> None:
        """Make every `until` return what it has now, because the process is stopping."""
        self._is_ending = True
        with self._lock:
            topics = list(self._listeners)
        for topic in topics:
            self.send(topic, None)

    def changed(self, db: Db, topic: str) -> None:
        notify_after_commit(db, lambda: self.send(topic, None))

    def send(self, topic: str, text: str | None) -> None:
        for listener in self._listeners.get(topic, ()):
            listener.deliver(text)

    @contextlib.contextmanager
    def listen(self, topic: str) -> Iterator[Listener]:
        listener = Listener()
        with self._lock:
            self._listeners[topic] = self._listeners.get(topic, frozenset()) | {listener}
        try:
            yield listener
        finally:
            with self._lock:
                self._listeners[topic] -= {listener}
                if not self._listeners[topic]:
                    del self._listeners[topic]

    async def until(
        self, topic: str, read: Callable[[bool], T | None], seconds: float, poll: float = POLL_SECONDS
    ) -> T:
        """Call `read` in a thread at each change until it returns a value. Its argument is true when the time is up,
        and it must then return one."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + seconds
        with self.listen(topic) as listener:
            while (value := await asyncio.to_thread(read, self._is_ending or loop.time() >= deadline)) is None:
                await listener.wait(min(deadline - loop.time(), poll))
        return value
