"""A service that an OpenAPI document describes, named directly or by an `ai-plugin.json` manifest."""

import asyncio
import json
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import yaml

from counterfoil.connectors.toolsets.encoding import Encoded, decoded_steps, encoded, lengthens_path
from counterfoil.connectors.toolsets.endpoints import Endpoint, endpoints, server_of
from counterfoil.connectors.toolsets.methods import require_outcome
from counterfoil.connectors.toolsets.origin import HttpReply, address, exchange, origin_of
from counterfoil.connectors.toolsets.toolset import (
    Access,
    Json,
    LeftOut,
    NotSent,
    RemoteAnswer,
    RemoteTool,
    ToolListing,
)
from counterfoil.errors import Invalid
from counterfoil.text import SAVE_AS_UTF8, decode

MAX_DOCUMENT_BYTES = 64_000_000
SLACK_BYTES = 16_384
"""Read beyond the limit, so that a credential at the cut is still recognised whole."""
NO_URL = "its document is a file, so set its `url` in counterfoil.yaml to say where calls go"


@dataclass(frozen=True)
class OpenApiToolset:
    listing: ToolListing
    base: httpx2.URL | None
    endpoints: dict[str, Endpoint]
    """The keys are routes."""
    access: Access

    def target(self, tool: RemoteTool, arguments: Json) -> str:
        endpoint = self.endpoints[tool.route]
        return f"{endpoint.method} {self._request(endpoint, arguments).path} at {origin_of(self._base)}"

    def only_reads(self, tool: RemoteTool, arguments: Json) -> bool:
        return tool.read_only and not lengthens_path(self.endpoints[tool.route], arguments)

    def destination(self, tool: RemoteTool) -> str:
        return self.access.scrubbed(self._root(self.endpoints[tool.route]))

    async def call(self, tool: RemoteTool, arguments: Json) -> RemoteAnswer:
        endpoint = self.endpoints[tool.route]
        request = self._request(endpoint, arguments)
        url = address(self._root(endpoint) + request.path)
        reply = await exchange(
            endpoint.method, url, self.access, self.access.max_bytes + SLACK_BYTES, **request.content
        )
        if not tool.read_only:
            require_outcome(reply.response.status_code)
        return self._answer(reply, tool)

    def _request(self, endpoint: Endpoint, arguments: Json) -> Encoded:
        """The approver reads this operation's description, so the arguments must not make the call another's."""
        request = encoded(endpoint, arguments)
        path = "/".join(decoded_steps(request.path))
        if not (endpoint.tool.read_only or endpoint.serves(path)):
            for other in self.endpoints.values():
                if other.method == endpoint.method and other.serves(path):
                    raise NotSent(f"a path argument holds a /, which would make this {other.tool.route}; use that tool")
        return request

    def _root(self, endpoint: Endpoint) -> str:
        root = self._base.copy_with(path=urlsplit(endpoint.server).path or "/") if endpoint.server else self._base
        return str(root).rstrip("/")

    def _answer(self, reply: HttpReply, tool: RemoteTool) -> RemoteAnswer:
        response, status = reply.response, f"HTTP {reply.response.status_code}"
        if onward := response.next_request:
            is_done = not tool.read_only and response.status_code in (302, 303)
            place = origin_of(onward.url) + onward.url.path
            return RemoteAnswer(
                self.access.shown(f"It redirects to {place}, which was not followed."), not is_done, status
            )
        text = reply.body.decode(response.encoding or "utf-8", errors="replace")
        if "\0" in text[:1_000]:
            text = f"[Binary data ({response.headers.get('content-type', 'of no stated type')}), which is not shown.]"
        return RemoteAnswer(self.access.shown(text), not response.is_success, status)

    @property
    def _base(self) -> httpx2.URL:
        if self.base is None:
            raise NotSent(NO_URL)
        return self.base


