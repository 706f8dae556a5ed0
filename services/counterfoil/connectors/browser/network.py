"""The browser's only way out: one request at a time, to a listed origin, with no redirect followed."""

import asyncio
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

import httpx2

from counterfoil.connectors.browser.models import BrowserSettings, Download, PageRequest
from counterfoil.connectors.toolsets.origin import CONNECT_SECONDS, NEVER_CONNECTED, address, origin_of, trust
from counterfoil.connectors.toolsets.toolset import Lost, NotSent

MAX_RESOURCE = 32 * 2**20
MAX_SHOWN_FILE = 2**20
AT_ONCE = 12
_PAGES = "text/html", "application/xhtml+xml", "image/"
_ALSO_SHOWN = "text/plain", "application/json"
_OF_THE_CONNECTION = {"host", "connection", "keep-alive", "content-length", "content-encoding", "transfer-encoding"}


@dataclass(frozen=True)
class Response:
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes = b""
    download: Download | None = None

    def only_cookies(self, status: int, *more: tuple[str, str]) -> "Response":
        return Response(status, (*(header for header in self.headers if header[0] == "set-cookie"), *more))


class Network:
    def __init__(self, settings: BrowserSettings, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._room = settings.max_download_bytes
        self._turns = asyncio.Semaphore(AT_ONCE)
        timeout = httpx2.Timeout(settings.timeout_seconds / 2, connect=CONNECT_SECONDS)
        self._client = httpx2.AsyncClient(verify=trust(), timeout=timeout)

    async def aclose(self) -> None:
        await self._client.aclose()

    def listed(self, text: str) -> httpx2.URL:
        """The URL that is judged is the very one that is then requested, so no two parsers can disagree."""
        try:
            url = address(text)
        except NotSent:
            raise NotSent("only http:// and https:// addresses can be reached") from None
        if origin_of(url) not in self._settings.origins():
            raise NotSent(f"{origin_of(url)} is not a listed origin")
        return url

    async def send(self, request: PageRequest) -> Response:
        """Raises `NotSent` or `Lost`. It never tries again."""
        url = self.listed(request.url)
        headers = {name: value.encode() for name, value in request.headers.items() if name not in _OF_THE_CONNECTION}
        headers["accept-encoding"] = b"gzip"
        sent = httpx2.Request(request.method, url, headers=list(headers.items()), content=request.body)  # type: ignore[arg-type]
        try:
            async with asyncio.timeout(self._settings.timeout_seconds), self._turns:
                response = await self._client.send(sent, stream=True)
                try:
                    return await self._read(response, request.navigates)
                finally:
                    await response.aclose()
        except NEVER_CONNECTED as error:
            cause = "its certificate is not trusted" if "CERTIFICATE_VERIFY" in str(error) else type(error).__name__
            raise NotSent(f"{origin_of(url)} could not be reached ({cause})") from None
        except (TimeoutError, httpx2.TimeoutException):
            raise Lost(f"{origin_of(url)} did not answer in time") from None
        except OSError as error:
            raise Lost(f"the answer could not be kept ({error.strerror})") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Lost(f"{origin_of(url)} broke off its answer ({type(error).__name__})") from None

    def spend(self, size: int) -> None:
        """One allowance for all of a browser's files, however many a page starts."""
        self._room -= size
        if self._room < 0:
            most = self._settings.max_download_bytes
            raise Lost(f"the downloads are larger than {most:,} bytes, the operator's web.max_download_bytes")

    def new_path(self) -> Path:
        return self._folder / uuid4().hex

    async def _read(self, response: httpx2.Response, navigates: bool) -> Response:
        headers = tuple(header for header in response.headers.multi_items() if header[0] not in _OF_THE_CONNECTION)
        kind = response.headers.get("content-type", "text/html").lower()
        described = Message()
        described["content-disposition"] = response.headers.get("content-disposition", "inline")
        is_attached = described.get_content_disposition() == "attachment"
        if not (navigates and response.status_code == 200 and (is_attached or not kind.startswith(_PAGES))):
            return Response(response.status_code, headers, await _whole(response))
        path = await self._save(response)
        download = Download(plain_filename(described.get_filename() or unquote(response.url.path)), path)
        if not is_attached and kind.startswith(_ALSO_SHOWN) and path.stat().st_size <= MAX_SHOWN_FILE:
            return Response(200, headers, path.read_bytes(), download)
        return Response(200, headers, download=download)

    async def _save(self, response: httpx2.Response) -> Path:
        with (path := self.new_path()).open("wb") as file:
            async for chunk in response.aiter_bytes(2**20):
                self.spend(len(chunk))
                await asyncio.to_thread(file.write, chunk)
        return path


def plain_filename(given: str) -> str:
    """A site chose it. It only names the upload, and is never part of a path."""
    return "".join(filter(str.isprintable, given.replace("\\", "/").rpartition("/")[2]))[-200:] or "download"


async def _whole(response: httpx2.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_RESOURCE:
            raise Lost(f"its answer is larger than {MAX_RESOURCE // 2**20} MiB, and is not a download")
    return bytes(body)
