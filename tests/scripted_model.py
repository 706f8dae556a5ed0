"""The one scripted part: a model endpoint on loopback that plays the turns a test gives it.

It speaks OpenAI's protocol at `url`, and Anthropic's at `anthropic_url`.
"""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10}


def call(name, /, **arguments):
    return {"name": name, "arguments": json.dumps(arguments)}


def save(name, sql):
    return call("save_sql", name=name, sql=sql)


def finish(summary="Done.", **arguments):
    return call("finish", summary=summary, **arguments)


@dataclass
class Refusal:
    status: int
    message: str = "no"
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """Bytes to send, and seconds to pause between them. `promised` is a Content-Length that they fall short of."""

    parts: list
    promised: int | None = None


def tries(*turns):
    """One turn that goes differently at each try. The last repeats."""
    left = list(turns)
    return lambda: left.pop(0) if len(left) > 1 else left[0]


class ScriptedModel:
    """A turn is a list of calls, a text, an HTTP status, a `Refusal`, a `Raw`, or a function that returns one.

    The last turn repeats. For a team, give one dict of lists of turns: a step plays the first whose key it was told.
    """

    def __init__(self):
        self.scripts = {}
        self.requests = {}
        self.headers = []

    def plays(self, request, *turns):
        self.scripts[request] = turns
        self.requests[request] = []

    def next_turn(self, body):
        messages = body["messages"]
        said = ((i, text) for i, m in enumerate(messages) if m["role"] == "user" for text in _texts(m))
        start, request = max((i, text) for i, text in said if text in self.scripts)
        self.requests[request].append(body)
        turns = self.scripts[request]
        if isinstance(turns[0], dict):
            briefing = "\n".join(text for m in messages if m["role"] in ("system", "user") for text in _texts(m))
            turns = next(part for cue, part in turns[0].items() if cue in briefing)
        turn = turns[min(sum(m["role"] == "assistant" for m in messages[start:]), len(turns) - 1)]
        return turn() if callable(turn) else turn

    def heard(self, request):
        """All that the model had been told by its last call."""
        return "\n".join(text for message in self.requests[request][-1]["messages"] for text in _texts(message))

    @contextmanager
    def serving(self):
        server = _Server(("127.0.0.1", 0), _Handler)
        server.model = self
        server.handle_error = lambda *_: None  # A cancelled attempt hangs up midway.
        self.anthropic_url = f"http://127.0.0.1:{server.server_port}"
        self.url = f"{self.anthropic_url}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield self
        finally:
            server.shutdown()
            server.server_close()


def _texts(message):
    content = message["content"]
    return (
        [content] if isinstance(content, str) else [block.get("text") or block.get("content", "") for block in content]
    )


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        model.headers.append(self.headers)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        turn = model.next_turn(body)
        is_anthropic = self.path == "/v1/messages"
        if is_anthropic and (fault := next(_faults_for_anthropic(body), None)):
            turn = Refusal(400, fault)
        if isinstance(turn, int):
            turn = Refusal(turn, f"no: {self.headers['Authorization']}")
        if isinstance(turn, str | list):
            turn = message_stream(_blocks(turn)) if is_anthropic else stream(_deltas(turn))
        with suppress(ConnectionError):
            if isinstance(turn, Refusal):
                error = json.dumps({"error": {"message": turn.message}}).encode()
                self._send(turn.status, {"Content-Type": "application/json", **turn.headers}, [error])
            else:
                raw = Raw([turn]) if isinstance(turn, bytes) else turn
                length = {"Content-Length": raw.promised} if raw.promised else {}
                self._send(200, {"Content-Type": "text/event-stream", **length}, raw.parts)

    def _send(self, status, headers, parts):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for part in parts:
            self.wfile.write(part) if isinstance(part, bytes) else time.sleep(part)

    def log_message(self, *_):
        pass


def stream(deltas, finish_reason="stop", usage=USAGE):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks += [{"choices": [{"delta": {}, "finish_reason": finish_reason}]}]
    chunks += [{"choices": [], "usage": usage}] if usage else []
    return "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"]).encode()


def _deltas(turn):
    if isinstance(turn, str):
        yield from ({"content": turn[start : start + 20]} for start in range(0, len(turn), 20))
        return
    for index, made in enumerate(turn):
        yield {"tool_calls": [{"index": index, "id": f"c{index}", "function": {"name": made["name"]}}]}
        for start in range(0, len(made["arguments"]), 200):
            yield {"tool_calls": [{"index": index, "function": {"arguments": made["arguments"][start : start + 200]}}]}


def message_stream(blocks, stop_reason="end_turn", **usage):
    """Anthropic's events. Each block is its start and its deltas."""
    events = [{"type": "message_start", "message": {"usage": {"input_tokens": 100, "output_tokens": 1, **usage}}}]
    for index, (start, *deltas) in enumerate(blocks):
        events += [{"type": "content_block_start", "index": index, "content_block": start}, {"type": "ping"}]
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events += [{"type": "content_block_stop", "index": index}]
    if stop_reason:
        events += [{"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 10}}]
        events += [{"type": "message_stop"}]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


def text_block(text):
    return {"type": "text", "text": ""}, {"type": "text_delta", "text": text}


def call_block(made, call_id="toolu_0"):
    halves = made["arguments"][:5], made["arguments"][5:]
    start = {"type": "tool_use", "id": call_id, "name": made["name"], "input": {}}
    return start, *({"type": "input_json_delta", "partial_json": half} for half in halves)


def _blocks(turn):
    return (
        [text_block(turn)] if isinstance(turn, str) else [call_block(made, f"toolu_{n}") for n, made in enumerate(turn)]
    )


def _faults_for_anthropic(body):
    """What its API answers 400 to."""
    ids, unanswered = set(), []
    if "max_tokens" not in body or json.dumps(body).count('"cache_control"') > 4:
        yield "max_tokens is required, and at most 4 blocks may have cache_control"
    for number, message in enumerate(body["messages"]):
        blocks = message["content"]
        if message["role"] != ("user", "assistant")[number % 2]:
            yield "roles must alternate"
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            yield "text content blocks must be non-empty"
        if {block.get("tool_use_id") for block in blocks[: len(unanswered)]} != set(unanswered):
            yield "tool_use ids were found without tool_result blocks immediately after"
        unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if ids & set(unanswered) or not all(re.fullmatch(r"[a-zA-Z0-9_-]+", each) for each in unanswered):
            yield "tool_use ids must be unique, and match the pattern"
        ids.update(unanswered)
