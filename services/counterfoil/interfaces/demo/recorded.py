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
    """Each is `{tool: arguments}`. An argument that ends in .sql or .md names a file beside the recording."""


class Exchange(BaseModel):
    agent: str = "sql"
    request: str
    """This is the user's request or, for a team's worker, its task."""
    replies: list[RecordedReply]


class RecordedModel:
    def __init__(self, exchanges: Sequence[Exchange], folder: Path) -> None:
        self._exchanges = exchanges
        self._folder = folder

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        played, own = 0, [exchange for exchange in self._exchanges if exchange.agent == snapshot.name]
        for entry in reversed(entries):
            for exchange in own:
                if isinstance(entry, Prompt) and entry.text.endswith(exchange.request) and exchange.replies[played:]:
                    return self._turn(exchange.replies[played], len(entries))
            played += isinstance(entry, Turn)
        raise ModelFailed("the demo has no recorded reply to this; set COUNTERFOIL_MODEL and start it again")

    def _turn(self, reply: RecordedReply, position: int) -> Turn:
        calls: list[Call] = []
        for tool, arguments in (item for call in reply.calls for item in call.items()):
            files = {name: str(value) for name, value in arguments.items() if str(value).endswith((".sql", ".md"))}
            texts = {name: (self._folder / file).read_text("utf-8") for name, file in files.items()}
            calls.append(Call(f"call_{position}_{len(calls)}", tool, json.dumps(arguments | texts)))
        return Turn(reply.text, tuple(calls), Usage(model_calls=1))
