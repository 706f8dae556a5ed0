"""The ReAct loop. It keeps no state of its own, so it continues from the journal after an answer or a crash."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, ValidationError

from counterfoil.errors import NotFound
from counterfoil.harness.budget import Exhausted, Spent
from counterfoil.harness.context import Context, ContextOpening
from counterfoil.harness.pages import ReadResult
from counterfoil.harness.protocols import Accepted, Gate, Journal, LoopTool, Model, Parked
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.tokens import request_tokens
from counterfoil.harness.tools import FINISH, READ_RESULT
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn
from counterfoil.validation import explain

CUT_OFF = "the reply was cut off at the output limit; send less in one reply"


@dataclass(frozen=True)
class Loop:
    snapshot: Snapshot
    model: Model
    tools: Mapping[str, LoopTool]
    gate: Gate
    journal: Journal

    async def run(self, opening: ContextOpening, entries: list[Entry]) -> Accepted | Parked:
        """Goes on from `entries`, and adds to them. Raises `Exhausted` when the budget ends first."""
        offers = (tool for entry in entries if isinstance(entry, Result) for tool in entry.offers)
        if new := [tool for tool in offers if tool not in self.snapshot.tools]:
            return await replace(self, snapshot=self.snapshot.with_tools(new)).run(opening, entries)
        context = Context(self.snapshot, opening)
        used = sum(entry.seconds for entry in entries if isinstance(entry, Turn))
        deadline = time.monotonic() + self.snapshot.budget.seconds - used
        while True:
            step = await self._step(context, entries, deadline)
            if isinstance(step, Accepted | Parked):
                return step
            entries.append(step)
            if isinstance(step, Result) and step.offers:
                return await self.run(opening, entries)

    async def _step(self, context: Context, entries: Sequence[Entry], deadline: float) -> Entry | Accepted | Parked:
        turns = [entry for entry in entries if isinstance(entry, Turn)]
        if turns:
            since = entries[max(index for index, entry in enumerate(entries) if isinstance(entry, Turn)) + 1 :]
            if not turns[-1].calls and not since:
                if turns[-1].truncated:
                    return await self._recorded(Prompt(f"That did not end the attempt: {CUT_OFF}."))
                return await self.gate.judge(None, None, turns)
            if len(since) < len(turns[-1].calls):
                call = turns[-1].calls[len(since)]
                if cause := self._obstacle(call, turns[-1], [entry for entry in since if isinstance(entry, Result)]):
                    return await self._refuse(call, cause)
                return await self._run_call(call, context, entries)
        return await self._call_model(context.shown(entries), Spent.of(entries), deadline)

    async def _call_model(self, shown: Sequence[Entry], spent: Spent, deadline: float) -> Entry:
        spent.check(self.snapshot, request_tokens(self.snapshot, shown))
        self.journal.admit_call()
        started = time.monotonic()
        try:
            if started >= deadline:
                raise TimeoutError
            async with asyncio.timeout(deadline - started):
                turn = await self.model.reply(self.snapshot, shown, self.journal.stream)
        except TimeoutError:
            raise Exhausted(f"the budget of {self.snapshot.budget.seconds:g} seconds ended") from None
        # A claim is judged after the work that came with it, in whatever order the model wrote them.
        calls = tuple(sorted(turn.calls, key=lambda call: call.name == FINISH))
        return await self._recorded(replace(turn, calls=calls, seconds=time.monotonic() - started))

    async def _run_call(self, call: Call, context: Context, entries: Sequence[Entry]) -> Entry | Accepted | Parked:
        own: dict[str, type[BaseModel]] = {FINISH: self.gate.arguments, READ_RESULT: ReadResult}
        schema = own.get(call.name) or self._tool(call.name).arguments
        try:
            arguments = schema.model_validate_json(call.arguments or "{}")
        except ValidationError as error:
            return await self._refuse(call, f"the arguments are invalid ({explain(error.errors())}); call it again")
        if call.name == FINISH:
            return await self.gate.judge(call, arguments, [entry for entry in entries if isinstance(entry, Turn)])
        if not isinstance(arguments, ReadResult):
            return await self._tool(call.name).run(call, arguments)
        try:
            return await self._recorded(Result(call.id, call.name, context.read(arguments, entries)))
        except NotFound as error:
            return await self._refuse(call, error.message)

    def _tool(self, name: str) -> LoopTool:
        """One that is not known by its name is run by the tool that stands for its origin."""
        return (
            self.tools.get(name) or self.tools[next(tool.origin for tool in self.snapshot.tools if tool.name == name)]
        )

    def _obstacle(self, call: Call, turn: Turn, earlier: Sequence[Result]) -> str | None:
        offered = [tool.name for tool in self.snapshot.tools]
        if turn.truncated:
            return CUT_OFF
        if call.name not in offered:
            return f"there is no such tool; use one of {', '.join(offered)}"
        if any(result.from_person for result in earlier):
            return "it was written before the answer came; decide again with the answer"
        if call.name == FINISH and (failed := [result.tool for result in earlier if result.failed]):
            return f"{failed[0]} failed in this same reply; deal with that first"
        return None

    async def _refuse(self, call: Call, cause: str) -> Entry:
        return await self._recorded(Result(call.id, call.name, f"{call.name} did not run: {cause}.", failed=True))

    async def _recorded(self, entry: Entry) -> Entry:
        await self.journal.record(entry)
        return entry
