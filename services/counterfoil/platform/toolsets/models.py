from typing import Literal

from counterfoil.platform.models import View


class OmittedTool(View):
    name: str
    reason: str


class ToolsetSummary(View):
    name: str
    kind: str
    description: str
    tools: int
    selected_by: Literal["words", "meaning"]
    """`meaning` as well as words, once `tool_embeddings` has been applied to its tools."""
    fault: str | None
    """Why it could not be read when last tried. Its tools are then those of the last reading that worked."""
    left_out: tuple[OmittedTool, ...]
    notes: tuple[str, ...]
