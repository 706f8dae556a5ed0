"""The ReAct loop. It keeps no state of its own, so it continues from the journal after an answer or a crash."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import ValidationError

from counterfoil.harness.budget import Exhausted, Spent
from counterfoil.harness.protocols import Accepted, Gate, Journal, Model, Parked, Tool
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.tools import FINISH
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn
from counterfoil.validation import explain


@dataclass(frozen=True)
class Loop:
    snapshot: Snapshot
    model: Model
    tools: Mapping[str, Tool]
    gate: Gate
    journal: Journal

    async def run(self, opening: Sequence[Entry], recorded: Sequence[Entry]) -> Accepted | Parked:
        """`opening` ends with the request. `recorded` is what this attempt has done so far.

        Raises `Exhausted` when the budget ends first.
        """
        entries = list(recorded)
        while True:
            step = await self._step(opening, entries)
            if isinstance(step, Accepted | Parked):
                return step
            entries.append(step)

    async def _step(self, opening: Sequence[Entry], entries: Sequence[Entry]) -> Entry | Accepted | Parked:
        turns = [entry for entry in entries if isinstance(entry, Turn)]
        if turns:
            since = entries[max(index for index, entry in enumerate(entries) if isinstance(entry, Turn)) + 1 :]
            if not turns[-1].calls and not since:
                return await self.gate.judge(None, None, turns)
            if len(since) < len(turns[-1].calls):
                return await self._run_call(turns[-1].calls[len(since)], turns, since)
        return await self._call_model([*opening, *entries], Spent.of(entries))

    async def _call_model(self, entries: Sequence[Entry], spent: Spent) -> Turn:
        budget = self.snapshot.budget
        spent.check(budget)
        started = time.monotonic()
        try:
            async with asyncio.timeout(budget.seconds - spent.seconds):
                turn = await self.model.reply(self.snapshot, entries, self.journal.stream)
        except TimeoutError:
            raise Exhausted(f"the budget of {budget.seconds:g} seconds ended") from None
        # A claim is judged after the work that came with it, in whatever order the model wrote them.
        calls = tuple(sorted(turn.calls, key=lambda call: call.name == FINISH))
        turn = replace(turn, calls=calls, seconds=time.monotonic() - started)
        await self.journal.record(turn)
        return turn

    async def _run_call(
        self, call: Call, turns: Sequence[Turn], earlier: Sequence[Entry]
    ) -> Result | Prompt | Accepted | Parked:
        if cause := self._obstacle(call, turns[-1], [entry for entry in earlier if isinstance(entry, Result)]):
            return await self._refuse(call, cause)
        schema = self.gate.arguments if call.name == FINISH else self.tools[call.name].arguments
        try:
            arguments = schema.model_validate_json(call.arguments or "{}")
        except ValidationError as error:
            return await self._refuse(call, f"the arguments are invalid ({explain(error.errors())}); call it again")
        if call.name == FINISH:
            return await self.gate.judge(call, arguments, turns)
        return await self.tools[call.name].run(call, arguments)

    def _obstacle(self, call: Call, turn: Turn, earlier: Sequence[Result]) -> str | None:
        offered = [tool.name for tool in self.snapshot.tools]
        if turn.truncated:
            return "the reply was cut off at the output limit; send less in one reply"
        if call.name not in offered:
            return f"there is no such tool; use one of {', '.join(offered)}"
        if any(result.from_person for result in earlier):
            return "it was written before the answer came; decide again with the answer"
        if call.name == FINISH and (failed := [result.tool for result in earlier if result.failed]):
            return f"{failed[0]} failed in this same reply; deal with that first"
        return None

    async def _refuse(self, call: Call, cause: str) -> Result:
        result = Result(call.id, call.name, f"{call.name} did not run: {cause}.", failed=True)
        await self.journal.record(result)
        return result
