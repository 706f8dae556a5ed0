"""Everything that shapes an attempt, frozen when its command is accepted."""

import hashlib
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ModelSettings(Frozen):
    name: str
    """The entry in the configuration, where the address and key are looked up at each use."""
    provider: str
    model: str
    endpoint: str
    """A hash of the address, which shows that it has changed without storing it."""
    temperature: float | None = None
    max_tokens: int | None = None

    @staticmethod
    def fingerprint(address: str) -> str:
        return hashlib.sha256(address.rstrip("/").encode()).hexdigest()


class Skill(Frozen):
    name: str
    description: str
    body: str


class ToolSchema(Frozen):
    name: str
    description: str
    parameters: dict[str, Any]


class Budget(Frozen):
    model_calls: int = Field(24, gt=0)
    tokens: int = Field(600_000, gt=0)
    seconds: float = Field(1_800, gt=0)
    """Spent waiting for the model. Waiting for a person is free."""
    refused_claims: int = Field(4, ge=0)


class Snapshot(Frozen):
    model: ModelSettings | None
    """None when no model was configured. The command is stored all the same, and its attempt says what to do."""
    prompt: str
    skills: tuple[Skill, ...]
    tools: tuple[ToolSchema, ...]
    budget: Budget

    @property
    def instructions(self) -> str:
        """The system prompt. It holds nothing about the request, so providers can cache it."""
        skills = "".join(f"\n- {skill.name}: {skill.description}" for skill in self.skills)
        return (
            f"{self.prompt}\n\n# Skills\nRead one with read_skill when it applies.{skills}" if skills else self.prompt
        )
