"""One browser, a step at a time. It may be closed after any step, and another go on from that step's state."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from playwright.async_api import Dialog, Error, Page

from counterfoil.connectors.browser.gateway import Gateway
from counterfoil.connectors.browser.launch import chromium
from counterfoil.connectors.browser.models import BrowserSettings, Download, Held, Move, Sight, State
from counterfoil.connectors.browser.moves import act
from counterfoil.connectors.browser.network import Network, Response
from counterfoil.connectors.browser.passwords import stand_ins_of, with_password, without_password, without_stand_ins
from counterfoil.connectors.browser.reading import PageTable, screenshot_of, table_of, text_of
from counterfoil.connectors.browser.state import context_with, with_storage
from counterfoil.connectors.toolsets.origin import origin_of
from counterfoil.connectors.toolsets.toolset import NotSent, storable
from counterfoil.errors import Invalid, Unavailable

MAX_MOVES = 60
MAX_TABS = 5
REOPENED = "The browser was started again. It kept its cookies, and the page was opened and filled in anew."


@asynccontextmanager
async def open_browser(settings: BrowserSettings, state: State, folder: Path) -> AsyncIterator["Browser"]:
    """Downloads are kept in `folder`."""
    async with AsyncExitStack() as stack:
        program = await stack.enter_async_context(chromium(settings))
        try:
            context = await context_with(program, state)
            network = await stack.enter_async_context(aclosing(Network(settings, folder)))
            gateway = Gateway(await program.new_browser_cdp_session(), network)
            await gateway.start()
            await stack.enter_async_context(aclosing(gateway))
            browser = Browser(await context.new_page(), gateway, network, settings, state)
        except Error as error:
            raise Unavailable("no_browser", f"the browser stopped as it started ({_cause(error)})") from None
        yield browser


class Browser:
    """A step raises `Unavailable` if this browser is of no more use."""

    def __init__(self, page: Page, gateway: Gateway, network: Network, settings: BrowserSettings, state: State) -> None:
        self._context = page.context
        self._gateway = gateway
        self._network = network
        self._settings = settings
        self._state = state.model_copy(update={"held": None})
        self._to_reopen = state.moves
        self._watch(page)
        self._context.on("page", self._watch)
        self._context.on("dialog", self._agree)

    @property
    def download(self) -> Download | None:
        """That of the last move. An older one could be taken for a file that failed to arrive."""
        return self._gateway.download

    async def step(self, move: Move | None) -> Sight:
        """Makes the move, if any, and looks. If what it sees has a held request, the caller must close this browser."""
        async with self._stepping():
            await self._reopen(needed=not (move and move.kind == "open"))
            if move is None:
                return await self._look(self._state.moves)
            moves = (move,) if move.kind == "open" else (*self._state.moves, move)
            self._gateway.may_hold, self._gateway.download = True, None
            try:
                is_done = await self._make(move)
                sight = await self._look(moves if is_done else self._state.moves, failed=not is_done)
            finally:
                self._gateway.may_hold = False
            if not (request := self._gateway.held):
                return sight
            # If it is refused, the page is as it was before the move that asked for it.
            kept = {"held": Held(request=request, moves=moves), "moves": moves[:-1] or moves}
            return replace(sight, state=sight.state.model_copy(update=kept), failed=False)

    async def table(self, number: int) -> PageTable:
        async with self._stepping():
            await self._reopen(needed=True)
            return await table_of(self._page, number)

    def admit(self, held: Held) -> None:
        self._password_in(held)

    async def send(self, held: Held) -> Response:
        """The bytes that were held, with the password in its place. No page is opened first: it may use up a token."""
        if (password := self._password_in(held)) is None:
            return await self._network.send(held.request)
        response = await self._network.send(with_password(held.request, stand_ins_of(held), password))
        return without_password(response, password)

    def _password_in(self, held: Held) -> str | None:
        """Raises `NotSent` if the request may not go to its origin, or needs a password that the origin lacks."""
        origin = origin_of(self._network.listed(held.request.url))
        if not stand_ins_of(held):
            return None
        if password := self._settings.password_for(origin):
            return password
        raise NotSent(f"{origin} has no password; the operator can add one under web.passwords")

    async def show(self, held: Held, response: Response) -> Sight:
        """Give the answer of a request that has been sent to the page, as if it had never waited."""
        request, gateway, self._to_reopen = held.request, self._gateway, ()
        visit, page = Move(kind="open", target=request.url), held.moves[0]
        async with self._stepping():
            if request.navigates and not response.download and response.status not in (204, 308):
                gateway.prepared = "GET", request.url, response
                await self._make(visit)
                return await self._look(())
            if not request.navigates:
                gateway.prepared = request.method, request.url, response
                await self._repeat(held.moves)
            if request.navigates or gateway.prepared:
                # No script took the answer, but its cookies count.
                gateway.prepared = "GET", request.url, response.only_cookies(303, ("location", page.target))
                await self._make(visit)
                if response.download:
                    gateway.keep(response.download)
            return await self._look(())

    @property
    def _page(self) -> Page:
        """A popup takes the place of its opener for as long as it shows something."""
        pages = self._context.pages
        if not pages:
            raise Unavailable("browser_stopped", "the page was closed; open it again")
        return next((page for page in reversed(pages) if page.url.startswith("http")), pages[0])

    @asynccontextmanager
    async def _stepping(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds := self._settings.timeout_seconds):
                yield
        except TimeoutError:
            raise Unavailable("browser_stopped", f"the page did not answer within {seconds:g} seconds") from None
        except Error as error:
            raise Unavailable("browser_stopped", f"the browser stopped ({_cause(error)}); try again") from None

    async def _reopen(self, *, needed: bool) -> None:
        moves, self._to_reopen = self._to_reopen, ()
        if moves and needed:
            self._gateway.note(REOPENED)
            await self._repeat(moves)

    async def _repeat(self, moves: Sequence[Move]) -> None:
        for move in moves:
            if not await self._make(move):
                return

    async def _make(self, move: Move) -> bool:
        """Returns whether the move could be made. If not, a note says why."""
        gateway, earlier = self._gateway, self._gateway.download
        try:
            if move.kind == "open":
                await self._page.goto(str(self._network.listed(move.target)), wait_until="commit")
            else:
                await act(self._page, move)
        except (NotSent, Invalid) as error:
            gateway.note(f"That was not done: {error}.")
            return False
        except Error as error:
            await gateway.quiet()
            if "ERR_ABORTED" not in error.message:  # The gateway has said why, or has taken a file.
                gateway.note(f"That was not done: {_cause(error)}.")
            return gateway.download is not earlier
        await gateway.quiet()
        if not gateway.held:
            # A busy page starts its requests late.
            with suppress(Error):
                await self._page.wait_for_load_state(timeout=5_000)
                await self._page.evaluate("0")
            await gateway.quiet(0)
        return True

    async def _look(self, moves: tuple[Move, ...], *, failed: bool = False) -> Sight:
        page = self._page
        title, text, picture = await page.title(), await text_of(page), await screenshot_of(page)
        if not (moves and moves[0].target == page.url and len(moves) <= MAX_MOVES):
            moves = (Move(kind="open", target=page.url),) if page.url.startswith("http") else ()
        self._state = await with_storage(self._state.model_copy(update={"moves": moves}), page)
        url, title, text, *notes = map(without_stand_ins, (page.url, title, text, *self._gateway.take_notes()))
        return Sight(
            url[:2_000], storable(title[:200]), text, tuple(map(storable, notes)), picture, self._state, failed
        )

    def _watch(self, page: Page) -> None:
        page.on("download", self._gateway.downloading)
        page.on("websocket", lambda _: self._gateway.note("A WebSocket was refused: they are off."))
        page.on("popup", self._limit_tabs)

    async def _limit_tabs(self, _: Page) -> None:
        for page in self._context.pages[:-MAX_TABS]:
            with suppress(Error):
                await page.close()

    async def _agree(self, dialog: Dialog) -> None:
        """Whatever "Are you sure?" leads to still waits for a person."""
        self._gateway.note(f"A dialog was accepted: {dialog.message}")
        with suppress(Error):
            await dialog.accept()


def _cause(error: Error) -> str:
    return error.message.splitlines()[0][:300]
