"""Agents and teams, defined in Python."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import KW_ONLY, dataclass
from typing import Any

from pydantic import BaseModel

from counterfoil.harness.context import ContextOpening
from counterfoil.harness.library.functions import FunctionTool
from counterfoil.harness.library.host import AskQuestion, ClaimDone, MemoryHost
from counterfoil.harness.library.models import ChatModel, FunctionModel
from counterfoil.harness.library.records import Ask, Rule, Run
from counterfoil.harness.pages import ReadResult
from counterfoil.harness.snapshot import Budget, Snapshot
from counterfoil.harness.teams.claims import DELEGATE
from counterfoil.harness.teams.layout import Checkpoint, Layout
from counterfoil.harness.teams.roster import roster_of
from counterfoil.harness.teams.steps import TeamSteps
from counterfoil.harness.teams.teamwork import run_team
from counterfoil.harness.tools import ASK_USER, FINISH, READ_RESULT, tool_schema
from counterfoil.harness.transcript import Turn, Usage

AGENT_BUDGET = Budget()
TEAM_BUDGET = Budget(model_calls=100, tokens=2_000_000, seconds=7_200)


class Runnable(ABC):
    def run(
        self,
        request: str,
        *,
        done: Rule | None = None,
        ask: Ask | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Run:
        """`arun`, for a program that has no event loop."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            raise RuntimeError(
                "run() cannot wait inside a running event loop, such as a notebook's; await arun() instead"
            )
        return asyncio.run(self.arun(request, done=done, ask=ask, on_text=on_text))

    async def arun(
        self,
        request: str,
        *,
        done: Rule | None = None,
        ask: Ask | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Run:
        """Work until `done` finds no gap. Raises `Exhausted` if a budget ends first, and `ModelFailed`.

        `ask` answers for a person: the agents' questions, and a team's checkpoints.
        """
        team = self.as_team()
        if team.checkpoints and not ask:
            raise ValueError("a checkpoint needs someone to approve; give `ask`")
        agents = team.agents()
        snapshots = {name: agent.snapshot(may_ask=ask is not None) for name, agent in agents.items()}
        roster = roster_of(team.layout(), snapshots, team.budget)
        async with AsyncExitStack() as stack:
            models = {name: await stack.enter_async_context(agent.model.connected()) for name, agent in agents.items()}
            host = MemoryHost(models, {name: agent.tools for name, agent in agents.items()}, done, ask, on_text)
            steps = TeamSteps(host, team.budget, ContextOpening((), "", "", request), {}, {})
            await run_team(roster, steps, roster.checkpoints)
        turns = (entry for entries in steps.entries.values() for entry in entries if isinstance(entry, Turn))
        usage = sum((turn.usage for turn in turns), Usage())
        return Run(host.summary, tuple(host.receipts), usage, tuple(host.warnings), steps.entries)

    @abstractmethod
    def as_team(self) -> "Team": ...


@dataclass(frozen=True, eq=False)
class Agent(Runnable):
    name: str
    prompt: str
    _: KW_ONLY
    model: ChatModel | FunctionModel
    tools: Sequence[FunctionTool[..., Any]] = ()
    description: str = ""
    """What a supervisor or planner is told about this agent. It defaults to the first line of its prompt."""
    budget: Budget = AGENT_BUDGET

    def __post_init__(self) -> None:
        if not all(isinstance(each, FunctionTool) for each in self.tools):
            raise TypeError(f"each tool of {self.name} must be decorated with @tool")
        names = [ASK_USER, DELEGATE, FINISH, READ_RESULT, *(each.name for each in self.tools)]
        if taken := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{self.name} already has a tool named {taken[0]}; rename the function")

    def snapshot(self, *, may_ask: bool) -> Snapshot:
        tools: dict[str, type[BaseModel]] = {each.name: each.arguments for each in self.tools}
        tools |= ({ASK_USER: AskQuestion} if may_ask else {}) | {READ_RESULT: ReadResult, FINISH: ClaimDone}
        return Snapshot(
            name=self.name,
            description=self.description or self.prompt.strip().partition("\n")[0],
            model=self.model.settings,
            prompt=self.prompt,
            skills=(),
            tools=tuple(tool_schema(name, arguments) for name, arguments in tools.items()),
            budget=self.budget,
        )

    def as_team(self) -> "Team":
        return Team([self], budget=self.budget)


@dataclass(frozen=True)
class Stage:
    """An agent with workers, which it either routes tasks to or plans steps for."""

    agent: Agent
    _: KW_ONLY
    routes: Sequence[Agent] = ()
    plans: Sequence[Agent] = ()


@dataclass(frozen=True)
class Team(Runnable):
    stages: Sequence[Agent | Stage]
    _: KW_ONLY
    critic: Agent | None = None
    send_backs: int = 2
    checkpoints: Sequence[Checkpoint] = ()
    budget: Budget = TEAM_BUDGET

    def agents(self) -> dict[str, Agent]:
        staged = [agent for stage in self._stages() for agent in (stage.agent, *stage.routes, *stage.plans)]
        named: dict[str, Agent] = {}
        for agent in filter(None, [*staged, self.critic]):
            if named.setdefault(agent.name, agent) is not agent:
                raise ValueError(f"two agents are named {agent.name}")
        return named

    def layout(self) -> Layout:
        stages = [
            {"agent": stage.agent.name, "routes": _names(stage.routes), "plans": _names(stage.plans)}
            for stage in self._stages()
        ]
        review = {"critic": self.critic and self.critic.name, "send_backs": self.send_backs}
        return Layout.model_validate({"stages": stages, "checkpoints": self.checkpoints, **review})

    def as_team(self) -> "Team":
        return self

    def _stages(self) -> list[Stage]:
        return [stage if isinstance(stage, Stage) else Stage(stage) for stage in self.stages]


def _names(agents: Sequence[Agent]) -> list[str]:
    return [agent.name for agent in agents]
