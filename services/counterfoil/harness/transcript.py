"""What has been said in an attempt. The journal keeps these entries, and every model request is built from them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str
    """JSON, as the model wrote it."""


@dataclass(frozen=True)
class Usage:
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.model_calls + other.model_calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )


@dataclass(frozen=True)
class Prompt:
    """Words addressed to the model: a request, what was prefetched, or the gaps in a plain reply."""

    text: str
    type: Literal["prompt"] = "prompt"


@dataclass(frozen=True)
class Turn:
    """One whole reply of the model."""

    text: str = ""
    calls: tuple[Call, ...] = ()
    usage: Usage = Usage()
    seconds: float = 0
    truncated: bool = False
    reasoning: str = ""
    """Some providers refuse the next request unless this is sent back."""
    type: Literal["turn"] = "turn"


@dataclass(frozen=True)
class Result:
    call: str
    tool: str
    text: str
    failed: bool = False
    from_person: bool = False
    type: Literal["result"] = "result"


Entry = Prompt | Turn | Result
