"""1,000 attempts in flight against a slow model, in one process, each with a client that waits for it.

    python -m ops.benchmarks.service.in_flight

The commands are sent at once. The model holds every reply until all have reached it and reads have been timed, and
then gives them all together.
"""

import asyncio
import statistics
import time
from collections.abc import Awaitable
from dataclasses import dataclass

from ops.benchmarks.service.processes import Server, counterfoil, cpu_seconds, load, milliseconds, scripted_model

ATTEMPTS = 1_000
HOLD_SECONDS = 10


async def main() -> None:
    async with scripted_model() as model, counterfoil(model) as server:
        reader = Reader(server, (await server.deliver(calls=1))["id"])
        await reader.during("Idle", asyncio.sleep(3))
        await model.send("PUT", "/hold")
        deliveries = asyncio.gather(*(server.deliver(calls=1) for _ in range(ATTEMPTS)))
        await reader.during("Starting", all_held(model, deliveries))
        await reader.during("In flight", asyncio.sleep(HOLD_SECONDS))
        await model.send("DELETE", "/hold")
        await reader.during("Ending", deliveries)
    print(f"{len(await deliveries):,} delivered, in at most {reader.most_memory / 2**20:.0f} MiB; {load()}")


async def all_held(model: Server, deliveries: asyncio.Future) -> None:
    while (await model.send("GET", "/health"))["held"] < ATTEMPTS:
        if (await asyncio.wait([deliveries], timeout=0.2))[0]:
            await deliveries  # Only a failure ends it this early.


@dataclass
class Reader:
    server: Server
    command: str
    most_memory: int = 0

    async def during(self, phase: str, work: Awaitable[object]) -> None:
        task, times, process = asyncio.ensure_future(work), [], self.server.process
        started, before = time.perf_counter(), cpu_seconds(process)
        while not task.done():
            for path in f"/v1/commands/{self.command}", "/v1/artifacts":
                times.append(await milliseconds(self.server.send("GET", path)))
            self.most_memory = max(self.most_memory, process.memory_info().rss)
            await asyncio.sleep(0.1)
        await task
        print(
            f"{phase}: {time.perf_counter() - started:.1f} s, {cpu_seconds(process) - before:.1f} s of CPU;"
            f" reads: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms",
            flush=True,
        )


if __name__ == "__main__":
    asyncio.run(main())
