"""What the loop needs from whoever runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel

from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn, Usage


class ModelFailed(Exception):
    """The message names the cause and the next step, and holds no key or address."""

    def __init__(self, message: str, spent: Usage | None = None, code: str = "model_failed", model: str = "") -> None:
        """`spent` is for replies that began and did not finish. `model` is the last that was tried."""
        super().__init__(message)
        self.spent = spent or Usage()
        self.code = code
        self.model = model


class Model(Protocol):
    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn: ...


class Journal(Protocol):
    async def record(self, entry: Entry) -> None:
        """Make the entry durable."""

    def admit_call(self) -> None:
        """Raise if a limit outside the attempt's own budget forbids another model call."""

    def stream(self, text: str) -> None:
        """Show text as it arrives. Best effort: only the whole turn is recorded."""


@dataclass(frozen=True)
class Parked:
    """The attempt waits for a person. Their answer will be recorded as the call's result."""


class LoopTool(Protocol):
    @property
    def arguments(self) -> type[BaseModel]: ...

    async def run(self, call: Call, arguments: Any) -> Result | Parked:
        """Do the work and record its result, both or neither."""


@dataclass(frozen=True)
class Accepted:
    """The gate has ended the attempt."""


class Gate(Protocol):
    @property
    def arguments(self) -> type[BaseModel]:
        """The class of the arguments that `finish` takes."""

    async def judge(
        self, call: Call | None, arguments: Any, said: Sequence[Turn]
    ) -> Accepted | Parked | Result | Prompt:
        """End the attempt, or record and return its gaps. With no call, the claim is a reply that called no tool."""
