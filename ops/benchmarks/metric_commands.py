"""Time from sending a metric command over HTTP to its delivery, with no model configured and the store on SQLite.

    python ops/benchmarks/metric_commands.py

The server and the client share this process, so the CPU time is that of both.
"""

import statistics
import tempfile
import time
from pathlib import Path

from counterfoil.bootstrap import Platform
from counterfoil.home import Home
from counterfoil.interfaces.api.server import Server
from counterfoil.interfaces.client import Client
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.logs import configure_logs

RUNS = 30
SIZES = 7, 1_000
DDL = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, city TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER REFERENCES customers, paid TIMESTAMP, amount INTEGER);
CREATE TABLE refunds (id INTEGER PRIMARY KEY, of_order INTEGER REFERENCES orders, made DATE, amount INTEGER);
"""
REGISTRY = """
dimensions:
  city: {table: customers, expr: city}
  paid: {table: orders, expr: paid}
  made: {table: refunds, expr: made}
metrics:
  revenue: {table: orders, expr: SUM(amount), filter: paid IS NOT NULL, time: paid}
  order_count: {table: orders, expr: COUNT(*), time: paid}
  refunded: {table: refunds, expr: SUM(amount), time: made}
  refund_rate: {expr: refunded / revenue}
"""
REQUESTS = {
    "one metric by one dimension": (["revenue"], {"by": ["city"]}),
    "four metrics of two facts by city and month": (
        ["revenue", "order_count", "refunded", "refund_rate"],
        {"by": ["city", "time"], "grain": "month"},
    ),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        configure_logs(log)
        server = Server(platform := Platform(Home(Path(folder, "home"))))
        token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        with server.in_background(), Client(server.url, token) as client:
            sources = [register(client, size) for size in SIZES]
            for title, request in REQUESTS.items():
                # The sizes take turns, so that each meets the same load.
                runs = [[deliver(client, source, *request, run) for source in sources] for run in range(RUNS)]
                for size, times in zip(SIZES, zip(*runs, strict=True), strict=True):
                    walls, cpus = zip(*times, strict=True)
                    median, cpu = statistics.median(walls), statistics.median(cpus)
                    print(f"{title}, {size} definitions: first {walls[0]:.0f} ms, median {median:.0f} ms,", end=" ")
                    print(f"{cpu:.0f} ms of CPU (least {min(cpus):.0f})")


def register(client: Client, size: int) -> str:
    filler = "".join(f"  m{n}: {{table: orders, expr: SUM(amount + {n})}}\n" for n in range(size - 7))
    source = client.sources.create(f"shop{size}", "sqlite").name
    client.sources.import_dump(source, DDL.encode())
    started = time.process_time()
    added = client.metrics.put(source, (REGISTRY + filler).encode()).added
    print(f"{len(added)} definitions registered in {time.process_time() - started:.2f} s of CPU")
    return source


def deliver(client: Client, source: str, metrics: list[str], slicing: dict, run: int) -> tuple[float, float]:
    """Each run has a filter of its own, so that no cache of checked SQL can help."""
    filters = [{"dimension": "city", "op": "!=", "value": f"{source} {run}"}]
    wall, cpu = time.perf_counter(), time.process_time()
    command = client.metrics.deliver(source, metrics, filters=filters, **slicing)
    assert command.outcome == "delivered", command.reason
    return (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000


if __name__ == "__main__":
    main()
