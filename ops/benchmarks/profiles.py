"""What kept profiles add to a request, and how long a table takes to measure.

    python -m ops.benchmarks.profiles [rows of the large table]

The platform, its store and the warehouses are real; the model is scripted, over HTTP. Two sources read one SQLite
file, one with profiles and one without, and take turns, so that each meets the same load. The server, the client and
the model share this process, so the CPU time is that of all three.
"""

import socket
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import duckdb

from counterfoil.bootstrap import Platform
from counterfoil.home import Home
from counterfoil.interfaces.api.server import Server
from counterfoil.interfaces.client import Client
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.logs import configure_logs
from tests.scripted_model import ScriptedModel
from tests.service import configure, model_entry

RUNS = 60
TABLES = 1, 12
ORDERS = """CREATE TABLE {name} AS WITH RECURSIVE few(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM few WHERE n < 999),
    numbers AS (SELECT a.n * 1000 + b.n + c.n * 1000000 AS n FROM few a, few b, few c
        WHERE c.n * 1000000 < {rows} AND a.n * 1000 < {rows})
    SELECT n AS order_id, n % 977 AS customer_id, 'state' || (n % 5) AS state, n % 1013 * 0.5 AS amount,
        'R-' || n AS ref, 'u' || (n % 977) || '@example.com' AS email, 1700000000 + n * 3 AS paid_ts FROM numbers"""


def add_source(client: Client, home: Home, name: str, dialect: str, path: Path, **settings: bool) -> None:
    configure(home, "sources", name, {"dialect": dialect, "url": f"{dialect}:///{path}", **settings})
    client.sources.create(name, dialect)
    client.sources.refresh(name)


def time_requests(client: Client, home: Home, model: ScriptedModel, tables: int) -> None:
    path, names = home.path / f"{tables}.db", [f"orders{n}" for n in range(tables)]
    with closing(sqlite3.connect(path)) as warehouse:
        warehouse.executescript(";".join(ORDERS.format(name=name, rows=1_000) for name in names))
    sources = f"with{tables}", f"without{tables}"
    for source, profiles in zip(sources, (True, False), strict=True):
        add_source(client, home, source, "sqlite", path, profiles=profiles, values_to_models=True)
    for name in names:
        client.sources.profile(sources[0], name)

    def request(source: str) -> tuple[float, float]:
        model.plays(text := f"What is in {source}?", "Orders.")
        started, cpu = time.perf_counter(), time.process_time()
        assert client.commands.submit(source, text, contract="chat", wait=60).status == "succeeded"
        taken = (time.perf_counter() - started) * 1_000, (time.process_time() - cpu) * 1_000
        assert model.heard(text).count("Profile of ") == tables * (source == sources[0])
        return taken

    pairs = [[request(source) for source in sources] for _ in range(RUNS)]
    for place, clock in enumerate(("wall time", "CPU time")):
        without = statistics.median(plain[place] for _, plain in pairs)
        added = statistics.median(profiled[place] - plain[place] for profiled, plain in pairs)
        print(f"{tables} kept profiles add {added:.1f} ms of {clock} to a request of {without:.1f} ms")


def time_silence(client: Client, home: Home, model: ScriptedModel) -> None:
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://nobody@127.0.0.1:{silent.getsockname()[1]}/none"
        configure(home, "sources", "silent", {"dialect": "postgres", "url": url})
        client.sources.create("silent", "postgres")
        client.sources.import_dump("silent", b"CREATE TABLE orders (order_id INTEGER)")
        model.plays("What is in orders?", "Orders.")
        started = time.perf_counter()
        assert client.commands.submit("silent", "What is in orders?", contract="chat", wait=60).status == "succeeded"
        print(f"a warehouse that never answers: the request takes {time.perf_counter() - started:.2f} s")


def time_measuring(client: Client, home: Home, rows: int) -> None:
    for dialect, engine in ("duckdb", duckdb), ("sqlite", sqlite3):
        path, sizes = home.path / f"large.{dialect}", {"small": 1_000, "large": rows}
        with closing(engine.connect(str(path))) as warehouse:
            for name, size in sizes.items():
                warehouse.execute(ORDERS.format(name=name, rows=size))
        add_source(client, home, dialect, dialect, path)
        client.sources.profile(dialect, "small")  # The engine's first query pays for its start.
        for name in sizes:
            started = time.perf_counter()
            profile = client.sources.profile(dialect, name, refresh=True)
            print(f"{dialect}, {profile.rows:,} rows of 7 columns: measured in {time.perf_counter() - started:.2f} s")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Path(folder, "log").open("w") as log,
        ScriptedModel().serving() as model,
    ):
        configure_logs(log)
        configure(home := Home(Path(folder, "home")), "models", "default", model_entry(model))
        server = Server(platform := Platform(home))
        token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        with server.in_background(), Client(server.url, token) as client:
            for tables in TABLES:
                time_requests(client, home, model, tables)
            time_silence(client, home, model)
            time_measuring(client, home, int(sys.argv[1]) if sys.argv[1:] else 1_000_000)


if __name__ == "__main__":
    main()
