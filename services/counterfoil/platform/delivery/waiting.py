"""Attempts that wait because their user already runs as many as they may."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
POLL_SECONDS = 0.25
"""The head of a line asks this often, because another process may free a place."""


class NoPlace(Exception):
    def __init__(self, user: str) -> None:
        self.user = user


class WaitingLines:
    """One line for each user. Only its head asks the store, so a long line costs no more than a short one."""

    def __init__(self) -> None:
        self._lines: dict[str, deque[asyncio.Event]] = {}

    def has_line(self, user: str) -> bool:
        return user in self._lines

    def place_freed(self, user: str) -> None:
        if line := self._lines.get(user):
            line[0].set()

    async def wait(self, user: str, take: Callable[[], Awaitable[T]]) -> T:
        """Wait in the user's line until `take` no longer raises `NoPlace`."""
        line, called = self._lines.setdefault(user, deque()), asyncio.Event()
        line.append(called)
        try:
            if line[0] is not called:
                await called.wait()
            while True:
                called.clear()
                with suppress(NoPlace):
                    return await take()
                with suppress(TimeoutError):
                    await asyncio.wait_for(called.wait(), POLL_SECONDS)
        finally:
            line.remove(called)
            if not line:
                del self._lines[user]
            self.place_freed(user)
