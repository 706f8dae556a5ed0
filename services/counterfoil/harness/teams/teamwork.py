"""Run a team. Like the loop it keeps no state: it walks the stages from the start, and finished steps cost nothing."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from graphlib import TopologicalSorter

from counterfoil.harness.budget import Exhausted
from counterfoil.harness.protocols import Accepted, Gate, ModelFailed, Parked
from counterfoil.harness.teams.claims import DELEGATE, GiveTask, StatePlan
from counterfoil.harness.teams.gates import FindingsGate, LastGate, PlanGate
from counterfoil.harness.teams.host import Seat
from counterfoil.harness.teams.layout import Checkpoint
from counterfoil.harness.teams.roster import Post, Roster
from counterfoil.harness.teams.steps import TeamStep, TeamSteps
from counterfoil.harness.transcript import Call, Result


async def run_team(roster: Roster, steps: TeamSteps, checkpoints: Collection[Checkpoint]) -> Accepted | Parked:
    """Raises `Exhausted` when the team's or a stage's budget ends first."""
    finished: list[str] = []
    for post in roster.posts:
        step = TeamStep(post.member.name, post.member, after=tuple(finished))
        supervisor = Supervisor(steps, step, post)
        gate: Callable[[Seat], Gate] = partial(FindingsGate, steps, step)
        if post is roster.posts[-1]:
            approval = "result" in checkpoints
            gate = partial(LastGate, steps, step, roster=roster, needs_approval=approval, finished=supervisor.known)
        elif post.plans:
            gate = partial(PlanGate, steps, step, post=post, needs_approval="plan" in checkpoints)
        stop = await steps.run(step, gate, {DELEGATE: supervisor})
        if isinstance(stop, Parked) or post is roster.posts[-1]:
            break
        finished = [*supervisor.known()]
        if not post.plans:
            finished.append(step.name)
        elif isinstance(planned := await _carry_out(steps, step.name, post, finished), Parked):
            return planned
        else:
            finished += planned
    return stop


@dataclass(frozen=True)
class Supervisor:
    """The tool `delegate`."""

    steps: TeamSteps
    step: TeamStep
    post: Post
    arguments = GiveTask

    async def run(self, call: Call, arguments: GiveTask) -> Result | Parked:
        if worker := self.post.routes.get(arguments.agent):
            earlier = (entry for entry in self.steps.entries[self.step.name] if isinstance(entry, Result))
            name = f"{self._prefix}{1 + sum(result.tool == DELEGATE for result in earlier)}"
            if isinstance(
                stop := await _work(self.steps, TeamStep(name, worker, arguments.task, self.known())), Parked
            ):
                return stop
            text = "\n".join([self.steps.findings(name), *self.steps.answers(name)])
            result = Result(call.id, call.name, text, failed=self.steps.handoffs[name].failed)
        else:
            text = f"There is no worker {arguments.agent}; use {', '.join(self.post.routes)}."
            result = Result(call.id, call.name, text, failed=True)
        await self.steps.host.seat(self.step.name, self.step.member).journal.record(result)
        return result

    def known(self) -> list[str]:
        """The steps before it, and its workers' so far."""
        return [*self.step.after, *(name for name in self.steps.handoffs if name.startswith(self._prefix))]

    @property
    def _prefix(self) -> str:
        return f"{self.step.name}/task."


async def _carry_out(steps: TeamSteps, planner: str, post: Post, finished: Sequence[str]) -> list[str] | Parked:
    """Each step starts as soon as those that it needs have ended. Returns their names."""
    plan = StatePlan.model_validate_json(steps.handoffs[planner].claim)
    steps.keep_in_sight("\n\n".join([*steps.answers(planner), f"The team's plan. {plan.wording}"]))
    planned = {
        each.name: TeamStep(
            f"{planner}/{each.name}",
            post.plans[each.agent],
            each.task,
            [*finished, *(f"{planner}/{name}" for name in each.after)],
        )
        for each in plan.steps
    }
    order, running = TopologicalSorter(plan.needs), dict[asyncio.Task[Accepted | Parked], str]()
    order.prepare()
    try:
        while order.is_active():
            running |= {asyncio.create_task(_work(steps, planned[name])): name for name in order.get_ready()}
            ended, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in ended:
                if isinstance(stop := task.result(), Parked):
                    return stop
                order.done(running.pop(task))
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    return [step.name for step in planned.values()]


async def _work(steps: TeamSteps, step: TeamStep) -> Accepted | Parked:
    try:
        return await steps.run(step, partial(FindingsGate, steps, step))
    except (Exhausted, ModelFailed) as cause:
        return await steps.give_up(step, cause)
