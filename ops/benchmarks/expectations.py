"""Time a day's load with and without five expectations, and `dbt test` with the same five.

    python -m ops.benchmarks.expectations --rows 10000000 --dbt .venv/dbt/bin/python

The target holds 100 days, and has an index on the day in PostgreSQL. The load replaces the last day, from one input
row for each of its rows or from ten. dbt is given the same day to test, and then the whole table, as by default.
Every contender must also fail once on a bad row.
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import duckdb
import sqlalchemy
import yaml

from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.connectors.warehouses.scripts import RunOptions, run_script
from counterfoil.platform.operations.probing import Probing
from counterfoil.platform.operations.statements import statements_of
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_definitions
from counterfoil.sql.expectations.model import Expectation
from tests.servers import free_port, postgres_cluster

DAYS, STORES = 100, 5_000
DAY = date(2024, 1, 1) + timedelta(DAYS - 1)
DDL = """
CREATE TABLE stores (store_id INTEGER PRIMARY KEY);
CREATE TABLE lines (day DATE, order_id BIGINT, line INTEGER, store_id INTEGER, status TEXT, amount DECIMAL(12, 2));
CREATE TABLE orders (day DATE, order_id BIGINT, line INTEGER, store_id INTEGER, status TEXT, amount DECIMAL(12, 2));
CREATE TABLE sales (day DATE, order_id BIGINT, store_id INTEGER, status TEXT, revenue DECIMAL(12, 2))"""
STATUS = "CASE WHEN {0} % 20 = 0 THEN 'refunded' ELSE 'paid' END"
FILL = f"""
INSERT INTO stores SELECT n FROM generate_series(0, {STORES - 1}) AS g (n);
INSERT INTO lines SELECT DATE '{DAY}', (n - n % 10) * 2654435761 % 4294967291, n % 10, (n - n % 10) % {STORES - 1},
  {STATUS.format("(n - n % 10)")}, n % 997 FROM generate_series(0, {{daily}} * 10 - 1) AS g (n);
INSERT INTO orders SELECT * FROM lines WHERE line = 0;
INSERT INTO sales SELECT DATE '2024-01-01' + CAST(FLOOR(n / {{daily}}) AS INTEGER), n, n % {STORES},
  {STATUS.format("n")}, n % 997 FROM generate_series(0, {{daily}} * {DAYS} - 1) AS g (n)"""
CLEAR = "DELETE FROM sales WHERE day = ${bizdate};\nINSERT INTO sales SELECT day, order_id, store_id, status, "
LOADS = {
    "copy": CLEAR + "amount FROM orders WHERE day = ${bizdate}",
    "sum of ten": CLEAR + "SUM(amount) FROM lines WHERE day = ${bizdate} GROUP BY day, order_id, store_id, status",
}
EXPECT = [
    {"unique": ["day", "order_id"]},
    {"not_null": ["revenue"]},
    {"accepted": {"status": ["paid", "refunded"]}},
    {"references": {"store_id": "stores.store_id"}},
    {"holds": "revenue >= 0"},
]
DBT_TESTS = """
{% test unique_together(model, columns) %}
select {{ columns }} from {{ model }} group by {{ columns }} having count(*) > 1
{% endtest %}
{% test holds(model, condition) %} select 1 from {{ model }} where not ({{ condition }}) {% endtest %}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--engine", action="append", choices=["postgres", "duckdb"])
    parser.add_argument("--dbt", type=Path, help="the Python of an environment that has dbt")
    arguments = parser.parse_args()
    for engine in arguments.engine or ["postgres", "duckdb"]:
        with tempfile.TemporaryDirectory() as name, warehouse(engine, Path(name)) as (url, execute):
            execute(f"{DDL};{FILL.format(daily=arguments.rows // DAYS)}")
            execute("CREATE INDEX ON sales (day); VACUUM ANALYZE" if engine == "postgres" else "CHECKPOINT")
            added = max(compare_loads(engine, url, execute, load, arguments.rounds) for load in LOADS)
            for where in (f"day = '{DAY}'", None) if arguments.dbt else ():
                compare_dbt(arguments.dbt, write_project(Path(name), url, where), execute, where, added)


