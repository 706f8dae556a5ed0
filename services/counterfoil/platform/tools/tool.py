"""What a tool is. It prepares outside any write transaction, and returns the effect to commit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, model_validator

from counterfoil.checks.check import Options
from counterfoil.harness.snapshot import Skill
from counterfoil.harness.teams.layout import Checkpoint
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.models import Answer, Conflicted, RevisionReference, Saved


class Arguments(BaseModel):
    """A subclass's docstring is the tool's description."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _no_nul(cls, arguments: Any) -> Any:
        if isinstance(arguments, dict) and any("\0" in value for value in arguments.values() if isinstance(value, str)):
            raise ValueError("an argument holds a NUL character; remove it")
        return arguments


@dataclass(frozen=True)
class Assignment:
    """The attempt that a tool is called in."""

    conversation: str
    command: str
    attempt: str
    request: str
    revise: RevisionReference | None
    checkpoints: tuple[Checkpoint, ...] = ()
    answers: tuple[Answer, ...] = ()
    """What the user has answered so far. A further answer starts the attempt again, with a new assignment."""
    step: str = ""
    """The step of a team that makes the call. It is empty for a single agent."""


@dataclass(frozen=True)
class Caller:
    actor: Actor
    source: str
    options: Options
    skills: tuple[Skill, ...]
    assignment: Assignment | None = None

    @property
    def attempt(self) -> str | None:
        return self.assignment.attempt if self.assignment else None


@dataclass(frozen=True)
class Reply:
    text: str
    failed: bool = False
    """A failure that leaves something behind sets this. Any other raises, and its effect is rolled back."""
    entries: tuple[Saved | Conflicted, ...] = ()


Effect = Callable[[Db], Reply]
A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    arguments: type[A]
    prepare: Callable[[Caller, A], Effect]


@dataclass(frozen=True)
class Reading:
    """The effect of a read: only its receipt."""

    caller: Caller
    text: str
    receipt: Receipt

    def __call__(self, db: Db) -> Reply:
        write_receipt(db, self.caller.actor.name, self.caller.attempt, self.receipt)
        return Reply(self.text)
