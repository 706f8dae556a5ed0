"""Reads, lists and replay with a million events stored, beside a store that holds only a page of each list.

    python -m ops.benchmarks.service.history

The large store is made of copies of real deliveries, each with its conversation, events, receipts, artifact and
finished queue entry, all by the user who reads. The two servers are asked in turn.
"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

from ops.benchmarks.service.processes import Server, counterfoil, load, milliseconds, scripted_model

EVENTS = 1_000_000
ORIGINALS = 60
REPEATS = 20
IDS = {
    "conversations": ["id"],
    "commands": ["id", "conversation", "attempt"],
    "attempts": ["id", "command"],
    "events": ["command", "attempt"],
    "receipts": ["id", "attempt", "subject", "evidence"],
    "artifacts": ["id"],
    "revisions": ["artifact"],
    "reports": ["id", "artifact"],
    "artifact_names": ["conversation", "artifact"],
    "workflow_status": ["workflow_uuid", "queue_partition_key"],
}
READS = {
    "A command": "/v1/commands/{id}",
    "Its events, replayed": "/v1/commands/{id}/events",
    "A revision": "/v1/artifacts/{artifacts[0][id]}/revisions/1",
    "Commands": "/v1/commands",
    "One conversation's commands": "/v1/commands?conversation={conversation}",
    "Conversations": "/v1/conversations",
    "Artifacts": "/v1/artifacts",
    "Artifacts with a common word": "/v1/artifacts?q=orders",
    "Artifacts with a word that none has": "/v1/artifacts?q=zebra",
}


async def main() -> None:
    async with scripted_model() as model, counterfoil(model) as small, counterfoil(model) as large:
        for server in small, large:
            await server.deliver_many(ORIGINALS, at_once=8)
        events = await asyncio.to_thread(multiply, large.folder / "counterfoil.db")
        sides = [(server, await server.deliver(calls=4)) for server in (small, large)]
        print(f"Milliseconds, the best of {REPEATS}, on a small store and with {events:,} events")
        for title, path in READS.items():
            pairs = [
                [await milliseconds(fetch(server, path.format(**command))) for server, command in sides]
                for _ in range(REPEATS)
            ]
            report(title, pairs)
        pairs = [[await milliseconds(server.deliver(calls=1)) for server, _ in sides] for _ in range(REPEATS)]
        report("A one-call delivery", pairs)
    print(load())


def multiply(store: Path) -> int:
    """Returns the number of events. A copy's ids sort before the originals', as older ones do."""
    with closing(sqlite3.connect(store, timeout=60, isolation_level="IMMEDIATE")) as db:
        db.execute("PRAGMA cache_size = -1000000")
        (events,) = db.execute("SELECT count(*) FROM events").fetchone()
        copies = EVENTS // events
        db.execute("CREATE TEMP TABLE copies (n TEXT)")
        db.executemany("INSERT INTO copies VALUES (?)", [(f"{n:06x}",) for n in range(copies)])
        db.commit()
        for table, ids in IDS.items():
            names = [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(_copied(name) if name in ids else f'"{name}"' for name in names)
            with db:
                db.execute(f"INSERT INTO {table} SELECT {values} FROM copies CROSS JOIN {table}")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return db.execute("SELECT count(*) FROM events").fetchone()[0]


def _copied(column: str) -> str:
    """The copy's number takes the place of the first digits of an id. Other values, such as table names, stay."""
    prefix, rest = f"substr({column}, 1, length({column}) - 24)", f"substr({column}, -18)"
    return f"iif(length({column}) > 24, {prefix} || n || {rest}, {column})"


async def fetch(server: Server, path: str) -> None:
    async with server.http.get(server.url + path, headers=server.headers, raise_for_status=True) as response:
        await response.read()


def report(title: str, pairs: list[list[float]]) -> None:
    """The best times, because waiting for a busy machine adds the same to both and would flatter the ratio."""
    small, large = map(min, zip(*pairs, strict=True))
    print(f"{title:38}{small:8.1f}{large:8.1f}{large / small:7.2f} times", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
