"""What rehearsing one day costs on PostgreSQL, beside one real run of it, and beside SQLMesh showing the same change.

    python -m ops.benchmarks.rehearsal [--rows 10000000] [--sqlmesh PYTHON]

The source has a year of orders, ending yesterday, and both targets hold that year. A run is a connection, the script
and its commit. A rehearsal is the whole `data` level. The change is one more filter: Counterfoil is timed as
`counterfoil check --data URL --against OLD NEW`, with all its levels, and SQLMesh as `plan dev` for that one day and
then `table_diff`. Both start as new processes.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

import psycopg

from counterfoil.checks.data.level import data_level
from counterfoil.checks.data.request import DataOptions
from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.parameters import substitute
from counterfoil.sql.script import parse_script
from tests.servers import free_port, postgres_cluster

RUNS = 5
DAY = date.today() - timedelta(days=1)
FIRST = DAY - timedelta(days=364)
SOURCES = """
    CREATE TABLE stores AS SELECT n AS store_id, 'region ' || n % 12 AS region FROM generate_series(0, 199) n;
    CREATE TABLE orders AS SELECT n AS order_id, n % 200 AS store_id, n % 9973 AS cents,
        CASE n % 23 WHEN 0 THEN 'cancelled' ELSE 'paid' END AS status,
        TIMESTAMP '{first}' + n * (365 * 86400.0 / {rows}) * INTERVAL '1 second' AS ordered_at
        FROM generate_series(0, {rows} - 1) n;
    ALTER TABLE stores ADD PRIMARY KEY (store_id);
    ALTER TABLE orders ADD PRIMARY KEY (order_id);
    CREATE INDEX by_time ON orders (ordered_at)
"""
ROWS = "FROM public.orders o JOIN public.stores s ON s.store_id = o.store_id WHERE {window} AND o.status = 'paid'"
QUERIES = {
    "facts": (f"SELECT o.ordered_at::date AS day, o.order_id, s.region, o.cents {ROWS}", "order_id"),
    "daily": (
        f"SELECT o.ordered_at::date AS day, o.store_id, COUNT(*) AS orders, SUM(o.cents) AS cents {ROWS} GROUP BY 1, 2",
        "day, store_id",
    ),
}
CHANGE = "AND o.status = 'paid'", "AND o.status = 'paid' AND o.cents >= {cents}"
SQLMESH_CONFIG = """
gateways:
  main:
    connection: {{type: postgres, host: 127.0.0.1, port: {port}, user: postgres, password: '', database: postgres}}
model_defaults: {{dialect: postgres}}
disable_anonymized_analytics: true
"""


def load_of(table: str) -> str:
    query = QUERIES[table][0].format(window="o.ordered_at >= ${bizdate} AND o.ordered_at < ${bizdate+1}")
    return f"DELETE FROM {table} WHERE day = ${{bizdate}};\nINSERT INTO {table} {query}"


def changed(sql: str, run: int) -> str:
    """Each run gets a change of its own, so that SQLMesh cannot reuse a table."""
    return sql.replace(CHANGE[0], CHANGE[1].format(cents=1_000 + run))


def median_seconds(work: Callable[[int], object], runs: int = RUNS) -> float:
    taken = []
    for run in range(runs + 1):
        started = time.perf_counter()
        work(run)
        taken.append(time.perf_counter() - started)
    return statistics.median(taken[1:])


def fill(url: str, rows: int) -> None:
    with psycopg.connect(url, autocommit=True) as database:
        database.execute(SOURCES.format(first=FIRST, rows=rows).encode())
        for table, (query, key) in QUERIES.items():
            database.execute(f"CREATE TABLE {table} AS {query.format(window='true')}".encode())
            database.execute(f"ALTER TABLE {table} ADD PRIMARY KEY ({key}); CREATE INDEX ON {table} (day)".encode())
        database.execute("VACUUM ANALYZE")


def time_rehearsal(url: str, table: str) -> None:
    """First with yesterday in the target, and then without it, when the replay takes a run of its own."""
    sql, catalog = load_of(table), Catalog.of("postgres", read_catalog(url, "postgres"))

    def run(_: int) -> None:
        with psycopg.connect(url) as database:
            database.execute(substitute(sql, "postgres", {"bizdate": DAY}).encode())

    def rehearse(_: int) -> None:
        script = parse_script(sql, "postgres")
        outcome, _ = data_level(
            (bind(script, catalog), trace(script, catalog)), DataOptions(url, seconds=600), None, (), {}
        )
        assert outcome.verdict.status == "passed", outcome

    real, held = median_seconds(run), median_seconds(rehearse)
    with psycopg.connect(url) as database:
        database.execute(f"DELETE FROM {table} WHERE day = '{DAY}'".encode())
    new = median_seconds(rehearse)
    run(0)
    print(f"{table}: a run takes {real:.3f} s; a rehearsal takes {held / real:.1f} times as long", end="")
    print(f", or {new / real:.1f} times if the day is new")


def time_command(url: str, table: str, folder: Path) -> float:
    (old := folder / "old.sql").write_text(load_of(table))

    def check(run: int) -> None:
        (new := folder / "new.sql").write_text(changed(load_of(table), run))
        command = [Path(sys.executable).with_name("counterfoil"), "check", "--data", url, "--against", old, new]
        assert "compared with" in subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return median_seconds(check, runs=3)


def time_sqlmesh(python: Path, port: int, table: str, folder: Path) -> float:
    query, key = QUERIES[table]
    kind = "INCREMENTAL_BY_TIME_RANGE (time_column day)"
    model = f"MODEL (name mesh.{table}, kind {kind}, start '{FIRST}', grain ({key}));\n"
    model += query.format(window="o.ordered_at BETWEEN @start_ts AND @end_ts")
    (folder / "config.yaml").write_text(SQLMESH_CONFIG.format(port=port))
    (folder / "models").mkdir()
    path = folder / "models" / f"{table}.sql"

    def sqlmesh(*arguments: str) -> str:
        command = [python.with_name("sqlmesh"), *arguments]
        done = subprocess.run(
            command, cwd=folder, env={**os.environ, "HOME": str(folder)}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def plan_and_diff(run: int) -> None:
        path.write_text(changed(model, run))
        sqlmesh("plan", "dev", "--start", str(DAY), "--end", str(DAY), "--auto-apply", "--no-prompts")
        assert "Row Counts" in sqlmesh("table_diff", "prod:dev", f"mesh.{table}", "--where", f"day = '{DAY}'")

    path.write_text(model)
    sqlmesh("plan", "--auto-apply", "--no-prompts")
    return median_seconds(plan_and_diff, runs=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--sqlmesh", metavar="PYTHON", type=Path, help="The Python of an environment that has SQLMesh.")
    options, port = parser.parse_args(), free_port()
    with postgres_cluster(port) as (address, serving), serving():
        url = address.replace("+psycopg", "")
        fill(url, options.rows)
        for table in QUERIES:
            time_rehearsal(url, table)
        for table in QUERIES if options.sqlmesh else ():
            with tempfile.TemporaryDirectory() as folder:
                own = time_command(url, table, Path(folder))
                peer = time_sqlmesh(options.sqlmesh.absolute(), port, table, Path(folder))
            print(
                f"{table}: the change takes {own:.2f} s, and {peer:.2f} s with SQLMesh, {peer / own:.1f} times as long"
            )
        with psycopg.connect(url) as database:
            database.execute("DROP INDEX by_time")
        print("Without an index on the source's time:")
        for table in QUERIES:
            time_rehearsal(url, table)


if __name__ == "__main__":
    main()
