"""Call the tools that other agents call."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.toolbox.models import ToolDescription, ToolResult


@dataclass(frozen=True)
class ToolsClient:
    _http: Transport

    def list(self) -> Iterator[ToolDescription]:
        return self._http.pages(ToolDescription, route("tools"))

    def call(self, name: str, arguments: Mapping[str, JsonValue]) -> ToolResult:
        return self._http.call(ToolResult, "POST", route("tools", name), arguments)
