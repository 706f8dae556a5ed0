"""Deliveries a second over HTTP, beside LangGraph: 32 at a time, four streamed model calls each, on SQLite.

    python -m ops.benchmarks.service.deliveries PEERS_PYTHON [ROUNDS]

The two take turns, so that whatever else the machine does falls on both.
"""

import asyncio
import statistics
import sys
from contextlib import AsyncExitStack
from pathlib import Path

from ops.benchmarks.service.processes import Server, counterfoil, cpu_seconds, langgraph, load, scripted_model

AT_ONCE = 32
A_ROUND = 320


async def main(python: Path, rounds: int) -> None:
    async with scripted_model() as model, counterfoil(model) as ours, AsyncExitStack() as stack:
        await ours.deliver(calls=4)  # The peer learns from the model which tools to offer.
        servers = {"Counterfoil": ours, "LangGraph": await stack.enter_async_context(langgraph(python, model))}
        for server in servers.values():
            await server.deliver_many(2 * AT_ONCE, AT_ONCE)
        measured = [[await one_round(server) for server in servers.values()] for _ in range(rounds)]
    for name, results in zip(servers, zip(*measured, strict=True), strict=True):
        rates, costs = zip(*results, strict=True)
        print(
            f"{name}: {statistics.median(rates):.1f} a second ({min(rates):.1f} to {max(rates):.1f}),"
            f" {statistics.median(costs):.1f} ms of CPU each"
        )
    ratios = [first / second for (first, _), (second, _) in measured]
    print(f"Ratio: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}); {load()}")


async def one_round(server: Server) -> tuple[float, float]:
    before = cpu_seconds(server.process)
    rate = await server.deliver_many(A_ROUND, AT_ONCE)
    return rate, (cpu_seconds(server.process) - before) / A_ROUND * 1000


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).absolute(), int(sys.argv[2]) if sys.argv[2:] else 5))
