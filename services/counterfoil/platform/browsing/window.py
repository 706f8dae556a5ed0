"""An attempt's browser. It starts at the first step, and closes however the attempt's task ends."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

import structlog

if TYPE_CHECKING:
    from counterfoil.connectors.browser.browser import Browser

Opener = Callable[[], AbstractAsyncContextManager["Browser"]]

log = structlog.get_logger()
_keepers: set[asyncio.Task[None]] = set()
"""The event loop holds its tasks only weakly."""


class Window:
    def __init__(self, opener: Opener) -> None:
        self._opener = opener
        self._browser: asyncio.Future[Browser] | None = None
        self._closing = asyncio.Event()

    async def browser(self) -> "Browser":
        if self._browser is None:
            self._browser, self._closing = asyncio.get_running_loop().create_future(), asyncio.Event()
            # In a task of its own, so that a cancelled attempt cannot interrupt the start or the closing.
            _keepers.add(keeper := asyncio.create_task(self._keep(self._browser, self._closing)))
            keeper.add_done_callback(_keepers.discard)
            if owner := asyncio.current_task():
                owner.add_done_callback(lambda _: self.close())
        return await self._browser

    def close(self) -> None:
        """The next step, if there is one, starts another."""
        self._browser = None
        self._closing.set()

    async def _keep(self, opened: "asyncio.Future[Browser]", closing: asyncio.Event) -> None:
        try:
            async with self._opener() as browser:
                if not opened.done():
                    opened.set_result(browser)
                await closing.wait()
        except Exception as error:
            if opened.done():
                log.warning("browser_closed_badly", error=type(error).__name__)
            else:
                opened.set_exception(error)
