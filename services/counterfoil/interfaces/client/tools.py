"""Call the tools that other agents call."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.toolbox.models import ToolDescription, ToolResult
from counterfoil.platform.toolsets.models import ToolsetSummary


@dataclass(frozen=True)
class ToolsClient:
    _http: Transport

    def toolsets(self) -> Iterator[ToolsetSummary]:
        return self._http.pages(ToolsetSummary, route("toolsets"))

    def list(self, *, toolset: str | None = None, query: str | None = None) -> Iterator[ToolDescription]:
        """List the tools, or only those that the plugins agent would be offered for a query. `call` takes only
        Counterfoil's own tools."""
        return self._http.pages(ToolDescription, route("tools"), toolset=toolset, q=query)

    def call(self, name: str, arguments: Mapping[str, JsonValue]) -> ToolResult:
        return self._http.call(ToolResult, "POST", route("tools", name), arguments)
