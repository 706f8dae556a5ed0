"""Plan a one-file change to a folder of loads in five layers, and run one day through all of them, on PostgreSQL.

    python -m ops.benchmarks.releases [--loads 200] [--sqlmesh PYTHON] [--dbt PYTHON]

Each load has its own table, and joins two tables of the layer before. Every tool is timed as its commands, each a new
process, and Counterfoil's server is already running. Each round changes another load of the third layer.

- Counterfoil plans with `plan`, which checks and rehearses the change. SQLMesh plans with `plan dev --explain`, which
  runs nothing.
- Counterfoil runs the day with `release --from D --to D` and `approval approve`. dbt runs it with `build`, on as many
  threads as the source's `concurrent_runs`, with incremental models that delete and insert the day.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import psycopg

from tests.servers import free_port, postgres_cluster

LAYERS, THREADS, ROUNDS = 5, 8, 3
DAY = date.today() - timedelta(days=1)
FIRST = DAY - timedelta(days=1)
COMMAND = Path(sys.executable).with_name("counterfoil")
EVENTS = f"""
    CREATE TABLE events AS SELECT n AS event_id, n % 500 AS account_id, n % 97 AS cents, n % 40 AS kind,
        DATE '{FIRST}' + n / 20000 AS day FROM generate_series(0, 39999) n;
    ALTER TABLE events ADD PRIMARY KEY (event_id), ALTER account_id SET NOT NULL, ALTER cents SET NOT NULL,
        ALTER kind SET NOT NULL, ALTER day SET NOT NULL;
    CREATE INDEX ON events (day); ANALYZE events; CREATE SCHEMA mart
