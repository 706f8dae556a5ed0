"""How a team's agents are arranged, by name."""

from typing import Literal, Self

from pydantic import Field, model_validator

from counterfoil.harness.snapshot import Frozen

Checkpoint = Literal["plan", "result"]


class StageLayout(Frozen):
    agent: str
    routes: tuple[str, ...] = ()
    """Workers that it supervises, giving one task at a time."""
    plans: tuple[str, ...] = ()
    """Workers for which it plans a graph of steps. Independent steps run side by side."""


class Layout(Frozen):
    """The stages run in order, and the last one faces the gate."""

    stages: tuple[StageLayout, ...] = Field(min_length=1)
    critic: str | None = None
    """Sees the last stage's work once the gate would accept it."""
    send_backs: int = Field(2, ge=0)
    """After this many returns, the work is delivered with the critic's objections as a warning."""
    checkpoints: tuple[Checkpoint, ...] = ()

    @property
    def names(self) -> set[str]:
        staged = {name for stage in self.stages for name in (stage.agent, *stage.routes, *stage.plans)}
        return staged | ({self.critic} if self.critic else set())

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.stages[-1].plans:
            raise ValueError("a stage that plans needs a later one, to finish from what its steps found")
        if len({stage.agent for stage in self.stages}) < len(self.stages):
            raise ValueError("an agent can have only one stage")
        if "plan" in self.checkpoints and not any(stage.plans for stage in self.stages):
            raise ValueError("the checkpoint `plan` needs a stage that plans")
        return self
