"""An MCP server, over stdio or HTTP. Each call has a session of its own, so nothing carries over between users."""

import asyncio
import json
import logging
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO

import mcp_types as types
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from counterfoil.connectors.toolsets.origin import CONNECT_SECONDS, address, confined, origin_of
from counterfoil.connectors.toolsets.schemas import Unusable, compact, prose
from counterfoil.connectors.toolsets.toolset import (
    Access,
    Json,
    LeftOut,
    Lost,
    NotSent,
    RemoteAnswer,
    RemoteTool,
    ToolListing,
)

MAX_TOOLS = 10_000
MAX_MESSAGE_BYTES = 32_000_000
REFUSED_UNRUN = types.INVALID_PARAMS, types.METHOD_NOT_FOUND

# It logs addresses and whole messages, either of which may hold a credential.
logging.getLogger("mcp.client").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class McpCommand:
    command: tuple[str, ...] = field(repr=False)
    environment: Mapping[str, str] = field(repr=False)
    """All that it gets, apart from PATH, HOME and the like."""
    folder: Path


@dataclass(frozen=True)
class McpToolset:
    server: str | McpCommand = field(repr=False)
    read_only: tuple[str, ...]
    """The operator's patterns. A server's own hints count for nothing."""
    access: Access
    listing: ToolListing = field(default=ToolListing(()))

    def target(self, tool: RemoteTool, arguments: Json) -> str:
        return f"{tool.name} at {self._where}"

    def only_reads(self, tool: RemoteTool, arguments: Json) -> bool:
        return tool.read_only

    def destination(self, tool: RemoteTool) -> str:
        return self.access.scrubbed(
            " ".join(self.server.command) if isinstance(self.server, McpCommand) else self.server
        )

    async def call(self, tool: RemoteTool, arguments: Json) -> RemoteAnswer:
        answer: RemoteAnswer | None = None
        is_sent = False
        try:
            async with self._session() as client:
                if tool in (await self._list(client)).tools:
                    is_sent = True
                    answer = await self._call(client, tool, arguments)
        except NotSent as error:
            if answer is None:  # Otherwise only the farewell failed.
                raise (Lost if is_sent else NotSent)(str(error)) from None
        if answer is None:
            raise NotSent("the server has changed or removed this tool")
        return answer

    async def read(self) -> "McpToolset":
        async with self._session() as client:
            listing = await self._list(client)
        return McpToolset(self.server, self.read_only, self.access, listing)

    async def _call(self, client: Client, tool: RemoteTool, arguments: Json) -> RemoteAnswer:
        try:
            # The client's own `call_tool` sends a call again in some cases.
            result = await client.session.call_tool(tool.name, arguments)
        except MCPError as error:
            if error.code not in REFUSED_UNRUN:
                raise
            return RemoteAnswer(self.access.shown(error.message), True, "refused")
        parts = [_text(part) for part in result.content] or [json.dumps(result.structured_content)]
        return RemoteAnswer(
            self.access.shown("\n".join(parts)), result.is_error, "an error" if result.is_error else "done"
        )

    async def _list(self, client: Client) -> ToolListing:
        page = await client.list_tools()
        stated = list(page.tools)
        while page.next_cursor and len(stated) <= MAX_TOOLS:
            page = await client.list_tools(cursor=page.next_cursor)
            stated += page.tools
        tools, left_out = [], []
        for tool in stated[:MAX_TOOLS]:
            try:
                tools.append(self._tool(tool))
            except (Unusable, RecursionError) as error:
                left_out.append(LeftOut(prose(tool.name, 200), str(error)))
        unmatched = [name for name in self.read_only if not any(fnmatchcase(tool.name, name) for tool in stated)]
        notes = [f"`read_only` names {name}, which matches none of its tools." for name in unmatched]
        if len(stated) > MAX_TOOLS:
            notes.append(f"Only its first {MAX_TOOLS:,} tools were read.")
        return ToolListing(tuple(tools), tuple(left_out), tuple(notes))

    def _tool(self, tool: types.Tool) -> RemoteTool:
        schema = json.loads(self.access.scrubbed(json.dumps(tool.input_schema)))
        parameters: Json = {"properties": {}} | compact(schema, schema) | {"type": "object"}
        parameters.pop("anyOf", None)  # Providers refuse a choice at the top.
        title, description = (prose(self.access.scrubbed(text or ""), 2_000) for text in (tool.title, tool.description))
        read_only = any(fnmatchcase(tool.name, pattern) for pattern in self.read_only)
        return RemoteTool(tool.name, title, description, parameters, read_only)

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[Client]:
        """Whatever goes wrong within it is raised as `NotSent`."""
        with tempfile.TemporaryFile("w+", errors="replace") as complaints:
            try:
                async with asyncio.timeout(self.access.timeout_seconds), AsyncExitStack() as stack:
                    if isinstance(self.server, McpCommand):
                        transport = stdio_client(_parameters(self.server), complaints)
                    else:
                        http = confined(address(self.server), self.access, CONNECT_SECONDS, MAX_MESSAGE_BYTES)
                        await stack.enter_async_context(http)
                        transport = streamable_http_client(
                            self.server, http_client=http, max_sse_event_size=MAX_MESSAGE_BYTES
                        )
                    yield await stack.enter_async_context(Client(transport, cache=None, validate_tool_results=False))
            except TimeoutError:
                raise NotSent(f"{self._where} did not answer within {self.access.timeout_seconds:g} seconds") from None
            except Exception as error:  # The library raises many kinds, in groups.
                raise NotSent(f"{self._where} failed ({self._cause(error, complaints)})") from None

    def _cause(self, error: BaseException, complaints: IO[str]) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        complaints.seek(max(complaints.seek(0, 2) - 20_000, 0))
        last_line = self.access.scrubbed(complaints.read()).strip().rpartition("\n")[2]
        stated = self.access.scrubbed(error.message) if isinstance(error, MCPError) else type(error).__name__
        return prose("; it last wrote: ".join(filter(None, [stated, last_line])), 300)

    @property
    def _where(self) -> str:
        if isinstance(self.server, McpCommand):
            return f"the program {Path(self.server.command[0]).name}"
        return origin_of(address(self.server))


def _parameters(program: McpCommand) -> StdioServerParameters:
    command, *arguments = program.command
    return StdioServerParameters(command=command, args=arguments, env=dict(program.environment), cwd=program.folder)


def _text(part: types.ContentBlock) -> str:
    if isinstance(part, types.TextContent):
        return part.text
    if isinstance(part, types.EmbeddedResource) and isinstance(part.resource, types.TextResourceContents):
        return part.resource.text
    if isinstance(part, types.ResourceLink):
        return f"[A link to {part.uri}]"
    return f"[One {part.type}, which is not shown.]"
