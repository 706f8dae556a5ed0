"""The one scripted part: an OpenAI-compatible endpoint on loopback that plays the turns a test gives it."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def call(name, /, **arguments):
    return {"name": name, "arguments": json.dumps(arguments)}


def save(name, sql):
    return call("save_sql", name=name, sql=sql)


def finish(summary="Done.", **arguments):
    return call("finish", summary=summary, **arguments)


class ScriptedModel:
    """A turn is a list of calls, a text, an HTTP status, or a function that returns one. The last turn repeats."""

    def __init__(self):
        self.scripts = {}
        self.requests = {}
        self.headers = []

    def plays(self, request, *turns):
        self.scripts[request] = turns
        self.requests[request] = []

    def next_turn(self, body):
        messages = body["messages"]
        start = max(i for i, m in enumerate(messages) if m["role"] == "user" and m["content"] in self.scripts)
        request = messages[start]["content"]
        self.requests[request].append(body)
        turns = self.scripts[request]
        turn = turns[min(sum(m["role"] == "assistant" for m in messages[start:]), len(turns) - 1)]
        return turn() if callable(turn) else turn

    def heard(self, request):
        """All that the model had been told by its last call."""
        return "\n".join(message["content"] for message in self.requests[request][-1]["messages"])

    @contextmanager
    def serving(self):
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        server.model = self
        self.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield self
        finally:
            server.shutdown()
            server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        model.headers.append(self.headers)
        turn = model.next_turn(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        with suppress(ConnectionError):
            self.send_response(turn if isinstance(turn, int) else 200)
            self.send_header("Content-Type", "application/json" if isinstance(turn, int) else "text/event-stream")
            self.end_headers()
            if isinstance(turn, int):
                self.wfile.write(json.dumps({"error": {"message": f"no: {self.headers['Authorization']}"}}).encode())
            else:
                self.wfile.write(turn if isinstance(turn, bytes) else stream(_deltas(turn)))

    def log_message(self, *_):
        pass


def stream(deltas, finish_reason="stop"):
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks += [{"choices": [{"delta": {}, "finish_reason": finish_reason}]}]
    chunks += [{"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}]
    return "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"]).encode()


def _deltas(turn):
    if isinstance(turn, str):
        yield from ({"content": turn[start : start + 20]} for start in range(0, len(turn), 20))
        return
    for index, made in enumerate(turn):
        yield {"tool_calls": [{"index": index, "id": f"c{index}", "function": {"name": made["name"]}}]}
        for start in range(0, len(made["arguments"]), 200):
            yield {"tool_calls": [{"index": index, "function": {"arguments": made["arguments"][start : start + 200]}}]}