"""
COLUMNS = "day DATE NOT NULL, account_id INTEGER NOT NULL, cents BIGINT NOT NULL, PRIMARY KEY (day, account_id)"
Run = Callable[..., str]


class Loads:
    def __init__(self, count: int) -> None:
        self.width = count // LAYERS
        self.places = [(layer, number) for layer in range(LAYERS) for number in range(self.width)]

    def query(self, layer: int, number: int, table: Callable[[str], str], is_day: str, least: int = 0) -> str:
        if layer == 0:
            rows = f"FROM public.events a WHERE a.day {is_day} AND a.cents >= {least} AND a.kind <> {number % 40}"
            return f"SELECT a.day, a.account_id, SUM(a.cents) AS cents\n{rows}\nGROUP BY a.day, a.account_id"
        one, other = (table(name_of(layer - 1, each % self.width)) for each in (number, number * 7 + 1))
        return (
            f"SELECT a.day, a.account_id, a.cents + COALESCE(b.cents, 0) AS cents\nFROM {one} a\n"
            f"LEFT JOIN {other} b ON b.day = a.day AND b.account_id = a.account_id\n"
            f"WHERE a.day {is_day} AND a.cents >= {least}"
        )


def name_of(layer: int, number: int) -> str:
    return f"layer{layer}_{number}"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def runner(command: Path, folder: Path, **variables: str) -> Run:
    def run(*arguments: str) -> str:
        environment = {**os.environ, **variables}
        done = subprocess.run(
            [command, *arguments], cwd=folder, env=environment, input="", capture_output=True, text=True
        )
        assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
        return done.stdout

    return run


def timed(label: str, work: Callable[[int], object], rounds: int = ROUNDS) -> float:
    taken = []
    for number in range(rounds):
        began = time.perf_counter()
        work(number)
        taken.append(time.perf_counter() - began)
    print(f"{label}: {statistics.median(taken):.2f} s ({', '.join(f'{each:.2f}' for each in taken)})", flush=True)
    return statistics.median(taken)


@contextmanager
def serving(root: Path, url: str) -> Iterator[Run]:
    source = {"dialect": "postgres", "url": url, "write_url": url, "concurrent_runs": THREADS}
    write(root / "home/counterfoil.yaml", json.dumps({"sources": {"warehouse": source}}))
    environment = {**os.environ, "COUNTERFOIL_HOME": str(root / "home")}
    with (
        (root / "server.log").open("w") as log,
        subprocess.Popen(
            [COMMAND, "serve", "--port", str(free_port())], env=environment, stdout=log, stderr=log
        ) as server,
    ):
        try:
            while subprocess.run([COMMAND, "source", "list"], env=environment, capture_output=True).returncode:
                assert server.poll() is None, "the server did not start"
                time.sleep(0.5)
            yield runner(COMMAND, root, COUNTERFOIL_HOME=str(root / "home"))
        finally:
            server.terminate()


def time_counterfoil(root: Path, url: str, loads: Loads) -> tuple[float, float]:
    def write_load(layer: int, number: int, least: int = 0) -> None:
        name, query = name_of(layer, number), loads.query(layer, number, "mart.{}".format, "= ${bizdate}", least)
        replacing = (
            f"DELETE FROM mart.{name} WHERE day = ${{bizdate}};\nINSERT INTO mart.{name} (day, account_id, cents)"
        )
        write(root / f"folder/loads/{name}.sql", f"{replacing}\n{query};\n")

    names = [name_of(*place) for place in loads.places]
    for place, name in zip(loads.places, names, strict=True):
        write(root / f"folder/tables/{name}.sql", f"CREATE TABLE mart.{name} ({COLUMNS});\n")
        write_load(*place)
    entries = "".join(f"  {name}: {{sql: loads/{name}.sql}}\n" for name in names)
    write(root / "folder/jobs.yaml", f'defaults: {{cron: "0 2 29 2 *", started: true}}\njobs:\n{entries}')

    with serving(root, url) as counterfoil:

        def release(*options: str) -> None:
            waiting = json.loads(counterfoil("release", "folder", *options, "--format", "json"))
            counterfoil("approval", "approve", waiting["id"], "--wait", "3600")

        def plan(number: int) -> None:
            write_load(2, number, least=1 + number)
            assert "Replace layer2_" in counterfoil("plan", "folder")
            write_load(2, number)

        timed("Counterfoil, the first release", lambda _: release("--from", str(FIRST), "--to", str(FIRST)), rounds=1)
        timed("Counterfoil, a plan with no change", lambda _: counterfoil("plan", "folder"))
        planning = timed("Counterfoil, a plan of one change", plan)
        return planning, timed("Counterfoil, one day", lambda _: release("--from", str(DAY), "--to", str(DAY)))


def time_sqlmesh(python: Path, root: Path, port: int, loads: Loads) -> float:
    def write_model(layer: int, number: int, least: int = 0) -> None:
        kind = f"kind INCREMENTAL_BY_TIME_RANGE (time_column day), start '{DAY}', grain (day, account_id)"
        query = loads.query(layer, number, "mesh.{}".format, "BETWEEN @start_date AND @end_date", least)
        write(
            root / f"models/{name_of(layer, number)}.sql",
            f"MODEL (name mesh.{name_of(layer, number)}, {kind});\n{query}",
        )

    def plan(number: int) -> None:
        write_model(2, number, least=1 + number)
        assert name_of(2, number) in sqlmesh("plan", "dev", "--explain", "--no-prompts")
        write_model(2, number)

    connection = {"type": "postgres", "host": "127.0.0.1", "port": port, "user": "postgres", "password": ""}
    settings = {"gateways": {"main": {"connection": connection | {"database": "postgres"}}}}
    settings |= {"model_defaults": {"dialect": "postgres"}, "disable_anonymized_analytics": True}
    write(root / "config.yaml", json.dumps(settings))
    for place in loads.places:
        write_model(*place)
    sqlmesh = runner(python.with_name("sqlmesh"), root, HOME=str(root))
    timed("SQLMesh, the first plan, applied", lambda _: sqlmesh("plan", "--auto-apply", "--no-prompts"), rounds=1)
    return timed("SQLMesh, a plan of one change", plan)


def time_dbt(python: Path, root: Path, port: int, loads: Loads) -> float:
    output = {"type": "postgres", "host": "127.0.0.1", "port": port, "user": "postgres", "password": ""}
    output |= {"dbname": "postgres", "schema": "dbt", "threads": THREADS}
    write(root / "profiles.yml", json.dumps({"mart": {"target": "main", "outputs": {"main": output}}}))
    incremental = {"+materialized": "incremental", "+incremental_strategy": "delete+insert", "+unique_key": "day"}
    project = {"name": "mart", "profile": "mart", "models": {"mart": incremental}}
    write(root / "dbt_project.yml", json.dumps(project | {"flags": {"send_anonymous_usage_stats": False}}))
    for place in loads.places:
        query = loads.query(*place, "{{{{ ref('{}') }}}}".format, "= DATE '{{ env_var(\"DAY\") }}'")
        write(root / f"models/{name_of(*place)}.sql", query)

    def build(day: date) -> str:
        return runner(python.with_name("dbt"), root, DAY=str(day))("build")

    build(FIRST)
    build(DAY)  # The timed builds then parse nothing again.
    return timed("dbt, one day", lambda _: build(DAY))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--loads", type=int, default=200)
    for peer in "sqlmesh", "dbt":
        parser.add_argument(f"--{peer}", metavar="PYTHON", type=Path, help=f"The Python of an environment with {peer}.")
    options, port = parser.parse_args(), free_port()
    loads = Loads(options.loads)
    # Creating thousands of tables in one transaction takes more locks than PostgreSQL allows by default.
    cluster = postgres_cluster(port, "-c", "max_locks_per_transaction=256")
    with cluster as (address, running), running(), tempfile.TemporaryDirectory() as folder:
        url, root = address.replace("+psycopg", ""), Path(folder)
        with psycopg.connect(url, autocommit=True) as database:
            database.execute(EVENTS.encode())
            planning, one_day = time_counterfoil(root / "counterfoil", url, loads)
            if options.sqlmesh:
                ratio = time_sqlmesh(options.sqlmesh.absolute(), root / "sqlmesh", port, loads) / planning
                print(f"Planning is {ratio:.1f} times as fast as SQLMesh's.")
            if options.dbt:
                ratio = time_dbt(options.dbt.absolute(), root / "dbt", port, loads) / one_day
                totals = f"SELECT day, SUM(cents) FROM {{}}.{name_of(LAYERS - 1, 0)} GROUP BY day ORDER BY day"
                ours, theirs = (database.execute(totals.format(each).encode()).fetchall() for each in ("mart", "dbt"))
                assert len(ours) == 2 and ours == theirs, (ours, theirs)
                print(f"One day is {ratio:.1f} times as fast as dbt's, and the last layer has the same totals.")
    print(f"Load: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
