from pydantic import JsonValue

from counterfoil.platform.models import View


class ToolDescription(View):
    name: str
    toolset: str = "counterfoil"
    description: str
    parameters: dict[str, JsonValue]
    read_only: bool
    needs_approval: bool
    """Whether what it asks for may wait for a person's approval."""


class ToolResult(View):
    text: str
    failed: bool = False
