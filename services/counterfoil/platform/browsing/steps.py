"""An agent's steps in its browser. Each commits its state, screenshot, receipt and result together.

A step that leads to anything but a GET or a HEAD ends with that request held in the state. The browser closes and the
attempt parks. After an approval, whichever worker comes to the same call sends the held bytes, once.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from counterfoil.connectors.browser.models import Held, Sight
from counterfoil.connectors.toolsets.methods import require_outcome
from counterfoil.connectors.toolsets.toolset import NotSent, RemoteAnswer, storable
from counterfoil.errors import Conflict, CounterfoilError, Unavailable
from counterfoil.harness.protocols import Parked
from counterfoil.harness.transcript import Call, Result
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.browsing.access import require_grant
from counterfoil.platform.browsing.arguments import Click, FillIn, LoadDownload, LoadTable, OpenPage, ReadPage
from counterfoil.platform.browsing.loading import PageLoader
from counterfoil.platform.browsing.records import kept_state, record_step
from counterfoil.platform.browsing.terms import TOOL, terms_of
from counterfoil.platform.browsing.window import Window
from counterfoil.platform.browsing.wording import PART, describe_change, describe_page
from counterfoil.platform.calls.effects import FROM_OUTSIDE, Effects, Ready
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.config import Config
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Arguments

if TYPE_CHECKING:
    from counterfoil.connectors.browser.browser import Browser

Step = OpenPage | ReadPage | Click | FillIn | LoadTable | LoadDownload


@dataclass(frozen=True)
class BrowserTool:
    arguments: type[Arguments]
    steps: "Steps"

    async def run(self, call: Call, arguments: Step) -> Result | Parked:
        return await self.steps.run(call, arguments)


@dataclass
class Steps:
    lease: Lease
    config: Callable[[], Config]
    effects: Effects
    window: Window
    loader: PageLoader
    last: Sight | None = None

    async def run(self, call: Call, step: Step) -> Result | Parked:
        if operation := await asyncio.to_thread(self.effects.awaited, self.lease):
            return await self.effects.conclude(self.lease, call, operation, self._ready)
        try:
            return await self._take(call, step)
        except CounterfoilError as error:
            if error.code == "no_browser":
                raise
            if error.code in ("browser_stopped", "toolset_grant_required"):
                self.window.close()
            result = Result(call.id, call.name, f"{call.name} failed: {error.message}", failed=True)
            await self.lease.record(result)
            return result

    async def _take(self, call: Call, step: Step) -> Result | Parked:
        actor = await asyncio.to_thread(self._granted_actor)
        browser = await self.window.browser()
        if isinstance(step, LoadTable | LoadDownload):
            if self.last and self.last.failed:
                raise Conflict("wrong_page", "the last step failed, so this may be the wrong page; read it first")
            load = await self.loader.prepare(actor, browser, step)
            return await self._commit(call, await browser.step(None), load)
        sight = await browser.step(None if isinstance(step, ReadPage) else step.move())
        if held := sight.state.held:
            self.window.close()
            await self._record(call.name, sight)
            return await asyncio.to_thread(self.effects.request, self.lease, call, terms_of(held))
        if isinstance(step, FillIn) and self.last and self.last.url == sight.url and not sight.failed:
            text = describe_change(self.last, sight)
        else:
            text = describe_page(sight, self.config().web.origins, step.part if isinstance(step, ReadPage) else 1)
        return await self._commit(call, sight, lambda _: f"{FROM_OUTSIDE}\n{text}")

    async def _ready(self) -> Ready:
        if not (held := (await asyncio.to_thread(kept_state, self.lease)).held):
            raise NotSent("the request is no longer kept")
        browser = await self.window.browser()
        browser.admit(held)
        return Ready(terms_of(held), partial(self._send, browser, held))

    async def _send(self, browser: "Browser", held: Held) -> RemoteAnswer:
        response = await browser.send(held)
        require_outcome(response.status)
        is_moved = response.status == 308
        lines = ["The site asks for the request again at another address. That was not done."] if is_moved else []
        if not held.request.navigates:
            lines.append(f"The answer: {storable(response.body[: PART // 2].decode(errors='replace'))}")
        try:
            self.last = sight = await browser.show(held, response)
            await self._record(TOOL, sight)
            lines.append(describe_page(sight, self.config().web.origins))
        except Unavailable as error:  # The request was answered all the same.
            self.window.close()
            lines.append(f"The answer could not be shown: {error.message}")
        return RemoteAnswer("\n".join(lines), response.status >= 400 or is_moved, f"HTTP {response.status}")

    async def _record(self, tool: str, sight: Sight) -> None:
        await self.lease.commit(lambda journal: record_step(journal, self.lease.user, tool, sight))

    async def _commit(self, call: Call, sight: Sight, effect: Callable[[Db], str]) -> Result:
        def write(journal: JournalWriter) -> Result:
            record_step(journal, self.lease.user, call.name, sight)
            journal.append(result := Result(call.id, call.name, effect(journal.db), sight.failed))
            return result

        self.last = sight
        return await self.lease.commit(write)

    def _granted_actor(self) -> Actor:
        with self.lease.store.read() as db:
            require_grant(actor := self.lease.actor(db))
            return actor
