"""How a step ends: by handing over, or, for the last stage, at the real gate once the critic has seen its work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel

from counterfoil.harness.budget import Exhausted
from counterfoil.harness.protocols import Accepted, Parked
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.teams.claims import Findings, ReviewVerdict, StatePlan
from counterfoil.harness.teams.handoff import Handoff
from counterfoil.harness.teams.host import Seat, Work
from counterfoil.harness.teams.roster import Post, Roster
from counterfoil.harness.teams.steps import TeamStep, TeamSteps
from counterfoil.harness.transcript import Call, Prompt, Result, Turn, refusal

APPROVE = "Approve"
Judgement = Accepted | Parked | Result | Prompt


@dataclass(frozen=True)
class _StepGate:
    steps: TeamSteps
    step: TeamStep
    seat: Seat

    async def _send_back(self, call: Call | None, text: str) -> Result | Prompt:
        await self.seat.journal.record(entry := refusal(call, text))
        return entry

    async def _hand_over(self, summary: str, claim: BaseModel) -> Accepted:
        handoff = Handoff(self.step.member.name, summary, claim.model_dump_json())
        return await self.steps.hand_over(self.step.name, handoff)

    async def _checkpoint(self, call: Call | None, said: Sequence[Turn], question: str) -> Judgement | None:
        """Returns None once a person has approved. Each claim is asked about anew."""
        asking = f'{question}\n\nAnswer "{APPROVE}", or say what should change.'
        answer = await self.steps.host.ask_approval(f"{self.step.name}/checkpoint.{len(said)}", asking)
        if isinstance(answer, Parked):
            return answer
        if answer.strip(" .!。\n").casefold() == APPROVE.casefold():
            return None
        return await self._send_back(call, f"The user did not approve this, and said: {answer}")


class FindingsGate(_StepGate):
    arguments = Findings

    async def judge(self, call: Call | None, arguments: Findings | None, said: Sequence[Turn]) -> Judgement:
        if summary := arguments.summary if arguments else said[-1].text.strip():
            return await self._hand_over(summary, Findings.model_construct(summary=summary))
        return await self._send_back(call, "The reply was empty. Do your task, then call finish.")


@dataclass(frozen=True)
class PlanGate(_StepGate):
    post: Post
    needs_approval: bool
    arguments = StatePlan

    async def judge(self, call: Call | None, arguments: StatePlan | None, said: Sequence[Turn]) -> Judgement:
        if arguments is None:
            return await self._send_back(call, "A message is no plan. Call finish with the plan.")
        if unknown := {step.agent for step in arguments.steps} - set(self.post.plans):
            return await self._send_back(call, f"There is no worker {min(unknown)}; use {', '.join(self.post.plans)}.")
        if self.needs_approval and (held := await self._checkpoint(call, said, f"The plan:\n\n{arguments.wording}")):
            return held
        return await self._hand_over(arguments.wording, arguments)


class VerdictGate(_StepGate):
    arguments = ReviewVerdict

    async def judge(self, call: Call | None, arguments: ReviewVerdict | None, said: Sequence[Turn]) -> Judgement:
        if arguments is None:
            return await self._send_back(call, "A message is no verdict. Call finish with your objections, or none.")
        return await self._hand_over("\n".join(arguments.objections) or "No objections.", arguments)


@dataclass(frozen=True)
class LastGate(_StepGate):
    """The critic and the checkpoint stand between a claim and the real gate, so no model can go round them."""

    roster: Roster
    needs_approval: bool
    finished: Callable[[], Sequence[str]]
    """The steps that the critic is told of."""

    @property
    def arguments(self) -> type[BaseModel]:
        return self.seat.gate.arguments

    async def judge(self, call: Call | None, arguments: Any, said: Sequence[Turn]) -> Judgement:
        objections: Sequence[str] = ()
        if self.roster.critic or self.needs_approval:
            work = await self.seat.gate.preview(call, arguments, said)
            if not isinstance(work, Work):
                return work
            verdict = await self._review(self.roster.critic, work, len(said)) if self.roster.critic else None
            if isinstance(verdict, Parked):
                return verdict
            objections = verdict.objections if verdict else ()
            if objections and sum(bool(each.objections) for each in self._verdicts()) <= self.roster.send_backs:
                return await self._send_back(call, "\n- ".join(["The critic sent this back:", *objections]))
            standing = "\n- ".join(["\n\nThe critic still objects:", *objections]) if objections else ""
            if self.needs_approval and (held := await self._checkpoint(call, said, f"{work.text}{standing}")):
                return held
        for objection in objections:
            await self.steps.host.warn(f"the critic still objects: {objection}")
        return await self.seat.gate.judge(call, arguments, said)

    async def _review(self, critic: Snapshot, work: Work, claim: int) -> ReviewVerdict | Parked:
        name = f"{self.step.name}/review.{claim}"
        earlier = [objection for verdict in self._verdicts() for objection in verdict.objections]
        history = "\n- ".join(["\n\nIt was sent back before, for this:", *earlier]) if earlier else ""
        task = f"Review this work, which answers it.{history}\n\n{work.text}\n\n{work.basis}"
        # The work may rest on results that its own stage made, which has not handed over yet.
        self.steps.share_results(self.step.name)
        step = TeamStep(name, critic, task.strip(), self.finished())
        try:
            stop = await self.steps.run(step, partial(VerdictGate, self.steps, step))
        except Exhausted as exhausted:
            raise Exhausted(f"the critic gave no verdict: {exhausted}", exhausted.code) from None
        if isinstance(stop, Parked):
            return stop
        return ReviewVerdict.model_validate_json(self.steps.handoffs[name].claim)

    def _verdicts(self) -> list[ReviewVerdict]:
        reviews = (each for name, each in self.steps.handoffs.items() if name.startswith(f"{self.step.name}/review."))
        return [ReviewVerdict.model_validate_json(review.claim) for review in reviews]