@contextmanager
def warehouse(engine: str, folder: Path) -> Iterator[tuple[str, Callable[[str], None]]]:
    def on_duckdb(script: str) -> None:
        with duckdb.connect(folder / "shop.duckdb") as connection:
            connection.execute(script)

    def on_postgres(script: str) -> None:
        opened = sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sqlalchemy.NullPool)
        with opened.connect() as connection:
            for statement in script.split(";"):
                connection.connection.cursor().execute(statement)

    if engine == "duckdb":
        yield f"duckdb:///{folder}/shop.duckdb", on_duckdb
        return
    with postgres_cluster(free_port(), "-c", "autovacuum=off") as (url, serving), serving():
        yield url, on_postgres


def compare_loads(engine: Any, url: str, execute: Callable[[str], None], load: str, rounds: int) -> float:
    """Returns the seconds that the expectations add, which include compiling them."""
    sql = LOADS[load]
    plain = JobDefinition("sales", "shop", engine, sql, hashlib.sha256(sql.encode()).hexdigest())
    tested = replace(plain, expect=tuple(map(Expectation.model_validate, EXPECT)))
    catalog = Catalog.of(engine, read_definitions(DDL, engine).tables)

    def timed(job: JobDefinition, status: str = "succeeded") -> float:
        if engine == "postgres":
            execute("VACUUM sales")
        began = time.perf_counter()
        probing = Probing(job, {}, "shop", catalog, None)
        probes = probing.begin(probing.compile(), DAY, ()) if job.expect else None
        statements = statements_of(job, {}, DAY, only_definitions=False)
        result = run_script(url, engine, statements, 3_600, RunOptions(probes=lambda: probes))
        assert result.status == status, result.error
        return time.perf_counter() - began

    timed(replace(tested, sql=sql.replace("SUM(amount)", "-1").replace("amount FROM", "-1 FROM")), "failed")
    timed(plain)
    pairs = [(timed(plain), timed(tested)) for _ in range(rounds)]
    alone, both = (statistics.median(each) for each in zip(*pairs, strict=True))
    print(f"{engine:9}{load:11} {alone:6.3f} s alone, {both:6.3f} s tested: {both / alone - 1:+.0%}", flush=True)
    return both - alone


def write_project(folder: Path, url: str, where: str | None) -> Path:
    address = sqlalchemy.make_url(url)
    output: dict[str, object] = {"type": "duckdb", "path": address.database, "schema": "main"}
    if address.host:
        output = {"type": "postgres", "host": address.host, "port": address.port, "user": "postgres", "password": ""}
        output |= {"dbname": "postgres", "schema": "public"}

    def test(name: str, **given: object) -> object:
        return {name: {"arguments": given, "config": {"where": where}}}

    sales = {
        "name": "sales",
        "data_tests": [test("unique_together", columns="day, order_id"), test("holds", condition="revenue >= 0")],
        "columns": [
            {"name": "revenue", "data_tests": [test("not_null")]},
            {"name": "status", "data_tests": [test("accepted_values", values=["paid", "refunded"])]},
            {
                "name": "store_id",
                "data_tests": [test("relationships", to="source('shop', 'stores')", field="store_id")],
            },
        ],
    }
    files = {
        "dbt_project.yml": {"name": "shop", "profile": "shop", "flags": {"send_anonymous_usage_stats": False}},
        "profiles.yml": {"shop": {"target": "only", "outputs": {"only": output | {"threads": os.cpu_count()}}}},
        "models/shop.yml": {
            "sources": [{"name": "shop", "schema": output["schema"], "tables": [sales, {"name": "stores"}]}]
        },
    }
    for path, content in [*files.items(), ("macros/tests.sql", DBT_TESTS)]:
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(content if isinstance(content, str) else yaml.safe_dump(content))
    return folder


def compare_dbt(python: Path, project: Path, execute: Callable[[str], None], where: str | None, added: float) -> None:
    def timed(code: int) -> tuple[float, float]:
        began = time.perf_counter()
        done = subprocess.run([python.absolute().with_name("dbt"), "test"], cwd=project, capture_output=True, text=True)
        wall, told = time.perf_counter() - began, json.loads((project / "target/run_results.json").read_text())
        assert done.returncode == code and len(told["results"]) == len(EXPECT), done.stdout
        return wall, told["elapsed_time"]

    execute(f"INSERT INTO sales VALUES ('{DAY}', -1, 1, 'paid', -1)")
    timed(1)
    execute("DELETE FROM sales WHERE order_id = -1")
    wall, running = (statistics.median(each) for each in zip(*(timed(0) for _ in range(3)), strict=True))
    print(f"  dbt test of {'the day' if where else 'the table':9} {wall:6.2f} s, {running:5.2f} s after its start-up")
    print(f"  the expectations added at most {added:.3f} s", flush=True)


if __name__ == "__main__":
    main()
