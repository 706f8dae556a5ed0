"""A team as its snapshot freezes it: each agent as it is in its place, with that place's tools."""

from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from counterfoil.harness.snapshot import Budget, Frozen, Snapshot
from counterfoil.harness.teams.claims import DELEGATE, Findings, GiveTask, ReviewVerdict, StatePlan
from counterfoil.harness.teams.layout import Checkpoint, Layout, StageLayout
from counterfoil.harness.tools import FINISH, tool_schema

TEAM_TOOLS = (
    *(tool_schema(FINISH, claim) for claim in (Findings, StatePlan, ReviewVerdict)),
    tool_schema(DELEGATE, GiveTask),
)


class Post(Frozen):
    """A stage, filled."""

    member: Snapshot
    routes: dict[str, Snapshot]
    plans: dict[str, Snapshot]


class Roster(Frozen):
    posts: tuple[Post, ...]
    critic: Snapshot | None
    send_backs: int
    checkpoints: tuple[Checkpoint, ...]
    budget: Budget
    """The budget of all the steps together."""

    def members(self) -> Iterator[Snapshot]:
        for post in self.posts:
            yield from (post.member, *post.routes.values(), *post.plans.values())
        if self.critic:
            yield self.critic


def roster_of(layout: Layout, members: Mapping[str, Snapshot], budget: Budget) -> Roster:
    """Each member comes with the gate's `finish`, which only the last stage keeps."""
    return Roster(
        posts=tuple(_post(stage, members, is_last=stage is layout.stages[-1]) for stage in layout.stages),
        critic=_given(members[layout.critic], {FINISH: ReviewVerdict}) if layout.critic else None,
        send_backs=layout.send_backs,
        checkpoints=layout.checkpoints,
        budget=budget,
    )


def _post(stage: StageLayout, members: Mapping[str, Snapshot], *, is_last: bool) -> Post:
    tools: dict[str, type[BaseModel]] = {DELEGATE: GiveTask} if stage.routes else {}
    if not is_last:
        tools[FINISH] = StatePlan if stage.plans else Findings
    workers = {name: _given(members[name], {FINISH: Findings}) for name in (*stage.routes, *stage.plans)}
    listing = "".join(f"\n- {worker.name}: {worker.description.strip()}" for worker in workers.values())
    return Post(
        member=_given(members[stage.agent], tools, f"\n\n# Your workers{listing}" if workers else ""),
        routes={name: workers[name] for name in stage.routes},
        plans={name: workers[name] for name in stage.plans},
    )


def _given(agent: Snapshot, tools: Mapping[str, type[BaseModel]], more_prompt: str = "") -> Snapshot:
    schemas = {tool.name: tool for tool in agent.tools} | {name: tool_schema(name, tools[name]) for name in tools}
    return Snapshot(**dict(agent) | {"tools": tuple(schemas.values()), "prompt": agent.prompt + more_prompt})
