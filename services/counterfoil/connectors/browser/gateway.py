"""Rule on every request of the whole browser: each hop of a redirect, each frame, popup and worker.

No request is ever let through. It is answered from `Network`, kept back or refused. One that did not come here would
find that Chromium has no network.
"""

import asyncio
import time
from base64 import b64decode, b64encode
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error
from playwright.async_api import Download as BrowserDownload

from counterfoil.connectors.browser.models import Download, PageRequest
from counterfoil.connectors.browser.network import Network, Response, plain_filename
from counterfoil.connectors.toolsets.methods import only_reads
from counterfoil.connectors.toolsets.toolset import Lost, NotSent

MAX_BODY = 200_000
MAX_NOTES = 12
QUIET_SECONDS = 0.25
BUSY_SECONDS = 8
"""A page that is never quiet is read after this, unless a page or a file is still on its way."""
_UNHEEDED = "Ping", "CSPViolationReport", "EventSource"


class Gateway:
    def __init__(self, session: CDPSession, network: Network) -> None:
        self._session = session
        self._network = network
        self._tasks: dict[asyncio.Task[None], bool] = {}
        """Each with whether it must be waited for."""
        self._last_busy = 0.0
        self._notes: dict[str, None] = {}
        self.may_hold = False
        """Otherwise a request that would need approval is refused."""
        self.held: PageRequest | None = None
        self.prepared: tuple[str, str, Response] | None = None
        """The answer to the next request with this method and URL, which is then not sent."""
        self.download: Download | None = None

    async def start(self) -> None:
        self._session.on("Fetch.requestPaused", self._paused)
        await self._session.send("Fetch.enable")

    async def aclose(self) -> None:
        self._session.remove_listener("Fetch.requestPaused", self._paused)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def quiet(self, at_least: float = QUIET_SECONDS) -> None:
        began = time.monotonic()
        while self._tasks or time.monotonic() < max(self._last_busy + QUIET_SECONDS, began + at_least):
            if time.monotonic() - began > BUSY_SECONDS and not any(self._tasks.values()):
                return self.note("The page was still loading. Read it again if something is missing.")
            await asyncio.sleep(0.05)
        return None

    def note(self, text: str) -> None:
        if len(self._notes) < MAX_NOTES:
            self._notes[text[:400]] = None

    def take_notes(self) -> tuple[str, ...]:
        notes, self._notes = tuple(self._notes), {}
        return notes

    def keep(self, download: Download) -> None:
        self.download = download
        self._notes[f"Downloaded {download.filename} ({download.path.stat().st_size:,} bytes)."] = None

    def downloading(self, download: BrowserDownload) -> None:
        """A file that a script has made, or that a link with `download` leads to."""

        async def save() -> None:
            try:
                self._network.spend((await download.path()).stat().st_size)
                await download.save_as(path := self._network.new_path())
                self.keep(Download(plain_filename(download.suggested_filename), path))
            except (Error, Lost) as error:
                self.note(f"A download failed: {error}")

        self._begin(save(), awaited=True)

    def _begin(self, work: Coroutine[None, None, None], *, awaited: bool) -> None:
        self._tasks[task := asyncio.create_task(work)] = awaited
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        del self._tasks[task]
        self._last_busy = time.monotonic()

    def _paused(self, event: dict[str, Any]) -> None:
        self._begin(self._serve(event), awaited=event["resourceType"] == "Document")

    async def _serve(self, event: dict[str, Any]) -> None:
        request, this = _request_of(event), {"requestId": event["requestId"]}
        with suppress(Error):  # The page has gone on without it.
            try:
                response = await self._answer(request, event)
            except (NotSent, Lost) as error:
                if "frameId" in event and event["resourceType"] != "Other":  # The rest are Chromium's own errands.
                    self.note(f"{request.method} {request.url.partition('?')[0][:200]} failed: {error}.")
                await self._session.send("Fetch.failRequest", this | {"errorReason": "Aborted"})
                return
            if response:
                await self._session.send("Fetch.fulfillRequest", this | _fulfilment(response))

    async def _answer(self, request: PageRequest, event: dict[str, Any]) -> Response | None:
        """Returns None to leave the page waiting."""
        self._network.listed(request.url)
        if event["resourceType"] in _UNHEEDED:
            raise NotSent("beacons, reports and event streams are off")
        if request.method == "OPTIONS" and "access-control-request-method" in request.headers:
            return _preflight(request)
        if self.prepared and self.prepared[:2] == (request.method, request.url):
            response, self.prepared = self.prepared[2], None
        elif only_reads(request.method, request.url.partition("?")[2], request.headers):
            response = await self._network.send(request)
        else:
            return self._hold(request, event)
        if response.status >= 400 and request.navigates:
            self.note(f"{request.url.partition('?')[0][:200]} answered HTTP {response.status}.")
        if response.download:
            self.keep(response.download)
            return response if response.body else response.only_cookies(204)
        return response

    def _hold(self, request: PageRequest, event: dict[str, Any]) -> Response | None:
        parts = event["request"].get("postDataEntries")
        is_whole = all("bytes" in part for part in parts) if parts else not event["request"].get("hasPostData")
        if not is_whole or len(request.body) > MAX_BODY:
            raise NotSent(f"a body that holds a file, or more than {MAX_BODY:,} bytes, cannot be shown for approval")
        # A form comes before whatever its page's scripts send on the side.
        if not self.may_hold or (self.held and (self.held.navigates or not request.navigates)):
            raise NotSent("it was not sent, as it needs an approval of its own")
        self.held = request
        return Response(204, ()) if request.navigates else None


def _request_of(event: dict[str, Any]) -> PageRequest:
    given = event["request"]
    return PageRequest(
        method=given["method"],
        url=given["url"],
        headers={name.lower(): value for name, value in given["headers"].items()},
        body=b"".join(b64decode(part.get("bytes", "")) for part in given.get("postDataEntries", ())),
        navigates=event["resourceType"] == "Document",
    )


def _preflight(request: PageRequest) -> Response:
    """No OPTIONS is sent unapproved. The request that it announces is ruled on, and CORS still guards the answer."""
    allowed = {
        "origin": request.headers.get("origin", ""),
        "methods": request.headers["access-control-request-method"],
        "headers": request.headers.get("access-control-request-headers", ""),
        "credentials": "true",
    }
    return Response(204, tuple((f"access-control-allow-{name}", value) for name, value in allowed.items()))


def _fulfilment(response: Response) -> dict[str, Any]:
    return {
        "responseCode": response.status,
        "responsePhrase": "-",  # Chromium refuses a code for which it knows no phrase.
        "responseHeaders": [{"name": name, "value": value} for name, value in response.headers],
        "body": b64encode(response.body).decode(),
    }
