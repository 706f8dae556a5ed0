"""The time that the platform adds to a one-call delivery on an idle server.

python -m ops.benchmarks.service.latency
"""

import asyncio
import statistics

from ops.benchmarks.service import workload
from ops.benchmarks.service.processes import Server, counterfoil, cpu_seconds, load, milliseconds, scripted_model

DELIVERIES = 60
PAUSE_SECONDS = 0.1


async def main() -> None:
    async with scripted_model() as model, counterfoil(model) as server:
        first = await milliseconds(server.deliver(calls=1))
        alone = statistics.median([await milliseconds(ask(model)) for _ in range(DELIVERIES)])
        times, before = [], cpu_seconds(server.process)
        for _ in range(DELIVERIES):
            await asyncio.sleep(PAUSE_SECONDS)
            times.append(await milliseconds(server.deliver(calls=1)) - alone)
        cost = (cpu_seconds(server.process) - before) / DELIVERIES * 1000
    print(
        f"Ready {server.seconds_to_start:.1f} s after its start on a new home; the first delivery took {first:.0f} ms"
    )
    print(
        f"Added to the model's {alone:.1f} ms: median {statistics.median(times):.1f} ms, least {min(times):.1f} ms,"
        f" 95th percentile {statistics.quantiles(times, n=20)[-1]:.1f} ms; {cost:.1f} ms of CPU each; {load()}"
    )


async def ask(model: Server) -> None:
    body = {"messages": [{"role": "user", "content": workload.request(0, calls=1)}]}
    async with model.http.post(f"{model.url}/v1/chat/completions", json=body) as response:
        await response.read()


if __name__ == "__main__":
    asyncio.run(main())
