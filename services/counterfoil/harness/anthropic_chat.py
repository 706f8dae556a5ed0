"""A model behind Anthropic's Messages API."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import anthropic
import httpx2

from counterfoil.harness.providers import ModelEndpoint
from counterfoil.harness.snapshot import ModelSettings, Snapshot
from counterfoil.harness.streaming import TIMEOUT, Json, PartialCall, PartialReply, StreamedChat
from counterfoil.harness.transcript import Call, Entry, Prompt, Result, Turn

MAX_TOKENS = 32_000
"""The API has no default, and thinking counts towards it."""
_CACHED = {"cache_control": {"type": "ephemeral"}}
_VALID_ID = re.compile(r"[A-Za-z0-9_-]+")


class AnthropicChat(StreamedChat):
    client_error = anthropic.APIError

    def __init__(self, endpoint: ModelEndpoint, settings: ModelSettings, http: httpx2.AsyncClient) -> None:
        super().__init__(endpoint, settings)
        # Given no key, the client would look for credentials in the environment and on disk.
        self._client = anthropic.AsyncAnthropic(
            base_url=endpoint.base_url,
            default_query=endpoint.query,
            api_key=endpoint.key or "none",
            http_client=http,
            max_retries=0,
            timeout=TIMEOUT,
            open_telemetry=False,
        )
        # It has read ANTHROPIC_CUSTOM_HEADERS, would send them to any address, and has no option against that.
        self._client._custom_headers = {}

    async def _send(self, request: Json) -> anthropic.AsyncStream[object]:
        return await self._client.post(
            "/v1/messages",
            body=request,
            options={"headers": dict(self._endpoint.headers)},
            cast_to=object,
            stream=True,
            stream_cls=anthropic.AsyncStream[object],
        )

    async def _list_models(self) -> Any:
        options: anthropic.RequestOptions = {"headers": dict(self._endpoint.headers), "params": {"limit": 1000}}
        return await self._client.get("/v1/models", options=options, cast_to=object)

    def _prepare(self, snapshot: Snapshot, entries: Sequence[Entry]) -> tuple[Json, PartialReply]:
        messages = _Messages(self._settings.model + snapshot.preamble)
        for entry in entries:
            messages.add(entry)
        request = {
            **self._settings.model_dump(include={"model", "temperature"}, exclude_none=True),
            "max_tokens": self._settings.max_tokens or MAX_TOKENS,
            "system": [{"type": "text", "text": snapshot.instructions, **_CACHED}],
            "tools": [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in snapshot.tools
            ],
            "messages": messages.marked(),
            "stream": True,
        }
        return request, _Events(prefix=messages.prefix)


class _Messages:
    """The API wants roles to alternate, no text to be blank, and each call's id to be plain and unique."""

    def __init__(self, preamble: str) -> None:
        self._messages: list[Json] = []
        self._digest = hashlib.sha256(preamble.encode())
        self._ids: dict[str, str] = {}
        self._used: set[str] = set()
        self._history = 0

    @property
    def prefix(self) -> str:
        return self._digest.hexdigest()

    def add(self, entry: Entry) -> None:
        role, blocks = "assistant" if isinstance(entry, Turn) else "user", self._blocks(entry)
        self._digest.update(json.dumps(blocks).encode())
        if not self._messages or self._messages[-1]["role"] != role:
            self._messages.append({"role": role, "content": []})
        self._messages[-1]["content"] += blocks
        if isinstance(entry, Turn) and not entry.usage.model_calls:
            self._history = len(self._messages)

    def marked(self) -> list[Json]:
        """A request may have four cache markers, and the system prompt has one.

        The others end what the next command, the previous call and the next call share with this one.
        """
        for end in {self._history, len(self._messages) - 2, len(self._messages)}:
            if end > 0:
                self._messages[end - 1]["content"][-1] |= _CACHED
        return self._messages

    def _blocks(self, entry: Entry) -> list[Json]:
        match entry:
            case Prompt():
                return [_text(entry.text)]
            case Result():
                result = {"type": "tool_result", "tool_use_id": self._ids[entry.call], "is_error": entry.failed}
                return [result | {"content": _text(entry.text)["text"]}]
            case Turn():
                uses = list(map(self._tool_use, entry.calls))
                # Thinking is bound to the model and to all that came before it. After any change it gets a 400.
                if entry.signed and (signed := json.loads(entry.signed)).get("prefix") == self.prefix:
                    return list(signed["content"])
                return [_text(entry.text), *uses] if entry.text.strip() or not uses else uses

    def _tool_use(self, call: Call) -> Json:
        usable = _VALID_ID.fullmatch(call.id) and call.id not in self._used
        self._ids[call.id] = call_id = call.id if usable else f"renamed_{len(self._used)}"
        self._used.add(call_id)
        return {"type": "tool_use", "id": call_id, "name": call.name, "input": call.parsed() or {}}


def _text(text: str) -> Json:
    return {"type": "text", "text": text if text.strip() else "(nothing)"}


@dataclass
class _Events(PartialReply):
    prefix: str = ""
    blocks: dict[int, tuple[Json, list[str]]] = field(default_factory=dict)
    usage: dict[str, int] = field(default_factory=dict)

    def add(self, event: Any) -> None:
        match event["type"]:
            case "message_start":
                self._count(event["message"])
            case "content_block_start":
                block, pieces = self.blocks[event["index"]] = event["content_block"], []
                if block["type"] == "tool_use":
                    self.calls.append(PartialCall(block["id"], block["name"], pieces))
            case "content_block_delta":
                self._extend(*self.blocks[event["index"]], event["delta"])
            case "message_delta":
                self._count(event)
                self.stop = event["delta"].get("stop_reason")

    def _extend(self, block: Json, pieces: list[str], delta: Json) -> None:
        if delta["type"] == "signature_delta":
            block["signature"] = delta["signature"]
        elif delta["type"] == "input_json_delta":
            self.grow(pieces, delta["partial_json"])
        elif delta["type"] in ("text_delta", "thinking_delta"):
            pieces.append(delta[block["type"]])
            self.grow(self.text if block["type"] == "text" else self.reasoning, pieces[-1])

    def _count(self, holder: Json) -> None:
        self.usage |= {name: count for name, count in (holder.get("usage") or {}).items() if isinstance(count, int)}

    def counts(self) -> Sequence[object]:
        cached, stored = (self.usage.get(f"cache_{kind}_input_tokens", 0) for kind in ("read", "creation"))
        return self.usage.get("input_tokens", 0) + cached + stored, self.usage.get("output_tokens"), cached, stored

    def signed(self) -> str:
        content = [_whole(block, "".join(pieces)) for block, pieces in self.blocks.values()]
        if not any("thinking" in block["type"] for block in content):
            return ""
        content = [block for block in content if block["type"] != "text" or block["text"].strip()]
        return (
            json.dumps({"prefix": self.prefix, "content": content}) if self.calls or "".join(self.text).strip() else ""
        )


def _whole(block: Json, streamed: str) -> Json:
    if block["type"] == "tool_use":
        return block | {"input": Call(block["id"], block["name"], streamed).parsed() or {}}
    return block | {block["type"]: streamed} if block["type"] in ("text", "thinking") else block
