"""One user sends 200 commands a second, without waiting for answers, to a server with its default limits.

    python -m ops.benchmarks.service.burst

The model holds its replies, so the commands pile up past those that one user may run at once.
"""

import asyncio
import statistics
import time

from ops.benchmarks.service.processes import counterfoil, cpu_seconds, load, milliseconds, scripted_model

RATE = 200
SECONDS = 10


async def main() -> None:
    async with scripted_model() as model, counterfoil(model) as server:
        await server.deliver(calls=1)
        await model.send("PUT", "/hold")
        started, before = time.perf_counter(), cpu_seconds(server.process)

        async def send(number: int) -> float:
            await asyncio.sleep(number / RATE)
            return await milliseconds(server.submit(calls=1))  # A refusal raises.

        times = await asyncio.gather(*map(send, range(RATE * SECONDS)))
        print(
            f"{len(times):,} accepted in {time.perf_counter() - started:.1f} s,"
            f" with {cpu_seconds(server.process) - before:.1f} s of CPU, in which"
            f" {(await model.send('GET', '/health'))['held']:,} also reached the model;"
            f" answers: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms; {load()}",
            flush=True,
        )


if __name__ == "__main__":
    asyncio.run(main())
