"""A run in memory: the journal is a list, and the gate is the program's own rule."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import to_json

from counterfoil.harness.library.functions import FunctionTool, Refusal, invoke
from counterfoil.harness.library.records import Ask, Claim, Gaps, Receipt, Rule
from counterfoil.harness.protocols import Accepted, LoopTool, Model
from counterfoil.harness.snapshot import Frozen, Snapshot
from counterfoil.harness.teams.handoff import Handoff
from counterfoil.harness.teams.host import Seat, Work
from counterfoil.harness.tools import ASK_USER
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn, Usage, refusal


class ClaimDone(Frozen):
    """Claim that the work is done. The claim is compared with what the tools really did, and may come back."""

    summary: str = Field(description="The result, for the user.")


class AskQuestion(Frozen):
    """Ask the user and wait for the answer. Only for a choice that changes the result and that nothing settles."""

    question: str


@dataclass
class MemoryHost:
    """It is also each step's journal, which has nothing to make durable, and the gate."""

    models: Mapping[str, Model]
    tools: Mapping[str, Sequence[FunctionTool[..., Any]]]
    done: Rule | None
    ask: Ask | None
    on_text: Callable[[str], None] | None
    summary: str = ""
    receipts: list[Receipt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _one_question: asyncio.Lock = field(default_factory=asyncio.Lock)
    arguments = ClaimDone

    def seat(self, step: str, agent: Snapshot) -> Seat:
        tools: dict[str, LoopTool] = {each.name: _Receipted(each, agent.name, self) for each in self.tools[agent.name]}
        return Seat(self.models[agent.name], tools | {ASK_USER: _Asking(self)}, self, self)

    async def judge(
        self, call: Call | None, arguments: ClaimDone | None, said: Sequence[Turn]
    ) -> Accepted | Result | Prompt:
        if not isinstance(work := await self.preview(call, arguments, said), Work):
            return work
        self.summary = work.text
        return Accepted()

    async def preview(
        self, call: Call | None, arguments: ClaimDone | None, said: Sequence[Turn]
    ) -> Work | Result | Prompt:
        summary = arguments.summary if arguments else said[-1].text
        found: Gaps = await invoke(self.done, Claim(summary, tuple(self.receipts))) if self.done else None
        if isinstance(found, bool):
            raise TypeError("`done` must return what is still to do, or nothing, rather than True or False")
        gaps = [gap for gap in ([found] if isinstance(found, str) else found or ()) if gap]
        return refusal(call, "\n- ".join(["This is not done yet:", *gaps])) if gaps else Work(summary)

    async def answer(self, question: str) -> str:
        assert self.ask, "no agent is offered ask_user without it, and a checkpoint is refused"
        async with self._one_question:
            return await invoke(self.ask, question)

    async def ask_approval(self, checkpoint: str, question: str) -> str:
        return await self.answer(question)

    async def warn(self, warning: str) -> None:
        self.warnings.append(warning)

    async def charge(self, usage: Usage) -> None:
        pass

    def stream(self, text: str) -> None:
        if self.on_text:
            self.on_text(text)

    async def hand_over(self, step: str, handoff: Handoff) -> None:
        pass

    async def record(self, entry: Entry) -> None:
        pass

    def admit_call(self) -> None:
        pass


@dataclass(frozen=True)
class _Receipted:
    tool: FunctionTool[..., Any]
    agent: str
    host: MemoryHost

    @property
    def arguments(self) -> type[BaseModel]:
        return self.tool.arguments

    async def run(self, call: Call, arguments: BaseModel) -> Result:
        try:
            value: object = await invoke(self.tool.function, **dict(arguments))
        except Refusal as refused:
            return Result(call.id, call.name, f"{call.name} failed: {refused}", failed=True)
        self.host.receipts.append(Receipt(self.agent, call.name, dict(arguments), value))
        return Result(call.id, call.name, value if isinstance(value, str) else to_json(value, fallback=str).decode())


@dataclass(frozen=True)
class _Asking:
    host: MemoryHost
    arguments = AskQuestion

    async def run(self, call: Call, arguments: AskQuestion) -> Result:
        return Result.of_answer(call.id, await self.host.answer(arguments.question))
