"""1,000 attempts in flight against a slow model, in one process, each with a client that waits for it.

python -m ops.benchmarks.service.in_flight [SECONDS_A_REPLY]
"""

import asyncio
import statistics
import sys
import time

from ops.benchmarks.service.processes import Server, counterfoil, load, milliseconds, scripted_model

ATTEMPTS = 1_000


async def main(seconds_a_reply: float) -> None:
    async with scripted_model(seconds_a_reply) as model, counterfoil(model) as server:
        started, command = time.perf_counter(), await server.submit(calls=1)
        deliveries = asyncio.gather(*(server.deliver(calls=1) for _ in range(ATTEMPTS - 1)))
        reads: dict[str, list[float]] = {"starting or ending": [], "all in flight": []}
        most_memory = most_threads = 0
        while not deliveries.done():
            are_all_open = (await model.send("GET", "/health"))["open"] == ATTEMPTS
            reads["all in flight" if are_all_open else "starting or ending"] += await read(server, command["id"])
            most_memory = max(most_memory, server.process.memory_info().rss)
            most_threads = max(most_threads, server.process.num_threads())
            await asyncio.sleep(0.1)
        ended = [*await deliveries, await server.send("GET", f"/v1/commands/{command['id']}?wait=60")]
        at_once, seconds = (await model.send("GET", "/health"))["most_open"], time.perf_counter() - started
    print(
        f"{sum(each['outcome'] == 'delivered' for each in ended):,} delivered in {seconds:.0f} s;"
        f" {at_once:,} model calls at once; at most {most_memory / 2**20:.0f} MiB and {most_threads} threads; {load()}"
    )
    for phase, times in reads.items():
        if len(times) > 1:
            print(
                f"Reads, {phase}: median {statistics.median(times):.0f} ms,"
                f" 95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms, longest {max(times):.0f} ms"
            )


async def read(server: Server, command: str) -> list[float]:
    return [await milliseconds(server.send("GET", path)) for path in (f"/v1/commands/{command}", "/v1/artifacts")]


if __name__ == "__main__":
    asyncio.run(main(float(sys.argv[1]) if sys.argv[1:] else 30))
