"""What the service holds in memory while it profiles, rehearses and loads from a large ClickHouse table.

    python -m ops.benchmarks.clickhouse [rows]

The table has a year of orders, ending yesterday. The server and its client share this process, whose peak is
reported. The engine runs in another.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

from counterfoil.bootstrap import Platform
from counterfoil.connectors.warehouses.scripts import run_script
from counterfoil.home import Home
from counterfoil.interfaces.api.server import Server
from counterfoil.interfaces.client import Client
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.logs import configure_logs
from counterfoil.sql.parameters import substitute
from tests.servers import clickhouse_engine, on_clickhouse
from tests.service import configure

DAY = date.today() - timedelta(days=1)
TABLES = (
    "CREATE DATABASE shop",
    """CREATE TABLE shop.orders ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, order_id) AS
    SELECT number AS order_id, toDate('{day}') - 364 + intDiv(number * 365, {rows}) AS day, number % 200 AS store_id,
        number % 9973 AS cents, if(number % 23 = 0, 'cancelled', 'paid') AS status,
        concat('R-', toString(number)) AS ref
    FROM numbers({rows})""",
    """CREATE TABLE shop.facts ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY (day, order_id) AS
    SELECT day, order_id, store_id, cents FROM shop.orders WHERE status = 'paid' AND day < '{day}'""",
)
LOAD = """DELETE FROM shop.facts WHERE day = ${bizdate};
INSERT INTO shop.facts (day, order_id, store_id, cents)
SELECT day, order_id, store_id, cents FROM shop.orders WHERE day = ${bizdate} AND status = 'paid'"""


@contextmanager
def measured(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name}: {time.perf_counter() - started:.1f} s, and the service's peak so far is {peak:.0f} MB", flush=True)


def measure(client: Client, url: str, rows: int) -> None:
    with measured("reading the catalog"):
        client.sources.refresh("shop")
    with measured("profiling"):
        profile = client.sources.profile("shop", "shop.orders")
        assert (profile.rows, profile.unmeasured) == (rows, ()), profile
    first = -(-364 * rows // 365)
    paid = sum(number % 23 != 0 for number in range(first, rows))
    with measured(f"checking and rehearsing a day of {paid:,} rows"):
        report = client.artifacts.create("shop", "facts", LOAD).report
        assert report.levels["data"].status == "passed" and report.rehearsal, report.levels
        assert report.rehearsal.targets[0].added == paid
    statements = substitute(LOAD, "clickhouse", {"bizdate": DAY}).split(";")
    for name, deleted in ("loading that day", 0), ("loading it again", paid):
        with measured(name):
            result = run_script(url, "clickhouse", statements, 600)
            assert result.rows == (deleted, paid), result


def main() -> None:
    rows = int(sys.argv[1]) if sys.argv[1:] else 50_000_000
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log, clickhouse_engine() as url:
        configure_logs(log)
        on_clickhouse(url, *(sql.format(day=DAY, rows=rows) for sql in TABLES))
        configure(home := Home(Path(folder, "home")), "sources", "shop", {"dialect": "clickhouse", "url": url})
        server = Server(platform := Platform(home))
        token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        with server.in_background(), Client(server.url, token) as client:
            measure(client, url, rows)


if __name__ == "__main__":
    main()
