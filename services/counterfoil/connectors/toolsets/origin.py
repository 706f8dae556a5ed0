"""HTTP that reaches one origin and no other, within a time and a size."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx2

from counterfoil.connectors.toolsets.methods import only_reads
from counterfoil.connectors.toolsets.toolset import Access, Lost, NotSent

MAX_REDIRECTS = 5
CONNECT_SECONDS = 10
NEVER_CONNECTED = httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, httpx2.LocalProtocolError

# At INFO it logs each URL, and a query may hold a key.
logging.getLogger("httpx2").setLevel(logging.WARNING)

trust = cache(httpx2.create_ssl_context)
"""Loading the certificates costs more than most calls do."""


@dataclass(frozen=True)
class HttpReply:
    response: httpx2.Response
    body: bytes
    """Longer than the limit if, and only if, there was more."""


def address(text: str, base: httpx2.URL | None = None) -> httpx2.URL:
    try:
        url = base.join(text) if base else httpx2.URL(text)
    except (httpx2.InvalidURL, ValueError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise NotSent("one of its addresses is not an http:// or https:// URL")
    return url


def origin_of(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


async def exchange(method: str, url: httpx2.URL, access: Access, limit: int, **content: Any) -> HttpReply:
    """A redirect is followed only within the origin, and never after a change: nobody approved the new address."""
    connecting = min(CONNECT_SECONDS, access.timeout_seconds / 2)
    try:
        async with asyncio.timeout(access.timeout_seconds), confined(url, access, connecting) as client:
            request = client.build_request(method, url, **content)
            for _ in range(MAX_REDIRECTS):
                response = await client.send(request, stream=True)
                onward = response.next_request
                if not (onward and origin_of(onward.url) == origin_of(url)):
                    break
                if not only_reads(method, onward.url.query.decode()):
                    break
                request = onward
                await response.aclose()
            return HttpReply(response, b"" if response.is_closed else await _beginning(response, limit))
    except NEVER_CONNECTED as error:
        raise NotSent(f"{origin_of(url)} could not be reached ({type(error).__name__})") from None
    except TimeoutError:
        raise Lost(f"{origin_of(url)} did not answer within {access.timeout_seconds:g} seconds") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise Lost(f"{origin_of(url)} broke off its answer ({type(error).__name__})") from None


def confined(url: httpx2.URL, access: Access, connect_seconds: float, limit: int | None = None) -> httpx2.AsyncClient:
    """Credentials are added to each request as it leaves, and only once its origin has been checked."""

    async def admit(request: httpx2.Request) -> None:
        if origin_of(request.url) != origin_of(url):
            raise NotSent(f"it leads away from {origin_of(url)}, the only origin that this toolset may reach")
        request.headers.update(access.headers)
        if access.query:
            request.url = request.url.copy_merge_params(access.query)

    async def bound(response: httpx2.Response) -> None:
        if limit and isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _Bounded(response.stream, limit)

    return httpx2.AsyncClient(
        headers={"Accept-Encoding": "identity", "User-Agent": "counterfoil"},
        timeout=httpx2.Timeout(None, connect=connect_seconds),
        verify=trust(),
        event_hooks={"request": [admit], "response": [bound]},
    )


async def _beginning(response: httpx2.Response, limit: int) -> bytes:
    body = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > limit:
                break
    finally:
        await response.aclose()
    return bytes(body)


@dataclass
class _Bounded(httpx2.AsyncByteStream):
    stream: httpx2.AsyncByteStream
    left: int

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self.stream:
            self.left -= len(chunk)
            if self.left < 0:
                raise httpx2.ReadError("the answer is too large")
            yield chunk

    async def aclose(self) -> None:
        await self.stream.aclose()
