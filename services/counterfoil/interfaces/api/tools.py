"""The tools that other agents call. MCP over stdio reaches them through here."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import JsonValue

from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.platform.models import Page
from counterfoil.platform.toolbox.models import ToolDescription, ToolResult

router = APIRouter(prefix="/tools", tags=["tools"])


@router.get("")
def list_tools(
    platform: Service, actor: Caller, toolset: str | None = None, q: str | None = None
) -> Page[ToolDescription]:
    """Counterfoil's own, and those of the caller's toolsets. With `q`, those that such a request is offered."""
    own = [tool for tool in platform.toolbox.descriptions if not q and toolset in (None, tool.toolset)]
    return Page(items=own + platform.toolsets.descriptions(actor, toolset, q))


@router.post("/{name}")
async def call_tool(
    platform: Service, actor: Caller, name: str, arguments: Annotated[dict[str, JsonValue], Body()]
) -> ToolResult:
    return await platform.toolbox.call(actor, name, arguments)
