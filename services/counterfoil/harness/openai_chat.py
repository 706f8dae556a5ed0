"""A model behind an OpenAI-compatible chat endpoint."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx2
import openai
from pydantic_core import to_json

from counterfoil.harness.providers import Endpoint
from counterfoil.harness.snapshot import ModelSettings, Snapshot, ToolSchema
from counterfoil.harness.streaming import TIMEOUT, Json, PartialCall, Reply, StreamedChat
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn


class OpenAIChat(StreamedChat):
    client_error = openai.APIError

    def __init__(self, endpoint: Endpoint, settings: ModelSettings, http: httpx2.AsyncClient) -> None:
        super().__init__(endpoint, settings)
        # The client insists on a key, and would otherwise read OPENAI_API_KEY and send it to any address.
        self._client = _Client(
            base_url=endpoint.address, api_key=endpoint.key or "none", http_client=http, max_retries=0, timeout=TIMEOUT
        )

    async def _send(self, request: Json) -> openai.AsyncStream[object]:
        # `post` with bytes: the typed `create` spends milliseconds on each call converting and encoding.
        return await self._client.post(
            "/chat/completions",
            content=to_json(request),
            options={"headers": dict(self._endpoint.headers)},
            cast_to=object,
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )

    def _prepare(self, snapshot: Snapshot, entries: Sequence[Entry]) -> tuple[Json, Reply]:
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
                quirks = self._settings.quirks
                message: Json = {"role": "assistant", "content": entry.text}
                if entry.calls:
                    message["tool_calls"] = list(map(_call, entry.calls))
                reasoning = entry.reasoning if entry.model_entry == self._settings.name else ""
                if quirks.needs_reasoning or (quirks.takes_reasoning and reasoning):
                    message["reasoning_content"] = reasoning
                return message


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Without those from OPENAI_CUSTOM_HEADERS, OPENAI_ORG_ID and the like, which it would send to any address."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": self.user_agent}


def _tool(tool: ToolSchema) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _call(call: Call) -> Json:
    """Servers parse the calls in the history, and refuse the whole request over a malformed one."""
    arguments = call.arguments if call.parsed() else "{}"
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}


@dataclass
class _Chunks(Reply):
    by_index: dict[int | None, PartialCall] = field(default_factory=dict)
    usage: Json = field(default_factory=dict)

    def add(self, event: Any) -> None:
        self.usage |= event.get("usage") or {}
        choice = (event.get("choices") or [{}])[0]
        self.stop = choice.get("finish_reason") or self.stop
        delta = choice.get("delta") or {}
        for fragment in delta.get("tool_calls") or ():
            self._add_call(fragment)
        self.grow(self.reasoning, delta.get("reasoning_content") or delta.get("reasoning"))
        self.grow(self.text, delta.get("content"))

    def _add_call(self, fragment: Json) -> None:
        """Some servers send no index, or no id. Then a name, or another id, starts the next call."""
        index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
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
        return (
            self.usage.get("prompt_tokens"),
            self.usage.get("completion_tokens"),
            cached,
            details.get("cache_write_tokens"),
        )
