"""A model behind an OpenAI-compatible chat endpoint, streamed."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx2
import openai

from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.providers import Endpoint
from counterfoil.harness.snapshot import ModelSettings, Snapshot
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn, Usage

Json = dict[str, Any]


class OpenAIChat:
    def __init__(self, endpoint: Endpoint, settings: ModelSettings, http: httpx2.AsyncClient) -> None:
        self._endpoint = endpoint
        self._settings = settings
        # The client insists on a key, and would otherwise read OPENAI_API_KEY and send it to any address.
        self._client = openai.AsyncOpenAI(base_url=endpoint.address, api_key=endpoint.key or "none", http_client=http)

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        reply = _Reply()
        try:
            # `post` with plain JSON: the typed `create` spends milliseconds on each call converting types.
            chunks = await self._client.post(
                "/chat/completions",
                body=self._request(snapshot, entries),
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            async with chunks:
                async for chunk in chunks:
                    if text := reply.add(chunk):
                        on_text(text)
        except (openai.APIError, httpx2.HTTPError) as error:
            raise ModelFailed(self._endpoint.redact(self._explain(error))) from None
        except (ValueError, TypeError, AttributeError):
            raise ModelFailed("the model's endpoint sent a malformed stream; check its base_url, then retry") from None
        return reply.turn(position=len(entries))

    def _request(self, snapshot: Snapshot, entries: Sequence[Entry]) -> Json:
        return {
            **self._settings.model_dump(include={"model", "temperature", "max_tokens"}, exclude_none=True),
            "messages": [{"role": "system", "content": snapshot.instructions}, *map(_message, entries)],
            "tools": [{"type": "function", "function": tool.model_dump()} for tool in snapshot.tools],
            "stream": True,
            "stream_options": {"include_usage": True},
        }

    def _explain(self, error: Exception) -> str:
        entry = f"models.{self._settings.name} in counterfoil.yaml"
        if isinstance(error, openai.AuthenticationError):
            fault = "refused its key" if self._endpoint.key else "needs a key"
            return f"the model's endpoint {fault}; set api_key of {entry}, then retry"
        if isinstance(error, openai.APIStatusError):
            return f"the model's endpoint answered {error.status_code} ({error.message[:300]}); check {entry}, or retry"
        return f"the model's endpoint could not be reached or broke off ({error}); check {entry}, then retry"


def _message(entry: Entry) -> Json:
    match entry:
        case Prompt():
            return {"role": "user", "content": entry.text}
        case Result():
            return {"role": "tool", "tool_call_id": entry.call, "content": entry.text}
        case Turn():
            calls = [
                {
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": _valid(call.arguments)},
                }
                for call in entry.calls
            ]
            extras = {"tool_calls": calls, "reasoning_content": entry.reasoning}
            return {"role": "assistant", "content": entry.text} | {key: value for key, value in extras.items() if value}


def _valid(arguments: str) -> str:
    """Servers parse the calls in the history, and refuse the whole request over a malformed one."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


@dataclass
class _PartialCall:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


@dataclass
class _Reply:
    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[_PartialCall] = field(default_factory=list)
    by_index: dict[int | None, _PartialCall] = field(default_factory=dict)
    usage: Json = field(default_factory=dict)
    finish_reason: str | None = None

    def add(self, chunk: Any) -> str:
        """Returns the chunk's text."""
        self.usage = chunk.get("usage") or self.usage
        choice = (chunk.get("choices") or [{}])[0]
        self.finish_reason = choice.get("finish_reason") or self.finish_reason
        delta = choice.get("delta") or {}
        for fragment in delta.get("tool_calls") or ():
            self._add_call(fragment)
        self.reasoning.append(delta.get("reasoning_content") or "")
        self.text.append(delta.get("content") or "")
        return _clean(self.text[-1:])

    def _add_call(self, fragment: Json) -> None:
        """Some servers send no index, or no id. Then a name, or another id, starts the next call."""
        index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
        call = self.by_index.get(index)
        if call is None or (call_id != call.id if call_id and call.id else index is None and function.get("name")):
            call = self.by_index[index] = _PartialCall()
            self.calls.append(call)
        call.id = call.id or call_id or ""
        call.name = call.name or function.get("name") or ""
        call.arguments.append(function.get("arguments") or "")

    def turn(self, position: int) -> Turn:
        if self.finish_reason is None:
            raise ModelFailed("the model's reply ended before it was complete; retry the command")
        calls = tuple(
            Call(_clean([call.id]) or f"call_{position}_{number}", _clean([call.name]), _clean(call.arguments))
            for number, call in enumerate(self.calls)
        )
        usage = Usage(1, self.usage.get("prompt_tokens") or 0, self.usage.get("completion_tokens") or 0)
        truncated = self.finish_reason == "length"
        return Turn(_clean(self.text), calls, usage, truncated=truncated, reasoning=_clean(self.reasoning))


def _clean(pieces: list[str]) -> str:
    """JSON can carry half of a surrogate pair, or a NUL, and a database can store neither."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
