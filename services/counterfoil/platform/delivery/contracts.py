"""Contracts, agent profiles and skills: the bundled ones, with those in the home folder over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, TypeVar

from pydantic import Field, field_validator, model_validator

from counterfoil.checks.check import Options
from counterfoil.errors import Invalid
from counterfoil.harness.skills import read_skill, skill_files, skill_folders
from counterfoil.harness.snapshot import Budget, Frozen, Skill
from counterfoil.harness.teams.layout import Layout
from counterfoil.harness.tools import SEARCH_TOOLS
from counterfoil.platform.commands.models import Outcome
from counterfoil.platform.delivery.extending import read_contracts
from counterfoil.reloading import Reloading
from counterfoil.sql.kinds import OPTIONAL_KINDS
from counterfoil.validation import read_yaml

T = TypeVar("T")
SourceTool = Literal["read_profile", "ask_value", "run_query"]
PATTERNS = "contracts/*.y*ml", "contracts/agents/*.y*ml", "contracts/teams/*.y*ml"


class Contract(Frozen):
    """What an attempt must leave behind, and its budget."""

    description: str
    outcomes: tuple[Outcome, ...] = Field(min_length=1)
    deliverable: Literal["sql", "report", "nothing"] = "sql"
    """With `report`, every figure in a summary or a plain answer must cite a stored result too. With `nothing`, a
    command needs no source, and none of its tables are read ahead."""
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

    def duty(self) -> str:
        """The contract as the agent that answers for it reads it."""
        if self.deliverable != "sql":
            return self.description.strip()
        kinds = ["select", "insert", "update", "delete", "merge", *self.statements]
        allowed = ", ".join(kind.replace("_", " ").upper() for kind in kinds)
        settings = f", and SET of {', '.join(self.settings)}" if self.settings else ""
        rule = f"Saved SQL may hold {allowed}, temporary tables{settings}. Any other statement is refused."
        return f"{self.description.strip()}\n{rule}"

    def check_options(self) -> Options:
        return Options(statements=frozenset(self.statements), settings=frozenset(self.settings), for_job=True)


class Offer(Frozen):
    """What a user can send a command to."""

    description: str
    contracts: tuple[str, ...] = ()
    """Those that it may work under, the first by default. With none named: any, and `sql` by default."""

    @property
    def options(self) -> tuple[str, ...]:
        """What a user may choose with it: a contract, and each checkpoint by its name."""
        return () if self.contracts else ("contract",)

    def contract(self, wanted: str | None) -> str:
        if wanted and self.contracts and wanted not in self.contracts:
            raise Invalid("unknown_contract", f"this agent works under {' or '.join(self.contracts)}, not {wanted}")
        return wanted or next(iter(self.contracts), "sql")


class Agent(Offer):
    model: str = "default"
    prompt: str
    tools: tuple[str, ...]
    source_tools: tuple[SourceTool, ...] = ()
    """It gets each of these only on a source that allows it. With `read_profile`, profiles are also read ahead."""
    skills: tuple[str, ...] | None = None
    """All that suit its tools and do not run, unless some are named. One that runs is also a tool."""
    knows: tuple[str, ...] = ()
    """Skills that it always needs. They are part of its prompt, so it spends no turn on reading them."""
    run_skills: bool = False
    """It also gets every skill that runs and suits its tools."""
    budget: Budget = Budget()
    """Each limit that is stated here lowers the contract's."""

    @property
    def options(self) -> tuple[str, ...]:
        return (*super().options, *(["tools"] if SEARCH_TOOLS in self.tools else []))


class Team(Offer, Layout):
    agents: dict[str, Agent] = {}
    """Its own. It may also name any in `contracts/agents`."""

    @property
    def options(self) -> tuple[str, ...]:
        return (*super().options, "result", *(["plan"] if any(stage.plans for stage in self.stages) else []))

    @model_validator(mode="after")
    def _uses_its_agents(self) -> Self:
        if idle := set(self.agents) - self.names:
            raise ValueError(f"the agent {min(idle)} has no place; name it in a stage, or as the critic")
        return self


@dataclass(frozen=True, eq=False)
class Shelf:
    contracts: Mapping[str, Contract]
    agents: Mapping[str, Agent | Team]
    skills: Mapping[str, Skill]

    def contract(self, name: str) -> Contract:
        return choose("contract", name, self.contracts)

    def agent(self, name: str) -> Agent | Team:
        return choose("agent", name, self.agents)


class Library(Reloading[Shelf]):
    """An edit reaches the next command without a restart."""

    def __init__(self, roots: Sequence[Path]) -> None:
        super().__init__(self._watched, self._shelve)
        self.roots = roots

    @property
    def warnings(self) -> tuple[str, ...]:
        """For any user, so without the server's folders."""
        if not (fault := self.fault):
            return ()
        for root in self.roots:
            fault = fault.removeprefix(f"{root}/")
        return (f"Edits to skills, agents and contracts are not in use until the operator mends this: {fault}",)

    def _watched(self) -> list[Path]:
        of_skills = [path for root in self.roots for each in root.glob("skills/[!.]*") for path in skill_files(each)]
        return [*(path for pattern in PATTERNS for path in self._find(pattern)), *of_skills]

    def _shelve(self) -> Shelf:
        contracts, agents, teams = map(self._find, PATTERNS)
        offers = sorted([*agents, *teams], key=lambda path: self.roots.index(path.parents[2]))
        return Shelf(
            read_contracts(contracts, Contract),
            {path.stem: read_yaml(path, Team) if path in teams else read_yaml(path, Agent) for path in offers},
            {name: read_skill(folder) for name, folder in skill_folders(self.roots).items()},
        )

    def _find(self, pattern: str) -> list[Path]:
        return [path for root in self.roots for path in sorted(root.glob(pattern)) if not path.name.startswith(".")]


def choose(what: str, name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise Invalid(f"unknown_{what}", f'there is no {what} "{name}"; choose from {", ".join(sorted(choices))}')
    return choices[name]
