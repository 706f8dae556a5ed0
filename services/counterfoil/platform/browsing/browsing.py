"""Give the browser's tools to the agents that name them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

from counterfoil.connectors.browser.launch import find_program
from counterfoil.harness import protocols
from counterfoil.harness.snapshot import Snapshot
from counterfoil.home import Home
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.browsing.access import browser_settings, require_grant
from counterfoil.platform.browsing.arguments import TOOLS
from counterfoil.platform.browsing.loading import PageLoader
from counterfoil.platform.browsing.records import kept_state
from counterfoil.platform.browsing.steps import BrowserTool, Steps
from counterfoil.platform.browsing.window import Window
from counterfoil.platform.calls.effects import Effects
from counterfoil.platform.config import Config
from counterfoil.platform.delivery.contracts import Contract
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.files.folder import scratch
from counterfoil.platform.files.loading import Loader

if TYPE_CHECKING:
    from counterfoil.connectors.browser.browser import Browser

MAX_BROWSERS = 4
"""The limit applies to each process. Further attempts wait their turn."""


class Browsing:
    def __init__(self, home: Home, config: Callable[[], Config], effects: Effects, loader: Loader) -> None:
        self._home = home
        self._config = config
        self._effects = effects
        self._loader = loader
        self._places = asyncio.Semaphore(MAX_BROWSERS)

    def admit(self, actor: Actor, tools: Collection[str]) -> None:
        """Refuse a command whose user may not browse. Only its worker can tell whether a browser is installed."""
        if not TOOLS.keys().isdisjoint(tools):
            browser_settings(self._config)
            require_grant(actor)

    def supply(self, lease: Lease, contract: Contract, agent: Snapshot) -> Mapping[str, protocols.LoopTool]:
        if not (names := [tool.name for tool in agent.tools if tool.name in TOOLS and not tool.origin]):
            return {}
        find_program(browser_settings(self._config).program)  # Before any model is paid for.
        window, loader = Window(partial(self._open, lease)), PageLoader(lease, self._home, self._loader)
        steps = Steps(lease, self._config, self._effects, window, loader)
        return {name: BrowserTool(TOOLS[name], steps) for name in names}

    @asynccontextmanager
    async def _open(self, lease: Lease) -> AsyncIterator["Browser"]:
        from counterfoil.connectors.browser.browser import open_browser

        async with self._places:
            state = await asyncio.to_thread(kept_state, lease)
            with scratch(self._home) as folder:
                async with open_browser(browser_settings(self._config), state, folder) as browser:
                    yield browser
