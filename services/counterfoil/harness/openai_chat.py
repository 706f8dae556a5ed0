"""A model behind an OpenAI-compatible chat endpoint."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from counterfoil.harness.openai_client import OpenAIProtocol
from counterfoil.harness.snapshot import Snapshot, ToolSchema
from counterfoil.harness.streaming import Json, PartialCall, PartialReply
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn

_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
"""What Gemini takes for a call that it did not sign: another model's, or one that was shortened since."""


class OpenAIChat(OpenAIProtocol):
    route = "/chat/completions"

    def _prepare(self, snapshot: Snapshot, entries: Sequence[Entry]) -> tuple[Json, PartialReply]:
        settings, quirks = self._settings, self._settings.quirks
        request = {
            "model": settings.model,
            "temperature": settings.temperature,
            "max_completion_tokens" if quirks.max_completion_tokens else "max_tokens": settings.max_tokens,
            "messages": [{"role": "system", "content": snapshot.instructions}, *map(self._message, entries)],
            "tools": list(map(_tool, snapshot.tools)) or None,  # An empty list is refused.
            "stream": True,
            "stream_options": {"include_usage": True} if quirks.reports_usage else None,
        }
        return {key: value for key, value in request.items() if value is not None}, _Chunks()

    def _message(self, entry: Entry) -> Json:
        match entry:
            case Prompt():
                return {"role": "user", "content": entry.text}
            case Result():
                return {"role": "tool", "tool_call_id": entry.call, "content": entry.text}
            case Turn():
                return self._assistant_message(entry)

    def _assistant_message(self, turn: Turn) -> Json:
        quirks, own = self._settings.quirks, self._own_form(turn)
        message: Json = {"role": "assistant", "content": turn.text}
        if turn.calls:
            message["tool_calls"] = list(map(_call, turn.calls))
            if signature := own.get("extra_content") or (quirks.needs_signature and _UNSIGNED):
                message["tool_calls"][0]["extra_content"] = signature
        reasoning = turn.reasoning if turn.model_entry == self._settings.name else ""
        if quirks.takes_reasoning and reasoning:
            message |= dict.fromkeys(own.get("reasoning_fields", ["reasoning_content"]), reasoning)
        if quirks.needs_reasoning:
            message["reasoning_content"] = reasoning
        return message


def _tool(tool: ToolSchema) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _call(call: Call) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.well_formed}}


@dataclass
class _Chunks(PartialReply):
    by_index: dict[int | None, PartialCall] = field(default_factory=dict)
    usage: Json = field(default_factory=dict)
    own_form: Json = field(default_factory=dict)

    def add(self, event: Any) -> None:
        self.usage |= event.get("usage") or {}
        choice = (event.get("choices") or [{}])[0]
        self.stop = choice.get("finish_reason") or self.stop
        delta = choice.get("delta") or {}
        for fragment in delta.get("tool_calls") or ():
            self._add_call(fragment)
        if fields := [name for name in ("reasoning_content", "reasoning") if delta.get(name)]:
            self.own_form["reasoning_fields"] = fields
            self.grow(self.reasoning, delta[fields[0]])
        self.grow(self.text, delta.get("content"))

    def _add_call(self, fragment: Json) -> None:
        """Some servers send no index, or no id. Then a name, or another id, starts the next call."""
        index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
        if signature := fragment.get("extra_content"):
            self.own_form.setdefault("extra_content", signature)
        call = self.by_index.get(index)
        if call is None or (call_id != call.id if call_id and call.id else index is None and function.get("name")):
            call = self.by_index[index] = PartialCall()
            self.calls.append(call)
        call.id = call.id or call_id or ""
        call.name = call.name or function.get("name") or ""
        arguments = function.get("arguments")
        self.grow(call.arguments, json.dumps(arguments) if isinstance(arguments, dict) else arguments)

    def counts(self) -> Sequence[object]:
        details = self.usage.get("prompt_tokens_details") or {}
        cached = details.get("cached_tokens") or self.usage.get("prompt_cache_hit_tokens")
        read, written, total = (self.usage.get(f"{kind}_tokens") for kind in ("prompt", "completion", "total"))
        if isinstance(read, int) and isinstance(written, int) and isinstance(total, int):
            written = max(written, total - read)  # Gemini counts its thinking only in the total.
        return read, written, cached, details.get("cache_write_tokens")

    def signed(self) -> str:
        return json.dumps(self.own_form) if self.own_form else ""
