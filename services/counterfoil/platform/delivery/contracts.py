"""Contracts, agent profiles and skills: the bundled ones, with those in the home folder over them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import Field, field_validator

from counterfoil.checks.check import Options
from counterfoil.errors import Invalid
from counterfoil.harness.skills import read_skill
from counterfoil.harness.snapshot import Budget, Frozen, Skill
from counterfoil.platform.conversations.models import Outcome
from counterfoil.reloading import Reloading
from counterfoil.sql.kinds import OPTIONAL_KINDS
from counterfoil.validation import read_yaml

T = TypeVar("T")
PATTERNS = "contracts/*.y*ml", "contracts/agents/*.y*ml", "skills/*/SKILL.md"


class Contract(Frozen):
    """What an attempt must leave behind, and its budget."""

    description: str
    outcomes: tuple[Outcome, ...] = Field(min_length=1)
    statements: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    never_acknowledge: tuple[str, ...] = ("unwritten_columns",)
    prefetch_tokens: int = Field(8_000, ge=0)
    budget: Budget = Budget()

    @field_validator("statements")
    @classmethod
    def _known_statements(cls, statements: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := set(statements) - OPTIONAL_KINDS:
            raise ValueError(f"cannot allow {min(unknown)}; choose from {', '.join(sorted(OPTIONAL_KINDS))}")
        return statements

    def check_options(self) -> Options:
        return Options(statements=frozenset(self.statements), settings=frozenset(self.settings))


class Agent(Frozen):
    description: str
    model: str = "default"
    prompt: str
    tools: tuple[str, ...]
    skills: tuple[str, ...] | None = None
    """All of them, unless some are named."""


@dataclass(frozen=True, eq=False)
class Shelf:
    contracts: Mapping[str, Contract]
    agents: Mapping[str, Agent]
    skills: Mapping[str, Skill]

    def contract(self, name: str) -> Contract:
        return choose("contract", name, self.contracts)

    def agent(self, name: str) -> Agent:
        return choose("agent", name, self.agents)


class Library(Reloading[Shelf]):
    """An edit reaches the next command without a restart."""

    def __init__(self, roots: Sequence[Path]) -> None:
        super().__init__(lambda: [path for pattern in PATTERNS for path in self._find(pattern)], self._shelve)
        self._roots = roots

    def _shelve(self) -> Shelf:
        contracts, agents, skills = map(self._find, PATTERNS)
        return Shelf(
            _by_stem(contracts, lambda path: read_yaml(path, Contract)),
            _by_stem(agents, lambda path: read_yaml(path, Agent)),
            {skill.name: skill for skill in map(read_skill, skills)},
        )

    def _find(self, pattern: str) -> list[Path]:
        return [path for root in self._roots for path in sorted(root.glob(pattern)) if not path.name.startswith(".")]


def choose(what: str, name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise Invalid(f"unknown_{what}", f'there is no {what} "{name}"; choose from {", ".join(sorted(choices))}')
    return choices[name]


def _by_stem(paths: Sequence[Path], read: Callable[[Path], T]) -> dict[str, T]:
    return {path.stem: read(path) for path in paths}
