"""Deliveries a second on PostgreSQL, from `serve` alone and with one `worker` beside it.

    python -m ops.benchmarks.service.workers

It starts a PostgreSQL of its own, with fsync on.
"""

import asyncio
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil

from ops.benchmarks.service.processes import (
    COUNTERFOIL,
    Server,
    counterfoil,
    cpu_seconds,
    load,
    running,
    scripted_model,
)
from tests import servers

AT_ONCE = 64
DELIVERIES = 320


async def main() -> None:
    with postgresql() as (url, database):
        async with scripted_model() as model, counterfoil(model, database_url=url) as server:
            alone = await measure("One worker", server, {"serve": server.process}, database)
            log = server.folder / "worker.log"
            with running([COUNTERFOIL, "worker"], log, COUNTERFOIL_HOME=str(server.folder)) as worker:
                while "ready" not in log.read_text():
                    assert worker.poll() is None, log.read_text()
                    await asyncio.sleep(0.1)
                both = await measure("Two workers", server, {"serve": server.process, "worker": worker}, database)
            share = log.read_text().count("attempt_started") / (DELIVERIES + 2 * AT_ONCE)
    print(f"Growth: {both / alone:.2f} times. The second worker ran {share:.0%} of the attempts")


async def measure(title: str, server: Server, processes: dict[str, psutil.Process], database: psutil.Process) -> float:
    def spent() -> Sequence[float]:
        ended = database.cpu_times()
        backends = sum(map(cpu_seconds, database.children())) + ended.children_user + ended.children_system
        return [*map(cpu_seconds, processes.values()), backends]

    await server.deliver_many(2 * AT_ONCE, AT_ONCE)
    before = spent()
    rate = await server.deliver_many(DELIVERIES, AT_ONCE)
    costs = zip([*processes, "PostgreSQL"], before, spent(), strict=True)
    each = ", ".join(f"{name} {(end - start) / DELIVERIES * 1000:.1f}" for name, start, end in costs)
    print(f"{title}: {rate:.1f} a second; ms of CPU a delivery: {each}; {load()}", flush=True)
    return rate


@contextmanager
def postgresql() -> Iterator[tuple[str, psutil.Process]]:
    initdb = servers.program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    port = servers.free_port()
    url = f"postgresql+psycopg://postgres@127.0.0.1:{port}/postgres"
    with servers._data_folder() as (folder, user):
        data = folder / "data"
        setup = [initdb, "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(setup, user=user, cwd=folder, check=True, capture_output=True)
        serve = [initdb.with_name("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        with servers.running(serve, folder, lambda: servers._execute(url, "SELECT 1"), user=user, stop=signal.SIGQUIT):
            yield url, psutil.Process(int((data / "postmaster.pid").read_text().split()[0]))


if __name__ == "__main__":
    asyncio.run(main())
