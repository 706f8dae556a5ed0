"""The tools that other agents call. MCP over stdio reaches them through here."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import JsonValue

from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.platform.models import Page
from counterfoil.platform.toolbox.models import ToolDescription, ToolResult

router = APIRouter(prefix="/tools", tags=["tools"])


@router.get("")
def list_tools(platform: Service, _: Caller) -> Page[ToolDescription]:
    return Page(items=platform.toolbox.descriptions)


@router.post("/{name}")
async def call_tool(
    platform: Service, actor: Caller, name: str, arguments: Annotated[dict[str, JsonValue], Body()]
) -> ToolResult:
    return await platform.toolbox.call(actor, name, arguments)
