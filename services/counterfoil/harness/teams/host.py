"""What a team needs from whoever runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from counterfoil.harness.protocols import Gate, Journal, LoopTool, Model, Parked
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.teams.handoff import Handoff
from counterfoil.harness.transcript import Call, Prompt, Result, Turn, Usage


@dataclass(frozen=True)
class Work:
    """What a claim would deliver."""

    text: str
    basis: str = ""
    """What it rests on, for the critic."""


class PreviewingGate(Gate, Protocol):
    async def preview(self, call: Call | None, arguments: Any, said: Sequence[Turn]) -> Work | Result | Prompt:
        """Rules on a claim as `judge` does, but returns the work and does not end the attempt."""


@dataclass(frozen=True)
class Seat:
    """All that one step works with."""

    model: Model
    tools: Mapping[str, LoopTool]
    journal: Journal
    gate: PreviewingGate


class TeamHost(Protocol):
    def seat(self, step: str, agent: Snapshot) -> Seat: ...

    async def hand_over(self, step: str, handoff: Handoff) -> None:
        """Make it durable. The step never runs again."""

    async def ask_approval(self, checkpoint: str, question: str) -> str | Parked:
        """A person's answer, which stays the same however often this checkpoint is asked."""

    async def charge(self, usage: Usage) -> None:
        """Count what a worker's model used for replies that it never finished."""

    async def warn(self, warning: str) -> None:
        """Show it with the result, once however often it is given."""
