"""The scripted model as a process of its own, light enough to leave the cores to what is measured.

python -m ops.benchmarks.service.endpoint PORT SECONDS_A_REPLY
"""

import asyncio
import sys

from aiohttp import web

from ops.benchmarks.service import workload
from tests.scripted_model import _deltas, stream


class Endpoint:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.open = self.most_open = 0

    async def complete(self, request: web.Request) -> web.Response:
        messages = (await request.json())["messages"]
        asked = next(message for message in reversed(messages) if message["role"] == "user")
        turn = workload.turns(asked["content"])[sum(message["role"] == "assistant" for message in messages)]
        self.open += 1
        self.most_open = max(self.most_open, self.open)
        await asyncio.sleep(self.seconds)
        self.open -= 1
        return web.Response(body=stream([{"role": "assistant"}, *_deltas(turn)]), content_type="text/event-stream")

    async def health(self, _: web.Request) -> web.Response:
        return web.json_response({"open": self.open, "most_open": self.most_open})


if __name__ == "__main__":
    endpoint, app = Endpoint(float(sys.argv[2])), web.Application()
    app.add_routes([web.post("/v1/chat/completions", endpoint.complete), web.get("/health", endpoint.health)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), backlog=2048, print=None)
