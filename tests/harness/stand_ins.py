"""Stand-ins for providers. Each request and each reply is checked against the types of the provider's own SDK."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from anthropic.types import RawMessageStreamEvent
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses import ResponseStreamEvent
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic import TypeAdapter

_adapter = cache(TypeAdapter)
_REQUESTS = {
    "responses": ResponseCreateParamsStreaming,
    "completions": CompletionCreateParamsStreaming,
    "messages": MessageCreateParamsStreaming,
}


@dataclass
class Request:
    path: str
    headers: Any
    body: Any

    def unknown_fields(self):
        """Those that the SDK's type lacks. Raises if a field has the wrong type, or a required one is missing."""
        known = _adapter(_REQUESTS[self.path.partition("?")[0].rpartition("/")[2]]).validate_python(self.body)
        return set(_missing(self.body, known))


def _missing(sent, known):
    """Pydantic validates a list that the SDK types as an iterable only when it is read."""
    if isinstance(sent, dict):
        for name, value in sent.items():
            yield from _missing(value, known[name]) if name in known else [name]
    elif isinstance(sent, list):
        for value, checked in zip(sent, list(known) if isinstance(known, Iterator) else known, strict=True):
            yield from _missing(value, checked)


@dataclass
class StandIn:
    """An answer is a stream, a list of its parts and pauses, a status with a body, or a function of the request."""

    answers: tuple
    models: tuple = ()
    requests: list = field(default_factory=list)
    origin: str = ""

    def entry(self, provider, path="/v1", **options):
        address = self.origin + ("" if provider == "anthropic" else path)
        return {
            "default": {"provider": provider, "model": "m", "base_url": address, "api_key": "sk-the-key", **options}
        }


@contextmanager
def standing_in(*answers, models=()):
    """It gives the answers in turn, and repeats the last."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.stand_in = StandIn(answers, models, origin=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.stand_in
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        models = self.server.stand_in.models if self.path.partition("?")[0].endswith("/models") else ()
        self._answer((200, {"data": [{"id": name} for name in models]}) if models else (404, "no"))

    def do_POST(self):
        own = self.server.stand_in
        request = Request(self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        answer = own.answers[min(len(own.requests), len(own.answers) - 1)]
        own.requests.append(request)
        self._answer(answer(request) if callable(answer) else answer)

    def _answer(self, answer):
        is_json = isinstance(answer, tuple)
        status, parts = (answer[0], json.dumps(answer[1]).encode()) if is_json else (200, answer)
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if is_json else "text/event-stream")
        self.end_headers()
        for part in parts if isinstance(parts, list) else [parts]:
            self.wfile.write(part) if isinstance(part, bytes) else threading.Event().wait(part)

    def log_message(self, *_):
        pass


def _events(kind, events):
    for event in events:
        _adapter(kind).validate_python(event)
    names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    return "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True)).encode()


def completion(*deltas, read=100, written=10, **usage):
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": "stop"}]
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written, **usage}
    chunks = [head | {"choices": [{"index": 0, **choice}]} for choice in choices]
    return _events(ChatCompletionChunk, [*chunks, head | {"choices": [], "usage": usage}]) + b"data: [DONE]\n\n"


def call_delta(name, call_id="call_1", arguments="{}", **more):
    function = {"name": name, "arguments": arguments}
    return {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function, **more}]}


def anthropic_message(start, *deltas):
    usage = {"input_tokens": 100, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": start},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 10}},
        {"type": "message_stop"},
    ]
    return _events(RawMessageStreamEvent, events)


def reasoning_item(encrypted="sealed"):
    return {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": encrypted}


def message_item(text, **more):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content, **more}


def call_item(name, call_id="call_1", arguments="{}"):
    return {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name, "arguments": arguments}


def response_events(*events):
    return _events(ResponseStreamEvent, [{"sequence_number": number, **event} for number, event in enumerate(events)])


def response(*items, status="completed", **fields):
    events = []
    for index, item in enumerate(items):
        place = {"output_index": index, "item_id": item["id"]}
        begun = {name: "" if name in ("arguments", "encrypted_content") else value for name, value in item.items()}
        events.append({"type": "response.output_item.added", "output_index": index, "item": begun})
        if item["type"] == "function_call":
            events.append({"type": "response.function_call_arguments.delta", "delta": item["arguments"], **place})
        for part in item.get("content", ()):
            delta = {"delta": part.get("text") or part["refusal"], "content_index": 0, "logprobs": []}
            events.append({"type": f"response.{part['type']}.delta", **delta, **place})
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    usage = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 20},
        "output_tokens": 10,
        "output_tokens_details": {"reasoning_tokens": 4},
        "total_tokens": 110,
    }
    whole = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "status": status, "usage": usage}
    whole |= {"output": list(items), "parallel_tool_calls": True, "tool_choice": "auto", "tools": [], **fields}
    return response_events(*events, {"type": f"response.{status}", "response": whole})
