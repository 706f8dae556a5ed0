"""A toolset as it was read, with its tools as models know them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from counterfoil.connectors.toolsets.toolset import RemoteTool, Toolset
from counterfoil.harness.snapshot import ToolSchema
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.toolsets.selection import ToolIndex

if TYPE_CHECKING:
    from counterfoil.platform.toolsets.embeddings import Vectors

ORIGIN = "toolsets"
SEPARATOR = "__"
LONGEST_NAME = 64
"""The longest name that providers accept."""


@dataclass
class IndexedToolset:
    toolset: Toolset
    tools: dict[str, RemoteTool]
    """By the name that models and users know."""
    index: ToolIndex
    vectors: "Vectors | None" = None
    """They take a while, and are added when they are ready."""

    def schema(self, name: str) -> ToolSchema:
        """It states the route and the need for approval, so that a change to either is a change of the schema."""
        tool = self.tools[name]
        parts = [tool.summary and f"{tool.summary.rstrip('.')}.", tool.description, tool.route and f"({tool.route})"]
        parts += [] if tool.read_only else ["Waits for a person's approval."]
        description = " ".join(filter(None, parts)) or tool.name
        return ToolSchema(name=name, description=description, parameters=tool.parameters, origin=ORIGIN)


def index_toolset(name: str, description: str, toolset: Toolset) -> IndexedToolset:
    tools = _named(name, toolset.listing.tools)
    return IndexedToolset(toolset, tools, ToolIndex(f"{name} {description}", tools))


def toolset_of(tool: str) -> str:
    return tool.partition(SEPARATOR)[0]


def _named(toolset: str, tools: Sequence[RemoteTool]) -> dict[str, RemoteTool]:
    """A name that is too long, or that two tools would share, ends in a hash of what tells them apart."""
    plain = [toolset + SEPARATOR + re.sub(r"[^A-Za-z0-9]+", "_", tool.name).strip("_") for tool in tools]
    uses = Counter(plain)

    def unique(name: str, tool: RemoteTool) -> str:
        if uses[name] == 1 and len(name) <= LONGEST_NAME and not name.endswith(SEPARATOR):
            return name
        return f"{name[: LONGEST_NAME - 9]}_{sha256(tool.route or tool.name)[:8]}"

    return {unique(name, tool): tool for name, tool in zip(plain, tools, strict=True)}
