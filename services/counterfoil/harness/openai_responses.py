"""A model behind OpenAI's Responses API. Each request holds the whole conversation, and the server stores none."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from counterfoil.harness.faults import ErrorEvent
from counterfoil.harness.openai_client import OpenAIProtocol
from counterfoil.harness.snapshot import Snapshot, ToolSchema
from counterfoil.harness.streaming import Json, PartialCall, PartialReply
from counterfoil.harness.transcript import Entry, Prompt, Result, Turn

_MOVED = {"reasoning_effort": ("reasoning", "effort"), "verbosity": ("text", "verbosity")}
"""Fields of chat completions that have another place in this protocol."""


class OpenAIResponses(OpenAIProtocol):
    route = "/responses"

    def _prepare(self, snapshot: Snapshot, entries: Sequence[Entry]) -> tuple[Json, PartialReply]:
        request = {
            "model": self._settings.model,
            "temperature": self._settings.temperature,
            "max_output_tokens": self._settings.max_tokens,
            "instructions": snapshot.instructions,
            "input": [item for entry in entries for item in self._items(entry)],
            "tools": list(map(_tool, snapshot.tools)) or None,
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "stream": True,
        }
        return {key: value for key, value in request.items() if value is not None}, _Events()

    def _extra_fields(self) -> Json:
        fields = super()._extra_fields()
        for name, (group, new_name) in _MOVED.items():
            if name in fields:
                fields[group] = {new_name: fields.pop(name), **fields.get(group, {})}
        return fields

    def _items(self, entry: Entry) -> list[Json]:
        match entry:
            case Prompt():
                return [{"role": "user", "content": entry.text}]
            case Result():
                return [{"type": "function_call_output", "call_id": entry.call, "output": entry.text}]
            case Turn():
                items: list[Json] = self._own_form(entry).get("items", [])
                called = {item["call_id"] for item in items if item["type"] == "function_call"}
                if items and called == {call.id for call in entry.calls}:
                    return items
                calls: list[Json] = [
                    {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.well_formed}
                    for call in entry.calls
                ]
                return [{"role": "assistant", "content": entry.text}, *calls] if entry.text or not calls else calls


def _tool(tool: ToolSchema) -> Json:
    """In strict mode, which is the default, the model would fill in every optional argument."""
    return {"type": "function", **tool.model_dump(include={"name", "description", "parameters"}), "strict": False}


@dataclass
class _Events(PartialReply):
    items: list[Json] = field(default_factory=list)
    arriving: list[str] = field(default_factory=list)
    """Arguments of calls, which show that the stream is alive. A call is read only from its finished item."""
    usage: Json = field(default_factory=dict)
    refused: bool = False

    def add(self, event: Any) -> None:
        match event["type"]:
            case "response.output_item.added":
                self.thinking = event["item"]["type"] == "reasoning"
                if event["item"]["type"] == "message" and self.text:
                    self.grow(self.text, "\n\n")
            case "response.output_text.delta":
                self.grow(self.text, event["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self.grow(self.reasoning, event["delta"])
            case "response.function_call_arguments.delta":
                self.grow(self.arriving, event["delta"])
            case "response.refusal.delta":
                self.refused = True
            case "response.output_item.done":
                self.items.append(item := event["item"])
                if item["type"] == "function_call":
                    self.calls.append(PartialCall(item["call_id"], item["name"], [item["arguments"]]))
            case "response.completed" | "response.incomplete":
                self._end(event["response"], is_whole=event["type"] == "response.completed")
            case "response.failed":
                raise ErrorEvent(event["response"].get("error"))
            case "error":
                raise ErrorEvent(event)

    def _end(self, response: Json, *, is_whole: bool) -> None:
        self.usage = response.get("usage") or {}
        if self.refused or (response.get("incomplete_details") or {}).get("reason") == "content_filter":
            self.stop = "content_filter"
        else:
            self.stop = "stop" if is_whole else "length"

    def counts(self) -> Sequence[object]:
        details = self.usage.get("input_tokens_details") or {}
        return (
            self.usage.get("input_tokens"),
            self.usage.get("output_tokens"),
            details.get("cached_tokens"),
            details.get("cache_write_tokens"),
        )

    def signed(self) -> str:
        """The server refuses reasoning that nothing follows, and it cannot look up any that lacks its content."""
        is_complete = all(item.get("encrypted_content") for item in self.items if item["type"] == "reasoning")
        is_followed = self.items and self.items[-1]["type"] != "reasoning"
        return json.dumps({"items": self.items}) if is_complete and is_followed else ""
