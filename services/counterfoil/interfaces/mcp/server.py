"""The toolbox in MCP's terms. Importing `mcp` takes a second, so this module is loaded on first use."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp.server.lowlevel import Server

from counterfoil.errors import CounterfoilError
from counterfoil.platform.toolbox.models import ToolDescription, ToolResult

VERSION = version("counterfoil")
INSTRUCTIONS = """\
Counterfoil checks warehouse SQL against trusted table definitions, keeps it as immutable revisions, and publishes it \
to a scheduler behind people's approvals. Read the tables first, then save_sql, and fix what its report finds. SQL is \
saved only when a tool's result says so. ${bizdate} is the day that a scheduled run processes. You cannot approve or \
confirm anything: tell the user when an operation waits for that."""

Call = Callable[[str, Mapping[str, Any]], Awaitable[ToolResult]]


def create_server(tools: Sequence[ToolDescription], call: Call) -> Server[Any]:
    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(tool) for tool in tools])

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await call(params.name, params.arguments or {})
        except CounterfoilError as error:
            result = ToolResult(text=error.message, failed=True)
        return types.CallToolResult(content=[types.TextContent(text=result.text)], is_error=result.failed)

    return Server(
        "counterfoil", version=VERSION, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _tool(tool: ToolDescription) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.read_only, destructive_hint=False, open_world_hint=False)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters, annotations=hints)
