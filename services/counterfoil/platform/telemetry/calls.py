"""A model and a tool whose calls are measured. The harness itself knows nothing of telemetry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from counterfoil.harness.protocols import LoopTool, Model, ModelFailed, Parked
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.transcript import Call, Entry, Result, Turn, Usage
from counterfoil.platform.telemetry import measures


@dataclass(frozen=True)
class MeasuredModel:
    model: Model

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        with measures.model_call(model=snapshot.model.model if snapshot.model else "") as seen:
            try:
                turn = await self.model.reply(snapshot, entries, on_text)
            except ModelFailed as error:
                seen.fail(error.code)
                _count(seen, error.model, error.spent)
                raise
            _count(seen, turn.model, turn.usage)
            measures.retries.labels(seen.labels["model"]).inc(len(turn.setbacks))
            return turn


@dataclass(frozen=True)
class MeasuredTool:
    tool: LoopTool
    label: str
    """This is the tool's name, or only its origin if a toolset supplies it: any user reads metrics, but a toolset
    needs a grant."""

    @property
    def arguments(self) -> type[BaseModel]:
        return self.tool.arguments

    async def run(self, call: Call, arguments: Any) -> Result | Parked:
        with measures.tool_call(tool=self.label, name=call.name) as seen:
            result = await self.tool.run(call, arguments)
            if isinstance(result, Parked):
                seen.outcome = "parked"
            elif result.failed:
                seen.fail()
            return result


def _count(seen: measures.Observation, model: str, usage: Usage) -> None:
    model = seen.labels["model"] = model or seen.labels["model"]
    seen.details |= {"gen_ai.usage.input_tokens": usage.input_tokens, "gen_ai.usage.output_tokens": usage.output_tokens}
    for kind, count in ("input", usage.input_tokens), ("output", usage.output_tokens), ("cached", usage.cached_tokens):
        # A counter refuses to fall, and these numbers are whatever the server said.
        measures.tokens.labels(model, kind).inc(max(count, 0))
    measures.cost.labels(model).inc(max(usage.cost, 0))
