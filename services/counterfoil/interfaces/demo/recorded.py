"""Recorded replies in place of a model. Everything that they pass through is real."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel, JsonValue

from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.transcript import Call, Entry, Prompt, Turn, Usage


class RecordedReply(BaseModel):
    text: str = ""
    calls: list[dict[str, dict[str, JsonValue]]] = []
    """Each is `{tool: arguments}`. An argument `sql` names a file beside the recording."""


class Exchange(BaseModel):
    request: str
    replies: list[RecordedReply]


class RecordedModel:
    def __init__(self, exchanges: Sequence[Exchange], folder: Path) -> None:
        self._replies = {exchange.request: exchange.replies for exchange in exchanges}
        self._folder = folder

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        played = 0
        for entry in reversed(entries):
            if isinstance(entry, Prompt) and (replies := self._replies.get(entry.text, [])[played:]):
                return self._turn(replies[0], len(entries))
            played += isinstance(entry, Turn)
        raise ModelFailed("the demo has no recorded reply to this; set COUNTERFOIL_MODEL and start it again")

    def _turn(self, reply: RecordedReply, position: int) -> Turn:
        calls: list[Call] = []
        for tool, arguments in (item for call in reply.calls for item in call.items()):
            sql = {"sql": (self._folder / str(arguments["sql"])).read_text("utf-8")} if "sql" in arguments else {}
            calls.append(Call(f"call_{position}_{len(calls)}", tool, json.dumps(arguments | sql)))
        return Turn(reply.text, tuple(calls), Usage(model_calls=1))