async def read_openapi(location: str | Path, url: str | None, access: Access) -> OpenApiToolset:
    """Calls go to `url` or, without one, to the origin that the document came from."""
    base = address(url) if url else None
    place = location if isinstance(location, Path) else address(location)
    document = await _fetch(place, base, access)
    if not (document.keys() & {"openapi", "swagger"} and isinstance(document.get("paths"), dict)):
        raise NotSent("its document is not OpenAPI 2 or 3: it lacks `paths`, or `openapi` and `swagger`")
    try:
        return _toolset(document, None if isinstance(place, Path) else place, base, access)
    except (AttributeError, LookupError, TypeError, ValueError, httpx2.InvalidURL):
        raise NotSent("its document's servers are not written as OpenAPI says") from None


async def read_plugin(location: str | Path, url: str | None, access: Access) -> OpenApiToolset:
    base = address(url) if url else None
    place = location if isinstance(location, Path) else address(location)
    api = (await _fetch(place, base, access)).get("api")
    if not (isinstance(api, dict) and isinstance(api.get("url"), str)):
        raise NotSent("its manifest has no `api.url`; name the ai-plugin.json itself")
    homes = [home for home in (place, base) if isinstance(home, httpx2.URL)]
    if not homes:
        raise NotSent(NO_URL)
    document = address(api["url"], homes[0])
    if origin_of(document) not in map(origin_of, homes):
        elsewhere = access.scrubbed(origin_of(document))
        raise NotSent(f"its manifest names a document at {elsewhere}; if you trust that, configure it as `openapi`")
    return await read_openapi(str(document), url, access)


def _toolset(document: Json, home: httpx2.URL | None, base: httpx2.URL | None, access: Access) -> OpenApiToolset:
    server = urlsplit(server_of(document) or "/")
    notes = [] if base or home else [f"No tool can be called: {NO_URL}."]
    if home and not base and server.netloc not in ("", home.netloc.decode()):
        notes.append(
            f"Its document names the server {server.hostname}. Calls go to {origin_of(home)}, or to its `url`."
        )
    if base and base.path.strip("/"):
        base = base.copy_with(query=None, fragment=None)
    elif root := base or home:
        base = root.copy_with(path=root.join(server.path or "/").path, query=None, fragment=None)
    found: dict[str, Endpoint] = {}
    left_out = []
    for each in endpoints(document, {name.lower() for name in (*access.headers, *access.query)}):
        if isinstance(each, LeftOut):
            left_out.append(each)
        elif each.server and urlsplit(each.server).netloc not in ("", server.netloc):
            left_out.append(
                LeftOut(each.tool.route, f"it is served by another origin ({urlsplit(each.server).hostname})")
            )
        else:
            found[each.tool.route] = each
    listing = ToolListing(tuple(each.tool for each in found.values()), tuple(left_out), tuple(notes))
    return OpenApiToolset(listing, base, found, access)


async def _fetch(place: httpx2.URL | Path, base: httpx2.URL | None, access: Access) -> Json:
    if isinstance(place, Path):
        data = await asyncio.to_thread(_read, place)
    else:
        # Credentials are for the service, and not for wherever else its document is kept.
        own = access if base is None or origin_of(base) == origin_of(place) else replace(access, headers={}, query={})
        reply = await exchange("GET", place, own, MAX_DOCUMENT_BYTES)
        if not reply.response.is_success:
            raise NotSent(f"{origin_of(place)} answered HTTP {reply.response.status_code} when asked for its document")
        data = reply.body
    if len(data) > MAX_DOCUMENT_BYTES:
        raise NotSent(f"its document is larger than {MAX_DOCUMENT_BYTES // 10**6} MB")
    return _parsed(data, access)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise NotSent(f"{path.name} cannot be read ({error.strerror}); check its path in counterfoil.yaml") from None


def _parsed(data: bytes, access: Access) -> Json:
    try:
        text = access.scrubbed(decode(data, name="its document", advice=SAVE_AS_UTF8))
        document = json.loads(text) if text.lstrip().startswith("{") else yaml.load(text, yaml.CSafeLoader)
    except json.JSONDecodeError as error:
        raise NotSent(f"its document is not valid JSON: {error.msg}, on line {error.lineno}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise NotSent(f"its document is neither JSON nor valid YAML: {error.problem}, on line {line}") from None
    except (Invalid, ValueError, RecursionError, yaml.YAMLError):
        document = None
    if not isinstance(document, dict):
        raise NotSent("its document is empty, or is neither a JSON nor a YAML object; check its address")
    return document
